"""The briefing. It is read through the same loaders, and so the same filter, as any field."""

import asyncio
import dataclasses
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from strawberry import ID

from workseal.graph.read import attempts as attempt_reads
from workseal.graph.read import briefings as reads
from workseal.graph.read import code as code_reads
from workseal.graph.read import lessons as lesson_reads
from workseal.graph.read import lookups
from workseal.refusals import require
from workseal.rules import values
from workseal.rules.code import demands
from workseal.rules.code.checks import Check, output_in
from workseal.rules.events import Event
from workseal.rules.fleet import attempt_briefing, briefings, next_steps, pauses
from workseal.rules.fleet.attempt_briefing import Setback
from workseal.rules.fleet.briefing_content import (
    Advice,
    BriefingBuilder,
    BriefingContent,
    ItemRecords,
    host_notes,
)
from workseal.rules.fleet.briefings import DEFAULT_TOKENS, MOST_OF_A_KIND, MOST_TOKENS, Unread
from workseal.rules.fleet.code_briefing import CodeRecords
from workseal.rules.fleet.task_states import TaskState
from workseal.rules.memory import lessons
from workseal.rules.work import items, required_notes
from workseal.rules.work.items import ItemText
from workseal.rules.work.roles import Role, triggers_from
from workseal.rules.work.situations import Situation
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.inboxes import sender_of
from workseal.schema.moves import read_obstacles
from workseal.schema.notes import read_situation
from workseal.schema.orchestration import read_orchestration
from workseal.schema.readers import Reader

T = TypeVar("T")


@output
class Briefing:
    """One text for the agent that takes an item."""

    text: str = doc("Each line of written text is behind `> | `, under its author and verdict.")
    tokens: int = doc("Its size, by an estimate that errs high in any script.")
    omitted_count: int = doc("How many entries were cut or left out, to fit.")
    withheld_count: int = doc("How many records the trust level hid.")
    note_ids: list[ID] = doc("The notes and memories that it quotes.")


@field(Briefing, cost=300)
async def briefing(
    root: items.Item, info: Info, max_tokens: int | None = DEFAULT_TOKENS
) -> briefings.Briefing:
    """All that an agent needs to pick this item up, within a budget. Host state appears whole, or
    the field fails as BUDGET_TOO_SMALL."""
    budget = DEFAULT_TOKENS if max_tokens is None else max_tokens
    require(values.within("maxTokens", budget, 1, MOST_TOKENS))
    gatherer = _Gatherer(reader(info), briefings.most_that_fit(budget))
    content, fitting = await asyncio.gather(gatherer.content(root), _fitting(gatherer.by, root))
    content = replace(
        content,
        orchestration=await read_orchestration(root, info),
        lessons=lessons.chosen(fitting, content.note_ids()),
    )
    ids = {by.actor_id for by in content.attributions()}
    actors = {actor.id: actor for actor in await gatherer.by.all_shown(lookups.ACTOR, ids)}
    entries = BriefingBuilder(content, actors).entries()
    unread = Unread(gatherer.over_budget, gatherer.over_limit, content.lessons.left_out)
    return briefings.fitted(root.id, entries, budget, unread, gatherer.withheld)


async def _fitting(by: Reader, item: items.Item) -> list[lessons.Lesson]:
    text, ancestors = await asyncio.gather(
        by.shown(lookups.ITEM_TEXT, item.id),
        by.shown(lookups.ANCESTORS, item.id if item.parent_id else None),
    )
    line = [item.id, *(each.id for each in ancestors or () if each)]
    return await lesson_reads.fitting(by.view, item, text or ItemText(), line)


