"""Leases."""

from datetime import datetime

from strawberry import ID

from workseal.graph.read import lookups
from workseal.rules.trust import actors
from workseal.rules.work import items, leases
from workseal.schema import refs, reservations
from workseal.schema.connections import connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output


@output
class Lease:
    """One interval for which an item in WORK held, or borrowed, an exclusive resource."""

    resource: str = doc("Its key in the configuration.")
    item_id: ID = doc("The item that held it, which may since have been deleted.")

    @field(refs.Actor | None)
    @staticmethod
    async def actor(root: leases.Lease, info: Info) -> actors.Actor | None:
        """Whose move or claim took it."""
        return await reader(info).shown(lookups.ACTOR, root.actor_id)

    acquired_at: datetime = doc("When it was taken. Renewing doesn't change this.")
    expires_at: datetime = doc(
        "When it lapses, unless its item's claim is renewed. It lasts at least as long as that "
        "claim, so under a claim with no end this is the end of the year 9999."
    )
    ended_at = reservations.ended_at()
    end = reservations.end()


LeaseConnection = connection_type("LeaseConnection", Lease, "A page of leases.")


@field(list[Lease])
async def live_leases(root: items.Item, info: Info) -> list[leases.Lease]:
    """The leases that it holds now."""
    return await reader(info).shown(lookups.LIVE_LEASES, root.id if root.leased else None) or []
