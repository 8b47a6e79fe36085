"""Submissions, and the landings that take them to the target."""

from strawberry import ID

from workseal import refusals
from workseal.graph.read import code as reads
from workseal.graph.read import lookups
from workseal.rules.code import checks, decisions, demands, landings, submissions
from workseal.rules.code.landings import LandingState
from workseal.rules.code.submissions import ReturnReason, SubmissionState
from workseal.rules.work import items
from workseal.rules.work.evaluator import landing_obstacles
from workseal.rules.work.situations import Situation
from workseal.schema import refs
from workseal.schema.connections import connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, given, output
from workseal.schema.moves import Obstacle
from workseal.schema.notes import read_situation
from workseal.schema.verdicts import Check, ReviewDecision


async def _situation(root: submissions.Submission, info: Info) -> Situation | None:
    """Its item's situation, or None unless this is the item's current submission."""
    situation = await read_situation(reader(info), root.item_id)
    current = demands.submission_of(situation) if situation else None
    return situation if current and current.id == root.id else None


@output
class Submission:
    """One commit, offered as an item's work. Checks and approvals count for it alone."""

    id: ID = doc("Made by the server.")
    commit: str = doc("Its full hash.")
    state: SubmissionState = doc("How far it has come.")
    attribution: refs.Attribution = doc("Who submitted it.")

    @field(refs.Item | None)
    @staticmethod
    async def item(root: submissions.Submission, info: Info) -> items.Item | None:
        """The item that it is for."""
        return await reader(info).shown(lookups.ITEM, root.item_id)

    @field(bool)
    @staticmethod
    async def is_inspected(root: submissions.Submission, info: Info) -> bool:
        """Whether it is current, and a host has inspected it under today's settings."""
        situation = await _situation(root, info)
        return situation is not None and demands.is_inspected(situation)

    @field(str | None)
    @staticmethod
    async def base(root: submissions.Submission, info: Info) -> str | None:
        """Its merge base with the target. Like the next five, it comes from a host's inspection."""
        return (await reader(info).event_detail(root.inspected_seq)).get("base")

    @field(str | None)
    @staticmethod
    async def tree(root: submissions.Submission, info: Info) -> str | None:
        """The commit's tree."""
        return (await reader(info).event_detail(root.inspected_seq)).get("tree")

    @field(list[str])
    @staticmethod
    async def files(root: submissions.Submission, info: Info) -> list[str]:
        """The first 1,000 files that it changes."""
        return list(root.files) if await reader(info).event_detail(root.inspected_seq) else []

    @field(int | None)
    @staticmethod
    async def file_count(root: submissions.Submission, info: Info) -> int | None:
        """How many files it changes."""
        return (await reader(info).event_detail(root.inspected_seq)).get("fileCount")

    @field(str | None)
    @staticmethod
    async def diff(root: submissions.Submission, info: Info) -> str | None:
        """The first 64,000 characters of its diff."""
        return (await reader(info).event_detail(root.inspected_seq)).get("diff")

    @field(list[str])
    @staticmethod
    async def concerns(root: submissions.Submission, info: Info) -> list[str]:
        """Why a person must approve it."""
        return list(root.concerns) if await reader(info).event_detail(root.inspected_seq) else []

    @field(bool)
    @staticmethod
    async def has_persons_approval(root: submissions.Submission, info: Info) -> bool:
        """Whether it is current, and a person made it or approved it after its last concern."""
        situation = await _situation(root, info)
        return situation is not None and demands.has_persons_approval(situation)

    @field(list[str])
    @staticmethod
    async def required_checks(root: submissions.Submission, info: Info) -> list[str]:
        """The checks that it must pass, if it is current."""
        situation = await _situation(root, info)
        return list(demands.required_checks(situation)) if situation else []

    @field(list[str])
    @staticmethod
    async def missing_checks(root: submissions.Submission, info: Info) -> list[str]:
        """Those of them that it has yet to pass, if it is open."""
        situation = await _situation(root, info) if root.state is SubmissionState.OPEN else None
        return demands.missing_checks(situation) if situation else []

    @field(list[Check], cost=5)
    @staticmethod
    async def checks(root: submissions.Submission, info: Info) -> list[checks.Check]:
        """Every report on it, oldest first."""
        every = await reader(info).shown(reads.CHECKS_OF, root.item_id) or []
        return [check for check in every if check.submission_id == root.id]

    @field(list[ReviewDecision], cost=5)
    @staticmethod
    async def decisions(root: submissions.Submission, info: Info) -> list[decisions.ReviewDecision]:
        """Every decision on it, oldest first."""
        every = await reader(info).shown(reads.DECISIONS_OF, root.item_id) or []
        return [decision for decision in every if decision.submission_id == root.id]

    @field(list[Obstacle])
    @staticmethod
    async def obstacles(root: submissions.Submission, info: Info) -> list[refusals.Obstacle]:
        """If it is open, why it can't land now."""
        situation = await _situation(root, info) if root.state is SubmissionState.OPEN else None
        return landing_obstacles(situation) if situation else []

    return_reason: ReturnReason | None = doc("Why it was returned.")

    @field(str | None)
    @staticmethod
    async def return_detail(root: submissions.Submission, info: Info) -> str | None:
        """The lander's words on that."""
        return (await reader(info).event_detail(root.returned_seq)).get("detail")

    @field(list[str])
    @staticmethod
    async def conflict_files(root: submissions.Submission, info: Info) -> list[str]:
        """The files in which it conflicted with the target."""
        return (
            list(root.conflict_files) if await reader(info).event_detail(root.returned_seq) else []
        )

    merge_commit: str | None = doc("The commit that merged it into the target.")

    @field(refs.Landing | None)
    @staticmethod
    async def landing(root: submissions.Submission, info: Info) -> landings.Landing | None:
        """The landing that took it there. Null for a caller who has a scope."""
        return await reader(info).shown(reads.LANDING, root.landing_id)