@dataclass(slots=True)
class _Gatherer:
    by: Reader
    most: int  # Of each kind of record.
    over_budget: int = 0
    over_limit: int = 0
    withheld: Counter[str] = dataclasses.field(default_factory=Counter)

    async def content(self, item: items.Item) -> BriefingContent:
        by, triggers = self.by, triggers_from(item.role)
        own, ancestors, state, inherited, inbox = await asyncio.gather(
            self._own(item),
            self._ancestors(item),
            by.shown(lookups.TASK_STATE, item.id),
            by.shown(reads.INHERITED, item.id if item.parent_id else None),
            self._inbox(item),
        )
        blockers = await self._blockers([item, *(records.item for records in ancestors)])
        situation = await read_situation(by, item.id)
        owed = required_notes.expected_in(situation) if situation else []
        found = await asyncio.gather(*(read_obstacles(by, item.id, each) for each in triggers))
        moves: next_steps.Moves = dict(zip(triggers, found, strict=True))
        actor, step = by.view.caller.actor, None
        if situation and situation.item.role is item.role:  # It may have moved since it was read.
            step = next_steps.next_step(situation, actor, moves)
            moves = next_steps.worth_telling(situation, actor, moves)
        inherited = inherited or []
        seqs = {each.note.seq for each in inherited}
        if state:
            seqs |= {note.seq for note in state.notes}
            seqs |= {action.status_seq for action in state.actions if action.status}
        authors = {e.seq: e.attribution for e in await by.all_shown(lookups.EVENT, seqs)}
        code = await self._code(situation) if situation else CodeRecords()
        return BriefingContent(
            own,
            ancestors,
            blockers,
            None,
            state,
            inherited,
            owed,
            inbox,
            moves,
            authors,
            code,
            step,
            await self._setbacks(item),
            await self._questions(state) if state else {},
        )

    async def _setbacks(self, item: items.Item) -> list[Setback]:
        if not (item.is_orchestrated or item.submitted_seq):  # Then it has had no attempt.
            return []
        newest = Connection(self.by, attempt_reads.listing(of_item=True), item.id, PAGE_SIZE, None)
        told = attempt_briefing.worth_telling(item, (await newest.page()).nodes)
        ends = await asyncio.gather(*(self.by.shown(lookups.EVENT, a.ended_seq) for a in told))
        return [Setback(attempt, end) for attempt, end in zip(told, ends, strict=True) if end]

    async def _questions(self, state: TaskState) -> dict[str, Event]:
        answers = {pauses.answered_by(note): note.id for note in host_notes(state)}
        events = await self.by.all_shown(lookups.EVENT, answers)
        return {answers[e.seq]: e for e in events if pauses.is_question_on(e, state.item_id)}

    async def _code(self, situation: Situation) -> CodeRecords:
        by, item, settings = self.by, situation.item, situation.code.settings
        if not item.submitted_seq:
            return CodeRecords()
        submissions, checks, decisions = await asyncio.gather(
            by.shown(code_reads.SUBMISSIONS_OF, item.id if settings else None),
            by.shown(code_reads.CHECKS_OF, item.id if settings else None),
            by.shown(code_reads.DECISIONS_OF, item.id),
        )
        last = submissions[-1] if submissions else None
        own = [check for check in checks or () if last and check.submission_id == last.id]
        earlier = [d for d in decisions or () if d.attribution.seq < item.submitted_seq]
        return CodeRecords(
            earlier_requests=[d for d in reversed(earlier) if not d.approves][: self.most],
            submission=last,
            inspected=await by.shown(lookups.EVENT, last and last.inspected_seq),
            returned=await by.shown(lookups.EVENT, last and last.returned_seq),
            checks=[(check, await self._output(check)) for check in own[-self.most :]],
            decisions=[d for d in decisions or () if d.attribution.seq > item.submitted_seq],
            target=settings.target if settings else None,
            needs_decision=bool(
                demands.lacks_approvals(situation) or demands.lacks_person(situation)
            ),
        )

    async def _output(self, check: Check) -> str:
        event = await self.by.shown(lookups.EVENT, None if check.passed else check.attribution.seq)
        return (output_in(event) if event else None) or ""

    async def _own(self, item: items.Item) -> ItemRecords:
        records, notes, recent_moves = await asyncio.gather(
            self._with_text(item),
            self._select(reads.NOTES, [item]),
            self._select(reads.RECENT_MOVES, [] if item.role is Role.TERMINAL else [item]),
        )
        handed = {move.detail.get("noteId") for move in recent_moves} - {note.id for note in notes}
        notes = notes + await self.by.all_shown(lookups.NOTE, handed)
        return replace(records, notes=notes, recent_moves=recent_moves)

    async def _ancestors(self, item: items.Item) -> list[ItemRecords]:
        line = await self.by.shown(lookups.ANCESTORS, item.id if item.parent_id else None) or []
        self.withheld["ancestor"] += line.count(None)
        return await asyncio.gather(*map(self._with_text, filter(None, line)))

    async def _with_text(self, item: items.Item) -> ItemRecords:
        return ItemRecords(item, await self.by.shown(lookups.ITEM_TEXT, item.id) or ItemText())

    async def _inbox(self, item: items.Item) -> list[Advice]:
        notes = await self._select(reads.ADVICE, [item])
        senders = await asyncio.gather(*(sender_of(self.by, sent) for sent, _ in notes))
        return [Advice(sender, *note) for sender, note in zip(senders, notes, strict=True)]

    async def _blockers(self, line: Sequence[items.Item]) -> list[ItemRecords]:
        """The item's own finished blockers, and those that it inherited."""
        blockers = await self._select(reads.BLOCKERS, line)
        notes, summaries = await asyncio.gather(
            self._select(reads.NOTES, blockers),
            self.by.all_shown(reads.SUMMARIES, (blocker.id for blocker in blockers)),
        )
        return [
            ItemRecords(blocker, ItemText(), [n for n in notes if n.item_id == blocker.id], moves)
            for blocker, moves in zip(blockers, summaries, strict=True)
        ]

    async def _select(self, kind: reads.Kind[T], owners: Iterable[items.Item]) -> list[T]:
        if not (group := tuple(owner.id for owner in owners)):
            return []
        read = partial(kind.read, self.by.view, self.most)
        found = await self.by.batched((kind, self.most), read, group)
        over_limit = max(0, found.total - MOST_OF_A_KIND)
        self.over_limit += over_limit
        self.over_budget += found.total - over_limit - len(found.records)
        self.withheld[kind.noun] += found.withheld
        return found.records
