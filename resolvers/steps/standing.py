"""Carries a change in what is trusted through to notes' keys and items' text.

These steps load records that the hot path changes without loading, so their commands run alone.
"""

from collections.abc import Iterable

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want_all
from workseal.resolvers.steps.items import differences, set_fields
from workseal.rules.events import Event
from workseal.rules.trust import withdrawal
from workseal.rules.work.notes import Note


async def restate_notes(change: Change, notes: Iterable[Note]) -> None:
    """Store these notes. Under each of their keys, the last one that stands is then current."""
    graph, notes = change.graph, list(notes)
    slots = dict.fromkeys((note.item_id, note.key) for note in notes if note.key is not None)
    await graph.load(want_all(Fact.VERSIONS, slots))
    for note in notes:
        graph.notes.put(note.id, note)
    for slot in slots:
        chain = withdrawal.rechained(graph.notes.where("slot", slot))
        graph.current_notes.put((slot[0], slot[1]), chain[-1] if chain else None)
        for note in chain:
            if bool(note.superseded_by_id) != bool(graph.notes[note.id].superseded_by_id):
                kind = "note.superseded" if note.superseded_by_id else "note.reinstated"
                change.log(kind, note.item_id, {"noteId": note.id})
            graph.notes.put(note.id, note)


async def writes_of(change: Change, item_id: str) -> list[Event]:
    """The events that set an item's fields, oldest first."""
    return [e for e in await change.graph.history(item_id) if e.kind in withdrawal.WRITES_FIELDS]


async def restate_item(change: Change, item_id: str) -> None:
    """An item shows the last text that still stands."""
    graph = change.graph
    item = graph.items[item_id]
    writes = withdrawal.that_stand(await writes_of(change, item_id))
    item = item._replace(attribution=withdrawal.author_of(writes))
    graph.items.put(item_id, item)
    if changes := await differences(change, item, withdrawal.fields_from(writes)):
        change.log("item.restored", item_id, {"fields": sorted(changes)})
        set_fields(change, item, changes)
