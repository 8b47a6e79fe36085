"""Claiming items, and releasing them."""

from datetime import datetime
from typing import Unpack

from workseal.client.actors import Actor
from workseal.client.calls import call
from workseal.client.enums import HoldEnd
from workseal.client.errors import no_such
from workseal.client.frozen import frozen
from workseal.client.items import Item, ItemFilter, filter_input
from workseal.client.pages import Listing, Page, Paging
from workseal.client.records import Record, selection
from workseal.client.session import Session

MAX_WAIT_SECONDS = 300  # The server refuses a longer one at once.


@frozen
class Claim(Record):
    item_id: str
    actor: Actor
    claimed_at: datetime
    expires_at: datetime | None
    ended_at: datetime | None
    end: HoldEnd | None
    item: Item | None  # None if it is deleted or withheld.


CLAIM = selection(Claim)


_HISTORY = Listing("claims", {}, Claim, of_item=True)
_LIVE = Listing("liveClaims", {}, Claim)


class Claims(Session):
    @call
    async def claim_next(
        self,
        filter: ItemFilter | None = None,
        *,
        ttl_seconds: int | None = None,
        start: bool = True,
        wait_seconds: int | None = None,
    ) -> Claim | None:
        """Pick and claim the first ready item in one step; None when there is none.

        With `wait_seconds`, at most 300, it waits that long for one, on top of the `timeout`.
        """
        query = f"""mutation($filter: ItemFilter, $ttl: Int, $start: Boolean!, $wait: Int) {{
            claimNext(filter: $filter, ttlSeconds: $ttl, start: $start, waitSeconds: $wait) {{
                {CLAIM}
            }}
        }}"""
        asked = {"filter": filter_input(filter), "ttl": ttl_seconds, "start": start}
        timeout = self._timeout + min(max(wait_seconds or 0, 0), MAX_WAIT_SECONDS)
        answer = await self._execute(query, asked | {"wait": wait_seconds}, timeout=timeout)
        data = answer["claimNext"]
        return Claim.parse(data) if data else None

    @call
    async def claim_item(
        self, item_id: str, *, ttl_seconds: int | None = None, start: bool = True
    ) -> Claim:
        """Claim this item. Claiming it again renews the claim."""
        query = f"""mutation($id: ID!, $ttl: Int, $start: Boolean!) {{
            claimItem(id: $id, ttlSeconds: $ttl, start: $start) {{ {CLAIM} }}
        }}"""
        return Claim.parse(await self._field(query, id=item_id, ttl=ttl_seconds, start=start))

    @call
    async def release_claim(self, item_id: str, *, if_held_by: str | None = None) -> Claim:
        query = f"""mutation($id: ID!, $holder: ID) {{
            releaseClaim(itemId: $id, ifHeldBy: $holder) {{ {CLAIM} }}
        }}"""
        return Claim.parse(await self._field(query, id=item_id, holder=if_held_by))

    @call
    async def claims_on(self, item_id: str, **paging: Unpack[Paging]) -> Page[Claim]:
        """List every claim that the item has had."""
        return await _HISTORY.fetch(self, paging, id=item_id)

    @call
    async def my_claims(self) -> list[Claim]:
        """List the caller's live claims. After a crash, an agent goes on with these."""
        viewer = await self._field(f"{{ viewer {{ claims {{ {CLAIM} }} }} }}")
        return [Claim.parse(claim) for claim in viewer["claims"]] if viewer else []

    @call
    async def claims_of(self, actor: str) -> list[Claim]:
        """List the live claims of an actor, given by DID or by name."""
        query = f"query($id: ID!) {{ actor(id: $id) {{ claims {{ {CLAIM} }} }} }}"
        data = await self._field(query, id=actor)
        if data is None:
            raise no_such("actor", actor)
        return [Claim.parse(claim) for claim in data["claims"]]

    @call
    async def live_claims(self, **paging: Unpack[Paging]) -> Page[Claim]:
        """List everyone's live claims, oldest first."""
        return await _LIVE.fetch(self, paging)
