"""A command: one mutation field, waiting for its turn under the write lock."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any

from workseal.graph.change import Change
from workseal.graph.facts import Fact, Wanted, want
from workseal.graph.read import lookups
from workseal.graph.read.lookups import Lookup
from workseal.graph.settling import settle
from workseal.graph.write.batch import Batch, Offer
from workseal.refusals import Refusal, not_found, require
from workseal.rules import receipts
from workseal.rules.receipts import Receipt
from workseal.rules.trust.actors import Access
from workseal.rules.trust.callers import Caller, admit, admit_write
from workseal.rules.workspaces import Workspace, not_open, still_withdrawing

Written = dict[Lookup[Any], dict[Any, Any]]


@dataclass(frozen=True, slots=True)
class Request:
    """What the commands of one HTTP request share."""

    caller: Caller
    # Tells this request from a replay of its proof.
    nonce: str = field(default_factory=partial(secrets.token_hex, 8))
    proof: tuple[str, datetime] | None = None  # The proof's id, and when it expires.
    idempotency: tuple[str, str] | None = None  # The key, and a hash of the request.

    @property
    def key_id(self) -> str | None:
        subject = self.caller.subject
        return (
            receipts.key_id(subject, self.idempotency[0]) if subject and self.idempotency else None
        )


@dataclass(frozen=True, slots=True)
class Command:
    """`apply` gives keys of records, as JSON, so that a repeat can answer with the same ones."""

    apply: Callable[[Change], Awaitable[Any]]
    access: Access | None  # None: WORK, or any caller where the workspace has a quarantine.
    wants: Wanted = field(default_factory=set)
    offer: Offer | None = None  # Set when it picks from the ready queue.
    founds_workspace: bool = False
    is_dry_run: bool = False
    runs_during_withdrawal: bool = False
    runs_alone: bool = False  # In a batch of its own: it reads what others change unloaded.


@dataclass(frozen=True, slots=True)
class Outcome:
    result: Any
    caller: Caller
    workspace: Workspace
    now: datetime
    written: Written  # The records as the command left them, to spare reading them back.


@dataclass(frozen=True, slots=True)
class Job:
    command: Command
    request: Request
    field: str  # Its name in the response.

    @property
    def wants(self) -> Wanted:
        proof_id = self.request.proof[0] if self.request.proof else None
        return (
            self.command.wants
            | want(Fact.ACTOR, self.request.caller.subject)
            | want(Fact.RECEIPT, proof_id, self.request.key_id)
        )

    async def run(self, batch: Batch) -> Outcome:
        """Leaves its changes as a draft, for the writer to accept or discard."""
        if not batch.workspace.seq and not self.command.founds_workspace:
            raise Refusal(not_found("workspace", batch.name))
        require(not_open(batch.workspace))
        caller = self._admit(batch)
        key_id = self.request.key_id if caller.actor else None
        earlier = batch.receipts.get(key_id) if key_id else None
        if self.request.idempotency:
            require(receipts.mismatch(earlier, self.request.idempotency[1]))
        if earlier and self.field in earlier.results:
            return Outcome(earlier.results[self.field], caller, batch.workspace, batch.now, {})

        if not self.command.runs_during_withdrawal:
            require(still_withdrawing(batch.workspace))
        change = Change(batch, caller)
        if caller.operator_name and caller.actor and batch.workspace.seq:
            await change.enrol_operator(caller.actor)
        result = await self.command.apply(change)
        await settle(batch)
        self._remember(batch, key_id, result)
        return Outcome(result, caller, batch.workspace, batch.now, _written(batch))

    def _admit(self, batch: Batch) -> Caller:
        caller, proof = self.request.caller, self.request.proof
        spent = batch.receipts.get(proof[0]) if proof else None
        if spent and spent.request != self.request.nonce:
            caller = caller.rejected("this proof was already used")
        enrolled = batch.actors.get(caller.subject) if caller.subject else None
        return admit_write(
            admit(caller, enrolled, batch.now), batch.workspace.rules, self.command.access
        )

    def _remember(self, batch: Batch, key_id: str | None, result: Any) -> None:
        if (proof := self.request.proof) and batch.receipts.get(proof[0]) is None:
            batch.receipts.put(proof[0], Receipt(proof[0], self.request.nonce, proof[1]))
        if key_id and self.request.idempotency:
            expires_at = batch.now + receipts.KEY_LIFETIME
            receipt = batch.receipts.get(key_id)
            receipt = receipt or Receipt(key_id, self.request.idempotency[1], expires_at)
            results = {**receipt.results, self.field: result}
            batch.receipts.put(key_id, replace(receipt, results=results, expires_at=expires_at))


def _written(batch: Batch) -> Written:
    return {
        lookups.ITEM: batch.items.drafted(),
        lookups.ITEM_TEXT: batch.texts.drafted(),
        lookups.NOTE: batch.notes.drafted(),
        lookups.DEPENDENCY: batch.dependencies.drafted(),
        lookups.CLAIM: batch.claims.drafted(),
        lookups.GATE: batch.gates.drafted(),
        lookups.LEASE: batch.leases.drafted(),
        lookups.PLAN: batch.plans.drafted(),
        lookups.AGENT: batch.agents.drafted(),
        lookups.TASK_STATE: batch.task_states.drafted(),
        lookups.EVENT: batch.events.drafted(),
        lookups.ACTOR: batch.actors.drafted(),
    }
