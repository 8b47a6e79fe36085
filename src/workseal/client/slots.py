"""Shares out the numbered slots from which holders' keys are derived.

Each agent has its own slots in each worktree. Slot 0 is for plain scripts. Any other has a record
of the coding agent that uses it, and an MCP process also keeps its slot's file locked. The system
drops that lock however the process ends, which is how a successor knows that it may take over.
"""

import fcntl
import hashlib
import json
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import IO

from workseal.atomic_files import PRIVATE, atomic_write
from workseal.client import programs
from workseal.client.frozen import frozen
from workseal.client.home import Home
from workseal.client.programs import Program

# How long a slot is kept for a coding agent that runs only commands, after its last one.
_KEPT_SECONDS = 86_400  # While its process lives. No claim lasts longer.
_KEPT_UNSEEN_SECONDS = 3_600  # If a sandbox hides its process.
_AWAITED_SECONDS = 60
_REWRITE_SECONDS = 60


@frozen
class Slot:
    agent_id: str
    worktree: str
    number: int
    program: Program = Program()
    is_session: bool = False  # It is an MCP process's, and not that of an agent's commands.
    is_awaited: bool = False  # A hook wrote it, for an MCP process that is still starting.
    has_acted: bool = False  # That process has answered a tool call.
    holds_items: bool = False
    used_at: float = 0

    def passed_to(self, program: Program) -> "Slot":
        return Slot(
            self.agent_id, self.worktree, self.number, program, holds_items=self.holds_items
        )


