"""Pausing an item until a person has seen to it, and that person's answer."""

import secrets
from dataclasses import dataclass, replace

from workseal.engine.change import Change
from workseal.engine.code.steps import host_of, witness_of
from workseal.engine.command import Command
from workseal.engine.fleet.task_states import UpdateTaskState
from workseal.engine.prefetch import Wanted, want
from workseal.engine.work.moves import Moved, advance, as_seen, want_for_moves
from workseal.records.kinds import ATTEMPTS_BY_ITEM, TASK_STATES
from workseal.refusals import Checks, require
from workseal.rules import values
from workseal.rules.code import witnesses
from workseal.rules.fleet import attempts, pauses
from workseal.rules.fleet.pauses import PauseCause
from workseal.rules.fleet.task_states import Delta, TaskState
from workseal.rules.trust.actors import Access, ActorKind
from workseal.rules.work import items
from workseal.rules.work.roles import Trigger


@dataclass(frozen=True)
class AskQuestion(Command[list[Moved]]):
    """The holder pauses its item. Returns a list of that one move."""

    item_id: str
    question: str

    access = Access.WORK

    def check(self) -> Checks:
        return [pauses.check_text("question", self.question)]

    def prefetch(self) -> Wanted:
        return want_for_moves([self.item_id], Trigger.BLOCK)

    async def apply(self, change: Change) -> list[Moved]:
        item = await change.item(self.item_id)
        require(items.only_holder(change.actor, item, change.state.now, "Asking a question"))
        return await _pause(change, item.id, self.question, PauseCause.QUESTION)


@dataclass(frozen=True)
class StopAttempts(Command[list[Moved]]):
    """A runner pauses an item that is out of attempts. Returns a list of that one move."""

    item_id: str
    reason: str

    access = Access.MAINTAIN

    def check(self) -> Checks:
        return [values.short_text("reason", self.reason, attempts.DETAIL_LENGTH)]

    def prefetch(self) -> Wanted:
        return want_for_moves([self.item_id], Trigger.BLOCK) | want(ATTEMPTS_BY_ITEM, self.item_id)

    async def apply(self, change: Change) -> list[Moved]:
        host = (await host_of(change, "Stopping an item's attempts")).actor
        state, item = change.state, await change.item(self.item_id)
        every = await state.find_all(ATTEMPTS_BY_ITEM, item.id)
        require(*(attempts.under_way(a, state.now) for a in every if not a.is_run_by(host)))
        return await _pause(change, item.id, self.reason, PauseCause.ATTEMPTS)


@dataclass(frozen=True)
class AnswerQuestion(Command[list[Moved]]):
    """A person resumes an item, and leaves a host's note. Returns a list of that one move."""

    item_id: str
    answer: str
    if_version: int | None = None

    access = Access.MAINTAIN

    def check(self) -> Checks:
        return [pauses.check_text("answer", self.answer)]

    def prefetch(self) -> Wanted:
        return want_for_moves([self.item_id], Trigger.RESUME) | want(TASK_STATES, self.item_id)

    async def apply(self, change: Change) -> list[Moved]:
        require(witnesses.must_be(await witness_of(change), ActorKind.PERSON, "Answering"))
        state, item = change.state, await change.item(self.item_id)
        require(items.version_differs(item, self.if_version))
        await state.storage.flush()
        [row] = await state.storage.rows("events/last_move_seq", item_id=item.id)
        moved = await advance(change, item.id, Trigger.RESUME)

        before = await state.find(TASK_STATES, item.id) or TaskState(item.id)
        note = pauses.answer_note(self.answer, row["seq"] or item.number)  # Or it came paused.
        if any(other.id == note.id for other in before.notes):  # An agent can guess that id.
            note = replace(note, id=f"{note.id}-{secrets.token_hex(4)}")
        await UpdateTaskState(item.id, before.revision, Delta(notes=(note,))).apply(change)
        return as_seen(change, [moved])


async def _pause(change: Change, item_id: str, why: str, cause: PauseCause) -> list[Moved]:
    return as_seen(change, [await advance(change, item_id, Trigger.BLOCK, why, paused_for=cause)])
