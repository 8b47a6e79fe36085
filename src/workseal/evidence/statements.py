"""The result of one check on one commit, as an in-toto test-result statement.

in-toto has no fields for the exit status, the counts or the output, so they are in the predicate's
field `workseal`, which other readers ignore.
"""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from workseal.evidence.errors import EvidenceError
from workseal.evidence.junit import Report
from workseal.text.hashes import is_hash

STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
PREDICATE_TYPE = "https://in-toto.io/attestation/test-result/v0.1"
MAX_FAILED_TESTS = 100
MAX_NAME = 500
MAX_OUTPUT = 16_000

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_LARGEST = 2**31 - 1  # GraphQL's Int.


@dataclass(frozen=True, kw_only=True)
class CheckResult:
    name: str
    definition: str  # The digest of the check's definition.
    commit: str
    tree: str | None = None
    passed: bool
    exit_status: int | None = None
    total: int | None = None
    failed: int | None = None
    skipped: int | None = None
    failed_tests: tuple[str, ...] = ()
    output: str = ""
    sandboxed: bool | None = None


def storable(text: str) -> str:
    """Replace NULs and lone surrogates, which are not text."""
    return _UNSTORABLE.sub("\ufffd", text)


def judged(result: CheckResult, report: Report | None, *, needs_report: bool) -> CheckResult:
    """Add a report's counts to a result, and fail it if the report doesn't bear it out."""
    if report is None:
        return with_failure(result, "The check wrote no JUnit report.") if needs_report else result
    result = replace(
        result,
        total=report.total,
        failed=len(report.failed),
        skipped=len(report.skipped),
        failed_tests=report.failed,
    )
    if report.failed:
        # A runner's last lines may be about other tests, so the failures are repeated after them.
        said = [*report.explanations, *["The report has failed tests."] * result.passed]
        return with_failure(result, "\n".join(said)) if said else result
    if needs_report and not report.passed:
        return with_failure(result, "The report shows no test that ran.")
    return result


def with_failure(result: CheckResult, why: str) -> CheckResult:
    """Fail a result, and say why at the end of its output."""
    return replace(result, passed=False, output=f"{result.output.rstrip()}\n{why}".lstrip("\n"))


def statement_of(result: CheckResult) -> bytes:
    digest = {"gitCommit": result.commit} | ({"gitTree": result.tree} if result.tree else {})
    failed_tests = result.failed_tests[:MAX_FAILED_TESTS]
    details = {
        "exitStatus": result.exit_status,
        "total": result.total,
        "failed": result.failed,
        "skipped": result.skipped,
        "sandboxed": result.sandboxed,
        "output": storable(result.output[-MAX_OUTPUT:]),
    }
    statement = {
        "_type": STATEMENT_TYPE,
        "subject": [{"digest": digest}],
        "predicateType": PREDICATE_TYPE,
        "predicate": {
            "result": "PASSED" if result.passed else "FAILED",
            "configuration": [{"name": result.name, "digest": {"sha256": result.definition}}],
            "failedTests": [storable(name[:MAX_NAME]) for name in failed_tests],
            "workseal": {key: value for key, value in details.items() if value is not None},
        },
    }
    return json.dumps(statement, ensure_ascii=False, separators=(",", ":")).encode()


def read_statement(payload: bytes) -> CheckResult:
    match json_object(payload, "statement"):
        case {
            "_type": kind,
            "subject": [{"digest": {"gitCommit": commit} as digest}],
            "predicateType": predicate_kind,
            "predicate": {
                "result": "PASSED" | "FAILED" as outcome,
                "configuration": [{"name": name, "digest": {"sha256": definition}}],
            } as predicate,
        } if (kind, predicate_kind) == (STATEMENT_TYPE, PREDICATE_TYPE):
            pass
        case _:
            raise EvidenceError(
                "The statement is not an in-toto test result, PASSED or FAILED, of one check on"
                " one commit."
            )
    details, names = predicate.get("workseal", {}), predicate.get("failedTests", [])
    if not isinstance(details, dict) or not isinstance(details.get("sandboxed"), bool | None):
        raise EvidenceError("The statement's workseal must be an object, and sandboxed a boolean.")
    if not isinstance(names, list) or len(names) > MAX_FAILED_TESTS:
        raise EvidenceError(f"The statement's failedTests must list at most {MAX_FAILED_TESTS}.")
    result = CheckResult(
        name=_text(name, "check's name", MAX_NAME),
        definition=_hash(definition, "sha256"),
        commit=_hash(commit, "gitCommit"),
        tree=_hash(digest["gitTree"], "gitTree") if "gitTree" in digest else None,
        passed=outcome == "PASSED",
        exit_status=_number(details, "exitStatus", least=-_LARGEST),
        total=_number(details, "total"),
        failed=_number(details, "failed"),
        skipped=_number(details, "skipped"),
        failed_tests=tuple(_text(each, "name of a test", MAX_NAME) for each in names),
        output=_text(details.get("output", ""), "output", MAX_OUTPUT),
        sandboxed=details.get("sandboxed"),
    )
    if result.passed and (result.failed or result.failed_tests or result.exit_status):
        raise EvidenceError("The statement says PASSED, with failed tests or a failing status.")
    return result


def json_object(data: bytes | str, what: str) -> Any:
    """Parse JSON. A repeated key is refused, since two readers could take different values."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise ValueError
        return found

    try:
        text = data if isinstance(data, str) else data.decode()
        return json.loads(text, object_pairs_hook=unique)
    except (ValueError, RecursionError):
        raise EvidenceError(f"The {what} is not JSON in UTF-8, or repeats a key.") from None


def _text(value: object, what: str, longest: int) -> str:
    if not isinstance(value, str) or len(value) > longest or _UNSTORABLE.search(value):
        raise EvidenceError(
            f"The statement's {what} must be text of {longest:,} characters at most."
        )
    return value


def _hash(value: object, what: str) -> str:
    if not isinstance(value, str) or not is_hash(value):
        raise EvidenceError(f"The statement's {what} must be a whole hash, in lower-case hex.")
    return value


def _number(details: dict[str, Any], key: str, least: int = 0) -> int | None:
    value = details.get(key)
    if value is not None and not (type(value) is int and least <= value <= _LARGEST):
        raise EvidenceError(f"The statement's {key} must be a whole number of a usual size.")
    return value
