"""Writing notes."""

from typing import Any

from workseal.graph.change import Change, seal
from workseal.graph.facts import Fact, want
from workseal.refusals import require
from workseal.resolvers.steps.gates import void_passes
from workseal.rules.config.model import NoteRule
from workseal.rules.events import Seal
from workseal.rules.trust import reviews
from workseal.rules.trust.callers import may_read
from workseal.rules.work import notes, required_notes
from workseal.rules.work.gates import approves_the_work
from workseal.rules.work.items import Item
from workseal.rules.work.notes import Note, NoteHead
from workseal.rules.work.roles import Role


async def write_note(change: Change, item: Item, key: str | None, body: str, **more: Any) -> Note:
    """`more` holds other fields of the `Note`. An unverified note supersedes nothing."""
    graph, author = change.graph, change.caller.actor
    rule = graph.workflow(item).rule_for(key) if key else None
    is_history = "import_key" in more
    if graph.workspace.rules.reject_long_notes and not is_history:
        require(notes.too_long(rule, body))
    if item.has_rejections and not is_history:
        await _refuse_tombstoned(change, item, body)
    earlier = None
    if author and key is not None:
        if not is_history:
            require(notes.already_expired(key, more.get("valid_until"), graph.now))
            await _check_holder(change, item, rule)
        await graph.load(want(Fact.NOTE, (item.id, key)))
        earlier = graph.current_notes.get((item.id, key))
        if earlier:
            await check_superseding(change, earlier, item)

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
    facts: dict[str, Any] = {"noteId": note.id, "key": key, "supersedes": note.supersedes_id}
    times = {"validFrom": note.valid_from, "validUntil": note.valid_until}
    times |= {"createdAt": note.created_at} if is_history else {}
    facts |= {name: time for name, time in times.items() if time}
    change.log("note.written", item.id, facts, Seal(sealed.digest, salt=None, text=None))
    graph.notes.put(note.id, note)
    if author and key is not None:
        graph.current_notes.put((item.id, key), note)
        await _void_approvals(change, item, rule)
    return note


async def check_superseding(change: Change, earlier: NoteHead, item: Item) -> None:
    if earlier.attribution.actor_id == change.actor.id:
        return
    facts = await change.graph.item_facts(item.id)
    require(required_notes.may_overrule(change.actor, earlier, facts))
    if author := await change.graph.actor(earlier.attribution.actor_id):
        require(required_notes.may_supersede(change.actor, earlier, author, facts))


async def _check_holder(change: Change, item: Item, rule: NoteRule | None) -> None:
    claim = item.live_claim(change.graph.now)
    if rule and claim and (holder := await change.graph.actor(claim.actor_id)):
        require(required_notes.may_write(change.actor, rule, item, holder))


async def _void_approvals(change: Change, item: Item, rule: NoteRule | None) -> None:
    """Rewriting a work note of submitted work voids the approvals that were given to it.

    Its review notes cease to count too, which the evaluator tells from the notes' order.
    """
    graph = change.graph
    is_submitted = (item.paused_from or item.role) is Role.REVIEW
    if item.gates and is_submitted and rule in graph.workflow(item).required_work_notes:
        await graph.load(want(Fact.GATES_ON, item.id))
        void_passes(change, filter(approves_the_work, graph.gates.where("item", item.id)))


async def _refuse_tombstoned(change: Change, item: Item, body: str) -> None:
    graph, key = change.graph, (item.id, reviews.tombstone(body))
    await graph.load(want(Fact.TOMBSTONE, key))
    for rejected in graph.notes.where("tombstone", key):
        await graph.load(want(Fact.EVENT, rejected.review_seq))
        # The reason is a read, which an unverified caller may have no right to.
        may_see = may_read(change.caller, graph.workspace.rules)
        review = graph.events[rejected.review_seq] if may_see and rejected.review_seq else None
        require(reviews.tombstoned(rejected, review))
