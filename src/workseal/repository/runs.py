"""Runs one check on one commit, in a fresh checkout, and compares runs' tests."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event

from workseal.client import CheckDefinition
from workseal.evidence.errors import EvidenceError
from workseal.evidence.junit import MAX_REPORT_BYTES, Report, read_junit
from workseal.evidence.statements import CheckResult, judged, with_failure
from workseal.repository.errors import Interrupted
from workseal.repository.processes import Ended, Limits
from workseal.repository.sandbox import REPORT, NoSandbox, Site
from workseal.repository.scratch import Scratch
from workseal.repository.temporary import temporary_folder
from workseal.repository.untrusted_files import open_untrusted

# Runners report a suite that can't be built or loaded as a failed test, under such a name.
_NOT_A_TEST = re.compile(r"(\[(build|setup) failed\]|\bTestMain|\binitializationError)$")
_POSITION = re.compile(r" \(line \d+\)")  # In the names of Rust's documentation tests.


@dataclass(frozen=True)
class Run:
    result: CheckResult
    report: Report | None = None
    setup_failed: bool = False
    flaky_tests: tuple[str, ...] = ()  # They failed at the first try, and passed at this one.
    was_retried: bool = False


class CheckRunner:
    """Remembers each run by its tree, so that one process tests a base or a target once."""

    def __init__(
        self, scratch: Scratch, sandbox: NoSandbox, say: Callable[[str], None], stop: Event
    ) -> None:
        self._scratch, self._sandbox, self._say, self._stop = scratch, sandbox, say, stop
        self._runs: dict[tuple[str, str, str], Run] = {}

    def run(self, check: CheckDefinition, commit: str, *, again: bool = False) -> Run:
        tree = self._scratch.tree_of(commit)
        key = check.name, check.digest, tree
        if again or key not in self._runs:
            self._say(f"Running the check `{check.name}` on {commit[:12]}...")
            with temporary_folder() as root:
                self._runs[key] = self._run(check, commit, tree, Site(root))
        run = self._runs[key]
        return replace(run, result=replace(run.result, commit=commit))

    def run_with_retry(self, check: CheckDefinition, commit: str) -> Run:
        """Run a check, and once more if it fails."""
        first = self.run(check, commit)
        if first.result.passed or first.was_retried:
            return first
        second = self.run(check, commit, again=True)
        flaky = first.result.failed_tests if second.result.passed else ()
        second = replace(second, flaky_tests=flaky, was_retried=True)
        self._runs[check.name, check.digest, str(second.result.tree)] = second
        return second

    def lost_tests(self, check: CheckDefinition, before: str, after: Run) -> list[str]:
        """Name the tests that run at `before`, and that `after` skipped or doesn't have."""
        if not check.report:
            return []
        first = self.run(check, before)
        if first.report is None:  # Perhaps only its setup was unlucky.
            first = self.run_with_retry(check, before)
        if not (lost := _lost(first, after)):
            return []
        # A test whose name is made anew at each run only seems lost.
        second = self.run(check, before, again=True)
        return sorted(lost & _lost(second, after) if second.report else lost)

    def _run(self, check: CheckDefinition, commit: str, tree: str, site: Site) -> Run:
        self._scratch.check_out(commit, site.checkout)
        self._sandbox.prepare(site)
        blank = CheckResult(
            name=check.name,
            definition=check.digest,
            commit=commit,
            tree=tree,
            passed=False,
            sandboxed=self._sandbox.is_real,
        )
        deadline = time.monotonic() + check.timeout_seconds
        if check.setup:
            ended = self._shell(site, check.setup, True, check.timeout_seconds)
            if ended.status != 0:
                failed = with_failure(_result(blank, ended, check), "The check's setup failed.")
                return Run(failed, setup_failed=True)
            # Only a report that `run` writes counts.
            site.reports.rename(site.root / "setup-report")
            site.reports.mkdir()
        left = deadline - time.monotonic()
        ended = self._shell(site, check.run, check.network, left)
        result = _result(blank, ended, check)
        if not check.report or ended.stopped_because:
            return Run(result)
        try:
            report = _read_report(site.reports / REPORT)
        except EvidenceError as error:
            return Run(with_failure(result, str(error)))
        return Run(judged(result, report, needs_report=True), report)

    def _shell(self, site: Site, command: str, network: bool, seconds: float) -> Ended:
        limits = Limits(seconds, lambda _: "it was interrupted" if self._stop.is_set() else None)
        ended = self._sandbox.run(site, command, network=network, limits=limits)
        if self._stop.is_set():  # That is no result.
            raise Interrupted
        return ended


def _result(blank: CheckResult, ended: Ended, check: CheckDefinition) -> CheckResult:
    result = replace(blank, passed=ended.status == 0, exit_status=ended.status, output=ended.output)
    if ended.stopped_because:
        limit = f"Its timeout is {check.timeout_seconds:,} s."
        return with_failure(
            result, f"The check was stopped, since {ended.stopped_because}. {limit}"
        )
    return result


def _read_report(path: Path) -> Report | None:
    try:
        with open_untrusted(path) as file:
            return read_junit(file.read(MAX_REPORT_BYTES + 1))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise EvidenceError(f"The report can't be read: {error.strerror}.") from None


def _lost(before: Run, after: Run) -> set[str]:
    if before.report is None:
        return set()
    now = _counted((*after.report.passed, *after.report.failed) if after.report else ())
    # A module that failed to load is not lost if its tests now run.
    suites = {name[: dot.start()] for name in now for dot in re.finditer(r"\.", name)}
    failed = (n for n in before.report.failed if n not in suites and not _NOT_A_TEST.search(n))
    return set(_counted((*before.report.passed, *failed)) - now)


def _counted(names: Iterable[str]) -> Counter[str]:
    return Counter(_POSITION.sub("", name) for name in names)
