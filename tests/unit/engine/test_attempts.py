"""The commands on attempts and on a runner's report."""

from dataclasses import replace
from datetime import timedelta

import pytest
from support.seeded import NOW, RUNNER_KINDS, Seeded

from workseal.engine.fleet.agents import RegisterWorker
from workseal.engine.fleet.attempts import BeginAttempt, EndAttempt, ExcuseAttempt, UpdateAttempt
from workseal.engine.fleet.pauses import AnswerQuestion, AskQuestion, StopAttempts
from workseal.engine.fleet.runners import ReportRunner
from workseal.engine.trust.actors import EnrollActor
from workseal.records.kinds import ATTEMPTS, RUNNERS, TASK_STATES
from workseal.rules.fleet import limits, needs, pauses
from workseal.rules.fleet.agents import AgentRole, Profile
from workseal.rules.fleet.attempts import AttemptOutcome, AttemptRole, Usage, strays
from workseal.rules.fleet.limits import Limits, Spending
from workseal.rules.fleet.runners import Problem, ProblemKind
from workseal.rules.trust.actors import Access, ActorKind

BEGIN = BeginAttempt("a", "ann", AttemptRole.WORKER, Limits(2))
PAUSED = Problem(ProblemKind.PROGRAM, "It is rate limited.", "Wait.", NOW + timedelta(seconds=60))


@pytest.fixture
def shop():
    seeded = Seeded()
    seeded.add("a")
    seeded.run(RegisterWorker(Profile(id="did:ann", name="ann", agent_role=AgentRole.WORKER)))
    for name in ("one", "two"):
        seeded.run(EnrollActor(f"did:{name}", name, kind=ActorKind.HOST, granted=Access.MAINTAIN))
    return seeded


def attempt(shop, attempt_id):
    return shop.state.table(ATTEMPTS)[attempt_id]


def test_an_attempt_is_another_runners_to_end_from_the_moment_that_it_expires(shop):
    first = shop.run(BEGIN, "one")
    shop.wait(299)
    assert shop.refused(BEGIN, "two") == ["CONFLICT"]
    assert shop.refused(EndAttempt(first, AttemptOutcome.LOST), "two") == ["FORBIDDEN"]
    shop.wait(1)
    assert shop.refused(UpdateAttempt(first), "two") == ["FORBIDDEN"]

    shop.run(EndAttempt(first, AttemptOutcome.LOST), "two")

    assert shop.item("a").claim is None


def test_a_lost_attempt_is_dated_at_its_expiry_and_counts(shop):
    first = shop.run(BEGIN, "one")
    shop.wait(100_000)
    shop.run(BEGIN, "two")
    shop.wait(300)

    assert attempt(shop, first).until == NOW + timedelta(seconds=300)
    assert shop.refused(BEGIN, "one") == ["ATTEMPTS_EXHAUSTED"]


def test_usage_never_goes_down_and_a_cost_of_nothing_is_a_cost(shop):
    made = shop.run(BEGIN, "one")

    shop.run(UpdateAttempt(made, Usage(None, 10, 5, 0.0)), "one")
    shop.run(EndAttempt(made, AttemptOutcome.FAILED, usage=Usage(None, 9, 6, None)), "one")

    ended = attempt(shop, made)
    assert (ended.input_tokens, ended.output_tokens, ended.cost_usd) == (10, 6, 0.0)


@pytest.mark.parametrize("cost", [float("nan"), float("inf"), -0.01])
def test_a_cost_that_would_spoil_the_sum_is_refused(shop, cost):
    made = shop.run(BEGIN, "one")

    assert shop.refused(UpdateAttempt(made, Usage(cost_usd=cost)), "one") == ["INVALID"]


@pytest.mark.parametrize(
    ("usd", "tokens", "is_spent"),
    [(None, None, False), (0.81, 31, False), (0.8, None, True), (None, 30, True), (0, None, True)],
)
def test_a_budget_is_spent_once_it_is_reached(usd, tokens, is_spent):
    spent = Spending(0.7 + 0.1, 20, 10, 2, 0)

    assert bool(limits.budget_spent(spent, Limits(1, usd, tokens))) is is_spent


def test_an_answer_names_the_pause_that_it_ends(shop):
    shop.run(BEGIN, "one")
    [asked] = shop.run(AskQuestion("a", "Why?"), "ann")
    shop.answers["events/last_move_seq"] = [{"seq": asked["seq"]}]
    assert shop.refused(StopAttempts("a", "Enough."), "one") == ["INVALID_TRANSITION"]
    assert shop.refused(AnswerQuestion("a", "Because."), "one") == ["FORBIDDEN"]

    shop.run(AnswerQuestion("a", "Because."))

    [note] = shop.state.table(TASK_STATES)["a"].notes
    assert (note.text, pauses.answered_by(note)) == ("Because.", asked["seq"])
    assert pauses.is_question_on(shop.state.events[asked["seq"]], "a")
    assert not pauses.is_question_on(shop.state.events[asked["seq"]], "b")


def test_a_problem_that_comes_back_after_it_has_passed_is_a_new_need(shop):
    def keys(until):
        problem = Problem(PAUSED.kind, PAUSED.message, PAUSED.remedy, NOW + timedelta(0, until))
        shop.run(ReportRunner([problem]), "one")
        runner = shop.state.table(RUNNERS)["did:one"]
        return [need.key for need in needs.of_runner(runner, "one", shop.state.now)]

    [first] = keys(60)
    assert keys(90) == [first]
    shop.wait(90)

    assert keys(90) == []
    assert keys(200) not in ([], [first])


@pytest.mark.parametrize("kind", RUNNER_KINDS, ids=lambda kind: kind.name)
def test_each_record_is_the_fold_of_its_events(shop, kind):
    made = shop.run(BEGIN, "one")
    shop.run(UpdateAttempt(made, Usage("large", 1, 2, 0.5), "Do it."), "one")
    shop.wait(300)
    shop.run(BEGIN, "two")
    shop.run(EndAttempt(made, AttemptOutcome.FAILED, usage=Usage(cost_usd=0.75)), "one")
    shop.run(ExcuseAttempt(made, "The target is red."), "two")
    for problems in ([PAUSED], [Problem(ProblemKind.BUDGET, "Spent.", "Wait."), PAUSED]):
        shop.run(ReportRunner(problems), "one")

    by_key = kind.events_by_key(shop.events())
    folded = {key: kind.fold(events, None) for key, events in by_key.items()}

    assert folded
    assert folded == {kind.key_of(each): each for each in shop.state.table(kind).peek_all()}


def test_a_withdrawn_attempt_keeps_its_agent_from_other_reviews_only_until_it_expires(shop):
    begun, ann = attempt(shop, shop.run(BEGIN, "one")), shop.state.actors["did:ann"]
    withdrawn = replace(begun, attribution=begun.attribution._replace(trusted=False))

    assert strays(begun, ann, "b", begun.expires_at)
    assert strays(withdrawn, ann, "b", NOW)
    assert not strays(withdrawn, ann, "b", begun.expires_at)
