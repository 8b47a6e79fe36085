"""Giving items to agents, and handing them on."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.derived.orchestration import orchestration_of, store_orchestration
from workseal.engine.derived.readiness import update_readiness
from workseal.engine.fleet.roster import agent_called, agents_in_role, post
from workseal.engine.prefetch import Load, Wanted, want, want_actors, want_all
from workseal.engine.situations import claimant_situation
from workseal.engine.work.claims import ClaimItem, first_claimable, resolved, want_names_in
from workseal.engine.work.holders import end_claim
from workseal.engine.work.notes import write_note
from workseal.refusals import Checks, invalid, require
from workseal.rules import values
from workseal.rules.events import EventKind
from workseal.rules.fleet import channels, orchestration
from workseal.rules.fleet.agents import Agent, AgentRole, is_at_work
from workseal.rules.trust.actors import Access, confined, needs
from workseal.rules.work import items
from workseal.rules.work.claims import let_go
from workseal.rules.work.filters import ItemFilter
from workseal.rules.work.items import MergeStatus
from workseal.rules.work.obstacles import has_no_room

MOST_DISPATCHED = 500


@dataclass(frozen=True)
class AssignItem(Command[None]):
    item_id: str
    agent: str  # By DID or by name.
    start: bool = False
    chosen: Mapping[str, Any] = field(default_factory=dict)  # As for `assign`.

    access = Access.MAINTAIN

    def check(self) -> Checks:
        return orchestration.check_fields("", self.chosen)

    def prefetch(self) -> Wanted:
        return want(Load.ITEM_AND_NOTES, self.item_id) | want_actors(self.agent)

    async def apply(self, change: Change) -> None:
        agent = await agent_called(change.state, self.agent)
        await assign(change, self.item_id, agent, self.start, self.chosen)


@dataclass(frozen=True)
class Dispatch(Command[list[int]]):
    """Assign ready items to the available workers in turn. Returns the claims' events."""

    filter: ItemFilter | None
    limit: int

    access = Access.MAINTAIN

    def check(self) -> Checks:
        return [values.within("limit", self.limit, 0, MOST_DISPATCHED)]

    def prefetch(self) -> Wanted:
        return want(Load.FLEET, AgentRole.WORKER) | want_names_in(self.filter)

    async def apply(self, change: Change) -> list[int]:
        wanted = await resolved(change, self.filter)
        state, made = change.state, list[int]()
        workers = await agents_in_role(state, AgentRole.WORKER)
        followed = {worker.id for worker in workers if worker.is_followed}
        await state.load(want_all(Load.LIVE_SPONSORED, followed))
        sponsored = {id: state.actors.where(Load.LIVE_SPONSORED, id) for id in followed}
        waiting = deque(w for w in workers if is_at_work(w, sponsored.get(w.id, ()), state.now))
        await state.load(want_all(Load.LIVE_CLAIMS, (worker.id for worker in waiting)))
        while waiting and len(made) < self.limit:
            worker = waiting.popleft()
            claimant = await claimant_situation(state, state.actors[worker.id])
            if has_no_room(claimant) or not claimant.actor.has(Access.WORK):
                continue
            if item := await first_claimable(change, claimant, wanted):
                made.append(await assign(change, item.id, worker, False, {}))
                waiting.append(worker)
        return made


@dataclass(frozen=True)
class HandOff(Command[None]):
    item_id: str
    message: str

    access = Access.WORK

    def check(self) -> Checks:
        is_blank = not self.message.strip()
        return [
            values.long_text("message", self.message),
            invalid("message", "is blank", "Say where the work stands.") if is_blank else None,
        ]

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.item_id)

    async def apply(self, change: Change) -> None:
        item, actor, now = await change.item(self.item_id), change.actor, change.state.now
        if not (item.claim and actor.has(Access.MAINTAIN)):
            require(items.only_holder(actor, item, now, "Handing off"))
        require(None if item.trusted else items.withheld(item.id))  # It can still be released.
        note = await write_note(change, item, None, self.message)
        end_claim(change, item.id, let_go(is_own=items.holds(actor, item, now)))
        change.log(EventKind.ITEM_HANDED_OFF, item.id, {"noteId": note.id})


async def claim_for(
    change: Change, item_id: str, agent: Agent, start: bool, ttl_seconds: int | None
) -> int:
    """Claim an item for an agent, under the gates that its own claim would meet."""
    state, assignee = change.state, change.state.actors[agent.id]
    item = await change.item(item_id)
    require(
        needs(change.actor, Access.MAINTAIN, "Assigning", item_id),
        None if item.trusted else items.withheld(item_id),
        needs(assignee, Access.WORK, "Being assigned an item", agent.id),
        None if state.lies_within(item, assignee.confined_to) else confined(assignee, item_id),
    )
    seq = await ClaimItem(item_id, ttl_seconds, start).apply(replace(change, assignee=assignee))
    await update_readiness(state)
    return seq


async def assign(
    change: Change,
    item_id: str,
    agent: Agent,
    start: bool,
    chosen: Mapping[str, Any],
    *,
    ttl_seconds: int | None = None,
    to_merge: bool = True,
) -> int:
    """Claim an item for an agent, give it a branch, and tell the agent. Returns the claim's event.

    `chosen` may hold a branch, a worktree and a session id. With `to_merge`, the item needs a merge
    from now on, even if its workflow asks for none.
    """
    state, item = change.state, await change.item(item_id)
    seq = await claim_for(change, item_id, agent, start, ttl_seconds)

    before = await orchestration_of(state, item_id)
    is_new = before.assigned_agent_id != agent.id
    record = replace(before, session_id=agent.session_id) if is_new else before
    record = replace(record, **{name: value for name, value in chosen.items() if value})
    record = orchestration.given_to(record, item, agent)
    if to_merge and record.merge_status is None:
        record = orchestration.with_status(record, MergeStatus.PENDING, state.now)
    await store_orchestration(change, record)

    if is_new or not item.live_claim(state.now):
        kind = channels.REASSIGNMENT if before.branch else channels.ASSIGNMENT
        body = f"{item_id} is yours, on the branch {record.branch}, in {record.worktree}."
        post(change, agent, kind, body, item_id)
    return seq
