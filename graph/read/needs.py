"""Reads what needs a person. The queries give candidates, and the rules pick among them.

It reads the work that is under way, and no item that is finished or merely queued.
"""

import asyncio
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import orjson

from workseal.engine import preview
from workseal.graph.read.cursors import Place
from workseal.graph.read.pages import Counts, Listing, Owner, Page
from workseal.graph.read.views import View
from workseal.records import decoding
from workseal.records.kinds import RUNNERS
from workseal.records.rows import Row, time
from workseal.rules.config.model import Approval
from workseal.rules.config.workflows import approval_keys
from workseal.rules.fleet import needs, pauses
from workseal.rules.fleet.needs import Need, Pause
from workseal.rules.work.situations import Situation


class _Found(NamedTuple):
    need: Need | None
    is_shown: bool


class _NeedListing(Listing[Need]):
    async def pages(
        self, view: View, owners: Sequence[Owner], first: int, after: Place
    ) -> list[Page[Need]]:
        shown = (need for need, is_shown in await _read(view) if need and is_shown)
        later = sorted((need for need in shown if need.place > after), key=lambda need: need.place)
        rows = [{"record": {"need": need}, "cursor": list(need.place)} for need in later]
        return [self._page(rows, first, after)]

    async def counts(self, view: View, owners: Sequence[Owner]) -> list[Counts]:
        shown = [is_shown for need, is_shown in await _read(view) if need]
        return [Counts(sum(shown), len(shown) - sum(shown))]


def listing() -> Listing[Need]:
    return _NeedListing("needs", "needs", lambda record: record["need"], (0, 0, 0))


async def _read(view: View) -> list[_Found]:
    paused, waiting, notes, reports = await asyncio.gather(
        view.rows("needs/paused"),
        view.rows("needs/waiting"),
        view.rows("needs/notes", keys=approval_keys(view.workspace.config)),
        view.rows("needs/runners"),
    )
    ids = list(dict.fromkeys(row["id"] for row in (*waiting, *notes)))
    situations = dict(zip(ids, await preview.situations(view.working_set(), ids), strict=True))
    runners = [(RUNNERS.codec.decode(row["record"]), row["name"]) for row in reports]
    person_reviews = any(runner.person_reviews for runner, _ in runners)

    found = [_Found(_of_pause(row), row["shown"]) for row in paused]
    for row in waiting:
        if situation := situations[row["id"]]:
            found += (_Found(n, row["shown"]) for n in _of_item(situation, row, person_reviews))
    for row in notes:
        if situation := situations[row["id"]]:
            found.append(_Found(needs.of_note(situation, row["key"]), row["shown"]))
    if (approval := view.workspace.config.memory_approval) is not Approval.NONE:
        for row in await view.rows("needs/memories", approval=approval):
            found.append(_Found(needs.of_memory(decoding.memory(row["record"])), row["shown"]))
    for runner, name in runners if view.caller.scope is None else ():  # It lies in no scope.
        found += (_Found(need, True) for need in needs.of_runner(runner, name, view.now))
    return found


def _of_pause(row: Row) -> Need:
    pause = Pause(
        row["seq"], time(row["at"]), row["by"], pauses.cause_in(orjson.loads(row["facts"]))
    )
    return needs.of_pause(decoding.item(row["item"]), pause)


def _of_item(situation: Situation, row: Row, person_reviews: bool) -> Iterator[Need | None]:
    yield needs.of_review(situation, person_reviews=person_reviews)
    yield from needs.of_gates(situation)
    if row["conflict"]:
        recorded = decoding.event(row["conflict"])
        yield needs.of_conflict(situation, recorded, row["why"], has_attempts=row["has_attempts"])
