"""Withdraws a thief's events, and undoes what they did to each kind of record."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from workseal.engine.change import Change
from workseal.engine.folding import follow_withdrawal
from workseal.engine.large.chunks import AT_ONCE
from workseal.engine.memory.marks import events_of
from workseal.engine.prefetch import Load, want_all, want_each
from workseal.engine.trust.rebuilding import rebuild_item, store_notes
from workseal.engine.work.duplicates import pass_on_dependents
from workseal.engine.work.undeleted_trees import undelete_tree
from workseal.engine.work.undeleting import Undeleting, why_not
from workseal.engine.working_set import WorkingSet
from workseal.rules.events import Event, EventKind
from workseal.rules.memory import memories
from workseal.rules.memory.memories import Memory
from workseal.rules.trust import reviews
from workseal.rules.trust.withdrawal import Withdrawal, with_attribution
from workseal.rules.work import deletion, item_history
from workseal.rules.work.dependencies import key_in
from workseal.rules.work.roles import Trigger


async def withdraw(change: Change, events: Sequence[Event], withdrawal: Withdrawal) -> None:
    """Withdraw these events, and the records that they wrote or endorsed."""
    state = change.state
    endorsements = _of_kind(events, EventKind.RECORDS_ENDORSED)
    endorsed = [seq for event in endorsements for seq in event.detail["events"]]
    await state.load(want_all(Load.EVENT, endorsed))
    withdrawn = [
        replace(event, attribution=withdrawal.of(event.attribution))
        for event in (*events, *(state.events[seq] for seq in endorsed))
    ]
    for event in withdrawn:
        state.events.put(event.seq, event)

    await _withdraw_notes(change, withdrawn, withdrawal)
    await _withdraw_edits(change, _of_kind(withdrawn, *item_history.FIELD_WRITES))
    await _withdraw_dependencies(state, _of_kind(withdrawn, EventKind.DEPENDENCY_ADDED), withdrawal)
    await follow_withdrawal(change, withdrawn)


async def bring_back(change: Change, events: Sequence[Event], *, with_items: bool) -> Undeleting:
    """Bring back what these withdrawn events took away. They come newest first.

    Without `with_items`, a deleted tree is only named, because it is too large to bring back.
    """
    state, undeleting = change.state, Undeleting(change)
    # Only the root's event of a deleted tree matters. Format 1 didn't say which that was.
    deletions = _of_kind(events, EventKind.ITEM_DELETED)
    roots = [e for e in deletions if "below" in e.detail or not deletion.can_come_back(e)]
    gates = _of_kind(events, EventKind.GATE_REMOVED)
    item_ids = [event.item_id for event in (*roots, *gates)]
    await state.load(want_each((Load.ITEM, Load.HISTORY), item_ids))
    for deleted in roots:
        await _undelete(undeleting, deleted, is_too_large=not with_items)
    for removed in gates:
        if state.items.get(item_id := removed.item_id or ""):
            await undeleting.gates(item_id)
        else:
            undeleting.left_out.append(f"the gate {removed.detail['gateId']}: {item_id} is deleted")
    for edit in _of_kind(events, EventKind.ITEM_UPDATED):
        undeleting.left_out += await _lost_parent(state, edit) if "parentId" in edit.detail else []
    removals = _of_kind(events, EventKind.DEPENDENCY_REMOVED)
    await undeleting.dependencies(key_in(e) for e in removals if "withItem" not in e.detail)
    # A cancellation stays, so the waits that it passed on from a duplicate must stay too.
    moves = _of_kind(events, EventKind.ITEM_ADVANCED)
    cancelled = [move.item_id for move in moves if move.detail["trigger"] == Trigger.CANCEL]
    await state.load(want_each((Load.ITEM, Load.OUTGOING), cancelled))
    for item in filter(None, (state.items.get(each) for each in cancelled if each)):
        await pass_on_dependents(change, item.id)
    return undeleting


def takes_large_tree(event: Event) -> bool:
    """Bringing that back may be a large change, so this event must be withdrawn by itself."""
    return event.kind == EventKind.ITEM_DELETED and len(deletion.ids_in(event)) > AT_ONCE


def _of_kind(events: Iterable[Event], *kinds: EventKind) -> list[Event]:
    return [event for event in events if event.kind in kinds]


async def _withdraw_notes(change: Change, events: list[Event], withdrawal: Withdrawal) -> None:
    state, reviewed = change.state, _of_kind(events, EventKind.NOTE_REVIEWED)
    touching = _of_kind(events, EventKind.NOTE_WRITTEN, *memories.MARKING)
    ids = dict.fromkeys(event.detail["noteId"] for event in touching)
    histories = want_all(Load.HISTORY, (event.item_id for event in reviewed))
    await state.load(want_all(Load.NOTE_BY_ID, ids) | histories)
    reviewed_ids = {event.detail["noteId"] for event in reviewed}
    notes = []
    for note in filter(None, map(state.notes.get, ids)):
        note = with_attribution(note, withdrawal.of(note.attribution))
        if isinstance(note, Memory):
            own = await events_of(state, note)
            note = reviews.reviewed(memories.marked(note, own), reviews.last_trusted(note, own))
        elif note.id in reviewed_ids:
            note = reviews.reviewed(
                note, reviews.last_trusted(note, await state.history(note.item_id))
            )
        notes.append(note)
    await store_notes(change, notes)


async def _withdraw_edits(change: Change, events: list[Event]) -> None:
    ids = dict.fromkeys(event.item_id for event in events if event.item_id)
    await change.state.load(want_each((Load.ITEM, Load.HISTORY, Load.TEXT), ids))
    for item in filter(None, map(change.state.items.get, ids)):
        await rebuild_item(change, item.id)


async def _withdraw_dependencies(
    state: WorkingSet, events: list[Event], withdrawal: Withdrawal
) -> None:
    keys = set(map(key_in, events))
    await state.load(want_all(Load.BETWEEN, (key[:2] for key in keys)))
    for edge in filter(None, map(state.dependencies.get, keys)):
        state.dependencies.put(edge.key, replace(edge, attribution=withdrawal.of(edge.attribution)))


async def _undelete(undeleting: Undeleting, deleted: Event, *, is_too_large: bool) -> None:
    latest = deletion.deletion_in(await undeleting.change.state.history(deleted.item_id or ""))
    if latest is None or latest.seq != deleted.seq:
        return
    if obstacle := await why_not(undeleting.change.state, deleted):
        undeleting.left_out.append(f"{obstacle.message} {obstacle.remedy}")
    elif is_too_large:
        undeleting.left_out.append(f"{deleted.item_id} is too large for Neo4j's memory.")
    elif takes_large_tree(deleted):
        ids, left_out = await undelete_tree(undeleting.change, deleted)
        undeleting.others += ids
        undeleting.left_out += left_out
    else:
        await undeleting.tree(deleted)


async def _lost_parent(state: WorkingSet, edit: Event) -> list[str]:
    """A change of parent is not undone. It is named, since it lifted the old parent's gates."""
    item_id = edit.item_id or ""
    history = await state.history(item_id)
    placings = [e for e in _of_kind(history, *item_history.FIELD_WRITES) if "parentId" in e.detail]
    parent_id = item_history.parent_in([event for event in history if event.attribution.trusted])
    item = await state.item_or_none(item_id)
    if item and parent_id not in (None, item.parent_id) and placings[-1].seq == edit.seq:
        return [f"{item_id} was moved from under {parent_id}. Move it back."]
    return []
