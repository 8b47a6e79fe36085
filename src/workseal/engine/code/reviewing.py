"""A reviewer's decision on submitted work."""

from dataclasses import dataclass

from workseal.engine.change import Change
from workseal.engine.code.steps import judged_situation, send_back, witness_of
from workseal.engine.command import Command
from workseal.engine.prefetch import Load, Wanted, want
from workseal.engine.work.holders import end_claim
from workseal.engine.work.moves import try_to_complete
from workseal.records.kinds import ATTEMPTS, DECISIONS
from workseal.refusals import Checks, invalid, require
from workseal.rules import values
from workseal.rules.code import decisions, demands, obstacles, submissions, witnesses
from workseal.rules.code.decisions import ReviewDecision, ReviewVerdict
from workseal.rules.code.submissions import ReturnReason, Submission
from workseal.rules.code.witnesses import Witness
from workseal.rules.events import EventKind
from workseal.rules.fleet import attempts
from workseal.rules.trust.actors import Access, ActorKind
from workseal.rules.work import items
from workseal.rules.work.claims import HoldEnd
from workseal.rules.work.roles import Trigger
from workseal.rules.work.situations import Situation

_OPEN_ATTEMPTS = ATTEMPTS.by("is_open")


@dataclass(frozen=True)
class ReviewItem(Command[str]):
    """Returns the decision's id. Requesting changes returns the item to WORK."""

    id: str
    verdict: ReviewVerdict
    message: str
    commit: str | None = None
    if_version: int | None = None

    access = Access.WORK

    def check(self) -> Checks:
        return [
            submissions.check_hash("commit", self.commit),
            values.long_text("message", self.message),
            None if self.message.strip() else invalid("message", "is blank", "Say what you found."),
        ]

    def prefetch(self) -> Wanted:
        return want(Load.ITEM_AND_NOTES, self.id) | want(_OPEN_ATTEMPTS, True)

    async def apply(self, change: Change) -> str:
        situation, reviewer = await judged_situation(change, self.id), await witness_of(change)
        require(items.version_differs(situation.item, self.if_version))
        approves = self.verdict is ReviewVerdict.APPROVE
        under_way = await change.state.find_all(_OPEN_ATTEMPTS, True)
        require(
            obstacles.not_in_review(situation.item)
            or obstacles.stale_commit(situation, self.commit),
            obstacles.commit_required(situation, Trigger.COMPLETE) if approves else None,
            witnesses.own_work(reviewer, situation, "review"),
            *(attempts.strays(each, change.actor, self.id, change.state.now) for each in under_way),
        )
        decision = self._record(change, reviewer, demands.open_submission(situation))
        if approves:
            await _after_approval(change, situation)
        else:
            await send_back(change, self.id, ReturnReason.CHANGES_REQUESTED)
        return decision.id

    def _record(
        self, change: Change, reviewer: Witness, submission: Submission | None
    ) -> ReviewDecision:
        facts = {
            "decisionId": f"d-{change.next_attribution.seq}",
            "submissionId": submission.id if submission else None,
            "commit": self.commit,
            "verdict": self.verdict,
            "byPerson": reviewer.counts_as(ActorKind.PERSON),
            "sponsors": reviewer.sponsors,
        }
        event = change.log(EventKind.REVIEW_DECIDED, self.id, facts, {"message": self.message})
        change.state.put(DECISIONS, decision := decisions.decided(event, change.actor.party))
        return decision


async def _after_approval(change: Change, before: Situation) -> None:
    """The reviewer's claim ends. Work with no commit is done once it has its approvals."""
    item = before.item
    if items.holds(change.actor, item, change.state.now):
        end_claim(change, item.id, HoldEnd.FINISHED)
    if demands.required_reviews(before).count and not demands.needs_commit(before):
        await try_to_complete(change, item.id)
