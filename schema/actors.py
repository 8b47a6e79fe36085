"""Actors."""

from strawberry import ID

from workseal.graph import lookups
from workseal.rules import actors, claims
from workseal.rules.actors import Access, ActorKind
from workseal.schema import refs
from workseal.schema.connections import connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, given, output


@output
class Actor:
    """An identity that this workspace has enrolled."""

    id: ID = doc("Its DID.")
    name: str = doc("Unique in the workspace.")
    kind: ActorKind = doc("What it is.")
    access: Access = doc("What it may do.")
    max_concurrent_tasks: int | None = doc("How many claims it may hold at once. Null: no limit.")

    @field(list[refs.Claim])
    @staticmethod
    async def claims(root: actors.Actor, info: Info) -> list[claims.Claim]:
        """Its live claims, oldest first."""
        return await reader(info).shown(lookups.LIVE_CLAIMS, root.id) or []


ActorConnection = connection_type("ActorConnection", Actor, "A page of actors.")


@given
class ActorInput:
    """An actor to enrol."""

    id: ID = doc("Its DID, such as the did:key that `workseal actor add` makes.")
    name: str = doc("Unique in the workspace; at most 100 characters.")
    kind: ActorKind | None = doc("What it is.", default=ActorKind.AGENT)
    access: Access | None = doc("What it may do.", default=Access.WORK)
    max_concurrent_tasks: int | None = doc(
        "How many claims it may hold at once. By default 1 for an agent, and else no limit.",
        default=None,
    )
