"""Attempts, what they cost, and what a runner reports of itself."""

from datetime import datetime

from strawberry import ID

from workseal.graph.read import attempts as reads
from workseal.graph.read import code as code_reads
from workseal.graph.read import lookups
from workseal.rules.fleet import attempts
from workseal.rules.fleet.attempts import AttemptOutcome, AttemptRole
from workseal.rules.fleet.runners import ProblemKind
from workseal.rules.trust import actors
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import items
from workseal.schema import refs
from workseal.schema.connections import PAGE_SIZE, Connection, connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, given, output
from workseal.schema.scalars import Count


@output
class Attempt:
    """One run of an agent's program on an item, as its runner reports it."""

    id: ID = doc("Made by the server.")
    item_id: ID = doc("The item, which may since have been deleted.")

    @field(refs.Item | None)
    @staticmethod
    async def item(root: attempts.Attempt, info: Info) -> items.Item | None:
        """Null if it is deleted or withheld."""
        return await reader(info).shown(lookups.ITEM, root.item_id)

    role: AttemptRole = doc("What the agent was to do.")

    @field(refs.Actor | None)
    @staticmethod
    async def agent(root: attempts.Attempt, info: Info) -> actors.Actor | None:
        """The agent whose program ran."""
        return await reader(info).shown(lookups.ACTOR, root.agent_id)

    attribution: refs.Attribution = doc("Its runner, the HOST that began it.")
    provider: str | None = doc("The program, as its runner names it.")
    model: str | None = doc("The model, as last reported.")
    commit: str | None = doc("The commit that a reviewer was given.")

    @field(str | None)
    @staticmethod
    async def branch(root: attempts.Attempt, info: Info) -> str | None:
        """For a worker, the item's branch."""
        key = root.item_id if root.role is AttemptRole.WORKER else None
        item = await reader(info).shown(lookups.ITEM, key)
        record = await reader(info).shown(lookups.ORCHESTRATION, item.id if item else None)
        return record.branch if record else None

    number: int = doc("Its place among those of its role that counted since the last grant.")

    @field(datetime)
    @staticmethod
    def started_at(root: attempts.Attempt) -> datetime:
        """When it began."""
        return root.attribution.at

    expires_at: datetime = doc("Unless it is extended, it is lost from then on.")
    ended_at: datetime | None = doc("For one that was lost, when it expired.")
    outcome: AttemptOutcome | None = doc("Null while it is open.")

    @field(str | None)
    @staticmethod
    async def detail(root: attempts.Attempt, info: Info) -> str | None:
        """The runner's words on how it ended."""
        return (await reader(info).event_detail(root.ended_seq)).get("detail")

    is_counted: bool = doc("Whether it counts against the limit on attempts.")

    @field(bool)
    @staticmethod
    async def is_held(root: attempts.Attempt, info: Info) -> bool:
        """Whether it is open, and its agent or a delegate of that holds the item now."""
        found = reader(info)
        item = await found.shown(lookups.ITEM, root.item_id if root.is_open else None)
        claim = item.live_claim(found.view.now) if item else None
        holder = await found.shown(lookups.ACTOR, claim.actor_id if claim else None)
        return holder is not None and holder.party == root.agent_id

    input_tokens: Count = doc("The total so far.")
    output_tokens: Count = doc("The total so far.")
    cost_usd: float | None = doc("The total so far. Null if its program reports no cost.")

    @field(float | None)
    @staticmethod
    async def budget_usd(root: attempts.Attempt, info: Info) -> float | None:
        """The workspace's budget for 24 hours, as its runner named it."""
        return (await reader(info).event_detail(root.attribution.seq)).get("budgetUsd")

    @field(Count | None)
    @staticmethod
    async def budget_tokens(root: attempts.Attempt, info: Info) -> int | None:
        """The same in tokens."""
        return (await reader(info).event_detail(root.attribution.seq)).get("budgetTokens")

    @field(str | None, cost=20)
    @staticmethod
    async def briefing(root: attempts.Attempt, info: Info) -> str | None:
        """What the agent was told. It quotes other items, and text that may since have been
        withdrawn. So it is null unless `trust` is ANY, and the caller has no scope or ran it."""
        view = reader(info).view
        is_its_runner = view.caller.actor is not None and root.is_run_by(view.caller.actor)
        if view.trust is Trust.ANY and (view.caller.scope is None or is_its_runner):
            return (await reader(info).event_detail(root.briefing_seq)).get("briefing")
        return None

    @field(str | None, cost=20)
    @staticmethod
    async def landed_commit(root: attempts.Attempt, info: Info) -> str | None:
        """The merge commit with which its item next landed. It may hold this attempt's work."""
        submissions = await reader(info).shown(code_reads.SUBMISSIONS_OF, root.item_id) or ()
        later = (s for s in submissions if (s.landed_seq or 0) > root.attribution.seq)
        return next((each.merge_commit for each in later), None)


AttemptConnection = connection_type("AttemptConnection", Attempt, "A page of attempts.")


@field(AttemptConnection)
def attempts_on(
    root: items.Item, info: Info, first: int | None = PAGE_SIZE, after: str | None = None
) -> Connection[attempts.Attempt]:
    """The runs of agents' programs on it, newest first."""
    return Connection(reader(info), reads.listing(of_item=True), root.id, first, after)


@output
class Spending:
    """What the attempts of some time have used."""

    cost_usd: float = doc("The sum of the costs that were reported.")
    input_tokens: Count = doc("Their sum.")
    output_tokens: Count = doc("Their sum.")
    attempts: int = doc("How many attempts there were.")
    unpriced_attempts: int = doc("How many of them reported no cost.")


@given
class RunnerProblemInput:
    """Something that stops a runner, and that a person should know."""

    kind: ProblemKind = doc("What it is about.")
    message: str = doc("What is wrong. While this and the kind stay the same, it is one need.")
    remedy: str = doc("What a person can do.")
    until: datetime | None = doc("When it passes by itself, if it does.", default=None)
