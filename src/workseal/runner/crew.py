"""The runner's agents in the fleet: its workers, its reviewers and its steward."""

import hashlib
import json
import shutil
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workseal.client import Agent, Client, Home, Key, Refused, SetupError, Unreachable
from workseal.client.enums import SessionStatus
from workseal.runner.drivers.base import Driver
from workseal.runner.drivers.claude_code import ClaudeCode
from workseal.runner.drivers.codex import Codex
from workseal.runner.drivers.command import Command
from workseal.runner.folders import RunFolder
from workseal.runner.settings import PERSON, Program, RunSettings

_KNOWN: dict[str, Callable[[], Driver]] = {ClaudeCode.provider: ClaudeCode, Codex.provider: Codex}


@dataclass(frozen=True)
class Member:
    agent: Agent
    client: Client  # Acts as the agent itself. Its program only ever gets a delegate's key.
    driver: Driver

    def set_session(self, status: SessionStatus, session_id: str | None = None) -> None:
        self.client.update_agent_session(self.agent.id, status, session_id=session_id)


class Crew:
    """Making one finds the agents' programs. It writes nothing until `register`."""

    steward: Member

    def __init__(
        self,
        settings: RunSettings,
        root: Path,
        home: Home,
        folder: RunFolder,
        host: Client,
        connect: Callable[[Key], Client],
    ) -> None:
        self._settings, self._keys, self._host, self._connect = settings, folder.keys, host, connect
        program = settings.agent or _installed_program()
        self._working = _driver(program, root)
        reviewer = settings.reviewer or program
        self.reviewing = None if reviewer == PERSON else _driver(reviewer, root)  # type: ignore[arg-type]
        names = () if isinstance(settings.workers, int) else dict.fromkeys(settings.workers)
        self.workers = [self._named_worker(name, home) for name in names]
        self._reviewers: list[Member] = []

    @property
    def working(self) -> list[Driver]:
        return [worker.driver for worker in self.workers] or [self._working]

    @property
    def drivers(self) -> list[Driver]:
        return [*self.working, *filter(None, [self.reviewing])]

    def register(self) -> None:
        """Register those that are new, and show them all as idle."""
        settings = self._settings
        for number in range(len(self.workers), settings.slots):
            self.workers.append(self._own_worker(number + 1))
        self.steward = self._member(
            "steward",
            self._working,
            [],
            lambda did, name: self._host.register_steward(did, name, "MERGE"),
        )
        if self.reviewing:
            self.reviewer(not_among=())
        for member in self.workers:
            self._show_idle(member)

    def show_idle(self, agent_id: str) -> None:
        """Show an agent as idle, unless it is from earlier settings and so gets no more work."""
        for member in (*self.workers, *self._reviewers):
            if member.agent.id == agent_id:
                self._show_idle(member)

    def reviewer(self, not_among: Container[str]) -> Member:
        """Return the first reviewer whose DID is not among these, registering one if need be."""
        assert self.reviewing
        for member in self._reviewers:
            if member.agent.id not in not_among:
                return member
        provider, model = self.reviewing.provider, self._settings.reviewer_model
        playbook = self._settings.reviewer_playbook
        self._reviewers.append(
            self._member(
                f"reviewer-{len(self._reviewers) + 1}",
                self.reviewing,
                [provider, model, playbook],
                lambda did, name: self._host.register_steward(
                    did, name, "GENERAL", playbook=playbook, provider=provider, model=model
                ),
            )
        )
        return self.reviewer(not_among)

    def former(self, agent_id: str) -> Member | None:
        """Return one of this runner's agents, even one that is from earlier settings."""
        for member in self.workers:
            if member.agent.id == agent_id:
                return member
        key = next((key for key in self._own_keys() if key.did == agent_id), None)
        if key is None or (agent := self._host.agent(agent_id)) is None:
            return None
        same = (each for each in self.drivers if each.provider == agent.provider)
        return Member(agent, self._connect(key), next(same, self._working))

    def dismiss(self, host: Client) -> None:
        """Show them all as terminated. `host` must not wait long for a server that is down."""
        with suppress(Unreachable):
            for member in (*self.workers, *self._reviewers, self.steward):
                with suppress(Refused):  # It was revoked.
                    host.update_agent_session(member.agent.id, "TERMINATED")

    def _own_worker(self, number: int) -> Member:
        settings, provider = self._settings, self._working.provider
        return self._member(
            f"worker-{number}",
            self._working,
            [provider, settings.model, settings.playbook, settings.worker_mode],
            lambda did, name: self._host.register_worker(
                did,
                name,
                "PERSISTENT" if settings.worker_mode == "persistent" else "EPHEMERAL",
                playbook=settings.playbook,
                provider=provider,
                model=settings.model,
            ),
        )

    def _named_worker(self, name: str, home: Home) -> Member:
        key = home.key(name)
        agent = self._host.agent(key.did)
        if agent is None or agent.agent_role != "WORKER":
            raise SetupError(
                f"`workers` names {name}, which is no worker of this workspace. Register it with"
                f" `workseal agent register {name}`."
            )
        known = _KNOWN.get(agent.provider or "")
        return Member(agent, self._connect(key), known() if known else self._working)

    def _member(
        self,
        place: str,
        driver: Driver,
        profile: list[str | None],
        register: Callable[[str, str], Agent],
    ) -> Member:
        """Find or register an agent. A profile never changes, so other settings get a new one."""
        key_name = f"{place}-{hashlib.sha256(json.dumps(profile).encode()).hexdigest()[:8]}"
        key = self._keys.ensure_key(key_name)
        if (actor := self._host.actor(key.did)) and actor.revoked_at:
            raise SetupError(
                f"The runner's agent {actor.name} was revoked. For a new one in its place, delete"
                f" {self._keys.key_path(key_name)}."
            )
        agent = self._host.agent(key.did) or register(key.did, f"{place}-{key.did[-6:]}")
        return self._show_idle(Member(agent, self._connect(key), driver))

    def _show_idle(self, member: Member) -> Member:
        if (found := self._host.agent(member.agent.id)) and found.session_status != "IDLE":
            member.set_session("IDLE")
        return member

    def _own_keys(self) -> Iterator[Key]:
        return (self._keys.key(path.stem) for path in self._keys.path.glob("keys/*.jwk"))


def _driver(program: Program, root: Path) -> Driver:
    return _KNOWN[program]() if isinstance(program, str) else Command(program, root)


def _installed_program() -> Program:
    if shutil.which("claude"):
        return "claude-code"
    if shutil.which("codex"):
        return "codex"
    raise SetupError(
        "Neither `claude` nor `codex` is on the PATH. Install one, or name another agent under"
        ' [run] in workseal.toml: agent = ["my-agent", "--flag"].'
    )
