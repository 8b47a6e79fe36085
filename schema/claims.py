"""Claims."""

from datetime import datetime

from strawberry import ID

from workseal.graph.read import listings, lookups
from workseal.rules.trust import actors
from workseal.rules.work import claims, items
from workseal.schema import refs, reservations
from workseal.schema.connections import PAGE_SIZE, Connection, connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output


@output
class Claim:
    """One actor's hold on one item. Others can't move the item while it is live."""

    @field(refs.Item | None)
    @staticmethod
    async def item(root: claims.Claim, info: Info) -> items.Item | None:
        """Null once the item is deleted, or if it is withheld."""
        return await reader(info).shown(lookups.ITEM, root.item_id)

    item_id: ID = doc("The item's id.")

    @field(refs.Actor)
    @staticmethod
    async def actor(root: claims.Claim, info: Info) -> actors.Actor | None:
        """The holder."""
        return await reader(info).shown(lookups.ACTOR, root.actor_id)

    claimed_at: datetime = doc("When it was taken. Renewing doesn't change this.")
    expires_at: datetime | None = doc("When it lapses unless renewed. Null: never.")
    ended_at = reservations.ended_at()
    end = reservations.end()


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
