"""A change that is too large for one transaction, and how far it has come."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from workseal.refusals import Cause, Code, Obstacle
from workseal.rules.documents import document
from workseal.rules.trust.attribution import Binding

# A large change waits this long before its first action. So a read that takes less time, and that
# found the workspace open, has seen none of it. A slower read looks again when it ends.
QUICK_READ_SECONDS = 0.5


class ProgressKind(StrEnum):
    IMPORT = "IMPORT"
    DELETION = "DELETION"
    UNDELETION = "UNDELETION"
    REQUEUING = "REQUEUING"
    EXPORT = "EXPORT"


@dataclass(frozen=True, slots=True)
class Progress:
    kind: ProgressKind
    done: int
    total: int | None


@document
@dataclass(frozen=True, slots=True)
class Author:
    """Whose change it is, as the request that began it proved."""

    actor_id: str
    reason: str | None
    verifier: str | None
    binding: Binding | None
    stale_key_seconds: int | None


@document
@dataclass(frozen=True, slots=True, kw_only=True)
class LargeChange:
    """An accepted change, whose actions are stored in parts. Any server can go on with it."""

    id: str
    kind: ProgressKind
    author: Author
    at: datetime  # The time of all its events.
    parts: int
    total: int  # Actions.
    done: int = 0
    part: int = 0  # The part that has the next action.
    offset: int = 0  # That action's place in the part.
    unplaced: tuple[str, ...] = ()  # Items whose descendants' readiness is yet to be worked out.

    @property
    def progress(self) -> Progress:
        return Progress(self.kind, self.done, self.total)


def under_way(workspace: str, change: LargeChange | None) -> Obstacle | None:
    """Nobody may read or write until the last action is done, so that it is all or nothing."""
    if change is None:
        return None
    return Obstacle(
        Code.UNAVAILABLE,
        message=f"The workspace {workspace} is closed for a large {change.kind.lower()}, which is "
        f"{100 * change.done // max(change.total, 1)}% done.",
        remedy="It finishes by itself, even after a restart. Try again shortly.",
        ids=(workspace,),
        retry_after_ms=1_000,
        cause=Cause.LARGE_CHANGE,
    )
