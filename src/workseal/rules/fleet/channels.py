"""An agent's channel. A message and its acknowledgement are each one event of the log."""

from workseal.refusals import Obstacle
from workseal.rules import values
from workseal.rules.events import Event, EventKind
from workseal.rules.fleet.agents import TESTS_PASSED

BODY_LENGTH = 16_000

# The kinds of message, besides a steward's triggers.
SPOKEN = "message"
ASSIGNMENT = "task-assignment"
REASSIGNMENT = "task-reassignment"
DELETION = "task-deleted"


def check_body(body: str) -> Obstacle | None:
    return values.short_text("body", body, BODY_LENGTH)


def triggers_of(event: Event) -> tuple[str, ...]:
    """The stewards' triggers that an event fires. An unverified write fires none."""
    if not event.attribution.trusted:
        return ()
    has_passed = (
        event.kind == EventKind.ORCHESTRATION_TESTED and event.detail["lastTestResult"]["passed"]
    )
    return (event.kind, TESTS_PASSED) if has_passed else (event.kind,)
