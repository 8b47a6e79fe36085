"""Which items in REVIEW have something that a reviewing agent can give."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile

from workseal.client import Client, Item, ItemFilter, Refused, Submission
from workseal.repository.checker import needs_check

_MOST_TRIED = 500


def to_review(
    host: Client, wanted: ItemFilter, queue: Sequence[Submission]
) -> Iterator[tuple[str, str | None]]:
    """Yield each item's id, with its commit if it has one. A commit must pass its checks first.

    It completes those that have no commit and need no review.
    """
    submitted = {each.item_id: each for each in queue}
    for item in islice(host.ready({**wanted, "roles": ["REVIEW"]}), _MOST_TRIED):
        with suppress(Refused):  # It has just been deleted.
            last = submitted.get(item.id) or host.item_code(item.id).submission
            if last is None or last.state != "OPEN":
                if is_owed(host, item.id):
                    yield item.id, None
                else:
                    _complete(host, item)
            elif not needs_check(last) and is_owed(host, item.id):
                yield item.id, last.commit


def is_owed(host: Client, item_id: str) -> bool:
    """Whether it lacks an approval, or a review note that isn't just waiting for a maintainer."""
    codes = {each.code for each in host.obstacles(item_id, "COMPLETE")}
    if "APPROVAL_MISSING" in codes or "NOTES_MISSING" not in codes:
        return "APPROVAL_MISSING" in codes
    expected = host.details(item_id, first=0).expected_notes
    owed = (each for each in expected if each.required and each.role == "REVIEW")
    return any(
        not (each.is_met or (each.needs_approval and host.notes(item_id, key=each.key).nodes))
        for each in owed
    )


def approvers(host: Client, item_id: str, commit: str | None) -> set[str]:
    """The agents that have approved it since it was last worked on."""
    latest = takewhile(lambda each: each.role == "REVIEWER", host.attempts(item_id))
    return {
        each.agent_id for each in latest if each.outcome == "APPROVED" and each.commit == commit
    }


def _complete(host: Client, item: Item) -> None:
    """Complete what a worker submitted with no commit, if its workflow asks for nothing more."""
    if host.attempts(item.id, first=1).nodes and not host.obstacles(item.id, "COMPLETE"):
        host.advance(item.id, "COMPLETE", if_version=item.version)
