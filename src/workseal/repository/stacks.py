"""Stacks submissions on the target as merge commits, in the scratch repository."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from workseal.client import Refused, Submission
from workseal.repository.bench import Bench, Outcome, held_by, outcome, the_checks
from workseal.repository.checker import (
    MAX_FILES,
    change_of,
    inspection_of,
    nothing_to_land,
)
from workseal.repository.errors import RepositoryError
from workseal.repository.git import named, printable
from workseal.repository.restoring import concern_with_old_tests
from workseal.text.quoting import harmless

MAX_STACK = 5


@dataclass
class Stack:
    base: str
    submissions: list[Submission] = field(default_factory=list)
    merges: list[str] = field(default_factory=list)
    settled: list[tuple[Submission, Outcome]] = field(default_factory=list)  # They can't land.

    @property
    def tip(self) -> str:
        return self.merges[-1] if self.merges else self.base


def build_stack(bench: Bench, candidates: Sequence[Submission]) -> Stack:
    """Merge candidates in order until the stack is full.

    One that clashes with another in the stack waits, since the other may not land.
    """
    stack = Stack(bench.target())
    for submission in candidates:
        if len(stack.merges) == MAX_STACK:
            break
        try:
            found = _add(bench, stack, submission)
        except (RepositoryError, Refused) as error:
            found = held_by(submission, error)
        if found:
            stack.settled.append((submission, found))
    return stack


def concerns_of_merging(bench: Bench, stack: Stack) -> list[str]:
    """Return the concerns if a stack whose tip passes loses or fails any of the target's tests.

    The target may have gained tests since the submissions were checked.
    """
    if all(submission.has_persons_approval for submission in stack.submissions):
        return []
    runner, target = bench.runner, bench.code.target
    found = [
        f"Merged with {target}, it skips or loses some tests in {the_checks([check.name])}"
        f" that run there: {named(lost)}."
        for check in bench.checks_of(stack.submissions)
        if (lost := runner.lost_tests(check, stack.base, runner.run(check, stack.tip)))
    ]
    # Each must pass the tests of the merge below it, since that may have brought new ones too.
    steps = zip(stack.submissions, [stack.base, *stack.merges], stack.merges, strict=False)
    for submission, below, merge in steps:
        if found or submission.has_persons_approval or submission.base == below:
            continue
        change = bench.change(below, merge)
        for check in bench.checks_of([submission]):
            if concern := concern_with_old_tests(bench, check, change, f"on {target}"):
                found.append(concern)
    return found


def hold_for_person(
    bench: Bench, submission: Submission, target: str, concerns: Sequence[str]
) -> Outcome:
    """Record concerns that showed only when the submission met the target."""
    change = change_of(bench, submission, target)
    assert change  # It has been merged with the target.
    inspection = inspection_of(bench, submission, change, concerns)
    bench.client.record_checks(str(submission.item_id), submission.commit, inspection=inspection)
    return outcome("HELD", submission, "A PERSON must approve it first.", inspection.concerns)


def _add(bench: Bench, stack: Stack, submission: Submission) -> Outcome | None:
    """Put a submission on the stack, or leave it for later, or say why it can't land."""
    scratch, commit, is_first = bench.scratch, submission.commit, not stack.merges
    bench.repository.require_submitted(commit, bench.code.remote)
    if not scratch.merge_bases(stack.base, commit):
        return _return_conflict(bench, submission, [])
    tree, conflicts = scratch.merge(stack.tip, commit)
    if conflicts is not None:
        return _return_conflict(bench, submission, conflicts) if is_first else None
    if tree == scratch.tree_of(stack.tip):
        return nothing_to_land(bench, submission, stack.base) if is_first else None
    merge = scratch.commit(
        tree,
        [stack.tip, commit],
        _message(submission),
        author=submission.attribution.actor_name or "unknown",
        committer=bench.host,
    )
    if not submission.has_persons_approval:
        # A clean merge can still do what neither side did, such as define one test twice.
        concerns = bench.change(stack.tip, merge).concerns(bench.checks_of([submission]))
        if submission.base and not bench.repository.contains(stack.base, submission.base):
            concerns.append(
                f"{bench.code.target} was rewritten since this was checked, so it would bring back"
                " commits that its reviewers didn't see."
            )
        if concerns:
            return hold_for_person(bench, submission, stack.base, concerns) if is_first else None
    stack.submissions.append(submission)
    stack.merges.append(merge)
    return None


def _return_conflict(bench: Bench, submission: Submission, conflicts: list[str]) -> Outcome:
    target, files = bench.code.target, [printable(name) for name in conflicts[:MAX_FILES]]
    detail = f"It doesn't merge with {target}. Merge or rebase on {target}, and submit again."
    bench.client.return_submission(submission.id, "CONFLICT", detail=detail, files=files)
    return outcome("RETURNED", submission, detail, [named(conflicts)] if conflicts else [])


def _message(submission: Submission) -> str:
    """The title is made one line, so that it can't add a trailer."""
    subject = harmless(f"Land {submission.item_id}: {submission.title}")[:200]
    return (
        f"{subject}\n\nWorkseal-Item: {submission.item_id}\nWorkseal-Submission: {submission.id}\n"
    )
