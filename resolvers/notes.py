"""Writing notes."""

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want
from workseal.refusals import require
from workseal.resolvers.roots import mutation, write
from workseal.resolvers.steps import notes as steps
from workseal.rules.trust.actors import Access
from workseal.rules.work import notes
from workseal.schema.context import Info
from workseal.schema.notes import Note, NoteInput


@mutation(Note, Access.WORK, quarantine=True)
async def write_note(info: Info, input: NoteInput) -> notes.Note:
    """Add a note to an item. One with a key supersedes the note that had that key, unless that
    note's author has more access, or it is an independent note and the caller worked on the item.
    While an item is held in WORK, its required work notes are for its holder and maintainers."""
    item_id, key, body = input.item_id, input.key, input.body
    require(
        *notes.check_note("input.", key, body),
        notes.check_window("input.", input.valid_from, input.valid_until),
    )
    window = {"valid_from": input.valid_from, "valid_until": input.valid_until}
    signed = await _checked_signature(info, input)

    async def apply(change: Change) -> str:
        item = await change.item(item_id)
        return (await steps.write_note(change, item, key, body, **signed, **window)).id

    earlier = want(Fact.NOTE, None if key is None else (item_id, key))
    done = await write(info, apply, want(Fact.ITEM, item_id) | earlier)
    return await done.own_note(done.result)


async def _checked_signature(info: Info, note: NoteInput) -> dict[str, str]:
    if note.signature is None:
        return {}
    public_key = await info.context.identities.check_note(
        note.signature,
        author=info.context.request.caller.subject or "",
        workspace=info.context.workspace,
        item=note.item_id,
        key=note.key,
        body=note.body,
    )
    return {"signature": note.signature, "public_key": public_key}
