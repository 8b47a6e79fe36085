"""Who is enrolled, and who wrote what."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self, TypedDict, Unpack

from workseal.client.enums import Access, ActorKind, Binding, Verdict
from workseal.client.pages import Listing, Page, Paging
from workseal.client.session import Session
from workseal.client.wire import Json, api_input, optional_time

ACTOR = "id name kind access maxConcurrentTasks expiresAt revokedAt actsFor { id } scope { id }"
ATTRIBUTION_FIELDS = (
    "actor { id name } claimedName verdict reason verifier binding seq at staleKeySeconds withdrawn"
    " endorsedBy { id name }"
)
ATTRIBUTION = f"attribution {{ {ATTRIBUTION_FIELDS} }}"


@dataclass(frozen=True, slots=True)
class Actor:
    id: str
    name: str
    kind: ActorKind
    access: Access
    max_concurrent_tasks: int | None
    acts_for_id: str | None  # A delegate's parent.
    scope_id: str | None
    expires_at: datetime | None
    revoked_at: datetime | None

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            id=data["id"],
            name=data["name"],
            kind=data["kind"],
            access=data["access"],
            max_concurrent_tasks=data["maxConcurrentTasks"],
            acts_for_id=(data["actsFor"] or {}).get("id"),
            scope_id=(data["scope"] or {}).get("id"),
            expires_at=optional_time(data["expiresAt"]),
            revoked_at=optional_time(data["revokedAt"]),
        )


@dataclass(frozen=True, slots=True)
class Enrolment:
    """What one workspace lets a key do."""

    workspace: str
    name: str
    access: Access
    scope_id: str | None
    expires_at: datetime | None
    revoked_at: datetime | None

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            workspace=data["workspace"],
            name=data["name"],
            access=data["access"],
            scope_id=data["scopeId"],
            expires_at=optional_time(data["expiresAt"]),
            revoked_at=optional_time(data["revokedAt"]),
        )


class ActorPatch(TypedDict, total=False):
    access: Access
    scope: str | None
    expires_at: datetime | None
    max_concurrent_tasks: int | None


@dataclass(frozen=True, slots=True)
class Attribution:
    """The actor is known only when the verdict is VERIFIED. `claimed_name` proves nothing."""

    verdict: Verdict
    actor_id: str | None
    actor_name: str | None
    claimed_name: str | None
    reason: str | None
    verifier: str | None
    binding: Binding | None
    seq: int
    at: datetime
    stale_key_seconds: int | None
    withdrawn: bool
    endorser_id: str | None
    endorser_name: str | None

    @classmethod
    def parse(cls, data: Json) -> Self:
        actor, endorser = data["actor"] or {}, data["endorsedBy"] or {}
        return cls(
            verdict=data["verdict"],
            actor_id=actor.get("id"),
            actor_name=actor.get("name"),
            claimed_name=data["claimedName"],
            reason=data["reason"],
            verifier=data["verifier"],
            binding=data["binding"],
            seq=data["seq"],
            at=datetime.fromisoformat(data["at"]),
            stale_key_seconds=data["staleKeySeconds"],
            withdrawn=data["withdrawn"],
            endorser_id=endorser.get("id"),
            endorser_name=endorser.get("name"),
        )


_ACTORS = Listing("actors", {}, ACTOR, Actor.parse)


class Actors(Session):
    def viewer(self) -> Actor | None:
        """The caller; None when anonymous."""
        data = self._field(f"{{ viewer {{ {ACTOR} }} }}")
        return Actor.parse(data) if data else None

    def actor(self, id_or_name: str) -> Actor | None:
        data = self._field(f"query($id: ID!) {{ actor(id: $id) {{ {ACTOR} }} }}", id=id_or_name)
        return Actor.parse(data) if data else None

    def actors(self, **paging: Unpack[Paging]) -> Page[Actor]:
        return _ACTORS.fetch(self, paging)

    def enrolments(self, did: str) -> list[Enrolment]:
        """Where a key is or was enrolled, among the workspaces that the caller owns."""
        query = """query($id: ID!) {
            enrolments(id: $id) { workspace name access scopeId expiresAt revokedAt }
        }"""
        return [Enrolment.parse(data) for data in self._field(query, id=did)]

    def enroll_actor(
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
        """Without `max_concurrent_tasks`, an agent may hold one claim and a person any number."""
        actor: Json = {"id": did, "name": name, "kind": kind, "access": access}
        actor |= {
            "maxConcurrentTasks": max_concurrent_tasks,
            "scope": scope,
            "expiresAt": expires_at,
        }
        query = f"mutation($input: ActorInput!) {{ enrollActor(input: $input) {{ {ACTOR} }} }}"
        return Actor.parse(self._field(query, input=actor))

    def update_actor(self, id_or_name: str, **patch: Unpack[ActorPatch]) -> Actor:
        """A field that is left out stays; None lifts that limit."""
        query = f"""mutation($id: ID!, $patch: ActorPatch!) {{
            updateActor(id: $id, patch: $patch) {{ {ACTOR} }}
        }}"""
        return Actor.parse(self._field(query, id=id_or_name, patch=api_input(patch)))

    def delegate(
        self,
        did: str,
        name: str,
        *,
        access: Access = "WORK",
        scope: str | None = None,
        ttl_seconds: int | None = None,
    ) -> Actor:
        """Let a did:key act for the caller, by default for an hour. Delegating again renews it."""
        query = f"""mutation($id: ID!, $name: String!, $access: Access, $scope: ID, $ttl: Int) {{
            delegate(id: $id, name: $name, access: $access, scope: $scope, ttlSeconds: $ttl) {{
                {ACTOR}
            }}
        }}"""
        return Actor.parse(
            self._field(query, id=did, name=name, access=access, scope=scope, ttl=ttl_seconds)
        )
