"""The last phase of every command. A workspace that uses none of these pays for no query."""

from collections.abc import Iterable

from workseal.engine.change import Change
from workseal.engine.derived.orchestration import follow_item
from workseal.engine.derived.readiness import update_readiness
from workseal.engine.derived.stewards import tell_stewards
from workseal.engine.prefetch import Load, want_all
from workseal.engine.work.leases import shorten_leases
from workseal.engine.working_set import WorkingSet
from workseal.records.kinds import ORCHESTRATIONS
from workseal.refusals import require
from workseal.rules.events import Event, EventKind
from workseal.rules.trust import revocation
from workseal.rules.work.items import Item


async def follow_up(change: Change, first_seq: int) -> None:
    """`first_seq` is the number of the command's first event."""
    state = change.state
    if change.caller.actor:
        events = _events_since(state, first_seq)
        await _refuse_leaked_keys(change, events)
        items = await _items_of(state, events)
        await state.load(want_all(ORCHESTRATIONS, (i.id for i in items if i.is_orchestrated)))
        released = {event.item_id for event in events if event.kind == EventKind.CLAIM_ENDED}
        for item in items:
            if item.leased and item.claim is None and item.id in released:
                await shorten_leases(change, item.id)
            may_have_code = item.submitted_seq and state.workspace.config.code
            if item.is_orchestrated or may_have_code or state.workflow(item).needs_merge:
                await follow_item(change, item)
        if state.workspace.triggers:
            await tell_stewards(change, _events_since(state, first_seq), [i.id for i in items])
    await update_readiness(state)


def _events_since(state: WorkingSet, first_seq: int) -> list[Event]:
    return [state.events[seq] for seq in range(first_seq, state.workspace.seq + 1)]


async def _items_of(state: WorkingSet, events: Iterable[Event]) -> list[Item]:
    ids = dict.fromkeys(event.item_id for event in events if event.item_id)
    await state.load(want_all(Load.ITEM, ids))
    return [item for item in map(state.items.get, ids) if item]


async def _refuse_leaked_keys(change: Change, events: Iterable[Event]) -> None:
    """It is checked here, so that every way of enrolling an actor is covered."""
    enrolled = (event.detail["id"] for event in events if event.kind == EventKind.ACTOR_ENROLLED)
    if ids := [actor_id for actor_id in enrolled if actor_id not in change.operator_ids]:
        rows = await change.state.storage.rows("actors/leaked_among", ids=ids)
        require(*(revocation.leaked(row["id"]) for row in rows))
