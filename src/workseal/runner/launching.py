"""Runs an agent's program in the sandbox, with its key, its briefing and its limits."""

import json
import os
import shlex
import sys
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from workseal.client import Attempt, Home, Key
from workseal.repository.errors import RepositoryError
from workseal.repository.processes import Ended, Limits
from workseal.repository.sandbox import CHECKOUT, Extras, Site
from workseal.runner.budget import Allowance
from workseal.runner.clones import PRIVATE, git_identity
from workseal.runner.context import Context
from workseal.runner.crew import Member
from workseal.runner.drivers.base import Request
from workseal.runner.logs import Log

# Why a program is stopped, besides the reasons in `repository/processes.py`.
SILENT = "it printed nothing for too long"
INTERRUPTED = "the runner was stopped"
TAKEN_AWAY = "the item was taken away"
DONE = "it went on after its work was over"
OVER_SHARE = "it used up its share of the budget"
HOPELESS = "it would only have gone on retrying"

_KEY_NAME = "attempt"
# After SIGINT, a program prints what it has cost. Killed at once, it would report no cost.
_GRACE_SECONDS = 5
_LOOK_SECONDS = 2
_SHORTEST_SECRET = 8


@dataclass(frozen=True)
class Deadline:
    at: float
    why: str


def secrets_among(values: Iterable[str], private: Path) -> list[str]:
    """Longest first. No name shows what is secret, so only paths in `private` are left out."""
    long = (value for value in values if len(value) >= _SHORTEST_SECRET)
    return sorted((v for v in long if not Path(v).is_relative_to(private)), key=len, reverse=True)


class Launcher:
    def __init__(
        self, context: Context, member: Member, attempt: Attempt, share: Allowance
    ) -> None:
        self._context, self._member, self._attempt, self._share = context, member, attempt, share
        self._log = Log(context.folder.log(attempt.item_id, attempt.id))
        self._deadline: Deadline | None = None
        self._heard_at = self._looked_at = 0.0
        self._secrets: list[str] = []
        self.stream = member.driver.stream()

    def stop_in(self, seconds: float, why: str) -> None:
        """Any thread may call this."""
        at = time.monotonic() + seconds
        if self._deadline is None or at < self._deadline.at:
            self._deadline = Deadline(at, why)

    def set_up(self, site: Site, command: str) -> None:
        """Run `setup`, which gets no key and no credentials."""

        def watch(piece: bytes) -> str | None:
            self._log.write(piece)
            return INTERRUPTED if self._context.stop.is_set() else None

        self._context.sandbox.prepare(site)
        limits = Limits(max(self._context.settings.minutes, 15) * 60, watch)
        ended = self._context.sandbox.run(site, command, network=True, limits=limits)
        if ended.status != 0:
            last = ended.stopped_because or "".join(ended.output.strip().splitlines()[-1:])[:300]
            raise RepositoryError(f"`setup` failed in a new clone: {last or ended.status}")

    def run(self, site: Site, key: Key, prompt: str) -> Ended:
        sandbox, private = self._context.sandbox, site.root / "private"
        inside, checkout = (PRIVATE, CHECKOUT) if sandbox.is_real else (private, site.checkout)
        ours = self._variables(inside)
        server = {"command": str(inside / "bin/workseal"), "args": ["mcp"], "env": ours}
        invocation = self._member.driver.invocation(
            Request(
                is_review=self._attempt.role == "REVIEWER",
                model=self._member.agent.model,
                budget_usd=self._share.usd,
                private=inside,
                checkout=checkout,
                mcp_server=server,
            )
        )
        _write_files(private, key, prompt, server, invocation.files)
        logins = {name: path for name, path in invocation.logins.items() if path.is_file()}
        if not sandbox.is_real:  # A real one mounts them instead.
            for name, path in logins.items():
                (private / name).symlink_to(path)
        named = {n: os.environ[n] for n in self._context.settings.variables if n in os.environ}
        theirs = named | dict(invocation.variables)
        self._secrets = secrets_among(theirs.values(), inside)
        extras = Extras(
            theirs | ours | git_identity(self._member.agent.name),
            {inside: private} | {inside / name: path for name, path in logins.items()},
        )
        command = (
            f'PATH={shlex.quote(str(inside / "bin"))}:"$PATH"; exec'
            f" {shlex.join(invocation.arguments)} <{shlex.quote(str(inside / 'briefing.md'))}"
        )
        self._heard_at = time.monotonic()
        seconds = self._context.settings.minutes * 60
        limits = Limits(seconds, lambda piece: self._watch(piece, private), _GRACE_SECONDS)
        sandbox.prepare(site)
        ended = sandbox.run(site, command, network=True, limits=limits, extras=extras)
        self.stream.feed(b"\n")
        self.stream.look_in(private)
        return ended

    def without_secrets(self, text: str) -> str:
        """For a program's words that go into the graph, where every agent can read them."""
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return text

    def _variables(self, inside: Path) -> dict[str, str]:
        address, attempt = self._context.host.address, self._attempt
        return {
            "WORKSEAL_HOME": str(inside / "home"),
            "WORKSEAL_ACTOR": _KEY_NAME,
            "WORKSEAL_URL": address.server,
            "WORKSEAL_WORKSPACE": address.workspace,
            "WORKSEAL_ITEM": attempt.item_id,
            "WORKSEAL_ROLE": attempt.role.lower(),
            "WORKSEAL_ATTEMPT": str(attempt.number),
            **({"WORKSEAL_COMMIT": attempt.commit} if attempt.commit else {}),
        }

    def _watch(self, piece: bytes, private: Path) -> str | None:
        now, stream = time.monotonic(), self.stream
        if piece:
            self._heard_at = now
            self._log.write(piece)
            stream.feed(piece)
        if now > self._looked_at + _LOOK_SECONDS:
            self._looked_at = now
            stream.look_in(private)
        if self._share.is_used_up_by(stream.usage):
            self.stop_in(_LOOK_SECONDS, OVER_SHARE)  # Not at once, since it may be ending anyway.
        if stream.is_hopeless:
            return HOPELESS
        if self._context.stop.is_set():
            return INTERRUPTED
        if self._deadline and now >= self._deadline.at:
            return self._deadline.why
        return SILENT if now > self._heard_at + self._context.settings.silent_minutes * 60 else None


def _write_files(
    private: Path, key: Key, prompt: str, server: object, theirs: Mapping[str, str]
) -> None:
    key_path = Home(private / "home").key_path(_KEY_NAME).relative_to(private)
    ours = {
        "briefing.md": prompt,
        "mcp.json": json.dumps({"mcpServers": {"workseal": server}}),
        "bin/workseal": f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m workseal.cli "$@"\n',
        str(key_path): json.dumps(key.private_jwk()),
    }
    for name, text in (ours | dict(theirs)).items():
        (private / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        (private / name).write_text(text, encoding="utf-8")
    (private / "bin/workseal").chmod(0o700)
