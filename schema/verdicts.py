"""What hosts and reviewers said of submitted work: checks, decisions and waivers."""

from strawberry import ID

from workseal.graph.read import code as reads
from workseal.graph.read import lookups
from workseal.rules.code import checks, decisions
from workseal.rules.code.decisions import ReviewVerdict
from workseal.rules.work import items
from workseal.schema import refs
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output


@output
class Check:
    """A host's report of one run of a check."""

    id: ID = doc("Made by the server.")
    name: str = doc("Its key in the configuration.")
    commit: str = doc("What was tested: the submitted commit, or its merge with the target.")
    passed: bool = doc("Whether it passed.")
    exit_status: int | None = doc("Null if it was killed, or outside CI didn't say.")
    total_tests: int | None = doc("From its JUnit report, if it had one.")
    failed_count: int | None = doc("How many of them failed.")
    skipped_count: int | None = doc("How many of them were skipped.")
    failed_tests: list[str] = doc("The names of the first 100 that failed.")
    sandboxed: bool | None = doc("Whether it ran in Workseal's sandbox. Null for outside CI.")
    attribution: refs.Attribution = doc("The host that reported it.")

    @field(str | None)
    @staticmethod
    async def output(root: checks.Check, info: Info) -> str | None:
        """The end of what it printed, which the code under test chose."""
        event = await reader(info).shown(lookups.EVENT, root.attribution.seq)
        return checks.output_in(event) if event else None

    @field(str | None)
    @staticmethod
    async def envelope(root: checks.Check, info: Info) -> str | None:
        """The report as an in-toto statement in a DSSE envelope. Null once it is redacted."""
        event = await reader(info).shown(lookups.EVENT, root.attribution.seq)
        return checks.envelope_in(event) if event else None


@output
class ReviewDecision:
    """A reviewer's decision on submitted work."""

    id: ID = doc("Made by the server.")

    @field(ReviewVerdict)
    @staticmethod
    def verdict(root: decisions.ReviewDecision) -> ReviewVerdict:
        """What was decided."""
        return ReviewVerdict.APPROVE if root.approves else ReviewVerdict.REQUEST_CHANGES

    commit: str | None = doc("The commit that was reviewed. Null for an item with no code.")
    message: str | None = doc("The reviewer's words.")
    by_person: bool = doc("Whether the reviewer is a PERSON that an owner enrolled.")
    attribution: refs.Attribution = doc("The reviewer.")


@output
class Waiver:
    """A maintainer's word that one item needs no commit."""

    id: ID = doc("Made by the server.")
    why: str = doc("The reason that was given.")
    attribution: refs.Attribution = doc("The maintainer.")


@field(list[ReviewDecision], cost=5)
async def decisions_on(root: items.Item, info: Info) -> list[decisions.ReviewDecision]:
    """Its reviewers' decisions in every round, oldest first."""
    return (
        await reader(info).shown(reads.DECISIONS_OF, root.id if root.submitted_seq else None) or []
    )


@field(Waiver | None)
async def waiver_of(root: items.Item, info: Info) -> decisions.Waiver | None:
    """Why it needs no commit, if that has been waived."""
    waivers = await reader(info).shown(reads.WAIVERS_OF, root.id) or []
    return next((waiver for waiver in waivers if waiver.is_in_force), None)
