"""Removing text for good: from the log, from the records, and from each copy the server made."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypedDict

import orjson

from workseal.engine.change import Change, seal_text
from workseal.engine.command import Command
from workseal.engine.folding import follow_redaction
from workseal.engine.work.items import differences, set_fields
from workseal.engine.working_set import WorkingSet
from workseal.records.kinds import ORCHESTRATIONS, TASK_STATES
from workseal.refusals import Checks, Obstacle, Refusal, invalid, not_found, require
from workseal.rules import values
from workseal.rules.events import Event, EventKind
from workseal.rules.fleet import orchestration
from workseal.rules.imports import new_items
from workseal.rules.memory.memories import Memory, is_a_memory
from workseal.rules.trust import redaction
from workseal.rules.trust.actors import Access
from workseal.rules.trust.redaction import PLACEHOLDER, Piece, Text, text_of
from workseal.rules.work import item_history, notes, plans
from workseal.rules.work.notes import Note

# Among one item's events of these kinds, a later one can repeat an earlier one's text.
_REPEATING = (*item_history.FIELD_WRITES, *ORCHESTRATIONS.events, *TASK_STATES.events)
_NEVER_QUOTED = (EventKind.ATTEMPT_BEGUN, EventKind.ATTEMPT_UPDATED, EventKind.ATTEMPT_EXCUSED)


class Redacted(TypedDict):
    """The events and the notes that have lost text."""

    event_seqs: list[int]
    note_ids: list[str]


@dataclass(frozen=True)
class RedactNote(Command[None]):
    id: str
    reason: str

    access = Access.OWN
    runs_alone = True

    def check(self) -> Checks:
        return [values.reason(self.reason)]

    async def apply(self, change: Change) -> None:
        state = change.state
        note = await state.note(self.id)
        if note is None or not await _may_reach(change, note.subject_id):
            raise Refusal(not_found("note", self.id))
        require(self.wrong_kind(note))
        await _Redacting(change, self.reason).note(note)
        state.notes.put(self.id, state.notes[self.id])  # For the answer, if its item is deleted.

    def wrong_kind(self, note: Note) -> Obstacle | None:
        return is_a_memory(note.id, "redactMemory") if isinstance(note, Memory) else None


class RedactMemory(RedactNote):
    def wrong_kind(self, note: Note) -> Obstacle | None:
        return None if isinstance(note, Memory) else not_found("memory", note.id)


@dataclass(frozen=True)
class RedactEvent(Command[Redacted]):
    seq: int
    reason: str
    fields: Collection[str] | None = None  # By default, all its text but a title.

    access = Access.OWN
    runs_alone = True

    def check(self) -> Checks:
        return [values.reason(self.reason)]

    async def apply(self, change: Change) -> Redacted:
        state, redacting = change.state, _Redacting(change, self.reason)
        event = await state.event(self.seq)
        if event is None or not await _may_reach(change, event.item_id):
            raise Refusal(not_found("event", str(self.seq)))
        if event.kind == EventKind.NOTE_WRITTEN:
            is_whole = self.fields is None or list(self.fields) == ["body"]
            require(None if is_whole else invalid("fields", "can be only `body`, for a note"))
            if note := await state.note(event.detail["noteId"]):  # Format 1 deleted some.
                await redacting.note(note)
        else:
            require(
                redaction.check_fields(event, self.fields),
                redaction.configuration_in_force(event, state.workspace.config_text),
            )
            await redacting.event(event, self.fields)
        return Redacted(event_seqs=redacting.seqs, note_ids=redacting.note_ids)


async def _may_reach(change: Change, item_id: str | None) -> bool:
    """A caller with no scope reaches deleted items too, and what belongs to no item."""
    return change.caller.scope is None or bool(item_id and await change.item_or_none(item_id))


@dataclass(slots=True)
class _Redacting:
    change: Change
    reason: str
    seqs: list[int] = field(default_factory=list)
    note_ids: list[str] = field(default_factory=list)

    async def event(self, event: Event, fields: Collection[str] | None) -> None:
        if not (gone := redaction.chosen(event, fields)):
            return
        related = await self._related(event)
        texts = {e.seq: redaction.without(e, redaction.copies(e, gone)) for e in related}
        texts[event.seq] = redaction.without(event, gone)
        if event.item_id:
            _redact_branches(event, gone, related, texts)
        if event.kind == EventKind.PLAN_STASHED:
            sections = plans.sections(text_of(event)["markdown"]).values()
            await self._erase_copies(min(event.seq, *(e.seq for e in related)), list(sections))
        for seq, text in sorted(texts.items()):
            await self._reseal(self.change.state.events[seq], text)
        if event.item_id and event.kind not in _NEVER_QUOTED:
            removed = (orjson.loads(piece.identity[-1]) for piece in gone)
            await self._erase_briefings(event.item_id, event.seq, removed)

    async def note(self, note: Note) -> None:
        """If it was copied from a plan, that section goes too, and the other copies of it."""
        if note.redacted:
            return
        self._erase(note)
        await self._erase_briefings(note.item_id, note.attribution.seq, [note.body])
        if isinstance(note, Memory):
            return
        history = await self.change.state.history(note.item_id)
        created, *_ = item_history.writes_that_count(history)
        if note.is_blank or note.signature or created.attribution.at != note.attribution.at:
            return  # Only a note that was made with its item can be a copy.
        for stashed in await self._containing(EventKind.PLAN_STASHED, note.body):
            markdown = text_of(stashed)["markdown"]
            sections = plans.sections(markdown).values()
            if stashed.seq < note.attribution.seq and note.body in sections:
                overlapping = [text for text in sections if note.body in text or text in note.body]
                await self._erase_copies(stashed.seq, overlapping)
                await self._reseal(stashed, {"markdown": markdown.replace(note.body, PLACEHOLDER)})

    async def _erase_briefings(self, item_id: str, since: int, removed: Iterable[object]) -> None:
        """An attempt's briefing goes whole, if it is of the same item or quotes the text."""
        starts = filter(None, map(redaction.start_when_quoted, removed))
        parts = [orjson.dumps(start).decode()[1:-1] for start in starts]
        found = await self._read("redaction/briefings", item_id=item_id, since=since, parts=parts)
        for event in found:
            await self._reseal(event, text_of(event) | {"briefing": PLACEHOLDER})

    async def _related(self, event: Event) -> list[Event]:
        """The events that may hold copies of its text."""
        if event.kind in (EventKind.PLAN_STASHED, EventKind.WORKSPACE_CONFIGURED):
            [whole] = text_of(event).values()
            return await self._containing(event.kind, whole)
        if event.kind not in _REPEATING:
            return []
        events = await self._read("redaction/of_item", item_id=event.item_id)
        return [e for e in events if e.kind in (*_REPEATING, EventKind.MESSAGE_SENT)]

    async def _containing(self, kind: str, text: str) -> list[Event]:
        as_json = orjson.dumps(text).decode()[1:-1]
        return await self._read("redaction/containing", kind=kind, part=as_json)

    async def _read(self, query: str, **parameters: object) -> list[Event]:
        state = self.change.state
        [row] = await state.storage.rows(query, **parameters)
        seqs = sorted(event["attribution"]["seq"] for event in row["events"])
        state.fill(row)
        return [state.events[seq] for seq in seqs]

    async def _erase_copies(self, since: int, bodies: Sequence[str]) -> None:
        state = self.change.state
        [row] = await state.storage.rows("redaction/copied_notes", since=since, bodies=bodies)
        ids = [note["id"] for note in row["whole_notes"]]
        state.fill(row)
        for note in (state.notes[note_id] for note_id in ids):
            if not note.redacted:
                self._erase(note)

    def _erase(self, note: Note) -> None:
        facts, text = {"noteId": note.id}, {"reason": self.reason}
        self.change.log(EventKind.NOTE_REDACTED, note.subject_id, facts, text)
        erased = replace(notes.redacted(note), import_key=new_items.key_once_redacted(note))
        self.change.state.notes.put(note.id, erased)
        self.note_ids.append(note.id)

    async def _reseal(self, event: Event, text: Text) -> None:
        """The event keeps the digest that its hash covers. The new one goes in the redaction."""
        change, before = self.change, text_of(event)
        fields = [name for name in text if text[name] != before[name]]
        if event.seal is None or not fields:
            return
        sealed = seal_text(text)
        facts = {"event": event.seq, "fields": fields, "digest": sealed.digest}
        change.log(EventKind.EVENT_REDACTED, event.item_id, facts, {"reason": self.reason})
        event = replace(event, seal=replace(sealed, digest=event.seal.digest))
        change.state.events.put(event.seq, event)
        self.seqs.append(event.seq)
        if event.kind in item_history.FIELD_WRITES:
            await _refresh_item(change.state, event.item_id or "")
        await follow_redaction(change, event)


async def _refresh_item(state: WorkingSet, item_id: str) -> None:
    if item := await state.item_or_none(item_id):
        writes = item_history.writes_that_count(await state.history(item_id))
        if changes := await differences(state, item, item_history.fields_from(writes)):
            set_fields(state, item, changes)


def _redact_branches(
    event: Event, gone: Sequence[Piece], related: Sequence[Event], texts: dict[int, Text]
) -> None:
    """A default branch and worktree end in words of the title, and an assignment names both."""
    has_title = any(piece.path == ("title",) for piece in gone)
    words = orchestration.slug(text_of(event)["title"]) if has_title else ""
    renamed = {}
    for other in (e for e in related if e.kind in ORCHESTRATIONS.events):
        for name, old in text_of(other).items():
            if name in ("branch", "worktree") and old:
                if words and texts[other.seq][name]:
                    texts[other.seq][name] = old.removesuffix(f"-{words}")
                renamed[old] = texts[other.seq][name] or PLACEHOLDER
    for message in (e for e in related if e.kind == EventKind.MESSAGE_SENT):
        for old, new in renamed.items():
            texts[message.seq]["body"] = texts[message.seq]["body"].replace(old, new)
