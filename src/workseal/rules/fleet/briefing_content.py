"""What a briefing says of each kind of record."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from workseal.refusals import Obstacle
from workseal.rules.events import Event
from workseal.rules.fleet.attempt_briefing import Setback, setback_entries
from workseal.rules.fleet.briefings import Entry, Rank, Section, named
from workseal.rules.fleet.code_briefing import CodeRecords, code_entries
from workseal.rules.fleet.orchestration import Orchestration
from workseal.rules.fleet.task_states import Action, Authority, Source, StateNote, TaskState
from workseal.rules.memory.lessons import Lessons, lesson_entries
from workseal.rules.memory.memories import is_memory_id
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.items import Item, ItemText
from workseal.rules.work.notes import ExpectedNote, Note
from workseal.rules.work.roles import Trigger

_NEWEST = 3  # Of a kind of record, this many are not yet old.
_KEYED_IN_CORE = 10  # Besides those that the workflow expects.


class Inherited(NamedTuple):
    """A host's note on an ancestor."""

    item_id: str | None  # None if that lies outside the reader's scope.
    note: StateNote


class Advice(NamedTuple):
    sender: str
    sent: Event
    was_read: bool  # Under an earlier claim.


def host_notes(state: TaskState) -> list[StateNote]:
    return [note for note in state.notes if note.is_active and note.authority is Authority.HOST]


@dataclass(frozen=True, slots=True)
class ItemRecords:
    """What has been read about one item."""

    item: Item
    text: ItemText
    notes: Sequence[Note] = ()  # The keyed first, and then the newest.
    recent_moves: Sequence[Event] = ()  # The moves and handoffs that are worth telling.


@dataclass(frozen=True, slots=True)
class BriefingContent:
    own: ItemRecords
    ancestors: Sequence[ItemRecords]  # Nearest first.
    blockers: Sequence[ItemRecords]
    orchestration: Orchestration | None
    state: TaskState | None
    inherited: Sequence[Inherited]
    expected: Sequence[ExpectedNote]
    inbox: Sequence[Advice]  # The unread first, and then the newest.
    moves: Mapping[Trigger, Sequence[Obstacle]]
    authors: Mapping[int, Attribution]  # Of the events that wrote protected state.
    code: CodeRecords
    next_step: str | None
    setbacks: Sequence[Setback]  # Newest first.
    questions: Mapping[str, Event]  # By the id of the host's note that answers each.
    lessons: Lessons = field(default_factory=Lessons)

    def note_ids(self) -> set[str]:
        return {note.id for records in (self.own, *self.blockers) for note in records.notes}

    def attributions(self) -> list[Attribution]:
        items = (self.own, *self.ancestors, *self.blockers)
        written: list[Item | Note | Event] = [advice.sent for advice in self.inbox]
        written += [*self.questions.values(), *(each.ended for each in self.setbacks)]
        written += [lesson.note for lesson in self.lessons.brought]
        for records in items:
            written += [records.item, *records.notes, *records.recent_moves]
        return [
            *(record.attribution for record in written),
            *self.authors.values(),
            *self.code.attributions(),
        ]


