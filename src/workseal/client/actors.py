"""Who is enrolled, and who wrote what."""

from datetime import datetime
from typing import Annotated, TypedDict, Unpack

from workseal.client.calls import call
from workseal.client.enums import Access, ActorKind, Binding, Trust, Verdict
from workseal.client.frozen import frozen
from workseal.client.pages import Listing, Page, Paging
from workseal.client.records import From, Record, selection
from workseal.client.session import Session, of_item
from workseal.client.wire import Json, api_input


@frozen
class Actor(Record):
    id: str
    name: str
    kind: ActorKind
    access: Access
    max_concurrent_tasks: int | None
    acts_for_id: Annotated[str | None, From("actsFor", "id")]  # The actor that a delegate acts for.
    scope_id: Annotated[str | None, From("scope", "id")]
    expires_at: datetime | None
    revoked_at: datetime | None


ACTOR = selection(Actor)


@frozen
class Enrolment(Record):
    """A key's access to one workspace."""

    workspace: str
    name: str
    access: Access
    scope_id: str | None
    expires_at: datetime | None
    revoked_at: datetime | None


class ActorPatch(TypedDict, total=False):
    access: Access
    scope: str | None
    expires_at: datetime | None
    max_concurrent_tasks: int | None


@frozen
class Attribution(Record):
    """Who wrote something, and how far that is proven.

    The actor is known only when the verdict is VERIFIED. `claimed_name` proves nothing.
    """

    verdict: Verdict
    actor_id: Annotated[str | None, From("actor", "id")]
    actor_name: Annotated[str | None, From("actor", "name")]
    claimed_name: str | None
    reason: str | None
    verifier: str | None
    binding: Binding | None
    seq: int
    at: datetime
    stale_key_seconds: int | None
    withdrawn: bool
    endorser_id: Annotated[str | None, From("endorsedBy", "id")]
    endorser_name: Annotated[str | None, From("endorsedBy", "name")]


_ACTORS = Listing("actors", {"includeExpired": "Boolean"}, Actor)


class Actors(Session):
    @call
    async def viewer(self) -> Actor | None:
        """Return the caller, or None if it is anonymous."""
        data = await self._field(f"{{ viewer {{ {ACTOR} }} }}")
        return Actor.parse(data) if data else None

    @call
    async def actor(self, id_or_name: str) -> Actor | None:
        data = await self._field(
            f"query($id: ID!) {{ actor(id: $id) {{ {ACTOR} }} }}", id=id_or_name
        )
        return Actor.parse(data) if data else None

    @call
    async def actors(
        self, *, include_expired: bool = False, **paging: Unpack[Paging]
    ) -> Page[Actor]:
        """List those who are enrolled. Delegates that have expired come only if asked for."""
        return await _ACTORS.fetch(self, paging, includeExpired=include_expired)

    @call
    async def workers(
        self, item_id: str, *, include_descendants: bool = False, trust: Trust | None = None
    ) -> list[Actor]:
        """List who worked on an item, or also on anything below it."""
        query = of_item(f"workers(includeDescendants: $below) {{ {ACTOR} }}", "$below: Boolean!")
        item = await self._item(query, id=item_id, below=include_descendants, trust=trust)
        return [Actor.parse(data) for data in item["workers"]]

    @call
    async def enrolments(self, did: str) -> list[Enrolment]:
        """List where a key is or was enrolled, among the workspaces that the caller owns."""
        query = f"query($id: ID!) {{ enrolments(id: $id) {{ {selection(Enrolment)} }} }}"
        return [Enrolment.parse(data) for data in await self._field(query, id=did)]

    @call
    async def memberships(self) -> list[Enrolment]:
        """List the workspaces of this server that the caller may use."""
        found = await self._field(f"{{ memberships {{ {selection(Enrolment)} }} }}")
        return [Enrolment.parse(data) for data in found]

    @call
    async def enroll_actor(
        self,
        did: str,
        name: str,
        *,
        kind: ActorKind = "AGENT",
        access: Access = "WORK",
        max_concurrent_tasks: int | None = None,
        scope: str | None = None,
        expires_at: datetime | None = None,
    ) -> Actor:
        """Give a key access to this workspace.

        Without `max_concurrent_tasks`, an agent may hold one claim and a person any number.
        """
        actor: Json = {"id": did, "name": name, "kind": kind, "access": access}
        actor |= {
            "maxConcurrentTasks": max_concurrent_tasks,
            "scope": scope,
            "expiresAt": expires_at,
        }
        query = f"mutation($input: ActorInput!) {{ enrollActor(input: $input) {{ {ACTOR} }} }}"
        return Actor.parse(await self._field(query, input=actor))

    @call
    async def update_actor(self, id_or_name: str, **patch: Unpack[ActorPatch]) -> Actor:
        """Change an actor's limits. A field that is left out stays, and None lifts that limit."""
        query = f"""mutation($id: ID!, $patch: ActorPatch!) {{
            updateActor(id: $id, patch: $patch) {{ {ACTOR} }}
        }}"""
        return Actor.parse(await self._field(query, id=id_or_name, patch=api_input(patch)))

    @call
    async def delegate(
        self,
        did: str,
        name: str,
        *,
        access: Access | None = None,
        scope: str | None = None,
        ttl_seconds: int | None = None,
    ) -> Actor:
        """Let a did:key act for the caller, by default with WORK and for an hour.

        Delegating again renews it, and keeps the access and the scope unless they are given.
        """
        query = f"""mutation($id: ID!, $name: String!, $access: Access, $scope: ID, $ttl: Int) {{
            delegate(id: $id, name: $name, access: $access, scope: $scope, ttlSeconds: $ttl) {{
                {ACTOR}
            }}
        }}"""
        return Actor.parse(
            await self._field(query, id=did, name=name, access=access, scope=scope, ttl=ttl_seconds)
        )
