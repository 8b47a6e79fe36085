"""Reads which tests passed, failed and were skipped from a JUnit report, which may be hostile."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from workseal.evidence.errors import EvidenceError

MAX_REPORT_BYTES = 32 * 2**20
_MAX_DEPTH = 64
# All of these fit in the end of the output that a briefing shows.
_EXPLAINED_FAILURES, _MAX_EXPLANATION = 3, 600
_SUITES = ("testsuites", "testsuite")
# GoogleTest and CTest give a test's outcome in the attribute `status` or `result`.
_NOT_RUN = {"notrun", "disabled", "skipped", "suppressed"}
_FAILED = {"fail", "failed"}


@dataclass(frozen=True)
class Report:
    """The tests' names. A name that the report repeats is repeated here."""

    passed: tuple[str, ...] = ()
    failed: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    explanations: tuple[str, ...] = field(default=(), compare=False)  # Of the first failures.

    @property
    def total(self) -> int:
        return len(self.passed) + len(self.failed) + len(self.skipped)


def read_junit(data: bytes | str) -> Report:
    # Imported here, since most commands that handle evidence read no report.
    from junitparser import TestCase

    root = _parse(data)
    passed, failed, skipped = [], [], []
    explanations: list[str] = []
    for suite, element in _cases(root, ""):
        case: Any = TestCase.fromelem(element)  # type: ignore[no-untyped-call]
        name = ".".join(filter(None, (element.get("classname", suite), case.name))) or "(unnamed)"
        marks = {element.get(key, "").lower() for key in ("status", "result")}
        if case.is_failure or case.is_error or marks & _FAILED:
            failed.append(name)
            if len(explanations) < _EXPLAINED_FAILURES and (said := _explanation(element)):
                explanations.append(_shortened(f"{name} failed:\n{said}"))
        elif case.is_skipped or marks & _NOT_RUN:
            skipped.append(name)
        else:
            passed.append(name)
    failed = failed or _failed_suites(root)
    return Report(tuple(passed), tuple(failed), tuple(skipped), tuple(explanations))


def _explanation(case: Element) -> str:
    """Return what the runner says of a failure. Go's says only "Failed" of a subtest's parent."""
    for child in case:
        if child.tag in ("failure", "error"):
            message, text = child.get("message", "").strip(), (child.text or "").strip()
            return text if message in text or message == "Failed" else f"{message}\n{text}".strip()
    return ""


def _shortened(text: str) -> str:
    """Keep both ends, since some runners give the cause first and others last."""
    half = _MAX_EXPLANATION // 2
    return text if len(text) <= _MAX_EXPLANATION else f"{text[:half]}\n...\n{text[-half:]}"


class _Builder(TreeBuilder):
    """Refuses what no test runner writes, and what could make a small file costly to read."""

    _depth = 0

    def doctype(self, *_: object) -> None:
        raise EvidenceError("The report has a DOCTYPE, which a JUnit report doesn't.")

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise EvidenceError(f"The report's elements are nested over {_MAX_DEPTH} deep.")
        return super().start(tag.rpartition("}")[2], attributes)  # Without its namespace.

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag.rpartition("}")[2])


def _parse(data: bytes | str) -> Element:
    if len(data) > MAX_REPORT_BYTES:
        raise EvidenceError(f"The report is larger than {MAX_REPORT_BYTES // 2**20} MiB.")
    if not (data := data.lstrip()):
        raise EvidenceError("The report is empty.")
    parser = XMLParser(target=_Builder())
    try:
        parser.feed(data)
        root: Element = parser.close()
    except EvidenceError:
        raise
    except (ParseError, ValueError, LookupError) as error:
        raise EvidenceError(f"The report is not well-formed XML: {str(error)[:200]}.") from None
    if root.tag not in _SUITES:
        raise EvidenceError(f"The report is not JUnit's: it begins with <{root.tag[:50]}>.")
    return root


def _cases(parent: Element, suite: str) -> Iterator[tuple[str, Element]]:
    """Yield each test with its suite's name. Some runners nest suites, and some write none."""
    for child in parent:
        if child.tag == "testcase":
            yield parent.get("name", suite), child
        if child.tag in (*_SUITES, "testcase"):
            yield from _cases(child, parent.get("name", suite))


def _failed_suites(root: Element) -> list[str]:
    """Name the suites that failed outside any test, as one does that can't be loaded."""
    return [
        suite.get("name") or "(unnamed suite)"
        for suite in root.iter()
        if suite.tag in _SUITES
        and any(
            suite.find(tag) is not None or suite.get(f"{tag}s", "").strip().strip("0.")
            for tag in ("failure", "error")
        )
    ]
