"""Errors and refusals, each with what to do about it."""

from collections.abc import Iterable, Iterator

from workseal.client import (
    Obstacle,
    Refused,
    Unreachable,
    Unverified,
    WorksealError,
)


class Failure(WorksealError):
    """A command or a tool can't go on, for a cause on this machine such as an unreadable file."""

    def __init__(self, message: str, *advice: str) -> None:
        super().__init__(message)
        self.advice = advice


def explanation(error: WorksealError) -> Iterator[str]:
    """Yield what went wrong, and what to do about it."""
    if isinstance(error, Refused):
        yield from obstacle_lines(error.obstacles)
        yield from _mutation_lines(error)
    else:
        yield f"Error: {error}"
    if isinstance(error, Failure):
        yield from (f"  {line}" for line in error.advice)
    if isinstance(error, Unverified) and error.verdict == "ABSENT":
        yield "  No key was found. If you were given a name or a WORKSEAL_HOME, use that."
    if isinstance(error, Unreachable):
        yield "  Start a server with `workseal serve`, or name one in WORKSEAL_URL."


def obstacle_lines(obstacles: Iterable[Obstacle], indent: str = "") -> Iterator[str]:
    for obstacle in obstacles:
        yield f"{indent}{obstacle.code}: {obstacle.message}"
        if obstacle.remedy:
            yield f"{indent}  {obstacle.remedy}"


def _mutation_lines(refused: Refused) -> Iterator[str]:
    """Say which mutations were committed, since a refusal suggests that none were."""
    for status, label in (("COMMITTED", "Committed all the same"), ("NOT_RUN", "Never ran")):
        if names := [each.field for each in refused.mutations if each.status == status]:
            yield f"{label}: {', '.join(names)}."
