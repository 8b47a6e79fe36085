"""Claims and leases. Either may have lapsed with no write, so its end is worked out when read."""

from datetime import datetime
from typing import Any

from strawberry import ID

from workseal.graph.read import listings, lookups
from workseal.rules.trust import actors
from workseal.rules.work import claims, items, leases
from workseal.rules.work.claims import HoldEnd, Reservation
from workseal.schema import refs
from workseal.schema.connections import PAGE_SIZE, Connection, connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.readers import Soon


def _ended_at() -> Any:
    def resolve(root: Reservation, info: Info) -> datetime | None:
        """Null while it is live."""
        return root.as_of(reader(info).view.now).ended_at

    return field(datetime | None)(resolve)


def _end() -> Any:
    def resolve(root: Reservation, info: Info) -> HoldEnd | None:
        """How it ended. Null while it is live."""
        return root.as_of(reader(info).view.now).end

    return field(HoldEnd | None)(resolve)


@output
class Claim:
    """One actor's claim on one item. Others can't move the item while it is live."""

    @field(refs.Item | None)
    @staticmethod
    def item(root: claims.Claim, info: Info) -> Soon[items.Item | None]:
        """Null once the item is deleted, or if it is withheld."""
        return reader(info).at_once(lookups.ITEM, root.item_id)

    item_id: ID = doc("The item's id.")

    @field(refs.Actor)
    @staticmethod
    def actor(root: claims.Claim, info: Info) -> Soon[actors.Actor | None]:
        """The holder."""
        return reader(info).at_once(lookups.ACTOR, root.actor_id)

    claimed_at: datetime = doc("When it was taken. Renewing doesn't change this.")
    expires_at: datetime | None = doc("When it lapses unless renewed. Null: never.")
    ended_at = _ended_at()
    end = _end()


ClaimConnection = connection_type("ClaimConnection", Claim, "A page of claims.")


@field(Claim | None)
def live_claim(root: items.Item, info: Info) -> claims.Claim | None:
    """The live claim on it."""
    return root.live_claim(reader(info).view.now)


@field(ClaimConnection)
def claim_history(
    root: items.Item, info: Info, first: int | None = PAGE_SIZE, after: str | None = None
) -> Connection[claims.Claim]:
    """Every claim that it has had, oldest first."""
    return Connection(reader(info), listings.claims(), root.id, first, after)


@output
class Lease:
    """One interval for which an item in WORK held, or borrowed, an exclusive resource."""

    resource: str = doc("Its key in the configuration.")
    item_id: ID = doc("The item that held it, which may since have been deleted.")

    @field(refs.Actor | None)
    @staticmethod
    def actor(root: leases.Lease, info: Info) -> Soon[actors.Actor | None]:
        """Whose move or claim took it."""
        return reader(info).at_once(lookups.ACTOR, root.actor_id)

    acquired_at: datetime = doc("When it was taken. Renewing doesn't change this.")
    expires_at: datetime = doc(
        "When it lapses, unless its item's claim is renewed. It lasts at least as long as that "
        "claim, so under a claim with no end this is the end of the year 9999."
    )
    ended_at = _ended_at()
    end = _end()


LeaseConnection = connection_type("LeaseConnection", Lease, "A page of leases.")


@field(list[Lease])
async def live_leases(root: items.Item, info: Info) -> list[leases.Lease]:
    """The leases that it holds now."""
    return await reader(info).shown(lookups.LIVE_LEASES, root.id if root.leased else None) or []
