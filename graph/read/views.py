"""The one read path. Every read goes through a view, which gives its query the caller's limits."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from workseal.engine.prefetch import Keys
from workseal.engine.working_set import WorkingSet
from workseal.graph import queries
from workseal.graph.database import Database
from workseal.graph.read.long_text import Budget
from workseal.graph.workspaces import Assumption
from workseal.graph.write import loading
from workseal.records.rows import Row
from workseal.refusals import Refusal, require, unavailable
from workseal.rules.trust.attribution import Trust
from workseal.rules.trust.callers import Caller, may_read, unverified
from workseal.rules.workspaces import Workspace, still_changing
from workseal.text.meaning import Model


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
    model: Model | None = None  # With one, ranking goes by meaning too.
    selects_text: bool = False  # Then some queries bring the text of the items that they give.
    selected: frozenset[str] | None = None  # The names of the request's fields, if they are known.
    budget: Budget = field(default_factory=Budget, compare=False)

    def __post_init__(self) -> None:
        require(still_changing(self.workspace))

    @property
    def may_read(self) -> bool:
        return may_read(self.caller, self.workspace.config)

    def selects(self, names: frozenset[str] | None) -> bool:
        """Whether the request may select any field of these names. None stands for any name."""
        return names is None or self.selected is None or not names.isdisjoint(self.selected)

    def working_set(self) -> WorkingSet:
        """For a read that asks the engine. It takes no lock, and is never saved."""
        return WorkingSet(self, self.workspace, self.now)

    async def load(self, keys: Keys) -> list[Row]:
        return await loading.load(replace(self, selects_text=False), keys)

    async def flush(self) -> None:
        """A read has nothing to save."""

    def parameters(self) -> Row:
        """The caller's limits, which every query is given."""
        bound: Row = {
            "workspace": self.workspace.name,
            "trust": self.trust,
            "scope": self.caller.scope,
            "acts_as": self.caller.actor.acts_as if self.caller.actor else (),
            "now": self.now.isoformat(),  # The driver takes longer over a time than over the rest.
            "own": self.own_items,
            "own_notes": self.own_notes,
            "with_text": self.selects_text,
        }
        if doubts := [each for each in self.workspace.withdrawals if each.since is not None]:
            bound["doubted"] = tuple(actor_id for each in doubts for actor_id in each.actor_ids)
            bound["doubted_since"] = min(each.since or 0 for each in doubts)
        return bound

    async def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        if not self.may_read:
            raise unverified(self.caller)
        bound = self.parameters()
        if (assumption := self.assumption) is None or assumption.holds:
            return await self.database.rows(name, **(parameters | bound))
        bound |= {"caller_id": self.caller.subject, "access_terms": assumption.terms}
        rows = await self.database.read(queries.assuming(name), parameters | bound)
        verdicts = {row.pop("holds") for row in rows}
        assumption.holds = assumption.holds is not False and verdicts == {True}
        if not assumption.holds:
            raise Refusal(unavailable("The caller's access has changed"))
        return [row for row in rows if any(value is not None for value in row.values())]
