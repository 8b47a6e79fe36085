"""Vouching for items and notes that are not verified, or no longer."""

from collections.abc import Sequence
from dataclasses import replace

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want_all
from workseal.resolvers.steps.notes import check_superseding
from workseal.resolvers.steps.standing import restate_item, restate_notes, writes_of
from workseal.rules.trust import withdrawal


async def endorse_records(
    change: Change, item_ids: Sequence[str], note_ids: Sequence[str], reason: str
) -> int:
    """Records that already count are left as they are. Gives the event."""
    graph = change.graph
    named = [await change.item(item_id) for item_id in item_ids]
    items = [item for item in named if not item.trusted]
    await graph.load(want_all(Fact.ITEM, (n.item_id for n in map(graph.notes.get, note_ids) if n)))
    notes = [await change.note(note_id) for note_id in note_ids]
    notes = [note for note in notes if not note.attribution.is_vouched]

    slots = [(note.item_id, note.key) for note in notes if note.key is not None]
    seqs = [note.attribution.seq for note in notes]
    wanted = {(fact, item.id) for fact in (Fact.HISTORY, Fact.TEXT) for item in items}
    await graph.load(wanted | want_all(Fact.EVENT, seqs) | want_all(Fact.NOTE, slots))
    for note in notes:
        current = graph.current_notes.get((note.item_id, note.key)) if note.key else None
        if current and current.attribution.seq < note.attribution.seq:
            await check_superseding(change, current, graph.items[note.item_id])
    for item in items:  # The endorser vouches for all the text that the item shows.
        seqs += [e.seq for e in await writes_of(change, item.id) if not e.attribution.trusted]

    facts = {"items": [i.id for i in items], "notes": [n.id for n in notes], "events": seqs}
    by = change.log("records.endorsed", None, facts, {"reason": reason}).attribution
    for event in map(graph.events.__getitem__, seqs):
        graph.events.put(
            event.seq, replace(event, attribution=withdrawal.endorsed(event.attribution, by))
        )
    for item in items:
        await restate_item(change, item.id)
    vouched = (replace(note, endorser_party=change.actor.party) for note in notes)
    await restate_notes(
        change, (withdrawal.attributed(n, withdrawal.endorsed(n.attribution, by)) for n in vouched)
    )
    return by.seq
