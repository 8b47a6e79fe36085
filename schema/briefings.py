"""The briefing. It is read through the same loaders, and so the same filter, as any field."""

import asyncio
import dataclasses
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from strawberry import ID

from workseal.engine import preview
from workseal.graph.read import attempts as attempt_reads
from workseal.graph.read import briefings as reads
from workseal.graph.read import code as code_reads
from workseal.graph.read import lessons as lesson_reads
from workseal.graph.read import lookups
from workseal.graph.read.views import View
from workseal.refusals import Refusal, not_found, require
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
from workseal.rules.work.situations import Situation
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.inboxes import sender_of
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
    by, most = reader(info), briefings.most_that_fit(budget)
    gatherer = _Gatherer(by, most)
    own = ItemRecords(root, await by.shown(lookups.ITEM_TEXT, root.id) or ItemText())
    content, fitting = await asyncio.gather(
        gatherer.content(own), lesson_reads.fitting(by.view, root, own.text)
    )
    content = replace(
        content,
        orchestration=await read_orchestration(root, info),
        lessons=lessons.chosen(fitting, content.note_ids()),
    )
    ids = {each.actor_id for each in content.attributions()}
    actors = {actor.id: actor for actor in await by.all_shown(lookups.ACTOR, ids)}
    entries = BriefingBuilder(content, actors).entries()
    unread = Unread(gatherer.over_budget, gatherer.over_limit, content.lessons.left_out)
    return briefings.fitted(root.id, entries, budget, unread, gatherer.withheld)


async def _outlooks(view: View, ids: list[str]) -> list[preview.Outlook | None]:
    return await preview.outlooks(view.working_set(), view.caller, ids)


@dataclass(slots=True)
class _Gatherer:
    """Reads a briefing's content, and counts the records that are left out of it."""

    by: Reader
    most: int  # Of each kind of record.
    over_budget: int = 0
    over_limit: int = 0
    withheld: Counter[str] = dataclasses.field(default_factory=Counter)

    async def content(self, own: ItemRecords) -> BriefingContent:
        by, item = self.by, own.item
        read = partial(reads.surroundings, by.view, self.most)
        around = await by.batched(("surroundings", self.most), read, item.id)
        by.know(lookups.ACTOR, {actor.id: actor for actor in around.authors})
        state, inherited = around.state, around.inherited
        self.withheld["ancestor"] += around.ancestors.count(None)
        outlook = await by.batched(_outlooks, partial(_outlooks, by.view), item.id)
        if outlook is None:
            raise Refusal(not_found("item", item.id))
        situation, actor = outlook.situation, by.view.caller.actor
        moves: next_steps.Moves = outlook.moves
        step = None
        if situation.item.role is item.role:  # It may have moved since it was read.
            step = next_steps.next_step(situation, actor, moves)
            moves = next_steps.worth_telling(situation, actor, moves)
        seqs = {each.note.seq for each in inherited}
        if state:
            seqs |= {note.seq for note in state.notes}
            seqs |= {action.status_seq for action in state.actions if action.status}
        authors = {e.seq: e.attribution for e in await by.all_shown(lookups.EVENT, seqs)}
        return BriefingContent(
            await self._own(own, around),
            [*filter(None, around.ancestors)],
            self._blockers(around),
            None,
            state,
            inherited,
            required_notes.expected_in(situation),
            await self._inbox(around),
            moves,
            authors,
            await self._code(situation),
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

    async def _own(self, own: ItemRecords, around: reads.Surroundings) -> ItemRecords:
        notes, moves = self._taken(around.notes, "note"), self._taken(around.moves, "move")
        handed = {move.detail.get("noteId") for move in moves} - {note.id for note in notes}
        notes += await self.by.all_shown(lookups.NOTE_WITH_BODY, handed)
        return replace(own, notes=notes, recent_moves=moves)

    async def _inbox(self, around: reads.Surroundings) -> list[Advice]:
        notes = self._taken(around.advice, "inbox note")
        senders = await asyncio.gather(*(sender_of(self.by, sent) for sent, _ in notes))
        return [Advice(sender, *note) for sender, note in zip(senders, notes, strict=True)]

    def _blockers(self, around: reads.Surroundings) -> list[ItemRecords]:
        blockers = self._taken(around.blockers, "blocker")
        notes = self._taken(around.blocker_notes, "note")
        return [
            ItemRecords(
                blocker,
                ItemText(),
                [note for note in notes if note.item_id == blocker.id],
                [move for move in around.summaries if move.item_id == blocker.id],
            )
            for blocker in blockers
        ]

    def _taken(self, found: reads.Selection[T], noun: str) -> list[T]:
        """Return the records, and count those left out. Withheld ones are counted under `noun`."""
        over_limit = max(0, found.total - MOST_OF_A_KIND)
        self.over_limit += over_limit
        self.over_budget += found.total - over_limit - len(found.records)
        self.withheld[noun] += found.withheld
        return [*found.records]
