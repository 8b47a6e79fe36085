"""`check`: runs a submission's checks, and finds out whether a person must approve it."""

from collections.abc import Iterator, Sequence

from workseal.client import CheckDefinition, Inspection, Refused, Submission
from workseal.evidence.statements import CheckResult, storable, with_failure
from workseal.repository.bench import Bench, Outcome, failure_details, held_by, outcome, the_checks
from workseal.repository.changes import Change
from workseal.repository.errors import RepositoryError
from workseal.repository.git import named, printable
from workseal.repository.restoring import concern_with_old_tests
from workseal.text.quoting import harmless

# The API's limits.
MAX_FILES, _MAX_COMMITS, _MAX_DIFF, _MAX_CONCERNS, _MAX_SENTENCE = 1000, 1000, 64_000, 40, 1000


def check(bench: Bench, item_ids: Sequence[str] = ()) -> Iterator[Outcome]:
    """Check these items' submissions, or else each one that is still unchecked."""
    queue = bench.queue(item_ids)
    require_open(bench, item_ids, queue)
    bench.target()  # If it is missing, say so once.
    for submission in queue:
        if item_ids or needs_check(submission):
            yield check_one(bench, submission)


def needs_check(submission: Submission) -> bool:
    return bool(submission.missing_checks) or not submission.is_inspected


def require_open(bench: Bench, item_ids: Sequence[str], queue: Sequence[Submission]) -> None:
    for item_id in sorted(set(item_ids) - {str(submission.item_id) for submission in queue}):
        last = bench.client.item_code(item_id).submission
        state = f"Its last one is {last.state.lower()}." if last else "`workseal submit` makes one."
        raise RepositoryError(f"{item_id} has no open submission. {state}")


def check_one(bench: Bench, submission: Submission) -> Outcome:
    try:
        return _check(bench, submission)
    except (RepositoryError, Refused) as error:
        return held_by(submission, error)


def _check(bench: Bench, submission: Submission) -> Outcome:
    commit, target = submission.commit, bench.target()
    bench.repository.require_submitted(commit, bench.code.remote)
    change = change_of(bench, submission, target)
    if change is None:
        detail = f"The commit has no history in common with {bench.code.target}."
        bench.client.return_submission(submission.id, "CONFLICT", detail=detail)
        return outcome("RETURNED", submission, detail)
    if not change.files:
        return nothing_to_land(bench, submission, target)

    checks = bench.checks_of([submission])
    results = [_result_at_commit(bench, each, change, commit) for each in checks]
    failed = [result for result in results if not result.passed]
    concerns = change.concerns(checks)
    if not failed:
        # These go first, since a long list is cut.
        concerns[:0] = [found for each in checks for found in _run_concerns(bench, each, change)]
    # In one call, so that nobody can land it between its passes and its concerns.
    now = bench.client.record_checks(
        str(submission.item_id),
        commit,
        bench.envelopes(results),
        inspection=inspection_of(bench, submission, change, concerns),
    )
    if failed:
        message = f"It failed {the_checks([result.name for result in failed])}."
        return outcome("RETURNED", submission, message, failure_details(failed))
    names = [check.name for check in checks]
    message = f"It passed {the_checks(names)}." if names else "It has no check to run."
    return outcome("PASSED", submission, message, now.concerns, now.obstacles)


def change_of(bench: Bench, submission: Submission, target: str) -> Change | None:
    """Return what landing it would change, or None if it has nothing in common with the target."""
    commit = submission.commit
    bases = bench.scratch.merge_bases(target, commit)
    if len(bases) > 1:  # Then its difference from any one of them can hide what a merge would do.
        tree, conflicts = bench.scratch.merge(target, commit)
        if conflicts is None:
            return bench.change(target, bench.scratch.commit(tree, [target, commit], "Merge\n"))
    return bench.change(bases[0], commit) if bases else None


def inspection_of(
    bench: Bench, submission: Submission, change: Change, concerns: Sequence[str]
) -> Inspection:
    diff = bench.scratch.diff(change.base, change.commit, _MAX_DIFF).decode(errors="replace")
    brought = bench.scratch.commits_between(change.base, submission.commit, _MAX_COMMITS)
    sentences = dict.fromkeys(harmless(concern)[:_MAX_SENTENCE] for concern in concerns)
    return Inspection(
        base=change.base,
        tree=bench.scratch.tree_of(submission.commit),
        files=[printable(file.path) for file in change.files[:MAX_FILES]],
        file_count=len(change.files),
        diff=storable(diff),
        concerns=list(sentences)[:_MAX_CONCERNS],
        includes=[commit for commit in brought if commit != submission.commit],
    )


def nothing_to_land(bench: Bench, submission: Submission, target: str) -> Outcome:
    """Send back a submission that changes nothing. If a lander has landed it, record that."""
    if bench.repository.contains(target, submission.commit):
        for landing in (*bench.client.landings("BEGUN"), *bench.client.landings("ABANDONED")):
            is_ours = submission.id in landing.submission_ids
            if is_ours and bench.repository.contains(target, landing.tip):
                bench.client.finish_landing(landing.id)
                return outcome("LANDED", submission, "An earlier `land` had moved the target.")
    detail = (
        f"The commit changes nothing that {bench.code.target} doesn't have already. Submit the"
        " commit that has the work. If the work is there already, ask a maintainer to run"
        f" `workseal waive {submission.item_id} -m REASON`, and then submit with --no-commit."
    )
    bench.client.return_submission(submission.id, "NOTHING_TO_LAND", detail=detail)
    return outcome("RETURNED", submission, detail)


def _result_at_commit(
    bench: Bench, check: CheckDefinition, change: Change, commit: str
) -> CheckResult:
    run = bench.runner.run(check, commit)
    if run.setup_failed and bench.runner.run(check, change.base).setup_failed:
        return with_failure(
            run.result, "It fails at the merge base too, so the cause may be elsewhere."
        )
    return run.result


def _run_concerns(bench: Bench, check: CheckDefinition, change: Change) -> Iterator[str]:
    """Yield a concern if the commit loses tests, or fails those of its merge base."""
    runner = bench.runner
    if lost := runner.lost_tests(check, change.base, runner.run(check, change.commit)):
        name = the_checks([check.name])
        yield f"In {name}, some tests that ran before are now skipped or missing: {named(lost)}."
    if concern := concern_with_old_tests(bench, check, change, "at the merge base"):
        yield concern
