"""What a session holds: its delegate's claims, and what is assigned to its agent."""

from dataclasses import dataclass
from datetime import datetime

from workseal.client import Client
from workseal.client.wire import optional_time

_CLAIMS = "claims { itemId expiresAt item { inbox(first: 0) { totalCount } } }"
_QUERY = f"query($id: ID!) {{ actor(id: $id) {{ {_CLAIMS} actsFor {{ {_CLAIMS} }} }} }}"


@dataclass(frozen=True, slots=True)
class Holding:
    item_id: str
    expires_at: datetime | None
    unread_count: int


def holdings(client: Client, actor_id: str) -> list[Holding]:
    actor = client.execute(_QUERY, {"id": actor_id})["actor"] or {}
    claims = [*actor.get("claims", ()), *(actor.get("actsFor") or {}).get("claims", ())]
    return [
        Holding(
            claim["itemId"],
            optional_time(claim["expiresAt"]),
            claim["item"]["inbox"]["totalCount"] if claim["item"] else 0,
        )
        for claim in claims
    ]
