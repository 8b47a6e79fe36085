"""Writing notes."""

from typing import Any

from workseal.graph.change import Change, seal
from workseal.graph.facts import Fact, want
from workseal.rules import notes
from workseal.rules.events import Seal
from workseal.rules.items import Item
from workseal.rules.notes import Note
from workseal.rules.refusals import require


async def write_note(change: Change, item: Item, key: str | None, body: str, **more: Any) -> Note:
    """`more` holds other fields of the `Note`. An unverified note supersedes nothing."""
    graph, author = change.graph, change.caller.actor
    rule = graph.workflow(item).rule_for(key) if key else None
    if graph.workspace.rules.reject_long_notes and "import_key" not in more:
        require(notes.too_long(rule, body))
    earlier = None
    if author and key is not None:
        await graph.load(want(Fact.NOTE, (item.id, key)))
        earlier = graph.current_notes.get((item.id, key))
        if earlier and (earlier_author := await graph.actor(earlier.attribution.actor_id)):
            require(notes.may_supersede(author, earlier, earlier_author, rule, item))

    by = change.next_attribution
    sealed = seal({"body": body, "signature": more.get("signature")})
    assert sealed.salt is not None
    note = Note(
        id=f"n-{by.seq}",
        item_id=item.id,
        key=key,
        is_blank=not body.strip(),
        party=author.party if author else None,
        attribution=by,
        body=body,
        salt=sealed.salt,
        supersedes_id=earlier.id if earlier else None,
        created_at=more.pop("created_at", by.at),
        **more,
    )
    facts = {"noteId": note.id, "key": key, "supersedes": note.supersedes_id}
    change.log("note.written", item.id, facts, Seal(sealed.digest, salt=None, text=None))
    graph.notes.put(note.id, note)
    if author and key is not None:
        graph.current_notes.put((item.id, key), note)
    return note
