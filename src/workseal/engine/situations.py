"""Gathers from a working set what the evaluator needs to know about an item and an actor."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from operator import attrgetter

from workseal.engine.code_evidence import evidence_of, is_asked_for, wanted_for_code
from workseal.engine.prefetch import Load, Wanted, want, want_all
from workseal.engine.working_set import WorkingSet, by_age
from workseal.records.kinds import GATES_BY_ITEM, OPEN_LEASES
from workseal.rules.config.code import NO_RULE
from workseal.rules.config.workflows import Workflow
from workseal.rules.trust.actors import Actor
from workseal.rules.work import readiness
from workseal.rules.work.items import Item
from workseal.rules.work.leases import Lease
from workseal.rules.work.notes import NoteHead
from workseal.rules.work.roles import Role, Trigger
from workseal.rules.work.situations import ActorSituation, Situation


async def situation_of(state: WorkingSet, item_id: str) -> Situation:
    item = await state.item(item_id)
    workflow, claim = state.workflow(item), item.live_claim(state.now)
    slots = [(item.id, rule.key) for rule in workflow.notes]
    await state.load(want_all(Load.NOTE, slots) | wanted_for(state, item, workflow))
    children = state.items.where(Load.OPEN_CHILDREN, item.id) if item.open_children else []
    children.sort(key=by_age)  # The order of loading must not show in an answer.
    workers = frozenset(item.workers).union(_workers_below(state, item, workflow))
    return Situation(
        item=item,
        ancestors=partial(state.ancestors, item),
        blockage=readiness.blockage_of(item, state.inherited.above(item)),
        open_children=tuple(child.id for child in children if child.keeps_parent_open),
        holder=state.actors.get(claim.actor_id) if claim else None,
        workflow=workflow,
        notes={slot[1]: note for slot in slots if (note := await _note_in_force(state, slot))},
        workers=workers,
        gates=tuple(await state.gates_on(item.id)) if item.gates else (),
        leases=tuple(await live_leases(state, workflow.exclusive)) if workflow.exclusive else (),
        now=state.now,
        code=await evidence_of(state, item, workflow, workers),
    )


def wanted_for(state: WorkingSet, item: Item, workflow: Workflow) -> Wanted:
    """The records for an item's situation that can be named only once the item is loaded."""
    wanted = want_all(OPEN_LEASES, workflow.exclusive)
    if is_asked_for(config := state.workspace.config, workflow):
        wanted |= wanted_for_code(item, workflow, config)
    if claim := item.live_claim(state.now):
        wanted.add((Load.ACTOR, claim.actor_id))
    if item.open_children:
        wanted.add((Load.OPEN_CHILDREN, item.id))
    if item.gates:
        wanted.add((GATES_BY_ITEM, item.id))
    if _needs_workers_below(item, workflow):
        wanted.add((Load.WORKERS_BELOW, item.id))
    return wanted


async def claimant_situation(state: WorkingSet, actor: Actor) -> ActorSituation:
    if actor.max_concurrent_tasks is None:
        return ActorSituation(actor)
    await state.load(want(Load.LIVE_CLAIMS, actor.id))
    items = sorted(state.items.where(Load.LIVE_CLAIMS, actor.id), key=by_age)
    held = {item.id: item for item in items if item.live_claim(state.now)}
    tasks = (
        item.id
        for item in held.values()
        if not any(above.id in held for above in state.ancestors(item))
    )
    return ActorSituation(actor, tasks=tuple(tasks))


async def mover_situation(
    state: WorkingSet, actor: Actor, item: Item, trigger: Trigger
) -> ActorSituation:
    if trigger is Trigger.START:
        return await claimant_situation(state, actor)
    if trigger is not Trigger.CANCEL:
        return ActorSituation(actor)
    authors = await who_made_others_wait(state, item)
    return ActorSituation(actor, others_wait=bool(authors.difference(actor.acts_as)))


async def who_made_others_wait(state: WorkingSet, item: Item) -> set[str | None]:
    """The actors who made an item wait for this one, by a dependency or as its parent."""
    authors = {edge.attribution.actor_id for edge in await state.dependents(item.id)}
    return authors | {item.placed_by} if item.parent_id else authors


async def _note_in_force(state: WorkingSet, slot: tuple[str, str]) -> NoteHead | None:
    """The newest note under a key. If that isn't valid yet, the newest that has become valid."""
    newest = state.current_notes.get(slot)
    if newest is None or newest.has_begun(state.now):
        return newest
    await state.load(want(Load.VERSIONS, slot))
    notes = state.notes.where(Load.VERSIONS, slot)
    begun = (note for note in notes if note.attribution.trusted and note.has_begun(state.now))
    return max(begun, key=lambda note: note.attribution.seq, default=newest)


def _needs_workers_below(item: Item, workflow: Workflow) -> bool:
    """Finding them costs a walk of the subtree, so it is done only if a rule will use them."""
    if not item.children:
        return False
    is_judged = item.gates or item.role is Role.REVIEW or item.merge_status or workflow.needs_merge
    return (
        bool(is_judged)
        or workflow.code != NO_RULE
        or any(rule.independent for rule in workflow.notes)
    )


def _workers_below(state: WorkingSet, item: Item, workflow: Workflow) -> Iterator[str]:
    """The workers that the database knows of, and those that this batch has added in memory."""
    if not _needs_workers_below(item, workflow):
        return
    yield from state.workers_below.get(item.id) or ()
    below = state.items.peek_where(Load.SUBTREE, item.id)
    for each in below:
        below += state.items.peek_where(Load.SUBTREE, each.id)
        yield from each.workers
        # Completing an item that nobody has worked on is working on it.
        is_untouched = not (each.workers or each.done_children)
        move = state.events.peek(each.moved_seq or 0) if is_untouched else None
        if mover := move and state.actors.peek(move.attribution.actor_id or ""):
            yield mover.party


async def live_leases(state: WorkingSet, resources: Collection[str]) -> list[Lease]:
    """A lease lasts as long as its item's claim, even if format 1 stored an earlier expiry."""
    leases = await state.find_each(OPEN_LEASES, resources)
    lapsed = (lease for lease in leases if not lease.is_live(state.now))
    await state.load(want_all(Load.ITEM, (lease.item_id for lease in lapsed)))
    live = []
    for lease in sorted(leases, key=attrgetter("seq")):
        if lease.is_live(state.now):
            live.append(lease)
        elif (item := state.items.get(lease.item_id)) and (claim := item.live_claim(state.now)):
            live.append(replace(lease, expires_at=claim.expires_at or readiness.LATEST))
    return live
