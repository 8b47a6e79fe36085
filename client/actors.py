"""Who is enrolled, and who wrote what."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self, Unpack

from workseal.client.enums import Access, ActorKind, Binding, Verdict
from workseal.client.pages import Listing, Page, Paging
from workseal.client.session import Session
from workseal.client.wire import Json

ACTOR = "id name kind access maxConcurrentTasks"
ATTRIBUTION_FIELDS = "actor { id name } claimedName verdict reason verifier binding seq at"
ATTRIBUTION = f"attribution {{ {ATTRIBUTION_FIELDS} }}"


@dataclass(frozen=True, slots=True)
class Actor:
    id: str
    name: str
    kind: ActorKind
    access: Access
    max_concurrent_tasks: int | None

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            data["id"], data["name"], data["kind"], data["access"], data["maxConcurrentTasks"]
        )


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

    @classmethod
    def parse(cls, data: Json) -> Self:
        actor = data["actor"] or {}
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

    def enroll_actor(
        self,
        did: str,
        name: str,
        *,
        kind: ActorKind = "AGENT",
        access: Access = "WORK",
        max_concurrent_tasks: int | None = None,
    ) -> Actor:
        """Without `max_concurrent_tasks`, an agent may hold one claim and a person any number."""
        actor: Json = {"id": did, "name": name, "kind": kind, "access": access}
        if max_concurrent_tasks is not None:
            actor["maxConcurrentTasks"] = max_concurrent_tasks
        query = f"mutation($input: ActorInput!) {{ enrollActor(input: $input) {{ {ACTOR} }} }}"
        return Actor.parse(self._field(query, input=actor))
