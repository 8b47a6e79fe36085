"""Why something was refused, and what to do about it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class Code(StrEnum):
    """The values of `extensions.code`. docs/api.md explains each."""

    INVALID = "INVALID"
    TOO_LARGE = "TOO_LARGE"
    NOT_FOUND = "NOT_FOUND"
    CONFLICT = "CONFLICT"
    UNVERIFIED = "UNVERIFIED"
    FORBIDDEN = "FORBIDDEN"
    WITHHELD = "WITHHELD"
    IDEMPOTENCY_MISMATCH = "IDEMPOTENCY_MISMATCH"
    UNAVAILABLE = "UNAVAILABLE"
    INTERNAL = "INTERNAL"
    INVALID_TRANSITION = "INVALID_TRANSITION"
    BLOCKED = "BLOCKED"
    PAUSED = "PAUSED"
    DEFERRED = "DEFERRED"
    CHILDREN_OPEN = "CHILDREN_OPEN"
    NOTES_MISSING = "NOTES_MISSING"
    REVIEW_REQUIRED = "REVIEW_REQUIRED"
    NOT_HOLDER = "NOT_HOLDER"
    CYCLE = "CYCLE"
    ALREADY_CLAIMED = "ALREADY_CLAIMED"
    AT_CAPACITY = "AT_CAPACITY"
    GATE_CLOSED = "GATE_CLOSED"
    RESOURCE_BUSY = "RESOURCE_BUSY"
    NOTE_BODY_TOO_LONG = "NOTE_BODY_TOO_LONG"
    TOMBSTONED = "TOMBSTONED"
    CHILDREN_CANCELLED = "CHILDREN_CANCELLED"
    NOT_MERGED = "NOT_MERGED"
    TESTS_FAILED = "TESTS_FAILED"
    STATE_CONFLICT = "STATE_CONFLICT"
    STATE_CAPACITY = "STATE_CAPACITY"
    BUDGET_TOO_SMALL = "BUDGET_TOO_SMALL"
    COMMIT_REQUIRED = "COMMIT_REQUIRED"
    STALE_COMMIT = "STALE_COMMIT"
    CHECKS_MISSING = "CHECKS_MISSING"
    CHECKS_FAILED = "CHECKS_FAILED"
    APPROVAL_MISSING = "APPROVAL_MISSING"
    PERSON_REQUIRED = "PERSON_REQUIRED"
    NOT_LANDED = "NOT_LANDED"
    ATTEMPTS_EXHAUSTED = "ATTEMPTS_EXHAUSTED"
    BUDGET_SPENT = "BUDGET_SPENT"
    PATHS_OVERLAP = "PATHS_OVERLAP"


class Cause(StrEnum):
    """The values of `extensions.cause`, for where one code covers several cases."""

    OWN_WORK = "OWN_WORK"  # It takes someone who didn't work on the item.
    LARGE_CHANGE = "LARGE_CHANGE"  # The workspace is closed until that is done.


@dataclass(frozen=True, slots=True)
class Obstacle:
    """One reason for a refusal. It names items by id alone, since their text may be withheld."""

    code: Code
    message: str
    remedy: str
    ids: tuple[str, ...] = ()
    retry_after_ms: int | None = None
    cause: Cause | None = None


Checks = Iterable[Obstacle | None]  # None is a check that passed.


class Refusal(Exception):
    """Every reason why a request can't be granted. `extra` joins the error's extensions."""

    def __init__(self, *obstacles: Obstacle, **extra: str | None) -> None:
        super().__init__(" ".join(obstacle.message for obstacle in obstacles))
        self.obstacles = obstacles
        self.extra = extra


def found(checks: Checks) -> list[Obstacle]:
    return [obstacle for obstacle in checks if obstacle]


def require(*checks: Obstacle | None) -> None:
    """Refuse with every obstacle that the checks found."""
    if obstacles := found(checks):
        raise Refusal(*obstacles)


def invalid(field: str, problem: str, remedy: str = "Correct it and try again.") -> Obstacle:
    return Obstacle(Code.INVALID, f"{field} {problem}.", remedy)


def too_large(field: str, limit: str, remedy: str = "Shorten or split it.") -> Obstacle:
    return Obstacle(Code.TOO_LARGE, f"{field} is over the limit of {limit}.", remedy)


def not_found(kind: str, name: str) -> Obstacle:
    return Obstacle(
        Code.NOT_FOUND,
        message=f"There is no {kind} {name}.",
        remedy="Check the spelling and the workspace: names match whole.",
        ids=(name,),
    )


def unavailable(cause: str) -> Obstacle:
    return Obstacle(
        Code.UNAVAILABLE,
        message=f"{cause}.",
        remedy="Try again shortly, with the same Idempotency-Key if it was a write.",
        retry_after_ms=1000,
    )


def listed(names: Iterable[str], most: int = 5) -> str:
    """Names for a sentence: the first few, and how many more there are."""
    every = list(names)
    shown = ", ".join(every[:most])
    return f"{shown} and {len(every) - most} more" if len(every) > most else shown
