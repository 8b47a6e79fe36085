"""The steps that the commands about code share."""

from collections.abc import Mapping
from typing import Any

from workseal.engine.change import Change
from workseal.engine.code.envelopes import Reported
from workseal.engine.situations import situation_of
from workseal.engine.work.code_records import amend_submission
from workseal.engine.work.holders import end_claim
from workseal.engine.work.transitions import change_role
from workseal.engine.working_set import WorkingSet
from workseal.records.kinds import CHECKS, SUBMISSIONS
from workseal.refusals import Code, Obstacle, Refusal, not_found, require
from workseal.rules.code import checks, demands, obstacles, witnesses
from workseal.rules.code.submissions import ReturnReason, Submission
from workseal.rules.code.witnesses import Witness
from workseal.rules.config.code import CodeSettings
from workseal.rules.events import EventKind
from workseal.rules.trust.actors import Access, Actor, ActorKind
from workseal.rules.work import items
from workseal.rules.work.claims import HoldEnd
from workseal.rules.work.roles import Trigger
from workseal.rules.work.situations import Situation


def settings_of(change: Change) -> CodeSettings:
    if settings := change.state.workspace.config.code:
        return settings
    raise Refusal(obstacles.NO_CODE)


async def witness_of(change: Change) -> Witness:
    """The caller, with those who enrolled it."""
    return await witness_for(change.state, change.actor)


async def witness_for(state: WorkingSet, actor: Actor) -> Witness:
    sponsors, link = dict[str, None](), actor
    seen = {link.id}
    while not link.has(Access.OWN) and (sponsor := await state.actor(link.sponsor_id)):
        is_owner = sponsor.has(Access.OWN) and link.parent_id is None
        if is_owner or sponsor.id in seen:
            break
        sponsors[sponsor.party], link = None, sponsor
        seen.add(link.id)
    return Witness(actor, tuple(sponsors))


async def host_of(change: Change, doing: str) -> Witness:
    witness = await witness_of(change)
    require(witnesses.must_be(witness, ActorKind.HOST, doing))
    return witness


async def judged_situation(change: Change, item_id: str) -> Situation:
    """For an item that a caller names, in order to submit, check, review or land it."""
    item = await change.item(item_id)
    require(None if item.trusted else items.withheld(item.id))
    return await situation_of(change.state, item.id)


async def submission_to_judge(
    change: Change, host: Witness, item_id: str, commit: str, verb: str
) -> tuple[Submission, Situation]:
    """The item's open submission, if it is that commit and the host may report on it."""
    situation = await judged_situation(change, item_id)
    require(
        obstacles.stale_commit(situation, commit) or obstacles.not_in_review(situation.item),
        witnesses.own_work(host, situation, verb),
    )
    submission = demands.open_submission(situation)
    assert submission is not None
    return submission, situation


async def submission_called(
    change: Change, host: Witness, submission_id: str
) -> tuple[Submission, Situation]:
    """As `submission_to_judge`, for a lander, which names a submission by its id."""
    named = await change.state.find(SUBMISSIONS, submission_id)
    if named is None or not await change.item_or_none(named.item_id):
        raise Refusal(not_found("submission", submission_id))
    current, situation = await submission_to_judge(
        change, host, named.item_id, named.commit, "land"
    )
    if current.id != named.id:
        message = f"{named.id} has ended, and {current.id} has taken its place."
        raise Refusal(Obstacle(Code.STALE_COMMIT, message, "Read the queue again.", (named.id,)))
    return current, situation


def record_check(change: Change, submission: Submission, report: Reported) -> None:
    facts = {
        "checkId": f"c-{change.next_attribution.seq}",
        "submissionId": submission.id,
        "repository": submission.repository,
        **checks.facts_of(report.result),
    }
    text = {"envelope": report.envelope}
    event = change.log(EventKind.CHECK_REPORTED, submission.item_id, facts, text)
    change.state.put(CHECKS, checks.reported(event, change.actor.party))


async def send_back(
    change: Change, item_id: str, reason: ReturnReason, text: Mapping[str, Any] | None = None
) -> None:
    """Return an item to WORK, free for anyone to claim. No claim or busy resource can stop that."""
    if submission := demands.open_submission(await situation_of(change.state, item_id)):
        amend_submission(
            change, submission, EventKind.SUBMISSION_RETURNED, {"reason": reason}, text
        )
    is_own = items.holds(change.actor, change.state.items[item_id], change.state.now)
    end_claim(change, item_id, HoldEnd.FINISHED if is_own else HoldEnd.FORCED)
    situation = await situation_of(change.state, item_id)
    await change_role(change, situation, Trigger.RETURN, takes_leases=False)
