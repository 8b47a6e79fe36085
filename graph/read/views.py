"""The one read path. There is no reader without a view, and a view binds every query it runs."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from workseal.graph import queries
from workseal.graph.database import Database, Row
from workseal.graph.workspaces import Assumption
from workseal.refusals import Refusal, unavailable
from workseal.rules.trust.attribution import Trust
from workseal.rules.trust.callers import Caller, may_read, unverified
from workseal.rules.workspaces import Workspace


@dataclass(frozen=True, slots=True)
class View:
    database: Database
    workspace: Workspace
    caller: Caller
    trust: Trust
    now: datetime
    # A mutation's caller sees the records that it has just written, whatever the trust level.
    own_items: tuple[str, ...] = ()
    own_notes: tuple[str, ...] = ()
    assumption: Assumption | None = None

    @property
    def may_read(self) -> bool:
        return may_read(self.caller, self.workspace.rules)

    async def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        if not self.may_read:
            raise unverified(self.caller)
        bound: Row = {
            "workspace": self.workspace.name,
            "trust": self.trust,
            "scope": self.caller.scope,
            "acts_as": self.caller.actor.acts_as if self.caller.actor else (),
            "now": self.now.isoformat(),  # The driver takes longer over a time than over the rest.
            "own": self.own_items,
            "own_notes": self.own_notes,
        }
        if doubts := [each for each in self.workspace.withdrawals if each.since is not None]:
            bound["doubted"] = [actor_id for each in doubts for actor_id in each.actor_ids]
            bound["doubted_since"] = min(each.since or 0 for each in doubts)
        if (assumption := self.assumption) is None or assumption.holds:
            return await self.database.rows(name, **(parameters | bound))
        bound |= {"caller_id": self.caller.subject, "terms": assumption.terms}
        rows = await self.database.read(queries.assuming(name), parameters | bound)
        verdicts = {row.pop("holds") for row in rows}
        assumption.holds = assumption.holds is not False and verdicts == {True}
        if not assumption.holds:
            raise Refusal(unavailable("The caller's standing has changed"))
        return [row for row in rows if any(value is not None for value in row.values())]
