"""Readers of submissions, checks, review decisions, waivers and landings."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from workseal.graph import queries
from workseal.graph.read.lookups import Lookup, of_kind
from workseal.graph.read.pages import Listing
from workseal.graph.read.views import View
from workseal.records.declaration import RecordKind
from workseal.records.kinds import CHECKS, DECISIONS, LANDINGS, SUBMISSIONS, WAIVERS
from workseal.rules.code.decisions import ReviewDecision, Waiver
from workseal.rules.code.landings import Landing, LandingState
from workseal.rules.code.submissions import Submission

T = TypeVar("T")


def _by_id(kind: RecordKind[T]) -> Lookup[T]:
    return of_kind(kind, queries.for_kind("code/by_id", kind))


def _listed(kind: RecordKind[T], query: str) -> Lookup[list[T]]:
    return Lookup(query, lambda rows: [kind.codec.decode(row) for row in rows])


def _of_item(kind: RecordKind[T]) -> Lookup[list[T]]:
    return _listed(kind, queries.for_kind("code/of_item", kind))


SUBMISSION: Lookup[Submission] = _by_id(SUBMISSIONS)
DECISION: Lookup[ReviewDecision] = _by_id(DECISIONS)
WAIVER: Lookup[Waiver] = _by_id(WAIVERS)
LANDING = of_kind(LANDINGS, "landings/by_id")
SUBMISSIONS_OF = _of_item(SUBMISSIONS)
CHECKS_OF = _of_item(CHECKS)
DECISIONS_OF = _of_item(DECISIONS)
WAIVERS_OF = _of_item(WAIVERS)
SUBMISSIONS_OF_COMMIT = _listed(SUBMISSIONS, "submissions/of_commit")


def merge_queue() -> Listing[Submission]:
    return Listing("submissions/queue", "submissions/queue_count", SUBMISSIONS.codec.decode)


def landings(state: LandingState | None) -> Listing[Landing]:
    arguments = (("states", (state,) if state else tuple(LandingState)),)
    return Listing("landings/page", "landings/count", LANDINGS.codec.decode, (0,), arguments)


class DoubtedCode(NamedTuple):
    commits: list[str]
    files: list[str]


async def doubted_code(view: View, actor_ids: Sequence[str], since: int) -> DoubtedCode:
    rows = await view.rows("impact/code", actor_ids=actor_ids, since=since)
    files = {name for row in rows for name in row["files"] or ()}
    return DoubtedCode([row["commit"] for row in rows], sorted(files))
