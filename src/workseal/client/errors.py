"""Everything that the client raises."""

from collections.abc import Sequence
from typing import Any, Literal

from workseal.client.frozen import frozen
from workseal.client.records import Record, selection
from workseal.client.wire import Json


@frozen
class Obstacle(Record):
    """One reason for a refusal, and what to do about it."""

    code: str
    message: str
    remedy: str
    ids: tuple[str, ...] = ()


OBSTACLE = selection(Obstacle)


@frozen
class MutationOutcome:
    """What became of one mutation of a request that had an error."""

    field: str  # Its alias, or else its name.
    status: Literal["COMMITTED", "DRY_RUN", "REFUSED", "UNKNOWN", "NOT_RUN"]
    result: Any  # The fields that it selected, with None for any that failed.


class WorksealError(Exception):
    """The base of every exception that the client raises."""


class SetupError(WorksealError):
    """An address, a name or a key on this machine is missing or unusable. Nothing was sent."""


class Unreachable(WorksealError):
    """No GraphQL answer came, so a mutation may or may not have been written.

    Repeat the request with `idempotency_key`, and it is written exactly once either way.
    """

    idempotency_key: str | None = None


class Refused(WorksealError):
    """The server said no. `code` is that of the first obstacle.

    `answer` is the whole GraphQL response. Each mutation of a request commits by itself, so look
    at `mutations` before sending any of them again.
    """

    def __init__(self, obstacles: Sequence[Obstacle], answer: Json | None = None) -> None:
        super().__init__(" ".join(obstacle.message for obstacle in obstacles))
        self.obstacles = tuple(obstacles)
        self.code = self.obstacles[0].code
        self.answer = answer or {}

    @property
    def mutations(self) -> tuple[MutationOutcome, ...]:
        """What became of each mutation, in order. Empty for a query, or if nothing began to run."""
        listed = (self.answer.get("extensions") or {}).get("mutations") or ()
        return tuple(MutationOutcome(m["field"], m["status"], m["result"]) for m in listed)

    @property
    def cause(self) -> str | None:
        """Why it was refused, where the code alone doesn't say: `OWN_WORK` or `LARGE_CHANGE`."""
        cause: str | None = _first_extensions(self.answer).get("cause")
        return cause

    @property
    def retry_after_ms(self) -> int | None:
        """How long to wait before asking again, if the server said, as for RESOURCE_BUSY."""
        wait: int | None = _first_extensions(self.answer).get("retryAfterMs")
        return wait


class Unverified(Refused):
    """The server doesn't accept the caller's credential, or the lack of one."""

    verdict: str | None = None
    reason: str | None = None


class Unavailable(Refused):
    """The server still couldn't reach its database, or was still too busy, after the retries.

    As with `Unreachable`, repeat a mutation with `idempotency_key`.
    """

    idempotency_key: str | None = None


def refusal(answer: Json, idempotency_key: str | None = None) -> Refused:
    """Return the exception for an answer that has errors."""
    obstacles = [obstacle for error in answer["errors"] for obstacle in _obstacles(error)]
    extensions = _first_extensions(answer)
    if obstacles[0].code == "UNVERIFIED":
        unverified = Unverified(obstacles, answer)
        unverified.verdict, unverified.reason = extensions.get("verdict"), extensions.get("reason")
        return unverified
    if obstacles[0].code == "UNAVAILABLE":
        unavailable = Unavailable(obstacles, answer)
        unavailable.idempotency_key = idempotency_key
        return unavailable
    return Refused(obstacles, answer)


def no_such(kind: str, name: str) -> Refused:
    """Return a NOT_FOUND refusal, for where the API answers null instead of refusing."""
    remedy = "Check the spelling and the workspace: names match whole."
    return Refused([Obstacle("NOT_FOUND", f"There is no {kind} {name}.", remedy, (name,))])


def _first_extensions(answer: Json) -> Json:
    errors = answer.get("errors") or [{}]
    return errors[0].get("extensions") or {}


def _obstacles(error: Json) -> list[Obstacle]:
    extensions = error.get("extensions") or {}
    if listed := extensions.get("obstacles"):
        return [Obstacle.parse(obstacle) for obstacle in listed]
    # GraphQL's own errors, such as one of syntax, may have a message and no more.
    return [Obstacle(extensions.get("code", "INVALID"), str(error.get("message")), remedy="")]
