"""Runs the commands of one batch, each wrapped in admission, idempotency and its consequences."""

import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any, Generic, TypeVar

from workseal.engine.at_hand import at_hand
from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.derived.follow_up import follow_up
from workseal.engine.large.carrying_out import putting_off_large_trees
from workseal.engine.prefetch import Load, Wanted, want
from workseal.engine.ready_queue import ReadyQueue
from workseal.engine.trust.enrolment import enrol_operator
from workseal.engine.working_set import WorkingSet
from workseal.refusals import Refusal, not_found, require, unavailable
from workseal.rules import receipts
from workseal.rules.receipts import Receipt
from workseal.rules.trust.actors import Access, Actor
from workseal.rules.trust.callers import Caller, admit
from workseal.rules.workspaces import Workspace, not_open, still_changing, still_withdrawing

R = TypeVar("R")

_CALLER_LEFT = unavailable("Its caller left before the write began")


@dataclass(frozen=True, slots=True)
class Request:
    """What the commands of one HTTP request share."""

    caller: Caller
    # Tells this request from a replay of its proof.
    nonce: str = field(default_factory=partial(secrets.token_hex, 8))
    proof: tuple[str, datetime] | None = None  # The proof's id, and when it expires.
    idempotency: tuple[str, str] | None = None  # The key, and a hash of the request.
    selects_text: bool = False  # Whether its answer needs the long fields of items.

    @property
    def key_id(self) -> str | None:
        """The id of the receipt for its idempotency key."""
        subject = self.caller.subject
        return (
            receipts.key_id(subject, self.idempotency[0]) if subject and self.idempotency else None
        )


@dataclass(frozen=True, slots=True)
class Job(Generic[R]):
    """A command that waits for the writer."""

    command: Command[R]
    request: Request
    field: str = ""  # Its name in the response, under which its result is remembered.

    def prefetch(self) -> Wanted:
        caller_id, proof = self.request.caller.subject, self.request.proof
        return (
            self.command.prefetch()
            | want(Load.ACTOR, caller_id)
            | want(Load.LIVE_CLAIMS, caller_id if self.command.may_claim else None)
            | want(Load.RECEIPT, proof[0] if proof else None, self.request.key_id)
        )


@dataclass(frozen=True, slots=True)
class Applied(Generic[R]):
    """A command that succeeded."""

    result: R
    caller: Caller
    workspace: Workspace
    now: datetime
    # The records as it left them, by type and key, so that the answer needn't read them back.
    written: Mapping[type, Mapping[Any, Any]]
    is_final: bool = True  # If not, sending the same job again runs it again.
    # Other records that the answer may need, and that the caller would be shown if it read them.
    at_hand: Mapping[type, Mapping[Any, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class SpendProof(Command[None]):
    """Stands in for a command that was refused before it reached the writer."""

    access = Access.READ
    is_dry_run = True

    async def apply(self, change: Change) -> None:
        """There is nothing to do, since `JobRunner` spends the proof of every dry run."""


@dataclass(frozen=True, slots=True)
class JobRunner:
    state: WorkingSet
    ready_queue: ReadyQueue
    operators: Sequence[Actor]
    on_timed: Callable[[str, float], None]  # Given each command's name and seconds.

    async def run(self, job: Job[R], *, is_wanted: bool = True) -> Applied[R] | Refusal:
        """Accept the command's changes, or discard them if it is refused or is a dry run.

        A job that is no longer wanted is refused, and its proof is still spent.
        """
        began = time.perf_counter()
        try:
            require(None if is_wanted else _CALLER_LEFT)
            applied = await self._apply(job)
        except Refusal as refusal:
            self._discard(job.request)
            return refusal
        finally:
            self.on_timed(job.command.command_name(), time.perf_counter() - began)
        if job.command.is_dry_run:
            self._discard(job.request)
        else:
            self.ready_queue.notice_draft()
            self.state.accept()
        return applied

    def _discard(self, request: Request) -> None:
        """Discard the draft, but spend the proof. A stranger's request leaves no trace at all."""
        self.state.discard()
        if self.state.workspace.seq > 0 and self._identified(request).actor:
            self._spend_proof(request)
            self.state.accept()

    async def _apply(self, job: Job[R]) -> Applied[R]:
        state, command, request = self.state, job.command, job.request
        if not state.workspace.seq and not command.creates_workspace:
            raise Refusal(not_found("workspace", state.name))
        require(not_open(state.workspace))
        caller = command.admit(self._identified(request), state.workspace)

        key_id = request.key_id if caller.actor else None
        earlier = state.receipts.get(key_id) if key_id else None
        if request.idempotency:
            require(receipts.mismatch(earlier, request.idempotency[1]))
        if earlier and job.field in earlier.results:
            return Applied(earlier.results[job.field], caller, state.workspace, state.now, {})

        change = Change(state, self.ready_queue, caller, self.operators)
        result = await (
            command.apply(change) if command.finishes_large_change else _do(job, change)
        )
        is_final = command.is_final(result)
        self._leave_receipts(job, key_id if is_final else None, result)
        written = state.drafted()
        more = at_hand(change, written) if command.is_routine else {}
        return Applied(result, caller, state.workspace, state.now, written, is_final, more)

    def _identified(self, request: Request) -> Caller:
        """The caller as the workspace knows it now, which may not be as the HTTP layer saw it."""
        state, caller = self.state, request.caller
        spent = state.receipts.get(request.proof[0]) if request.proof else None
        if spent and spent.request != request.nonce:
            caller = caller.rejected("this proof was already used")
        enrolled = state.actors.get(caller.subject) if caller.subject else None
        return admit(caller, enrolled, state.now)

    def _spend_proof(self, request: Request) -> None:
        if (proof := request.proof) and self.state.receipts.get(proof[0]) is None:
            self.state.receipts.put(proof[0], Receipt(proof[0], request.nonce, proof[1]))

    def _leave_receipts(self, job: Job[R], key_id: str | None, result: R) -> None:
        """Record that the proof is spent, and the result for a repeat of the idempotency key."""
        state, request = self.state, job.request
        self._spend_proof(request)
        if key_id and request.idempotency:
            expires_at = state.now + receipts.KEY_LIFETIME
            receipt = state.receipts.get(key_id)
            receipt = receipt or Receipt(key_id, request.idempotency[1], expires_at)
            results = {**receipt.results, job.field: result}
            state.receipts.put(key_id, replace(receipt, results=results, expires_at=expires_at))


async def _do(job: Job[R], change: Change) -> R:
    state, caller = change.state, change.caller
    require(still_changing(state.workspace))
    if not job.command.runs_during_withdrawal:
        require(still_withdrawing(state.workspace))
    if caller.operator_name and caller.actor and state.workspace.seq:
        await enrol_operator(change, caller.actor)
    first_seq = state.workspace.seq + 1
    with putting_off_large_trees(change):
        result = await job.command.apply(change)
        await follow_up(change, first_seq)
    return result
