"""Reviewing a note, and endorsing items and notes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.memory.marks import require_may_retire, with_event
from workseal.engine.memory.memories import memory_called
from workseal.engine.prefetch import Load, Wanted, want_all, want_each
from workseal.engine.situations import situation_of
from workseal.engine.trust.rebuilding import rebuild_item, store_notes
from workseal.engine.work.notes import require_may_supersede
from workseal.refusals import Checks, Refusal, invalid, require
from workseal.rules import values
from workseal.rules.events import Event, EventKind
from workseal.rules.memory.memories import Memory, is_a_memory
from workseal.rules.trust import reviews, withdrawal
from workseal.rules.trust.actors import Access
from workseal.rules.work import items
from workseal.rules.work.item_history import FIELD_WRITES
from workseal.rules.work.notes import Decision, Note
from workseal.rules.work.required_notes import may_overrule


@dataclass(frozen=True)
class ReviewNote(Command[None]):
    id: str
    decision: Decision
    reason: str | None = None

    access = Access.MAINTAIN
    runs_alone = True

    def check(self) -> Checks:
        return [values.reason(self.reason or None)]

    async def apply(self, change: Change) -> None:
        state, note = change.state, await change.note(self.id)
        if isinstance(note, Memory):
            raise Refusal(is_a_memory(note.id, "reviewMemory"))
        is_rejection = self.decision is Decision.REJECT
        require(reviews.may_review(note, change.actor))
        if is_rejection and note.attribution.trusted:
            require(may_overrule(change.actor, note, await situation_of(state, note.item_id)))
        await store_notes(change, [reviews.reviewed(note, self._log(change, note))])
        if is_rejection:
            state.items.put(note.item_id, state.items[note.item_id]._replace(has_rejections=True))

    def _log(self, change: Change, note: Note) -> Event:
        facts = {"noteId": note.id, "decision": self.decision, "reviewerKind": change.actor.kind}
        text = {"reason": self.reason} if self.reason else None
        return change.log(EventKind.NOTE_REVIEWED, note.subject_id, facts, text)


class ReviewMemory(ReviewNote):
    async def apply(self, change: Change) -> None:
        memory = await memory_called(change, self.id)
        require(reviews.may_review(memory, change.actor))
        event = self._log(change, memory)
        memory = await with_event(change.state, memory, event)
        await store_notes(change, [reviews.reviewed(memory, event)])


@dataclass(frozen=True)
class Endorse(Command[int]):
    """Vouch for records that aren't trusted. Returns the number of its event."""

    reason: str
    item_ids: Sequence[str] = ()
    note_ids: Sequence[str] = ()

    access = Access.MAINTAIN
    runs_alone = True

    def check(self) -> Checks:
        count = len(set(self.item_ids)) + len(set(self.note_ids))
        return [
            values.reason(self.reason),
            None if count else invalid("itemIds", "and noteIds are both empty"),
            items.too_many("The call", count, "records"),
        ]

    def prefetch(self) -> Wanted:
        return want_all(Load.ITEM, self.item_ids) | want_all(Load.NOTE_BY_ID, self.note_ids)

    async def apply(self, change: Change) -> int:
        state = change.state
        named = [await change.item(item_id) for item_id in dict.fromkeys(self.item_ids)]
        item_ids = [item.id for item in named if not item.trusted]
        notes = await self._notes(change)
        seqs = [note.attribution.seq for note in notes]
        await state.load(
            want_each((Load.HISTORY, Load.TEXT), item_ids) | want_all(Load.EVENT, seqs)
        )
        for item_id in item_ids:  # The endorser vouches for all the text that the item shows.
            writes = (e for e in await state.history(item_id) if e.kind in FIELD_WRITES)
            seqs += [write.seq for write in writes if not write.attribution.trusted]

        facts = {"items": item_ids, "notes": [note.id for note in notes], "events": seqs}
        by = change.log(
            EventKind.RECORDS_ENDORSED, None, facts, {"reason": self.reason}
        ).attribution
        for seq in seqs:
            event = state.events[seq]
            state.events.put(
                seq, replace(event, attribution=withdrawal.endorsed(event.attribution, by))
            )
        for item_id in item_ids:
            await rebuild_item(change, item_id)
        await store_notes(
            change, (withdrawal.endorsed_note(n, by, change.actor.party) for n in notes)
        )
        return by.seq

    async def _notes(self, change: Change) -> list[Note]:
        """The named notes that nobody vouches for yet. Each must be free to supersede its key's."""
        state = change.state
        known = filter(None, map(state.notes.get, self.note_ids))
        await state.load(want_all(Load.ITEM, (note.subject_id for note in known)))
        named = [await change.note(note_id) for note_id in dict.fromkeys(self.note_ids)]
        notes = [note for note in named if not note.attribution.is_vouched]
        await state.load(want_all(Load.NOTE, ((n.item_id, n.key) for n in notes if n.key)))
        for note in notes:
            current = state.current_notes.get((note.item_id, note.key)) if note.key else None
            if current and current.attribution.seq < note.attribution.seq:
                await (
                    require_may_retire(change, current.id, "Superseding")
                    if isinstance(note, Memory)
                    else require_may_supersede(change, current, state.items[note.item_id])
                )
        return notes