@output
class Landing:
    """One move of the target branch, to a commit that passed its checks."""

    id: ID = doc("Made by the server.")
    state: LandingState = doc("Whether the branch has moved.")
    target: str = doc("The branch.")
    base: str = doc("Where it was.")
    tip: str = doc("Where it goes: the commit that was tested.")
    merge_commits: list[str] = doc("One for each submission, in order. The last is the tip.")

    @field(list[Submission], cost=5)
    @staticmethod
    async def submissions(root: landings.Landing, info: Info) -> list[submissions.Submission]:
        """What it merges, in order."""
        return await reader(info).all_shown(reads.SUBMISSION, root.submission_ids)

    @field(list[str])
    @staticmethod
    async def envelopes(root: landings.Landing, info: Info) -> list[str]:
        """The tip's results, as in-toto statements in DSSE envelopes."""
        return (await reader(info).event_detail(root.attribution.seq)).get("envelopes") or []

    flaky_tests: list[str] = doc("The tests that failed on the tip, and then passed.")
    attribution: refs.Attribution = doc("The host that began it.")


SubmissionConnection = connection_type("SubmissionConnection", Submission, "A page of submissions.")
LandingConnection = connection_type("LandingConnection", Landing, "A page of landings.")


async def _of_item(item: items.Item, info: Info) -> list[submissions.Submission]:
    key = item.id if item.submitted_seq else None
    return await reader(info).shown(reads.SUBMISSIONS_OF, key) or []


@field(list[Submission], cost=5)
async def submissions_of(root: items.Item, info: Info) -> list[submissions.Submission]:
    """Every commit that has been submitted for it, oldest first."""
    return await _of_item(root, info)


@field(Submission | None)
async def latest_submission(root: items.Item, info: Info) -> submissions.Submission | None:
    """The latest of its `submissions`."""
    return next(reversed(await _of_item(root, info)), None)


@field(bool)
async def needs_commit(root: items.Item, info: Info) -> bool:
    """Whether it completes only by landing."""
    if reader(info).view.workspace.config.code is None:
        return False
    situation = await read_situation(reader(info), root.id)
    return situation is not None and demands.needs_commit(situation)


@given
class InspectionInput:
    """What a host found in a submitted commit."""

    base: str = doc("Its merge base with the target.")
    tree: str = doc("Its tree.")
    files: list[str] = doc("Up to 1,000 of the files that it changes.")
    file_count: int = doc("How many it changes.")
    diff: str | None = doc("Up to 64,000 characters of its diff.", default=None)
    concerns: list[str] = doc("Up to 50 reasons why a person must approve it.")
    includes: list[str] | None = doc(
        "Up to 1,000 other commits since its base. Whoever submitted one can't approve this.",
        default=None,
    )


@given
class MergeInput:
    """One merge commit of a landing."""

    submission_id: ID = doc("What it merges.")
    commit: str = doc("Its full hash.")
