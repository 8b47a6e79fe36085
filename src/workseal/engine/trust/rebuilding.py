"""Rebuilds an item's text and a key's current note, after a change in what is trusted.

Other commands supersede notes without loading them, so a command that uses these must run alone.
"""

from collections.abc import Iterable

from workseal.engine.change import Change
from workseal.engine.prefetch import Load, want_all
from workseal.engine.work.items import differences, set_fields
from workseal.rules.events import EventKind
from workseal.rules.trust import withdrawal
from workseal.rules.work import item_history
from workseal.rules.work.notes import Note


async def store_notes(change: Change, changed: Iterable[Note]) -> None:
    """Store these notes, and make the newest trusted note under each of their keys current."""
    state, notes = change.state, list(changed)
    slots = dict.fromkeys((note.item_id, note.key) for note in notes if note.key is not None)
    await state.load(want_all(Load.VERSIONS, slots))
    for note in notes:
        state.notes.put(note.id, note)
    for slot in slots:
        chain = withdrawal.rechained(state.notes.where(Load.VERSIONS, slot))
        state.current_notes.put((slot[0], slot[1]), chain[-1] if chain else None)
        for note in chain:
            is_superseded = note.superseded_by_id is not None
            if is_superseded != (state.notes[note.id].superseded_by_id is not None):
                kind = EventKind.NOTE_SUPERSEDED if is_superseded else EventKind.NOTE_REINSTATED
                change.log(kind, note.subject_id, {"noteId": note.id})
            state.notes.put(note.id, note)


async def rebuild_item(change: Change, item_id: str) -> None:
    """Give an item the fields and the author that its trusted events leave."""
    state = change.state
    writes = item_history.writes_that_count(await state.history(item_id))
    item = state.items[item_id]._replace(attribution=item_history.author_of(writes))
    state.items.put(item_id, item)
    if changes := await differences(state, item, item_history.fields_from(writes)):
        change.log(EventKind.ITEM_RESTORED, item_id, {"fields": sorted(changes)})
        set_fields(state, item, changes)
