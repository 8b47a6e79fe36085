"""A runner's attempts, what they cost, and its report on itself."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Unpack

from workseal.client.calls import call
from workseal.client.enums import AttemptOutcome, AttemptRole, ProblemKind, Trust
from workseal.client.errors import no_such
from workseal.client.frozen import frozen
from workseal.client.moves import ADVANCE, Advance
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.records import From, Record, selection
from workseal.client.session import Session
from workseal.client.wire import Json


@frozen
class Attempt(Record):
    """One run of an agent's program on an item."""

    id: str
    item_id: str
    role: AttemptRole
    agent_id: Annotated[str, From("agent", "id")]
    agent_name: Annotated[str, From("agent", "name")]
    runner_id: Annotated[str, From("attribution", "actor", "id")]
    provider: str | None
    model: str | None
    commit: str | None  # What a reviewer was given.
    branch: str | None  # The item's, for a worker.
    number: int  # Among its role's counted attempts, since a person last granted more.
    started_at: datetime
    expires_at: datetime
    ended_at: datetime | None
    outcome: AttemptOutcome | None  # None while it is open.
    detail: str | None
    is_counted: bool
    is_held: bool  # Whether it is open, and its agent's party holds the item.
    input_tokens: int
    output_tokens: int
    cost_usd: float | None  # None where the program reports none.


@frozen
class Spending(Record):
    cost_usd: float
    input_tokens: int
    output_tokens: int
    attempts: int
    unpriced_attempts: int  # Those whose program reported no cost.


@frozen
class RunnerProblem:
    """A problem stays the same need while each report repeats its kind and message."""

    kind: ProblemKind
    message: str
    remedy: str
    until: datetime | None = None  # When it will end by itself.


ATTEMPT = selection(Attempt)

_ATTEMPTS = Listing(
    "attempts", {"itemId": "ID", "isOpen": "Boolean", "runner": "ID", "since": "DateTime"}, Attempt
)
_USAGE = "$model: String, $input: Count, $output: Count, $cost: Float"
_USAGE_PASSED = "model: $model, inputTokens: $input, outputTokens: $output, costUsd: $cost"


