"""Removing text for good."""

from typing import Any

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want
from workseal.refusals import Refusal, invalid, not_found, require
from workseal.resolvers.roots import mutation, write
from workseal.resolvers.steps.redaction import Redacting
from workseal.rules import values
from workseal.rules.trust import redaction
from workseal.rules.trust.actors import Access
from workseal.rules.work import notes
from workseal.schema.context import Info
from workseal.schema.notes import Note
from workseal.schema.redaction import Redacted, Redaction
from workseal.schema.scalars import Seq


@mutation(Note, Access.OWN)
async def redact_note(info: Info, id: ID, reason: str) -> notes.Note:
    """Put a note's text and signature beyond any read or export, for good, and keep the fact that
    it existed. It then satisfies no gate. Its item may be deleted. If it was copied from a stashed
    plan, that section goes too."""
    require(values.reason(reason))

    async def apply(change: Change) -> None:
        note = change.graph.notes.get(id)
        if note is None or not await _may_reach(change, note.item_id):
            raise Refusal(not_found("note", id))
        await Redacting(change, reason).note(note)
        change.graph.notes.put(id, change.graph.notes[id])  # For the answer, if its item is gone.

    done = await write(info, apply, want(Fact.NOTE_BY_ID, id), runs_alone=True)
    return await done.own_note(id)


@mutation(Redaction, Access.OWN)
async def redact_event(
    info: Info, seq: Seq, reason: str, fields: list[str] | None = None
) -> Redacted:
    """Remove an event's text for good: from the log, from the record that it wrote, and from each
    copy that the server made. `fields` are keys of its detail, by default all text but a title.
    Ids, types and tags stay. The log still verifies."""
    require(values.reason(reason))

    async def apply(change: Change) -> dict[str, Any]:
        graph, redacting = change.graph, Redacting(change, reason)
        event = graph.events.get(seq)
        if event is None or not await _may_reach(change, event.item_id):
            raise Refusal(not_found("event", str(seq)))
        if event.kind == "note.written":
            is_whole = fields in (None, ["body"])
            require(None if is_whole else invalid("fields", "can be only `body`, for a note"))
            await graph.load(want(Fact.NOTE_BY_ID, event.detail["noteId"]))
            if note := graph.notes.get(event.detail["noteId"]):  # Format 1 deleted some.
                await redacting.note(note)
        else:
            require(
                redaction.check_fields(event, fields),
                redaction.configuration_in_force(event, graph.workspace.config),
            )
            await redacting.event(event, fields)
        return {"event_seqs": redacting.seqs, "note_ids": redacting.note_ids}

    return Redacted(**(await write(info, apply, want(Fact.EVENT, seq), runs_alone=True)).result)


async def _may_reach(change: Change, item_id: str | None) -> bool:
    """A caller with no scope reaches deleted items too, and what belongs to no item."""
    return change.caller.scope is None or bool(item_id and await change.find(item_id))