@dataclass(frozen=True, slots=True)
class BriefingBuilder:
    content: BriefingContent
    actors: Mapping[str, Actor]

    def entries(self) -> list[Entry]:
        """Within a rank, those that matter most come first."""
        content, own = self.content, self.content.own
        ancestors = [
            self._item(Section.ANCESTORS, records, Rank.CONTEXT if distance else Rank.CORE)
            for distance, records in enumerate(content.ancestors)
        ]
        handed = {move.detail.get("noteId") for move in own.recent_moves}
        notes = [note for note in own.notes if note.id not in handed]
        plan, other_keyed = self._keyed(notes)
        lessons = [*lesson_entries(content.lessons, self._by)]
        return [
            *([Entry(Section.DO_NEXT, content.next_step)] if content.next_step else ()),
            self._item(Section.ITEM, own, Rank.CORE),
            *self._workplace(),
            *code_entries(own.item, content.code, self._by),
            *setback_entries(content.setbacks, self._by),
            *self._history(),
            *self._questions(),
            *(self._note(Section.NOTES, note, Rank.CORE) for note in plan),
            *(_move(trigger, obstacles) for trigger, obstacles in content.moves.items()),
            *(_owed(rule) for rule in content.expected if not rule.is_met),
            *self._inbox(),
            *self._unkeyed(Section.NOTES, notes),
            *self._state(),
            *(self._state_note(*inherited) for inherited in content.inherited),
            *(entry for entry in lessons if entry.note_id and is_memory_id(entry.note_id)),
            *(entry for records in content.blockers for entry in self._conclusions(records)),
            *ancestors,
            *(self._note(Section.NOTES, note, Rank.CONTEXT) for note in other_keyed),
            *(entry for entry in lessons if entry.note_id and not is_memory_id(entry.note_id)),
        ]

    def _by(self, by: Attribution) -> str:
        actor = self.actors.get(by.actor_id or "")
        author = f"{actor.kind.lower()} {named(actor.name)}" if actor else "an unproven author"
        claim = f" who claims to be {named(by.claimed_name)}" if by.claimed_name else ""
        marks = (", endorsed" if by.endorsed_by else "") + (", withdrawn" if by.withdrawn else "")
        return f"{by.verdict}{marks} · by {author}{claim}"

    def _item(self, section: Section, records: ItemRecords, rank: Rank) -> Entry:
        item = records.item
        header = f"{item.id} · {item.outcome or item.role} · priority {item.priority}"
        long = records.text
        links = long.links and f"Links, which any worker may add: {' '.join(long.links)}"
        paths = item.paths and f"Its paths, which its holder may edit: {', '.join(item.paths)}"
        parts = (item.title, long.summary, long.description, links or None, paths or None)
        text = "\n".join(filter(None, parts))
        return Entry(section, f"{header} · {self._by(item.attribution)}", text, rank)

    def _workplace(self) -> Iterator[Entry]:
        if (record := self.content.orchestration) is None:
            return
        places = {"branch": record.branch, "worktree": record.worktree}
        facts = [f"{what} {named(name)}" for what, name in places.items() if name]
        facts += [f"merge {record.merge_status}"] if record.merge_status else []
        if result := record.last_test_result:
            facts.append("tests passed" if result.passed else "tests failed")
        failures = (record.merge_failure_reason, result.error_message if result else None)
        text = "\n".join(filter(None, failures))
        yield Entry(Section.ITEM, " · ".join(["Orchestration", *facts]), text)

    def _state(self) -> Iterator[Entry]:
        if state := self.content.state:
            yield from (self._state_note(state.item_id, n) for n in state.notes if n.is_active)
            yield from map(self._action, state.actions)

    def _state_note(self, item_id: str | None, note: StateNote) -> Entry:
        place = item_id or "an item above your scope"
        parts = [f"{note.authority} {note.category} {named(note.id)} on {place}"]
        parts += [f"conflicts with {named(other)}" for other in note.conflicts_with if item_id]
        header = " · ".join([*parts, self._author_of(note.seq)])
        doubt = [f"Uncertain: {note.uncertainty}"] if note.uncertainty else []
        text = "\n".join([note.text, *doubt, _source(note.source)])
        if note.authority is Authority.HOST:
            return Entry(Section.HOST_STATE, header, text, Rank.HOST)
        return Entry(Section.UNCONFIRMED_STATE, header, text, Rank.CONTEXT)

    def _action(self, action: Action) -> Entry:
        call = f"Action {named(action.execution_id)} of {named(action.tool_name)}"
        if action.status_source is None:
            header = f"{call} · reported {action.outcome}, {action.completion} · not confirmed"
            return Entry(Section.UNCONFIRMED_STATE, header, action.evidence or "", Rank.CONTEXT)
        header = f"{call} · confirmed {action.status} · {self._author_of(action.status_seq)}"
        return Entry(Section.HOST_STATE, header, _source(action.status_source), Rank.HOST)

    def _author_of(self, seq: int) -> str:
        """A withdrawal hides an event a moment before it takes that write out of the state."""
        by = self.content.authors.get(seq)
        return self._by(by) if by else "being withdrawn"

    def _history(self) -> Iterator[Entry]:
        """Why it came back since it was last submitted."""
        own, section = self.content.own, Section.WHY_IT_CAME_BACK
        notes = {note.id: note for note in own.notes}
        answered = {asked.seq for asked in self.content.questions.values()}
        for place, move in enumerate(m for m in own.recent_moves if m.seq not in answered):
            detail, by = move.detail, self._by(move.attribution)
            rank = Rank.CORE if place < _NEWEST else Rank.OLD
            if note := notes.get(detail.get("noteId", "")):
                yield Entry(section, f"Handed off · {by}", note.body, rank, move.seq, note.id)
            elif trigger := detail.get("trigger"):
                yield Entry(section, f"{trigger} · {by}", detail.get("summary", ""), rank, move.seq)

    def _questions(self) -> Iterator[Entry]:
        """Newest first. They are an agent's words, and so no part of the host's state."""
        for note_id, asked in reversed([*self.content.questions.items()]):
            header = f"The question that {named(note_id)} answers · {self._by(asked.attribution)}"
            text = asked.detail["summary"]
            yield Entry(Section.ANSWERED_QUESTIONS, header, text, Rank.QUESTIONS)

    def _keyed(self, notes: Sequence[Note]) -> tuple[list[Note], list[Note]]:
        """Those that belong to the core, and the others."""
        keyed = [note for note in notes if note.key]
        core = {rule.key for rule in self.content.expected}
        core.update(note.key or "" for note in keyed[:_KEYED_IN_CORE])
        return [n for n in keyed if n.key in core], [n for n in keyed if n.key not in core]

    def _unkeyed(self, section: Section, notes: Sequence[Note]) -> Iterator[Entry]:
        for place, note in enumerate(note for note in notes if not note.key):
            yield self._note(section, note, _rank_at(place))

    def _note(self, section: Section, note: Note, rank: Rank) -> Entry:
        key = f" {named(note.key)}" if note.key else ""
        review = f" · review {note.decision}" if note.decision else ""
        header = f"Note {note.id}{key} on {note.item_id}{review} · {self._by(note.attribution)}"
        return Entry(section, header, note.body, rank, note.attribution.seq, note.id)

    def _inbox(self) -> Iterator[Entry]:
        for was_read in (False, True):
            alike = (advice for advice in self.content.inbox if advice.was_read is was_read)
            yield from (self._advice(advice, _rank_at(n)) for n, advice in enumerate(alike))

    def _advice(self, advice: Advice, rank: Rank) -> Entry:
        sent, detail = advice.sent, advice.sent.detail
        proof = "held by its author" if detail["fromVerified"] else "not proven"
        parts = [f"Advice i-{sent.seq} from {advice.sender}, {proof}"]
        if checkout := detail["provenance"]:
            dirty = f", dirty {checkout['dirty']}" if checkout["dirty"] else ""
            parts.append(f"said of commit {checkout['base'][:12]}{dirty}")
        header = " · ".join([*parts, self._by(sent.attribution)])
        section = Section.ADVICE_READ_EARLIER if advice.was_read else Section.UNREAD_INBOX
        return Entry(section, header, detail["body"], rank, sent.seq)

    def _conclusions(self, records: ItemRecords) -> Iterator[Entry]:
        item, section = records.item, Section.FINISHED_BLOCKERS
        yield self._item(section, records, Rank.CONTEXT)
        for move in records.recent_moves:
            header = f"{move.detail['trigger']} of {item.id} · {self._by(move.attribution)}"
            yield Entry(section, header, move.detail["summary"], Rank.CONTEXT)
        yield from (self._note(section, note, Rank.CONTEXT) for note in records.notes if note.key)
        yield from self._unkeyed(section, records.notes)


def _rank_at(place: int) -> Rank:
    """For a place in a list that has the newest first."""
    return Rank.CONTEXT if place < _NEWEST else Rank.OLD


def _source(source: Source) -> str:
    return "Source: " + "; ".join(filter(None, (source.label, source.turn_id, source.evidence)))


def _move(trigger: Trigger, obstacles: Sequence[Obstacle]) -> Entry:
    """An obstacle may name a key or an actor, so it is quoted too."""
    verdict = f"refused: {', '.join(o.code for o in obstacles)}" if obstacles else "open to you"
    text = "\n".join(f"{obstacle.message} {obstacle.remedy}" for obstacle in obstacles)
    return Entry(Section.NEXT_MOVES, f"{trigger} is {verdict}", text)


def _owed(rule: ExpectedNote) -> Entry:
    need = "required" if rule.required else "optional"
    header = f"{named(rule.key)} · {need} before leaving {rule.role} · from the configuration"
    why = rule.shortfall and f"The note under this key doesn't count: {rule.shortfall}."
    text = "\n".join(filter(None, (why, rule.description, rule.guidance)))
    return Entry(Section.NOTES_OWED, header, text)
