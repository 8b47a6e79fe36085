"""What a briefing says of each kind of record."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from workseal.rules.actors import Actor
from workseal.rules.briefings import Entry, Section, named
from workseal.rules.events import Event
from workseal.rules.items import Item, ItemText
from workseal.rules.notes import ExpectedNote, Note
from workseal.rules.orchestration import Orchestration
from workseal.rules.refusals import Obstacle
from workseal.rules.roles import Role, Trigger
from workseal.rules.task_states import Action, Authority, Source, StateNote, TaskState
from workseal.rules.trust import Attribution


@dataclass(frozen=True, slots=True)
class Sheet:
    """What has been read about one item."""

    item: Item
    text: ItemText
    state: TaskState | None = None
    notes: Sequence[Note] = ()
    turns: Sequence[Event] = ()  # Its last moves and handoffs, newest first.


@dataclass(frozen=True, slots=True)
class Dossier:
    own: Sheet
    ancestors: Sequence[Sheet]  # Nearest first.
    blockers: Sequence[Sheet]
    orchestration: Orchestration | None
    expected: Sequence[ExpectedNote]
    inbox: Sequence[tuple[str, Event]]  # Each with its sender.
    moves: Mapping[Trigger, Sequence[Obstacle]]
    authors: Mapping[int, Attribution]  # Of the events that wrote protected state.

    def attributions(self) -> list[Attribution]:
        sheets = (self.own, *self.ancestors, *self.blockers)
        records: list[Item | Note | Event] = [sent for _, sent in self.inbox]
        for sheet in sheets:
            records += [sheet.item, *sheet.notes, *sheet.turns]
        return [*(record.attribution for record in records), *self.authors.values()]


@dataclass(frozen=True, slots=True)
class Writer:
    dossier: Dossier
    actors: Mapping[str, Actor]

    def entries(self) -> list[Entry]:
        dossier, own = self.dossier, self.dossier.own
        return [
            self._item(Section.ITEM, own),
            *self._workplace(),
            *(entry for sheet in (own, *dossier.ancestors) for entry in self._state(sheet)),
            *self._history(),
            *(_move(trigger, obstacles) for trigger, obstacles in dossier.moves.items()),
            *(_owed(rule) for rule in dossier.expected if not rule.is_met),
            *(self._inbox_note(*note) for note in dossier.inbox),
            *(entry for sheet in dossier.blockers for entry in self._conclusions(sheet)),
            *(self._item(Section.ANCESTORS, sheet) for sheet in dossier.ancestors),
        ]

    def _by(self, by: Attribution) -> str:
        actor = self.actors.get(by.actor_id or "")
        author = f"{actor.kind.lower()} {named(actor.name)}" if actor else "an unproven author"
        claim = f" who claims to be {named(by.claimed_name)}" if by.claimed_name else ""
        standing = (", endorsed" if by.endorsed_by else "") + (
            ", withdrawn" if by.withdrawn else ""
        )
        return f"{by.verdict}{standing} · by {author}{claim}"

    def _item(self, section: Section, sheet: Sheet) -> Entry:
        item = sheet.item
        header = f"{item.id} · {item.outcome or item.role} · priority {item.priority}"
        text = "\n".join(filter(None, (item.title, sheet.text.summary, sheet.text.description)))
        return Entry(section, f"{header} · {self._by(item.attribution)}", text)

    def _workplace(self) -> Iterator[Entry]:
        if (record := self.dossier.orchestration) is None:
            return
        places = {"branch": record.branch, "worktree": record.worktree}
        facts = [f"{what} {named(name)}" for what, name in places.items() if name]
        facts += [f"merge {record.merge_status}"] if record.merge_status else []
        if result := record.last_test_result:
            facts.append("tests passed" if result.passed else "tests failed")
        failures = (record.merge_failure_reason, result.error_message if result else None)
        text = "\n".join(filter(None, failures))
        yield Entry(Section.ITEM, " · ".join(["Orchestration", *facts]), text)

    def _state(self, sheet: Sheet) -> Iterator[Entry]:
        if sheet.state is None:
            return
        is_own = sheet is self.dossier.own
        for note in sheet.state.notes:
            if note.is_active and (is_own or note.authority is Authority.HOST):
                yield self._state_note(sheet.item.id, note)
        for action in sheet.state.actions if is_own else ():
            yield self._action(action)

    def _state_note(self, item_id: str, note: StateNote) -> Entry:
        section = (
            Section.HOST_STATE if note.authority is Authority.HOST else Section.UNCONFIRMED_STATE
        )
        parts = [f"{note.authority} {note.category} {named(note.id)} on {item_id}"]
        parts += [f"conflicts with {named(other)}" for other in note.conflicts_with]
        doubt = [f"Uncertain: {note.uncertainty}"] if note.uncertainty else []
        text = "\n".join([note.text, *doubt, _source(note.source)])
        return Entry(section, " · ".join([*parts, self._by(self.dossier.authors[note.seq])]), text)

    def _action(self, action: Action) -> Entry:
        call = f"Action {named(action.execution_id)} of {named(action.tool_name)}"
        if action.status_source is None:
            header = f"{call} · reported {action.outcome}, {action.completion} · not confirmed"
            return Entry(Section.UNCONFIRMED_STATE, header, action.evidence or "")
        by = self._by(self.dossier.authors[action.status_seq])
        header = f"{call} · confirmed {action.status} · {by}"
        return Entry(Section.HOST_STATE, header, _source(action.status_source))

    def _history(self) -> Iterator[Entry]:
        """Why it came back since it was last submitted, and its other notes, newest first."""
        own = self.dossier.own
        notes = {note.id: note for note in own.notes}
        for turn in own.turns if own.item.role is not Role.TERMINAL else ():
            detail, by = turn.detail, self._by(turn.attribution)
            if turn.seq < own.item.submitted_seq:
                break
            if note := notes.pop(detail.get("noteId", ""), None):
                yield Entry(Section.WHY_IT_CAME_BACK, f"Handed off · {by}", note.body)
            elif detail.get("trigger") in (Trigger.RETURN, Trigger.REOPEN, Trigger.BLOCK):
                header = f"{detail['trigger']} · {by}"
                yield Entry(Section.WHY_IT_CAME_BACK, header, detail.get("summary", ""))
        yield from (self._note(Section.NOTES, note) for note in reversed(notes.values()))

    def _note(self, section: Section, note: Note) -> Entry:
        key = f" {named(note.key)}" if note.key else ""
        review = f" · review {note.decision}" if note.decision else ""
        header = f"Note {note.id}{key} on {note.item_id}{review} · {self._by(note.attribution)}"
        return Entry(section, header, note.body)

    def _inbox_note(self, sender: str, sent: Event) -> Entry:
        detail = sent.detail
        proof = "held by its author" if detail["fromVerified"] else "not proven"
        parts = [f"Advice i-{sent.seq} from {sender}, {proof}"]
        if checkout := detail["provenance"]:
            dirty = f", dirty {checkout['dirty']}" if checkout["dirty"] else ""
            parts.append(f"said of commit {checkout['base'][:12]}{dirty}")
        header = " · ".join([*parts, self._by(sent.attribution)])
        return Entry(Section.UNREAD_INBOX, header, detail["body"])

    def _conclusions(self, sheet: Sheet) -> Iterator[Entry]:
        item, section = sheet.item, Section.FINISHED_BLOCKERS
        yield self._item(section, Sheet(item, ItemText()))
        for turn in [turn for turn in sheet.turns if "summary" in turn.detail][:2]:
            header = f"{turn.detail['trigger']} of {item.id} · {self._by(turn.attribution)}"
            yield Entry(section, header, turn.detail["summary"])
        yield from (self._note(section, note) for note in reversed(sheet.notes))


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
    return Entry(
        Section.NOTES_OWED, header, "\n".join(filter(None, (rule.description, rule.guidance)))
    )
