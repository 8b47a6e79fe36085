"""Looks up a workspace, and the caller's standing in it, for a read."""

from dataclasses import dataclass
from datetime import UTC, datetime

from workseal.graph import decoding
from workseal.graph.database import Database
from workseal.rules.callers import Caller, admit
from workseal.rules.refusals import Refusal, not_found, require
from workseal.rules.trust import Verdict
from workseal.rules.workspaces import Workspace, not_open


@dataclass(frozen=True, slots=True)
class Standing:
    workspace: Workspace
    caller: Caller


class Workspaces:
    """What it remembers saves work. No answer depends on it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._last_seen: dict[str, Workspace] = {}
        self._members: set[tuple[str, str | None]] = set()

    def last_seen(self, name: str) -> Workspace | None:
        """Its fingerprint spares the database sending an unchanged configuration."""
        return self._last_seen.get(name)

    def remember(self, workspace: Workspace) -> None:
        self._last_seen[workspace.name] = workspace

    def was_member(self, name: str, caller: Caller) -> bool:
        """Such a caller's writes may go straight to the writer, which checks under the lock."""
        return caller.verdict is Verdict.VERIFIED and (name, caller.subject) in self._members

    async def standing(self, name: str, caller: Caller) -> Standing:
        known = self.last_seen(name)
        rows = await self._database.rows(
            "workspaces/standing",
            workspace=name,
            known=known.config_fingerprint if known else None,
            actor_id=caller.subject,
        )
        if not rows:
            raise Refusal(not_found("workspace", name))
        workspace = decoding.workspace(rows[0]["workspace"], known)
        require(not_open(workspace))
        caller = admit(caller, decoding.maybe(decoding.actor, rows[0]["actor"]), datetime.now(UTC))
        self.remember(workspace)
        if caller.actor:
            self._members.add((name, caller.subject))
        return Standing(workspace, caller)
