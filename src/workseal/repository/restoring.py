"""Runs a check with a change's test files put back, to see whether the old tests still pass."""

from workseal.client import CheckDefinition
from workseal.repository.bench import Bench, the_checks
from workseal.repository.changes import Change
from workseal.repository.git import named
from workseal.repository.runs import Run
from workseal.repository.scratch import ChangedFile


def concern_with_old_tests(
    bench: Bench, check: CheckDefinition, change: Change, where: str
) -> str | None:
    """`where` names the change's base for a reader, as in "at the merge base"."""
    runner, name = bench.runner, the_checks([check.name])
    # The second list includes the first. Each gets a run, since one can hide what the other shows.
    for files in (change.protected_files(), change.test_files(check)):
        if not files:
            continue
        restored = runner.run_with_retry(check, bench.scratch.with_restored(change.commit, files))
        put_back = f"With {named([file.path for file in files])} as {where}"
        if not restored.result.passed:
            if _adds_first_tests(bench, check, change, files, restored):
                continue
            if not _lacks_only_the_new_tests(bench, check, change, files, restored):
                which = f" ({named(names)})" if (names := restored.result.failed_tests) else ""
                return f"{put_back}, {name} fails{which}, so it alters what the tests demand."
        if lost := runner.lost_tests(check, change.base, restored):
            return f"{put_back}, some tests in {name} are skipped or missing: {named(lost)}."
    return None


def _adds_first_tests(
    bench: Bench, check: CheckDefinition, change: Change, files: list[ChangedFile], restored: Run
) -> bool:
    """Whether the restored run failed only because there were no tests before this change."""
    if any(file.old for file in files) or restored.result.failed_tests:
        return False
    before = bench.runner.run(check, change.base)
    if before.report is not None:
        return before.report.total == 0
    return not (before.result.passed or change.had_tests())


def _lacks_only_the_new_tests(
    bench: Bench, check: CheckDefinition, change: Change, files: list[ChangedFile], restored: Run
) -> bool:
    """Whether the old tests all pass, and the run failed only because the new ones are missing.

    A check with a minimum coverage fails in that way. But so does a failing check whose exit
    status a new conftest.py hides. To tell them apart, only the files that hold tests are put back,
    and the others stay as they are now. The check must then still fail.
    """
    if not _fails_with_no_failed_test(restored) or change.concerns([check]):
        return False
    tests = [file for file in files if change.holds_tests(file)]
    without_tests = bench.scratch.with_restored(change.commit, tests)
    return _fails_with_no_failed_test(bench.runner.run_with_retry(check, without_tests))


def _fails_with_no_failed_test(run: Run) -> bool:
    report = run.report
    return bool(report and report.passed and not (report.failed or run.result.passed))
