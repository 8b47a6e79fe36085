"""A reviewer's decision on submitted work, and a maintainer's waiver of the need for a commit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from workseal.rules.events import Event, EventKind, PartyOf
from workseal.rules.trust.attribution import Attribution


class ReviewVerdict(StrEnum):
    APPROVE = "APPROVE"
    REQUEST_CHANGES = "REQUEST_CHANGES"


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewDecision:
    id: str
    item_id: str
    submission_id: str | None  # None for an item with no code.
    commit: str | None
    approves: bool
    message: str
    by_person: bool
    party: str
    sponsors: tuple[str, ...]  # The parties who enrolled the reviewer, short of an owner.
    attribution: Attribution


def folded(events: Sequence[Event], party_of: PartyOf) -> ReviewDecision | None:
    return decided(events[0], party_of(events[0])) if events else None


def decided(event: Event, party: str) -> ReviewDecision:
    detail = event.detail
    return ReviewDecision(
        id=detail["decisionId"],
        item_id=event.item_id or "",
        submission_id=detail["submissionId"],
        commit=detail["commit"],
        approves=detail["verdict"] == ReviewVerdict.APPROVE,
        message=detail["message"],
        by_person=detail["byPerson"],
        party=party,
        sponsors=tuple(detail["sponsors"]),
        attribution=event.attribution,
    )


@dataclass(frozen=True, slots=True)
class Waiver:
    id: str
    item_id: str
    why: str
    attribution: Attribution
    is_ended: bool = False  # Reopening its item ends it.

    @property
    def is_in_force(self) -> bool:
        return self.attribution.trusted and not self.is_ended


def folded_waiver(events: Sequence[Event], _: PartyOf) -> Waiver | None:
    if not events or events[0].kind != EventKind.WAIVER_GRANTED:
        return None
    return replace(granted(events[0]), is_ended=len(events) > 1)


def granted(event: Event) -> Waiver:
    detail = event.detail
    return Waiver(detail["waiverId"], event.item_id or "", detail["reason"], event.attribution)
