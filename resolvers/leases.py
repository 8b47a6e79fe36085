"""Reading leases, and forcing one's release."""

from datetime import datetime

from strawberry import ID

from workseal.engine.work.leases import ForceReleaseLease
from workseal.graph.read import listings, lookups
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules.work import leases as rules
from workseal.schema import names
from workseal.schema.claims import Lease, LeaseConnection
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader


@query(LeaseConnection)
def leases(
    info: Info,
    resource: str | None = None,
    at: datetime | None = None,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
) -> Connection[rules.Lease]:
    """The leases held at that moment, by default now, oldest first."""
    reader = open_reader(info)
    return Connection(
        reader, listings.leases_at(at or reader.view.now, resource), None, first, after
    )


@query(LeaseConnection)
async def lease_history(
    info: Info,
    resource: str | None = None,
    item_id: ID | None = None,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
) -> Connection[rules.Lease]:
    """One interval for each hold, oldest first. It outlives the items that held them."""
    reader = open_reader(info)
    await names.require_logged_item(reader, item_id)
    return Connection(reader, listings.lease_history(resource, item_id), None, first, after)


@mutation(Lease, ForceReleaseLease)
async def force_release_lease(info: Info, resource: str, reason: str) -> rules.Lease:
    """Free a resource from its holder, and from any that borrow it. Gives the holder's lease."""
    done = await send(info, ForceReleaseLease(resource, reason))
    return await done.record(lookups.LEASE, done.result)
