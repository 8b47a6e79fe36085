"""What the configuration says of code: where it lands, and the checks and reviews that it needs."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import orjson

# What `protected` is if it is left out: where most projects keep their tests.
USUAL_TESTS = (
    *("tests/", "test/", "spec/", "__tests__/", "testdata/", "conftest.py"),
    *("test_*.py", "*_test.*", "*.test.*", "*.spec.*"),
    *("fixtures/", "__snapshots__/", "*.snap", "*.golden"),
)


@dataclass(frozen=True, slots=True)
class Reviews:
    """The approvals that are asked for."""

    count: int = 0
    needs_person: bool = False  # Whether one of them must be a person's.


def strictest(demands: Iterable[Reviews]) -> Reviews:
    every = list(demands)
    return Reviews(max(each.count for each in every), any(each.needs_person for each in every))


@dataclass(frozen=True, slots=True)
class CodeRule:
    """What a schema, a trait or the `code` section asks of an item."""

    is_required: bool = False
    checks: tuple[str, ...] = ()
    reviews: Reviews = Reviews()


NO_RULE = CodeRule()


def combined(rules: Iterable[CodeRule]) -> CodeRule:
    """All that any of them asks."""
    if not (given := [rule for rule in rules if rule != NO_RULE]):
        return NO_RULE
    return CodeRule(
        is_required=any(rule.is_required for rule in given),
        checks=tuple(dict.fromkeys(name for rule in given for name in rule.checks)),
        reviews=strictest(rule.reviews for rule in given),
    )


@dataclass(frozen=True, slots=True)
class CheckDefinition:
    name: str
    run: str
    setup: str | None
    report: str | None
    timeout_seconds: int
    network: bool
    protected: tuple[str, ...]  # A result depends on these too, since they are run as they were.

    @property
    def digest(self) -> str:
        """A result counts only under the definition that it was run with."""
        return _digest(self)


@dataclass(frozen=True, slots=True)
class CodeSettings:
    target: str
    remote: str | None
    protected: tuple[str, ...]
    for_all: CodeRule  # For every commit that lands, whatever its item's type.
    checks: Mapping[str, CheckDefinition]

    # Every record of code names its repository, so that a workspace can one day have several.
    repository: str = "default"

    def inspection_digest(self, checks: Iterable[str]) -> str:
        """An inspection counts only under the settings and the checks that it was made with."""
        digests = sorted(self.checks[name].digest for name in checks)
        return _digest([self.target, self.protected, digests])


def _digest(value: object) -> str:
    return hashlib.sha256(orjson.dumps(value)).hexdigest()
