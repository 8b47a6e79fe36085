"""Writing a note."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self, TypeVar

from workseal.engine.change import Change, seal_text
from workseal.engine.command import Command, Services
from workseal.engine.prefetch import Load, Wanted, want
from workseal.engine.situations import situation_of
from workseal.engine.work.gates import void_passes
from workseal.refusals import Checks, require
from workseal.rules.config.model import NoteRule
from workseal.rules.events import EventKind, Seal
from workseal.rules.trust import reviews
from workseal.rules.trust.actors import Access
from workseal.rules.trust.callers import may_read
from workseal.rules.work import notes, required_notes
from workseal.rules.work.gates import approves_the_work
from workseal.rules.work.items import Item
from workseal.rules.work.notes import Note, NoteHead
from workseal.rules.work.roles import Role

N = TypeVar("N", bound=Note)


@dataclass(frozen=True)
class WriteNote(Command[str]):
    """Returns the note's id."""

    item_id: str
    key: str | None
    body: str
    signature: str | None = None
    valid_from: datetime | None = None
    valid_until: datetime | None = None
    if_unchanged_since: int | None = None
    public_key: str | None = None  # `prepare` sets it to the key that made the signature.

    access = Access.WORK
    is_routine = True
    is_open_to_quarantine = True

    def check(self) -> Checks:
        return [
            *notes.check_note("input.", self.key, self.body),
            notes.check_window("input.", self.valid_from, self.valid_until),
        ]

    async def prepare(self, services: Services) -> Self:
        if self.signature is None:
            return self
        key = await services.check_signature(self.signature, self.item_id, self.key, self.body)
        return replace(self, public_key=key)

    def prefetch(self) -> Wanted:
        earlier = None if self.key is None else (self.item_id, self.key)
        return want(Load.ITEM, self.item_id) | want(Load.NOTE, earlier)

    async def apply(self, change: Change) -> str:
        item = await change.item(self.item_id)
        if self.key is not None and self.if_unchanged_since is not None:
            await change.state.load(want(Load.NOTE, (item.id, self.key)))
            current = change.state.current_notes.get((item.id, self.key))
            require(notes.written_after(current, self.if_unchanged_since))
        note = await write_note(
            change,
            item,
            self.key,
            self.body,
            signature=self.signature,
            public_key=self.public_key,
            valid_from=self.valid_from,
            valid_until=self.valid_until,
        )
        return note.id


async def write_note(change: Change, item: Item, key: str | None, body: str, **more: Any) -> Note:
    """`more` holds other fields of the `Note`. An unverified note supersedes nothing."""
    state, author = change.state, change.caller.actor
    rule = state.workflow(item).rule_for(key) if key else None
    is_imported = "import_key" in more  # The rules for new notes don't apply to these.
    if state.workspace.config.reject_long_notes and not is_imported:
        require(notes.too_long(rule, body))
    if item.has_rejections and not is_imported:
        await refuse_tombstoned(change, item.id, body)
    earlier = None
    if author and key is not None:
        if not is_imported:
            require(notes.already_expired(key, more.get("valid_until"), state.now))
            await _require_may_write(change, item, rule)
        await state.load(want(Load.NOTE, (item.id, key)))
        earlier = state.current_notes.get((item.id, key))
        if earlier and not is_imported:  # An import checks this before it begins to write.
            await require_may_supersede(change, earlier, item)

    note = add_note(change, Note, item.id, key, body, earlier, **more)
    if author and key is not None:
        await _void_approvals(change, item, rule)
    return note


def add_note(
    change: Change,
    kind: type[N],
    item_id: str,
    key: str | None,
    body: str,
    earlier: NoteHead | None,
    **more: Any,
) -> N:
    """Store and log a note that its rules have allowed. `more` holds its other fields."""
    state, author, by = change.state, change.caller.actor, change.next_attribution
    sealed = seal_text({"body": body, "signature": more.get("signature")})
    note = kind(
        id=f"{kind.id_prefix}{by.seq}",
        item_id=item_id,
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
    facts |= note.more_facts
    times = {"validFrom": note.valid_from, "validUntil": note.valid_until}
    times |= {"createdAt": note.created_at} if note.import_key else {}
    facts |= {name: time for name, time in times.items() if time}
    # The note keeps the text and the salt, and the event only their digest.
    digest = Seal(sealed.digest, salt=None, text=None)
    change.log(EventKind.NOTE_WRITTEN, note.subject_id, facts, digest)
    state.notes.put(note.id, note)
    if author and key is not None:
        state.current_notes.put((item_id, key), note)
    return note


async def require_may_supersede(change: Change, earlier: NoteHead, item: Item) -> None:
    if earlier.attribution.actor_id == change.actor.id:
        return
    situation = await situation_of(change.state, item.id)
    require(required_notes.may_overrule(change.actor, earlier, situation))
    if author := await change.state.actor(earlier.attribution.actor_id):
        require(required_notes.may_supersede(change.actor, earlier, author, situation))


async def _require_may_write(change: Change, item: Item, rule: NoteRule | None) -> None:
    claim = item.live_claim(change.state.now)
    if rule and claim and (holder := await change.state.actor(claim.actor_id)):
        require(required_notes.may_write(change.actor, rule, item, holder))


async def _void_approvals(change: Change, item: Item, rule: NoteRule | None) -> None:
    """Rewriting a work note of submitted work voids the approvals that were given to that work.

    Its review notes stop counting too, which the evaluator tells from the order of the notes.
    """
    state = change.state
    is_submitted = item.unpaused_role is Role.REVIEW
    if item.gates and is_submitted and rule in state.workflow(item).required_work_notes:
        void_passes(change, filter(approves_the_work, await state.gates_on(item.id)))


async def refuse_tombstoned(change: Change, item_id: str, body: str) -> None:
    state, key = change.state, (item_id, reviews.tombstone(body))
    await state.load(want(Load.TOMBSTONE, key))
    for rejected in state.notes.where(Load.TOMBSTONE, key):
        # Telling the reason is a read, which an unverified caller may have no right to.
        may_see = may_read(change.caller, state.workspace.config)
        review = await state.event(rejected.review_seq) if may_see and rejected.review_seq else None
        require(reviews.tombstoned(rejected, review))
