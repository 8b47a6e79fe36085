"""Carries a move up the tree, in its transaction and under its actor's name."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from itertools import takewhile

from workseal.graph.change import Change
from workseal.graph.facts import Fact
from workseal.graph.settling import settle
from workseal.resolvers.steps.claims import end_claim
from workseal.resolvers.steps.moves import make_move
from workseal.rules.work import cascades
from workseal.rules.work.cascades import Cascade
from workseal.rules.work.claims import HoldEnd
from workseal.rules.work.items import Item
from workseal.rules.work.roles import Role, Trigger


@dataclass(slots=True)
class Cascading:
    change: Change
    child_id: str
    still_to_move: Container[str] = ()
    ready: list[Item] = field(default_factory=list)  # What has become ready along the way.
    report: list[Cascade] = field(default_factory=list)

    async def after(self, trigger: Trigger) -> None:
        child = self.change.graph.items[self.child_id]
        if trigger is Trigger.REOPEN:
            await self.reopen()
        elif child.role is Role.WORK:
            await self._start()
        elif child.role is Role.TERMINAL:
            await self._finish()

    async def reopen(self) -> None:
        """Each finished ancestor returns to WORK."""
        line = (item for item in self._line() if item.id not in self.still_to_move)
        finished = [item.id for item in line if item.role is Role.TERMINAL]
        await self._load(finished, Fact.OUTGOING, Fact.OPEN_CHILDREN)
        for item_id in finished:
            await self._apply(item_id, Trigger.REOPEN)

    async def _start(self) -> None:
        line = (item for item in self._line() if item.id not in self.still_to_move)
        queued = [item.id for item in line if item.role is Role.QUEUE]
        await self._load(queued, Fact.EARLY_OUTGOING, Fact.OPEN_CHILDREN)
        for item_id in queued:
            facts = await self.change.graph.item_facts(item_id)
            if obstacles := cascades.start_obstacles(facts, self.change.worker):
                self.report.append(Cascade(item_id, obstacles))
            else:
                await self._apply(item_id, Trigger.START)

    async def _finish(self) -> None:
        graph, line = self.change.graph, self._line()
        if line and not line[0].open_children:
            likely = takewhile(lambda item: item.open_children <= 1, line)
            await self._load([item.id for item in likely], Fact.OUTGOING)
        for parent_id in [ancestor.id for ancestor in line]:
            parent = graph.items[parent_id]
            follows = cascades.follows_children(parent, graph.workflow(parent))
            if not follows or parent_id in self.still_to_move:
                return
            facts = await graph.item_facts(parent_id)
            if obstacles := cascades.finish_obstacles(facts, self.change.worker):
                self.report.append(Cascade(parent_id, obstacles))
                return
            end_claim(self.change, parent_id, HoldEnd.EXPIRED)  # Any that it has is lapsed.
            await self._apply(parent_id, *cascades.finishing_moves(facts))

    async def _load(self, ids: list[str], *facts: Fact) -> None:
        """For every level at once, rather than a round trip for each."""
        await self.change.graph.load({(fact, i) for fact in (Fact.CHECKS, *facts) for i in ids})

    def _line(self) -> list[Item]:
        """Nothing unverified moves, or is moved by, a cascade."""
        graph = self.change.graph
        child = graph.items[self.child_id]
        ancestors = graph.ancestors(child) if child.trusted else []
        ends = (n for n, ancestor in enumerate(ancestors) if not ancestor.trusted)
        return ancestors[: next(ends, None)]

    async def _apply(self, item_id: str, *triggers: Trigger) -> None:
        for trigger in triggers:
            facts = await self.change.graph.item_facts(item_id)
            await make_move(self.change, facts, trigger, caused_by=self.child_id)
            self.ready += await settle(self.change.graph)
        self.report.append(Cascade(item_id))


async def reopen_above(change: Change, child_ids: Iterable[str]) -> None:
    """A new child reopens a finished parent that was allowed to take it."""
    graph = change.graph
    for child_id in child_ids:
        parent_id = graph.items[child_id].parent_id
        if parent_id and graph.items[parent_id].role is Role.TERMINAL:
            await settle(graph)
            await Cascading(change, child_id).reopen()