class Slots:
    """The slots of one agent in one workspace, as seen from one folder.

    Where the home can't be written, as in a sandbox, slots are still found but not recorded.
    """

    def __init__(self, home: Home, workspace: str, agent_id: str, folder: Path) -> None:
        self._root = home.path / "holders"
        self._folder = self._root / _digest(workspace)
        self._agent_id, self._worktree = agent_id, str(worktree_of(folder))
        self._lock: IO[bytes] | None = None

    def salt(self) -> str:
        """Return what sets this home's slots apart from those of another that has the same key."""
        with suppress(OSError):
            return (self._root / "salt").read_text(errors="replace")
        return ""

    def has_sessions(self) -> bool:
        return any(map(self._is_locked, self._of_agent()))

    def of_session(self, program: Program) -> Slot | None:
        """Return the slot of this coding agent's running MCP process, if it has one."""
        return self._own([slot for slot in self._of_agent() if self._is_locked(slot)], program)

    def find(self, program: Program) -> Slot:
        """Return the slot that a command or a hook of this coding agent uses."""
        slots = self._of_agent()
        if own := self.of_session(program) or self._own(self._unlocked_here(slots), program):
            return own
        if program == Program():
            return Slot(self._agent_id, self._worktree, 0)
        return self._free(slots, program)

    def reserve(self, program: Program) -> Slot:
        """As `find`, and keep the slot for this coding agent."""
        with self._alone():
            slot, now = self.find(program), time.time()
            is_recorded = slot.program == program and not slot.is_session
            is_recorded = is_recorded and now - slot.used_at < _REWRITE_SECONDS
            if program != Program() and not is_recorded and not self._is_locked(slot):
                self.save(slot.passed_to(program))
            return slot

    def await_session(self, program: Program) -> Slot:
        """As `find`, for a hook. It may run before its MCP process, which then gets this slot."""
        with self._alone():
            slot = self.find(program)
            if not self._is_locked(slot) and (slot.is_session or not _is_kept(slot)):
                self.save(replace(slot.passed_to(program), is_session=True, is_awaited=True))
            return slot

    def lock(self, program: Program) -> Slot:
        """Take a slot for an MCP process, until `unlock` or the end of the process."""
        with self._alone() as is_writable:
            if not is_writable:  # With no lock, only a number of its own keeps it apart.
                return Slot(self._agent_id, self._worktree, secrets.randbits(48), program)
            self._forget_old()
            slots = self._of_agent()
            slot = self._own(self._unlocked_here(slots), program) or self._free(slots, program)
            self._lock = self._path(slot, ".lock").open("ab")
            fcntl.flock(self._lock, fcntl.LOCK_EX)
            if slot.is_awaited and program.process == slot.program.process:
                program = slot.program  # Its hook came first, and knew more.
            return self.save(replace(slot.passed_to(program), is_session=True))

    def unlock(self, slot: Slot) -> None:
        """Give a slot up. If it still holds items, its record stays for a successor to find."""
        if self._lock:
            if not slot.holds_items:
                with suppress(OSError):
                    self._path(slot, ".json").unlink()
            self._lock.close()
            self._lock = None

    def begin_acting(self, slot: Slot) -> Slot | None:
        """Record an MCP process's first call, unless its conversation acts as another agent."""
        with self._alone():
            for other in self._all() if slot.program.conversation else ():
                is_rival = other.has_acted and other.agent_id != slot.agent_id
                if is_rival and other.program == slot.program and self._is_locked(other):
                    return None
            return self.save(replace(slot, has_acted=True))

    def save(self, slot: Slot) -> Slot:
        slot = replace(slot, used_at=time.time())
        with suppress(OSError), atomic_write(self._path(slot, ".json"), mode=PRIVATE) as file:
            file.write(json.dumps(asdict(slot)).encode())
        return slot

    def _own(self, slots: list[Slot], program: Program) -> Slot | None:
        """Return the slot that is most surely this coding agent's."""
        above = programs.ancestors() if slots else []
        ranked = [
            (rank, slot.worktree != self._worktree, not slot.holds_items, slot.number, index)
            for index, slot in enumerate(slots)
            if (rank := self._rank(slot, program, above)) is not None
        ]
        return slots[min(ranked)[-1]] if ranked else None

    def _rank(self, slot: Slot, ours: Program, above: list[str]) -> int | None:
        """How far the slot's user is from this coding agent, or None if it is another."""
        theirs, is_here = slot.program, slot.worktree == self._worktree
        if ours.kind and theirs.kind and ours.kind != theirs.kind:
            return None
        if ours.conversation and theirs.conversation:
            if ours.conversation == theirs.conversation:
                return 0
            # Claude Code keeps its MCP processes when /clear begins a new conversation.
            if not (slot.is_session and ours.kind == "claude-code"):
                return None
        if ours.process and ours.process == theirs.process:
            return 1
        is_command = bool(ours.kind) or not ours.process
        # A plain script follows a session only within that session's worktree.
        if slot.is_session and is_command and theirs.process in above and (is_here or ours.kind):
            return 2 + above.index(theirs.process)
        # An editor's terminal is no child of what starts its MCP servers, and a sandbox hides both.
        is_untraceable = not ours.process or ours.kind in ("cursor", "vscode")
        if is_here and is_untraceable and ours.kind and ours.kind == theirs.kind:
            return 2 + len(above)
        return None

    def _free(self, slots: list[Slot], program: Program) -> Slot:
        """Return a slot that nobody uses, and by preference one with claims to take over."""
        left = [slot for slot in self._unlocked_here(slots) if not _is_kept(slot)]
        if left:
            return min(
                left, key=lambda s: (not s.holds_items, s.program.kind != program.kind, s.number)
            )
        taken = {slot.number for slot in slots if slot.worktree == self._worktree}
        unrecorded = (Slot(self._agent_id, self._worktree, n) for n in count(1) if n not in taken)
        return next(slot for slot in unrecorded if not self._is_locked(slot))

    def _unlocked_here(self, slots: list[Slot]) -> list[Slot]:
        return [s for s in slots if s.worktree == self._worktree and not self._is_locked(s)]

    def _of_agent(self) -> list[Slot]:
        return [slot for slot in self._all() if slot.agent_id == self._agent_id]

    def _all(self) -> Iterator[Slot]:
        for path in self._folder.glob("*.json"):
            with suppress(OSError, ValueError, TypeError, KeyError):  # A damaged one is free.
                fields = json.loads(path.read_bytes())
                yield Slot(**fields | {"program": Program(**fields["program"])})

    def _forget_old(self) -> None:
        for slot in self._all():
            if time.time() - slot.used_at > _KEPT_SECONDS and not self._is_locked(slot):
                self._path(slot, ".json").unlink(missing_ok=True)
        for path in self._folder.glob("*.lock"):
            if not path.with_suffix(".json").exists() and not _is_locked(path):
                path.unlink(missing_ok=True)

    def _is_locked(self, slot: Slot) -> bool:
        return _is_locked(self._path(slot, ".lock"))

    def _path(self, slot: Slot, suffix: str) -> Path:
        return self._folder / f"{_digest(f'{slot.agent_id} {slot.worktree}')}-{slot.number}{suffix}"

    @contextmanager
    def _alone(self) -> Iterator[bool]:
        """Keep other processes from choosing meanwhile. Yield whether the home can be written."""
        try:
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.mkdir(exist_ok=True)
            file = (self._root / "choosing").open("ab")
        except OSError:
            yield False
            return
        with file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if not self.salt():
                with suppress(OSError), atomic_write(self._root / "salt", mode=PRIVATE) as salt:
                    salt.write(secrets.token_hex(16).encode())
            yield True


def worktree_of(folder: Path) -> Path:
    """Return the top of the git worktree that a folder lies in, or else the folder."""
    with suppress(OSError):  # The current folder may have been deleted.
        folder = folder.resolve()
    return next(
        (each for each in (folder, *folder.parents) if os.path.lexists(each / ".git")), folder
    )


def _is_kept(slot: Slot) -> bool:
    """Whether the coding agent that had this unlocked slot may still want it."""
    idle, process = time.time() - slot.used_at, slot.program.process
    if slot.is_session:
        return slot.is_awaited and idle < _AWAITED_SECONDS
    if not process:
        return idle < _KEPT_UNSEEN_SECONDS
    return idle < _KEPT_SECONDS and programs.is_alive(process)


def _is_locked(path: Path) -> bool:
    # Not the filelock library, which can't test a lock without writing its file.
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:24]
