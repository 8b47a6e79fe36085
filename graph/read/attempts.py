"""Readers of attempts, and of what they cost."""

from datetime import datetime

from workseal.graph.read.cursors import END_OF_LOG
from workseal.graph.read.lookups import of_kind
from workseal.graph.read.pages import Listing
from workseal.graph.read.views import View
from workseal.records.kinds import ATTEMPTS
from workseal.rules.fleet.attempts import Attempt
from workseal.rules.fleet.limits import BUDGET_PERIOD, Spending

ATTEMPT = of_kind(ATTEMPTS, "attempts/by_id")


def listing(
    *,
    of_item: bool,
    is_open: bool | None = None,
    runner_id: str | None = None,
    since: datetime | None = None,
) -> Listing[Attempt]:
    """Newest first. Its owner is the item, if `of_item`."""
    name = "of_item" if of_item else "recent" if is_open or since else "all"
    given = {"is_open": is_open, "runner_id": runner_id, "since": since and since.isoformat()}
    queries = (f"attempts/{name}", f"attempts/{name}_count")
    return Listing(*queries, ATTEMPTS.codec.decode, (END_OF_LOG,), tuple(given.items()))


def briefed_with(
    note_id: str | None = None, actor_ids: tuple[str, ...] = (), since: int = 0
) -> Listing[Attempt]:
    """Oldest first: those briefed with one note or memory, or with any of these actors'."""
    given = (("note_id", note_id), ("actor_ids", actor_ids), ("since", since))
    return Listing("impact/attempts", "impact/attempts_count", ATTEMPTS.codec.decode, (0,), given)


async def spending(view: View, since: datetime | None) -> Spending:
    start = since or view.now - BUDGET_PERIOD
    [row] = await view.rows("attempts/spending", since=start.isoformat())
    return Spending(**row)
