"""Actors."""

from datetime import datetime
from typing import Any

from strawberry import ID, Maybe

from workseal.graph.read import enrolments, lookups
from workseal.rules.trust import actors
from workseal.rules.trust.actors import Access, ActorKind
from workseal.rules.work import claims, items
from workseal.schema import refs
from workseal.schema.connections import connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, given, output, patched
from workseal.schema.enrolments import Revocation
from workseal.schema.notes import notes_by
from workseal.schema.readers import Soon


@output
class Actor:
    """An identity that this workspace has enrolled."""

    id: ID = doc("A DID, or ISSUER#SUBJECT for a token issuer's user.")
    name: str = doc("Unique among the actors that still have access.")
    kind: ActorKind = doc("What it is.")
    access: Access = doc("What it may do.")
    max_concurrent_tasks: int | None = doc("How many claims it may hold at once. Null: no limit.")

    @field(list[refs.Claim], cost=10)
    @staticmethod
    async def claims(root: actors.Actor, info: Info) -> list[claims.Claim]:
        """Its live claims, oldest first."""
        return await reader(info).shown(lookups.LIVE_CLAIMS, root.id) or []

    notes = notes_by

    @field(refs.Actor | None)
    @staticmethod
    def acts_for(root: actors.Actor, info: Info) -> Soon[actors.Actor | None]:
        """For a delegate, its parent. They are one party."""
        return reader(info).at_once(lookups.ACTOR, root.parent_id)

    @field(refs.Item | None)
    @staticmethod
    def scope(root: actors.Actor, info: Info) -> Soon[items.Item | None]:
        """The root of the subtree that it is confined to. Null too if the caller can't see that."""
        return reader(info).at_once(lookups.ITEM, root.scope_id)

    expires_at: datetime | None = doc("When its access ends by itself.")
    revoked_at: datetime | None = doc("When it was revoked.")

    @field(list[Revocation], cost=100)
    @staticmethod
    async def revocations(root: actors.Actor, info: Info) -> list[enrolments.Revocation]:
        """If it is revoked: here, and then in each other workspace that the caller owns."""
        return await enrolments.revocations(reader(info).view, root)


ActorConnection = connection_type("ActorConnection", Actor, "A page of actors.")


@given
class ActorInput:
    """An actor to enrol."""

    id: ID = doc("Its DID, such as a did:key.")
    name: str = doc("Unique in the workspace; at most 100 characters.")
    kind: ActorKind | None = doc("What it is.", default=ActorKind.AGENT)
    access: Access | None = doc("What it may do.", default=Access.WORK)
    max_concurrent_tasks: int | None = doc(
        "How many claims it may hold at once. By default 1 for an agent, and else no limit.",
        default=None,
    )
    scope: ID | None = doc(
        "Confines it to this item and all below. By default the caller's own.", default=None
    )
    expires_at: datetime | None = doc("When its access ends by itself.", default=None)


@given
class ActorPatch:
    """Changes to an actor. Absent fields stay; null lifts a limit, as far as a parent's allows."""

    access: Maybe[Access | None] = doc("What it may do. Can't be cleared.")
    scope_id: Maybe[ID | None] = doc("Confines it to this item and all below.", name="scope")
    expires_at: Maybe[datetime | None] = doc("When its access ends by itself.")
    max_concurrent_tasks: Maybe[int | None] = doc("How many claims it may hold at once.")

    def value(self) -> dict[str, Any]:
        return patched(self)
