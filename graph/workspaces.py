"""Looks up a workspace, and the caller's standing in it, for a read."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

from workseal.graph.database import Database
from workseal.records import decoding
from workseal.refusals import Refusal, not_found, require
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller, admit, may_read, unverified
from workseal.rules.workspaces import Workspace, not_open

_MOST_MEMBERS = 20_000


@dataclass(slots=True)
class Assumption:
    """That a caller's standing is as it was. A request's first read checks it along the way."""

    terms: list[Any]
    holds: bool | None = None


@dataclass(frozen=True, slots=True)
class Standing:
    workspace: Workspace
    caller: Caller
    assumption: Assumption | None = None  # Until it holds, nothing read under it may be told.

    def readable(self) -> Self:
        """Refuses a caller who may not read here."""
        if not may_read(self.caller, self.workspace.rules):
            raise unverified(self.caller)
        return self


class Workspaces:
    """What it remembers saves work. No answer depends on it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._last_seen: dict[str, Workspace] = {}
        self._members: dict[tuple[str, str | None], tuple[Workspace, Actor | None, list[Any]]] = {}

    def last_seen(self, name: str) -> Workspace | None:
        """Its fingerprint spares the database sending an unchanged configuration."""
        return self._last_seen.get(name)

    def remember(self, workspace: Workspace) -> None:
        self._last_seen[workspace.name] = workspace

    def was_member(self, name: str, caller: Caller) -> bool:
        """Such a caller's writes may go straight to the writer, which checks under the lock."""
        return caller.verdict is Verdict.VERIFIED and (name, caller.subject) in self._members

    def assumed(self, name: str, caller: Caller) -> Standing | None:
        """A member's standing as last read, which saves a round trip if it still holds."""
        if not self.was_member(name, caller):
            return None
        workspace, enrolled, terms = self._members[name, caller.subject]
        caller = admit(caller, enrolled, datetime.now(UTC))
        if caller.actor is None or caller.actor.outer_scope_ids:  # Any move may end such a scope.
            return None
        return Standing(workspace, caller, Assumption(terms))

    async def standing(self, name: str, caller: Caller) -> Standing:
        known = self.last_seen(name)
        rows = await self._database.rows(
            "workspaces/standing",
            workspace=name,
            known=known.config_fingerprint if known else None,
            caller_id=caller.subject,
        )
        if not rows:
            raise Refusal(not_found("workspace", name))
        workspace = decoding.workspace(rows[0]["workspace"], known)
        require(not_open(workspace))
        enrolled = decoding.maybe(decoding.actor, rows[0]["actor"])
        caller = admit(caller, enrolled, datetime.now(UTC))
        self.remember(workspace)
        if caller.actor:
            if len(self._members) >= _MOST_MEMBERS:
                del self._members[next(iter(self._members))]
            self._members[name, caller.subject] = workspace, enrolled, rows[0]["terms"]
        elif caller.verdict is Verdict.REJECTED:
            self._members.pop((name, caller.subject), None)
        return Standing(workspace, caller)
