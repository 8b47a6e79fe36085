"""Taking text out of the log, out of each copy that the server made, and out of the records."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import orjson

from workseal.graph.change import Change, seal
from workseal.graph.facts import Fact, want
from workseal.resolvers.steps.items import differences, set_fields
from workseal.resolvers.steps.standing import writes_of
from workseal.rules.events import Event
from workseal.rules.fleet import agents, channels, orchestration, task_states
from workseal.rules.imports import new_items
from workseal.rules.trust import redaction, withdrawal
from workseal.rules.trust.redaction import PLACEHOLDER, Piece, Text, text_of
from workseal.rules.work import notes, plans
from workseal.rules.work.notes import Note

# Within these, a later event of the same item can repeat an earlier one's text.
_REPEATING = ("item", "orchestration", "state")
_STASHED = "plan.stashed"


@dataclass(slots=True)
class Redacting:
    change: Change
    reason: str
    seqs: list[int] = field(default_factory=list)  # The events that have lost text.
    note_ids: list[str] = field(default_factory=list)

    async def event(self, event: Event, fields: Collection[str] | None) -> None:
        if not (gone := redaction.chosen(event, fields)):
            return
        related = await self._related(event)
        texts = {e.seq: redaction.without(e, redaction.copies(e, gone)) for e in related}
        texts[event.seq] = redaction.without(event, gone)
        if event.item_id:
            _follow_branches(event, gone, related, texts)
        if event.kind == _STASHED:
            sections = plans.sections(text_of(event)["markdown"]).values()
            await self._copied_notes(min(event.seq, *(e.seq for e in related)), list(sections))
        for seq, text in sorted(texts.items()):
            await self._reseal(self.change.graph.events[seq], text)

    async def note(self, note: Note) -> None:
        """If it was copied from a plan, that section goes too, and the other copies of it."""
        if note.redacted:
            return
        self._erase(note)
        created, *_ = await writes_of(self.change, note.item_id)
        if note.is_blank or note.signature or created.attribution.at != note.attribution.at:
            return
        for stashed in await self._containing(_STASHED, note.body):
            markdown = text_of(stashed)["markdown"]
            sections = plans.sections(markdown).values()
            if stashed.seq < note.attribution.seq and note.body in sections:
                overlapping = [text for text in sections if note.body in text or text in note.body]
                await self._copied_notes(stashed.seq, overlapping)
                await self._reseal(stashed, {"markdown": markdown.replace(note.body, PLACEHOLDER)})

    async def _related(self, event: Event) -> list[Event]:
        """The events that may hold copies of its text."""
        family = event.kind.partition(".")[0]
        if event.kind in (_STASHED, "workspace.configured"):
            [whole] = text_of(event).values()
            return await self._containing(event.kind, whole)
        if family not in _REPEATING or event.kind == "item.advanced":
            return []
        events = await self._read("redaction/of_item", item_id=event.item_id)
        kinds = (*withdrawal.WRITES_FIELDS, channels.SENT)
        return [
            e for e in events if e.kind in kinds or e.kind.startswith(("orchestration.", "state."))
        ]

    async def _containing(self, kind: str, text: str) -> list[Event]:
        as_json = orjson.dumps(text).decode()[1:-1]
        return await self._read("redaction/containing", kind=kind, part=as_json)

    async def _read(self, query: str, **given: object) -> list[Event]:
        graph = self.change.graph
        [row] = await graph.source.rows(query, workspace=graph.name, **given)
        seqs = sorted(event["attribution"]["seq"] for event in row["events"])
        graph.fill(row)
        return [graph.events[seq] for seq in seqs]

    async def _copied_notes(self, since: int, bodies: Sequence[str]) -> None:
        graph = self.change.graph
        [row] = await graph.source.rows(
            "redaction/copied_notes", workspace=graph.name, since=since, bodies=bodies
        )
        ids = [note["id"] for note in row["whole_notes"]]
        graph.fill(row)
        for note in (graph.notes[note_id] for note_id in ids):
            if not note.redacted:
                self._erase(note)

    def _erase(self, note: Note) -> None:
        self.change.log("note.redacted", note.item_id, {"noteId": note.id}, {"reason": self.reason})
        erased = replace(notes.redacted(note), import_key=new_items.key_once_redacted(note))
        self.change.graph.notes.put(note.id, erased)
        self.note_ids.append(note.id)

    async def _reseal(self, event: Event, text: Text) -> None:
        """The event keeps the digest that its hash covers. The new one goes in the redaction."""
        before = text_of(event)
        if event.seal is None or not (
            fields := [name for name in text if text[name] != before[name]]
        ):
            return
        sealed = seal(text)
        facts = {"event": event.seq, "fields": fields, "digest": sealed.digest}
        self.change.log(redaction.REDACTED, event.item_id, facts, {"reason": self.reason})
        event = replace(event, seal=replace(sealed, digest=event.seal.digest))
        self.change.graph.events.put(event.seq, event)
        self.seqs.append(event.seq)
        await _refresh(self.change, event)


def _follow_branches(
    event: Event, gone: Sequence[Piece], related: Sequence[Event], texts: dict[int, Text]
) -> None:
    """A default branch and worktree end in words of the title, and an assignment names both."""
    has_title = any(piece.path == ("title",) for piece in gone)
    words = orchestration.slug(text_of(event)["title"]) if has_title else ""
    renamed = {}
    for other in (e for e in related if e.kind.startswith("orchestration.")):
        for name, old in text_of(other).items():
            if name in ("branch", "worktree") and old:
                if words and texts[other.seq][name]:
                    texts[other.seq][name] = old.removesuffix(f"-{words}")
                renamed[old] = texts[other.seq][name] or PLACEHOLDER
    for message in (e for e in related if e.kind == channels.SENT):
        for old, new in renamed.items():
            texts[message.seq]["body"] = texts[message.seq]["body"].replace(old, new)


async def _refresh(change: Change, event: Event) -> None:
    """Make the record that this event wrote say what the log now says."""
    graph, detail, item_id = change.graph, event.detail, event.item_id or ""
    await graph.load(want(Fact.ITEM, event.item_id))
    item = graph.items.get(item_id)
    match event.kind.split("."):
        case ["item", "created" | "updated"] if item:
            fields = withdrawal.fields_from(withdrawal.that_stand(await writes_of(change, item_id)))
            if changes := await differences(change, item, fields):
                set_fields(change, item, changes)
        case ["orchestration", _] if item:
            await graph.load(want(Fact.ORCHESTRATION, item_id))
            events = (
                e for e in await graph.history(item_id) if e.kind.startswith("orchestration.")
            )
            graph.orchestrations.put(item_id, orchestration.replayed(item_id, events))
        case ["state", _] if item:
            await graph.load(want(Fact.TASK_STATE, item_id))
            events = (e for e in await graph.history(item_id) if e.kind.startswith("state."))
            graph.task_states.put(item_id, task_states.replayed(item_id, events))
        case ["gate", "added"]:
            await graph.load(want(Fact.GATE, detail["gateId"]))
            if gate := graph.gates.get(detail["gateId"]):
                graph.gates.put(gate.id, replace(gate, label=detail["label"]))
        case ["plan", "stashed"]:
            await graph.load(want(Fact.PLAN, detail["slug"]))
            if (plan := graph.plans[detail["slug"]]).attribution.seq == event.seq:
                graph.plans.put(plan.slug, replace(plan, markdown=detail["markdown"]))
        case ["agent", verb]:
            await graph.load(want(Fact.AGENT, detail["id"]))
            agent = graph.agents[detail["id"]]
            await graph.load(want(Fact.EVENT, agent.session_seq))
            session = graph.events.get(agent.session_seq or 0)
            profile = agents.registered(event) if verb == "registered" else agent
            graph.agents.put(agent.id, agents.in_session(profile, session))
