"""Reviewing and endorsing."""

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want, want_all
from workseal.graph.read import listings, lookups
from workseal.refusals import invalid, require, too_large
from workseal.resolvers.roots import mutation, query, write
from workseal.resolvers.steps.endorsement import endorse_records
from workseal.resolvers.steps.standing import restate_notes
from workseal.rules import events, values
from workseal.rules.trust import reviews
from workseal.rules.trust.actors import Access
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import items, notes
from workseal.rules.work.notes import Decision
from workseal.rules.work.required_notes import may_overrule
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.events import Event
from workseal.schema.notes import Note, NoteConnection


@query(NoteConnection)
def review_queue(
    info: Info, first: int | None = PAGE_SIZE, after: str | None = None
) -> Connection[notes.Note]:
    """Current notes that a schema wants approved and that still await it, oldest first."""
    reader = open_reader(info, Trust.VERIFIED)
    return Connection(
        reader, listings.review_queue(reader.view.workspace.rules), None, first, after
    )


@mutation(Note, Access.MAINTAIN)
async def review_note(
    info: Info, id: ID, decision: Decision, reason: str | None = None
) -> notes.Note:
    """Approve or reject a note of another party; the latest review holds. A rejected note shows
    only under ANY, and the same text is then refused on its item as TOMBSTONED."""
    require(values.reason(reason or None))

    async def apply(change: Change) -> None:
        graph = change.graph
        note = await change.note(id)
        require(reviews.may_review(note, change.actor))
        if decision is Decision.REJECT and note.attribution.trusted:
            require(may_overrule(change.actor, note, await graph.item_facts(note.item_id)))
        facts = {"noteId": id, "decision": decision, "reviewerKind": change.actor.kind}
        event = change.log(
            "note.reviewed", note.item_id, facts, {"reason": reason} if reason else None
        )
        await restate_notes(change, [reviews.reviewed(note, event)])
        if decision is Decision.REJECT:
            graph.items.put(note.item_id, graph.items[note.item_id]._replace(has_rejections=True))

    done = await write(info, apply, want(Fact.NOTE_BY_ID, id), runs_alone=True)
    return await done.own_note(id)


@mutation(Event, Access.MAINTAIN)
async def endorse(
    info: Info, reason: str, item_ids: list[ID] | None = None, note_ids: list[ID] | None = None
) -> events.Event:
    """Vouch for items and notes that are imported, quarantined or withdrawn. They then count as
    verified on the caller's word, and their own verdict stays on show."""
    named_items, named_notes = [*dict.fromkeys(item_ids or ())], [*dict.fromkeys(note_ids or ())]
    count = len(named_items) + len(named_notes)
    require(
        values.reason(reason),
        None if count else invalid("itemIds", "and noteIds are both empty"),
        too_large("The call", f"{items.MOST_AT_ONCE:,} records")
        if count > items.MOST_AT_ONCE
        else None,
    )

    async def apply(change: Change) -> int:
        return await endorse_records(change, named_items, named_notes, reason)

    wants = want_all(Fact.ITEM, named_items) | want_all(Fact.NOTE_BY_ID, named_notes)
    done = await write(info, apply, wants, runs_alone=True)
    return await done.record(lookups.EVENT, done.result)
