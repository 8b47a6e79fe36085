"""Looks up a workspace, and the caller's access to it, for a read."""

import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Self

from cachetools import LRUCache

from workseal.graph.database import Database
from workseal.records import decoding
from workseal.records.rows import maybe
from workseal.refusals import Refusal, not_found, require, unavailable
from workseal.rules.large_changes import QUICK_READ_SECONDS
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller, admit, may_read, unverified
from workseal.rules.workspaces import Workspace, not_open

_MOST_MEMBERS = 20_000

_Member = tuple[Workspace, Actor | None, list[Any]]  # With the terms of its `Assumption`.


@dataclass(slots=True)
class Assumption:
    """The assumption that a caller's access is as last read. A request's first query checks it."""

    terms: list[Any]
    holds: bool | None = None


@dataclass(frozen=True, slots=True)
class CallerAccess:
    workspace: Workspace
    caller: Caller
    assumption: Assumption | None = None  # Until it is confirmed, no answer may be sent.
    since: float = field(default_factory=time.monotonic)  # From before it was read.

    def readable(self) -> Self:
        """Refuses a caller who may not read here."""
        if not may_read(self.caller, self.workspace.config):
            raise unverified(self.caller)
        return self


class Workspaces:
    """It remembers what it has read, but the database confirms that before any answer uses it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._last_seen: dict[str, Workspace] = {}
        self._members: LRUCache[tuple[str, str | None], _Member] = LRUCache(_MOST_MEMBERS)

    def last_seen(self, name: str) -> Workspace | None:
        """Queries take its fingerprint, and then needn't send an unchanged configuration."""
        return self._last_seen.get(name)

    def remember(self, workspace: Workspace) -> None:
        self._last_seen[workspace.name] = workspace

    def was_member(self, name: str, caller: Caller) -> bool:
        """Whether the caller was enrolled when last seen. The writer checks again."""
        return caller.verdict is Verdict.VERIFIED and (name, caller.subject) in self._members

    def assumed(self, name: str, caller: Caller) -> CallerAccess | None:
        """A member's access as it was last read, which saves a round trip if it still holds."""
        if not self.was_member(name, caller):
            return None
        workspace, enrolled, terms = self._members[name, caller.subject]
        caller = admit(caller, enrolled, datetime.now(UTC))
        # Moving an item can end the access of a delegate with an outer scope, and change no term.
        if caller.actor is None or caller.actor.outer_scope_ids:
            return None
        return CallerAccess(workspace, caller, Assumption(terms))

    async def access_of(self, name: str, caller: Caller) -> CallerAccess:
        known, since = self.last_seen(name), time.monotonic()
        rows = await self._database.rows(
            "workspaces/caller_access",
            workspace=name,
            known=known.config_fingerprint if known else None,
            caller_id=caller.subject,
        )
        if not rows:
            raise Refusal(not_found("workspace", name))
        workspace = decoding.workspace(rows[0]["workspace"], known)
        require(not_open(workspace))
        enrolled = maybe(decoding.actor, rows[0]["actor"])
        caller = admit(caller, enrolled, datetime.now(UTC))
        self.remember(workspace)
        if caller.actor:
            self._members[name, caller.subject] = workspace, enrolled, rows[0]["terms"]
        elif caller.verdict is Verdict.REJECTED:
            self._members.pop((name, caller.subject), None)
        return CallerAccess(workspace, caller, since=since)

    async def confirm_read(self, access: CallerAccess) -> None:
        """Refuse a read that was slow enough to have seen a part of a large change."""
        if time.monotonic() - access.since > QUICK_READ_SECONDS:
            workspace = access.workspace
            rows = await self._database.rows("workspaces/last_large", workspace=workspace.name)
            if any(row["id"] != workspace.last_large_id for row in rows):
                raise Refusal(unavailable("A large change began during this read"))
