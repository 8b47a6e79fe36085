"""Attempts, spending, and a runner's report."""

from datetime import datetime

from strawberry import ID

from workseal.engine.fleet.attempts import BeginAttempt, EndAttempt, ExcuseAttempt, UpdateAttempt
from workseal.engine.fleet.runners import ReportRunner
from workseal.graph.read import attempts as reads
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules.fleet import limits
from workseal.rules.fleet.attempts import DEFAULT_TTL_SECONDS, AttemptOutcome, AttemptRole, Usage
from workseal.rules.fleet.attempts import Attempt as AttemptRecord
from workseal.rules.fleet.limits import Limits
from workseal.rules.fleet.runners import Problem
from workseal.rules.trust.attribution import Trust
from workseal.schema.attempts import Attempt, AttemptConnection, RunnerProblemInput, Spending
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.names import actor_id_of
from workseal.schema.scalars import Count


@query(Attempt | None)
async def attempt(info: Info, id: ID, trust: Trust | None = None) -> AttemptRecord | None:
    """One attempt. Null if there is none, or if it is withheld."""
    return await open_reader(info, trust).shown(reads.ATTEMPT, id)


@query(AttemptConnection)
async def attempts(
    info: Info,
    item_id: ID | None = None,
    is_open: bool | None = None,
    runner: ID | None = None,
    since: datetime | None = None,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
    trust: Trust | None = None,
) -> Connection[AttemptRecord]:
    """Attempts, newest first. `runner` is a DID or a name, and `since` keeps those that were open
    at any time since then."""
    reader = open_reader(info, trust)
    owner = None if item_id is None else (await reader.item(item_id)).id
    runner_id = None if runner is None else await actor_id_of(reader, runner)
    wanted = reads.listing(of_item=bool(owner), is_open=is_open, runner_id=runner_id, since=since)
    return Connection(reader, wanted, owner, first, after)


@query(Spending, cost=100)
async def spending(info: Info, since: datetime | None = None) -> limits.Spending:
    """What was used by the attempts that were open at any time since then, by default in the last
    24 hours. Deleting an item or withdrawing an actor's writes takes nothing off."""
    return await reads.spending(open_reader(info).view, since)


@mutation(Attempt, BeginAttempt)
async def begin_attempt(
    info: Info,
    item_id: ID,
    agent_id: ID,
    role: AttemptRole,
    attempts: int,
    provider: str | None = None,
    model: str | None = None,
    commit: str | None = None,
    ttl_seconds: int | None = DEFAULT_TTL_SECONDS,
    budget_usd: float | None = None,
    budget_tokens: Count | None = None,
) -> AttemptRecord:
    """As a HOST, claim an item for an agent and record an attempt. It is refused while another is
    under way, once `attempts` count in this role, and once the last 24 hours have used a budget."""
    given, ttl = Limits(attempts, budget_usd, budget_tokens), _ttl(ttl_seconds)
    command = BeginAttempt(item_id, agent_id, role, given, provider, model, commit, ttl)
    done = await send(info, command)
    return await done.record(reads.ATTEMPT, done.result)


@mutation(Attempt, UpdateAttempt)
async def update_attempt(
    info: Info,
    id: ID,
    briefing: str | None = None,
    model: str | None = None,
    input_tokens: Count | None = None,
    output_tokens: Count | None = None,
    cost_usd: float | None = None,
    ttl_seconds: int | None = DEFAULT_TTL_SECONDS,
    briefed_with: list[ID] | None = None,
) -> AttemptRecord:
    """As its runner, extend an attempt and its agent's claim. Usage is the total so far, and never
    goes down. A claim that has only lapsed is taken again, and one that was ended is not.
    `briefedWith` takes the `noteIds` of its briefing."""
    usage = Usage(model, input_tokens, output_tokens, cost_usd)
    command = UpdateAttempt(id, usage, briefing, _ttl(ttl_seconds), briefed_with or ())
    done = await send(info, command)
    return await done.record(reads.ATTEMPT, id)


@mutation(Attempt, EndAttempt)
async def end_attempt(
    info: Info,
    id: ID,
    outcome: AttemptOutcome,
    detail: str | None = None,
    model: str | None = None,
    input_tokens: Count | None = None,
    output_tokens: Count | None = None,
    cost_usd: float | None = None,
) -> AttemptRecord:
    """As its runner, or as any HOST once it has expired, end an attempt and its agent's claim.
    Harmless to repeat. To one that was ended as LOST, its runner can still add usage."""
    usage = Usage(model, input_tokens, output_tokens, cost_usd)
    done = await send(info, EndAttempt(id, outcome, detail, usage))
    return await done.record(reads.ATTEMPT, id)


@mutation(Attempt, ExcuseAttempt)
async def excuse_attempt(info: Info, id: ID, reason: str) -> AttemptRecord:
    """As a HOST, take an attempt out of the count, such as when the target itself was failing. Its
    cost stays. Harmless to repeat."""
    done = await send(info, ExcuseAttempt(id, reason))
    return await done.record(reads.ATTEMPT, id)


@mutation(bool, ReportRunner)
async def report_runner(
    info: Info, problems: list[RunnerProblemInput], person_reviews: bool | None = False
) -> bool:
    """As a HOST, replace your last report: the problems that `needs` lists, and whether you leave
    reviews to a person. Gives whether it differs from the last."""
    given = [Problem(**vars(problem)) for problem in problems]
    return (await send(info, ReportRunner(given, bool(person_reviews)))).result


def _ttl(seconds: int | None) -> int:
    return DEFAULT_TTL_SECONDS if seconds is None else seconds
