"""Brings declared records into line with their events, after those events have changed."""

from collections.abc import Hashable, Mapping, Sequence
from functools import reduce
from operator import attrgetter
from typing import TypeVar

from workseal.engine.change import Change
from workseal.engine.prefetch import Load, want_all, want_each
from workseal.engine.working_set import WorkingSet
from workseal.records.declaration import Amend, Keep, Reaction, RecordKind, Refold
from workseal.records.kinds import KINDS, kinds_of_items
from workseal.rules.events import Event, NewEvent

R = TypeVar("R")


async def follow_withdrawal(change: Change, withdrawn: Sequence[Event]) -> None:
    for kind in KINDS:
        await _react(change, kind, kind.on_withdrawal, withdrawn)


async def follow_redaction(change: Change, redacted: Event) -> None:
    for kind in KINDS:
        await _react(change, kind, kind.on_redaction, [redacted])


async def put_back_records(change: Change, deleted: Event) -> None:
    """Fold every record that belonged to the item of this deletion, once it has been undeleted."""
    state, item_id = change.state, deleted.item_id or ""
    history = await state.history(item_id)
    for kind in kinds_of_items():
        for events in kind.events_by_key(history).values():
            if (record := await _folded(state, kind, events)) is not None:
                state.put(kind, record)
    # A withdrawal skips a deleted item, so its corrections are made now.
    missed = (event for event in history if (event.attribution.withdrawn_seq or 0) > deleted.seq)
    await follow_withdrawal(change, list(missed))


async def refold(
    state: WorkingSet, kind: RecordKind[R], key: Hashable, events: Sequence[Event]
) -> None:
    """Make one record what its events say, which may be to add or remove it."""
    before, after = await state.find(kind, key), await _folded(state, kind, events)
    if after is not None:
        state.put(kind, after)
    elif before is not None:
        state.remove(kind, before)


async def _folded(state: WorkingSet, kind: RecordKind[R], events: Sequence[Event]) -> R | None:
    await state.load(want_all(Load.ACTOR, (event.attribution.actor_id for event in events)))
    return kind.fold(events, lambda event: state.actors[event.attribution.actor_id or ""].party)


async def _react(
    change: Change, kind: RecordKind[R], reaction: Reaction[R], events: Sequence[Event]
) -> None:
    changed = kind.events_by_key(sorted(events, key=attrgetter("seq")))
    if isinstance(reaction, Keep) or not changed:
        return
    await change.state.load(want_all(kind, changed))
    if isinstance(reaction, Amend):
        for key, its_events in changed.items():
            if (record := change.state.table(kind).get(key)) is not None:
                change.state.put(kind, reduce(reaction.amended, its_events, record))
    else:
        item_ids = {key: its_events[0].item_id or "" for key, its_events in changed.items()}
        await _refold_each(change, kind, reaction, item_ids)


async def _refold_each(
    change: Change, kind: RecordKind[R], reaction: Refold[R], item_ids: Mapping[Hashable, str]
) -> None:
    """`item_ids` has the item of each record, by the record's key. Deleted items are skipped."""
    state = change.state
    await state.load(want_each((Load.ITEM, Load.HISTORY), item_ids.values()))
    for key, item_id in item_ids.items():
        if (item := state.items.get(item_id)) is None:
            continue
        record = state.table(kind).get(key)
        events = kind.events_by_key(await state.history(item_id))[key]
        correction = record and reaction.correction and reaction.correction(record, item, events)
        if isinstance(correction, NewEvent):
            events.append(change.log(correction.kind, item_id, correction.facts, correction.text))
        await refold(state, kind, key, events)
