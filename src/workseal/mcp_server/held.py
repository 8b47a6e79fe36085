"""What a holder holds, and what became of a claim that it no longer has."""

from dataclasses import dataclass
from datetime import datetime

from workseal.client import Client, Refused
from workseal.client.wire import Json, optional_time

_CLAIMS = "id claims { itemId expiresAt item { role inbox(first: 0) { totalCount } } }"
_QUERY = f"{{ viewer {{ {_CLAIMS} actsFor {{ {_CLAIMS} actsFor {{ {_CLAIMS} }} }} }} }}"

_STOP = "Stop working on it, and take other work."


@dataclass(frozen=True, slots=True)
class HeldItem:
    item_id: str
    holder_id: str
    expires_at: datetime | None
    is_review: bool
    unread_count: int = 0


def held_items(client: Client) -> list[HeldItem]:
    """Return the items that the caller has claimed, and then those of the agents it acts for."""
    actor, held = client.execute(_QUERY)["viewer"], []
    while actor:
        held += [_held(actor["id"], claim) for claim in actor["claims"]]
        actor = actor.get("actsFor")
    return held


def _held(holder_id: str, claim: Json) -> HeldItem:
    item = claim["item"]
    return HeldItem(
        claim["itemId"],
        holder_id,
        optional_time(claim["expiresAt"]),
        is_review=bool(item and item["role"] == "REVIEW"),
        unread_count=item["inbox"]["totalCount"] if item else 0,
    )


def how_it_ended(client: Client, was: HeldItem) -> str | None:
    """Return the `HoldEnd` of a claim, or None if its item is gone or withheld."""
    try:
        claims = client.claims_on(was.item_id, first=500)
        own = [claim for claim in claims if claim.actor.id == was.holder_id]
    except Refused:
        return None
    return max(own, key=lambda claim: claim.claimed_at).end if own else None


def why_not_free(client: Client, was: HeldItem) -> str | None:
    """Say who has the item now, or that it has moved on. Return None if neither is so."""
    details = client.details(was.item_id, first=0)
    if details.claim:
        return f"{details.claim.actor.name} has it now. {_STOP}"
    role = details.item.role
    if role == "TERMINAL" or (role != "BLOCKED" and (role == "REVIEW") != was.is_review):
        return f"It is now {'finished' if role == 'TERMINAL' else f'in {role.lower()}'}. {_STOP}"
    return None