class Attempts(Session):
    @call
    async def begin_attempt(
        self,
        item_id: str,
        agent: str,
        role: AttemptRole,
        *,
        attempts: int,
        provider: str | None = None,
        model: str | None = None,
        commit: str | None = None,
        ttl_seconds: int = 300,
        budget_usd: float | None = None,
        budget_tokens: int | None = None,
    ) -> Attempt:
        """Claim an item for an agent, given by DID or by name, if the limits allow. For a HOST."""
        query = f"""mutation(
            $id: ID!, $agent: ID!, $role: AttemptRole!, $attempts: Int!, $provider: String,
            $model: String, $commit: String, $ttl: Int, $usd: Float, $tokens: Count
        ) {{
            beginAttempt(
                itemId: $id, agentId: $agent, role: $role, attempts: $attempts, provider: $provider,
                model: $model, commit: $commit, ttlSeconds: $ttl, budgetUsd: $usd,
                budgetTokens: $tokens
            ) {{ {ATTEMPT} }}
        }}"""
        given: Json = {"provider": provider, "model": model, "commit": commit, "ttl": ttl_seconds}
        given |= {"attempts": attempts, "usd": budget_usd, "tokens": budget_tokens}
        return Attempt.parse(await self._field(query, id=item_id, agent=agent, role=role, **given))

    @call
    async def update_attempt(
        self,
        attempt_id: str,
        *,
        briefing: str | None = None,
        briefed_with: Sequence[str] = (),
        model: str | None = None,
        input_tokens: int | None = None,
        output_tokens: int | None = None,
        cost_usd: float | None = None,
        ttl_seconds: int = 300,
    ) -> Attempt:
        """Extend an attempt and its agent's claim. Usage is the total so far."""
        query = f"""mutation($id: ID!, $briefing: String, $notes: [ID!], $ttl: Int, {_USAGE}) {{
            updateAttempt(
                id: $id, briefing: $briefing, briefedWith: $notes, ttlSeconds: $ttl, {_USAGE_PASSED}
            ) {{
                {ATTEMPT}
            }}
        }}"""
        usage: Json = {"model": model, "input": input_tokens, "output": output_tokens}
        usage |= {"cost": cost_usd, "ttl": ttl_seconds, "notes": briefed_with}
        return Attempt.parse(await self._field(query, id=attempt_id, briefing=briefing, **usage))

    @call
    async def end_attempt(
        self,
        attempt_id: str,
        outcome: AttemptOutcome,
        *,
        detail: str | None = None,
        model: str | None = None,
        input_tokens: int | None = None,
        output_tokens: int | None = None,
        cost_usd: float | None = None,
    ) -> Attempt:
        """End an attempt, and its agent's claim. It is safe to repeat."""
        query = f"""mutation($id: ID!, $outcome: AttemptOutcome!, $detail: String, {_USAGE}) {{
            endAttempt(id: $id, outcome: $outcome, detail: $detail, {_USAGE_PASSED}) {{
                {ATTEMPT}
            }}
        }}"""
        usage: Json = {"model": model, "input": input_tokens, "output": output_tokens}
        usage |= {"cost": cost_usd, "detail": detail}
        return Attempt.parse(await self._field(query, id=attempt_id, outcome=outcome, **usage))

    @call
    async def excuse_attempt(self, attempt_id: str, reason: str) -> Attempt:
        """Take an attempt out of the count. Its cost stays. It is safe to repeat."""
        query = f"""mutation($id: ID!, $reason: String!) {{
            excuseAttempt(id: $id, reason: $reason) {{ {ATTEMPT} }}
        }}"""
        return Attempt.parse(await self._field(query, id=attempt_id, reason=reason))

    @call
    async def stop_attempts(self, item_id: str, reason: str) -> Advance:
        """Pause an item as out of attempts, until a person grants more."""
        query = f"""mutation($id: ID!, $reason: String!) {{
            stopAttempts(itemId: $id, reason: $reason) {{ {ADVANCE} }}
        }}"""
        return Advance.parse(await self._field(query, id=item_id, reason=reason))

    @call
    async def attempts(
        self,
        item_id: str | None = None,
        *,
        is_open: bool | None = None,
        runner: str | None = None,
        since: datetime | None = None,
        **paging: Unpack[TrustedPaging],
    ) -> Page[Attempt]:
        """List attempts, newest first. `since` keeps those that were open at any time since."""
        return await _ATTEMPTS.fetch(
            self, paging, itemId=item_id, isOpen=is_open, runner=runner, since=since
        )

    @call
    async def attempt(self, attempt_id: str, *, trust: Trust | None = None) -> Attempt:
        return Attempt.parse(await self._attempt_fields(attempt_id, ATTEMPT, trust))

    @call
    async def attempt_briefing(self, attempt_id: str) -> str | None:
        """Return what its agent was told, which may quote text that has since been withdrawn."""
        found = await self._attempt_fields(attempt_id, "briefing", "ANY")
        briefing: str | None = found["briefing"]
        return briefing

    @call
    async def spending(self, since: datetime | None = None) -> Spending:
        """Sum what attempts have used, by default in the last 24 hours."""
        query = f"query($since: DateTime) {{ spending(since: $since) {{ {selection(Spending)} }} }}"
        return Spending.parse(await self._field(query, since=since))

    @call
    async def report_runner(
        self, problems: Sequence[RunnerProblem], *, person_reviews: bool = False
    ) -> None:
        """Replace this HOST's last report, from which `needs` lists its problems."""
        query = """mutation($problems: [RunnerProblemInput!]!, $person: Boolean) {
            reportRunner(problems: $problems, personReviews: $person)
        }"""
        inputs = [
            {"kind": p.kind, "message": p.message, "remedy": p.remedy, "until": p.until}
            for p in problems
        ]
        await self._field(query, problems=inputs, person=person_reviews)

    async def _attempt_fields(self, attempt_id: str, fields: str, trust: Trust | None) -> Any:
        query = f"""query($id: ID!, $trust: Trust) {{
            attempt(id: $id, trust: $trust) {{ {fields} }}
        }}"""
        if found := await self._field(query, id=attempt_id, trust=trust):
            return found
        raise no_such("attempt", attempt_id)
