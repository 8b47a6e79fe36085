"""The limits on attempts, questions and code: just under, just over, and far over with a cap."""

from dataclasses import replace
from functools import partial

import pytest
from support.runs import Run
from support.shop import sha

from workseal.client import Inspection, RunnerProblem

PROBLEM = RunnerProblem("PROGRAM", "It can't start.", "Install it.")
INSPECTION = Inspection(sha("base"), sha("tree"), ["a.py"], 10**6, "+ line")


@pytest.fixture
def run(owner, enrol, connect, register, bolt):
    return Run(owner, enrol, connect, register, bolt)


@pytest.fixture
def holds(refuses, capped):
    def check(most, use, farthest=None):
        with refuses("TOO_LARGE"):
            use(most + 1)
        with refuses("TOO_LARGE"), capped():
            use(farthest or min(most * 100, 300_000))
        use(most)

    return check


def names(count):
    return [f"n{number}" for number in range(count)]


def test_those_of_an_attempt_a_question_and_a_runners_report(run, owner, holds):
    run.add("cart", "till")
    attempt, host = run.start("cart").id, run.host

    holds(2**16, lambda n: host.update_attempt(attempt, briefing="x" * n))
    holds(4_000, lambda n: host.end_attempt(attempt, "FAILED", detail="🙂" * n))
    run.ada.claim_item("till")
    holds(2_000, lambda n: run.ada.ask("till", "🙂" * n))
    holds(2_000, lambda n: owner.answer("till", "🙂" * n))
    holds(20, lambda n: host.report_runner([replace(PROBLEM, message=m) for m in names(n)]))
    holds(4_000, lambda n: host.report_runner([replace(PROBLEM, message="🙂" * n)]))
    holds(4_000, lambda n: host.report_runner([replace(PROBLEM, remedy="🙂" * n)]))


def test_those_of_an_inspection_and_a_review(run, holds):
    run.add("cart")
    commit = run.submit("cart")

    def inspect(**fields):
        inspection = replace(INSPECTION, **fields)
        run.host.record_checks("cart", commit, [run.envelope(commit)], inspection=inspection)

    holds(1_000, lambda n: inspect(files=names(n)))
    holds(50, lambda n: inspect(concerns=names(n)))
    holds(64_000, lambda n: inspect(diff="🙂" * n))
    approve = partial(run.reviewer.review_item, "cart", "APPROVE", commit=commit)
    holds(2**18, lambda n: approve("x" * n), farthest=3 * 2**20)
