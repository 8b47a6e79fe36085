"""Leases on shared resources. Moves and claims take and free them, so there is little to call."""

from datetime import datetime
from typing import Unpack

from workseal.client.actors import Actor
from workseal.client.calls import call
from workseal.client.enums import HoldEnd
from workseal.client.frozen import frozen
from workseal.client.pages import Listing, Page, Paging
from workseal.client.records import Record, selection
from workseal.client.session import Session


@frozen
class Lease(Record):
    resource: str
    item_id: str
    actor: Actor | None  # Whose move or claim took it.
    acquired_at: datetime
    expires_at: datetime
    ended_at: datetime | None
    end: HoldEnd | None


LEASE = selection(Lease)


_HELD = Listing("leases", {"resource": "String", "at": "DateTime"}, Lease)
_HISTORY = Listing("leaseHistory", {"resource": "String", "itemId": "ID"}, Lease)


class Leases(Session):
    @call
    async def leases(
        self, resource: str | None = None, *, at: datetime | None = None, **paging: Unpack[Paging]
    ) -> Page[Lease]:
        """List the leases held at that time, by default now."""
        return await _HELD.fetch(self, paging, resource=resource, at=at)

    @call
    async def lease_history(
        self, resource: str | None = None, *, item_id: str | None = None, **paging: Unpack[Paging]
    ) -> Page[Lease]:
        """List every lease there has been, oldest first, including those of deleted items."""
        return await _HISTORY.fetch(self, paging, resource=resource, itemId=item_id)

    @call
    async def force_release_lease(self, resource: str, reason: str) -> Lease:
        query = f"""mutation($resource: String!, $reason: String!) {{
            forceReleaseLease(resource: $resource, reason: $reason) {{ {LEASE} }}
        }}"""
        return Lease.parse(await self._field(query, resource=resource, reason=reason))
