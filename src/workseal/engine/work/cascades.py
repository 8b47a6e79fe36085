"""Carries a move up to an item's ancestors, in the same command and under the same actor."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from operator import attrgetter

from workseal.engine.change import Change
from workseal.engine.derived.readiness import update_readiness
from workseal.engine.prefetch import Load, want_each
from workseal.engine.situations import situation_of
from workseal.engine.work.holders import end_claim
from workseal.engine.work.transitions import change_role
from workseal.rules.work import cascades
from workseal.rules.work.cascades import Cascade
from workseal.rules.work.claims import HoldEnd
from workseal.rules.work.items import Item
from workseal.rules.work.roles import Role, Trigger


@dataclass(slots=True)
class Cascading:
    change: Change
    child_id: str
    still_to_move: Container[str] = ()  # These are skipped, since the caller will move them itself.
    ready: list[Item] = field(default_factory=list)  # What has become ready along the way.
    report: list[Cascade] = field(default_factory=list)

    async def after(self, trigger: Trigger) -> None:
        child = self.change.state.items[self.child_id]
        if trigger is Trigger.REOPEN:
            await self.reopen()
        elif child.role is Role.WORK:
            await self._start()
        elif child.role is Role.TERMINAL:
            await self._finish()

    async def reopen(self) -> None:
        """Return each finished ancestor to WORK."""
        finished = self._ancestors_in(Role.TERMINAL)
        await self._prefetch(finished, Load.OUTGOING, Load.OPEN_CHILDREN)
        for item_id in finished:
            await self._move(item_id, Trigger.REOPEN)

    async def _start(self) -> None:
        queued = self._ancestors_in(Role.QUEUE)
        await self._prefetch(queued, Load.EARLY_OUTGOING, Load.OPEN_CHILDREN)
        for item_id in queued:
            situation = await situation_of(self.change.state, item_id)
            if obstacles := cascades.start_obstacles(situation, self.change.worker):
                self.report.append(Cascade(item_id, obstacles))
            else:
                await self._move(item_id, Trigger.START)

    async def _finish(self) -> None:
        state, line = self.change.state, self._ancestors()
        if line and not line[0].open_children:
            likely = takewhile(lambda item: item.open_children <= 1, line)
            await self._prefetch([item.id for item in likely], Load.OUTGOING)
        for parent_id in [ancestor.id for ancestor in line]:
            parent = state.items[parent_id]
            follows = cascades.follows_children(parent, state.workflow(parent))
            if not follows or parent_id in self.still_to_move:
                return
            situation = await situation_of(state, parent_id)
            if obstacles := cascades.finish_obstacles(situation, self.change.worker):
                self.report.append(Cascade(parent_id, obstacles))
                return
            end_claim(self.change, parent_id, HoldEnd.EXPIRED)  # A live one would be an obstacle.
            await self._move(parent_id, *cascades.finishing_moves(situation))

    async def _prefetch(self, ids: list[str], *loads: Load) -> None:
        """For every level at once, rather than a round trip for each."""
        if ids:
            await self.change.state.load(want_each((Load.ITEM_AND_NOTES, *loads), ids))

    def _ancestors(self) -> list[Item]:
        """Up to the first unverified one. An unverified item causes no cascade, and gets none."""
        child = self.change.state.items[self.child_id]
        ancestors = self.change.state.ancestors(child) if child.trusted else []
        return list(takewhile(attrgetter("trusted"), ancestors))

    def _ancestors_in(self, role: Role) -> list[str]:
        ids = (item.id for item in self._ancestors() if item.role is role)
        return [item_id for item_id in ids if item_id not in self.still_to_move]

    async def _move(self, item_id: str, *triggers: Trigger) -> None:
        for trigger in triggers:
            situation = await situation_of(self.change.state, item_id)
            await change_role(self.change, situation, trigger, caused_by=self.child_id)
            self.ready += await update_readiness(self.change.state)
        self.report.append(Cascade(item_id))


async def reopen_above(change: Change, child_ids: Iterable[str]) -> None:
    """Reopen each finished parent that has been allowed to take one of these new children."""
    state = change.state
    for child_id in child_ids:
        parent_id = state.items[child_id].parent_id
        if parent_id and state.items[parent_id].role is Role.TERMINAL:
            await update_readiness(state)
            await Cascading(change, child_id).reopen()
