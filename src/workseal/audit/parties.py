"""Works out from the log who did what to a record. The rules on independent review need that."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from workseal.rules.events import Event, EventKind
from workseal.rules.work.readiness import EARLIEST, LATEST


class Parties:
    def __init__(self) -> None:
        self._party_of: dict[str | None, str] = {}

    def learn(self, event: Event) -> None:
        if event.kind in (EventKind.ACTOR_ENROLLED, EventKind.ACTOR_UPDATED):
            detail = event.detail
            self._party_of[detail["id"]] = self._party_of.get(detail.get("actsFor"), detail["id"])

    def expected(self, kind: str, events: Sequence[Event], known: dict[str, Any]) -> dict[str, Any]:
        """More values that a record must have, besides those `known` from `replay`."""
        by_seq = {event.seq: event for event in events}
        match kind:
            case "actor":
                return {"party": self._party_of[events[0].detail["id"]]}
            case "item":
                return self._item(events)
            case "note":
                review = by_seq.get(known["review_seq"])
                return {
                    "party": self.of(events[0]),
                    "endorser_party": self._party_of.get(known["attribution"].endorsed_by),
                    "reviewed_by_person": review and review.detail["reviewerKind"] == "PERSON",
                }
        return {}

    def of(self, event: Event) -> str | None:
        """The party of the event's author, if that is an actor."""
        return self._party_of.get(event.attribution.actor_id)

    def _item(self, events: Sequence[Event]) -> dict[str, Any]:
        found: dict[str, Any] = {"placed_by": None}
        workers: dict[str | None, None] = {}
        role, held_until, holder_id = "QUEUE", EARLIEST, None
        for event in events:
            detail, by = event.detail, event.attribution
            role = detail.get("to", detail.get("role", role))
            if "parentId" in detail:
                found["placed_by"] = by.actor_id
            if event.kind.startswith("claim."):
                holder_id = detail.get("holder", holder_id)
                until = detail.get("expiresAt") and datetime.fromisoformat(detail["expiresAt"])
                held_until = EARLIEST if event.kind == EventKind.CLAIM_ENDED else until or LATEST
            if detail.get("trigger") == "SUBMIT" and detail.get("isWork", True):
                workers[self.of(event)] = None
            is_edit = event.kind in (EventKind.ITEM_UPDATED, EventKind.ITEM_RESTORED)
            holder = self._party_of.get(holder_id)
            is_assigned = role == "QUEUE" and "expiresAt" in detail and holder != self.of(event)
            if is_assigned or (role == "WORK" and held_until > by.at and not is_edit):
                workers[holder] = None
        return found | {"workers": tuple(workers)}
