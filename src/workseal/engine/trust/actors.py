"""Enrolling an actor, changing its limits, and delegating."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, Self

from workseal.engine.change import Change
from workseal.engine.command import Command, Services
from workseal.engine.prefetch import Load, Wanted, want, want_actors
from workseal.engine.trust.enrolment import enrol, enrol_and_narrow, name_taken
from workseal.refusals import Checks, invalid, require
from workseal.rules import values
from workseal.rules.trust import actors, delegation, revocation
from workseal.rules.trust.actors import Access, Actor, ActorKind


@dataclass(frozen=True)
class EnrollActor(Command[None]):
    id: str
    name: str
    kind: ActorKind = ActorKind.AGENT
    granted: Access = Access.WORK
    max_concurrent_tasks: int | None = None
    scope_id: str | None = None
    expires_at: datetime | None = None

    access = Access.MAINTAIN

    def check(self) -> Checks:
        return [actors.check_name(self.name), actors.check_capacity(self.max_concurrent_tasks)]

    async def prepare(self, services: Services) -> Self:
        services.check_actor_id(self.id)
        return self

    def prefetch(self) -> Wanted:
        return want(Load.ACTOR, self.id) | want(Load.ACTOR_NAME, self.name)

    async def apply(self, change: Change) -> None:
        sponsor = change.actor
        if self.scope_id is not None:
            await change.item(self.scope_id)
        require(
            actors.may_enrol(sponsor, self.granted),
            actors.already_enrolled("id", await change.state.actor(self.id)),
            await name_taken(change.state, self.name, self.id),
        )
        actor = Actor(
            self.id,
            self.name,
            self.kind,
            self.granted,
            self.max_concurrent_tasks or actors.default_capacity(self.kind),
            sponsor_id=sponsor.id,
            scope_id=self.scope_id,
            expires_at=self.expires_at,
        )
        enrol(change, delegation.in_scope_of(actor, sponsor))


@dataclass(frozen=True)
class UpdateActor(Command[str]):
    """Returns the actor's DID."""

    id_or_name: str
    patch: Mapping[str, Any]  # Fields of an `Actor`.

    access = Access.WORK

    def check(self) -> Checks:
        is_cleared = "access" in self.patch and self.patch["access"] is None
        return [
            invalid("patch.access", "can't be null") if is_cleared else None,
            actors.check_capacity(self.patch.get("max_concurrent_tasks")),
        ]

    def prefetch(self) -> Wanted:
        return want_actors(self.id_or_name)

    async def apply(self, change: Change) -> str:
        before, patch = await change.actor_called(self.id_or_name), self.patch
        is_operator = before.id in change.operator_ids
        require(revocation.may_govern(change.actor, before, is_operator=is_operator))
        require(*revocation.may_patch(change.actor, before, patch))
        if patch.get("scope_id") is not None:
            await change.item(patch["scope_id"])
        after = replace(before, **patch)
        if parent := await change.state.actor(before.parent_id):
            after = delegation.extended_at_most(after, before, change.caller.authority_ends_at)
            after = delegation.within(after, parent)
        elif "scope_id" in patch:
            after = replace(after, outer_scope_ids=())
        if after != before:
            await enrol_and_narrow(change, after)
        return before.id


@dataclass(frozen=True)
class Delegate(Command[None]):
    """Let another key act for the caller, or renew one that does."""

    id: str
    name: str
    granted: Access | None = None
    scope_id: str | None = None
    ttl_seconds: int | None = None

    access = Access.WORK

    def check(self) -> Checks:
        return [
            actors.check_name(self.name),
            values.within("ttlSeconds", self.ttl_seconds, 1, delegation.LONGEST_TTL_SECONDS),
            # Any other kind would let every worker choose a host for the server to fetch from.
            None if self.id.startswith("did:key:") else invalid("id", "must be a did:key"),
        ]

    async def prepare(self, services: Services) -> Self:
        services.check_actor_id(self.id)
        return self

    def prefetch(self) -> Wanted:
        actor = want(Load.ACTOR, self.id) | want(Load.ACTOR_NAME, self.name)
        return actor | want(Load.ITEM, self.scope_id)

    async def apply(self, change: Change) -> None:
        state, parent, name = change.state, change.actor, self.name
        earlier = await state.actor(self.id)
        # A renewal keeps the limits that it doesn't name.
        renewed = earlier if earlier and earlier.parent_id == parent.id else None
        granted = self.granted or (renewed.access if renewed else Access.WORK)
        scope_id = renewed.scope_id if renewed and self.scope_id is None else self.scope_id
        lifetime = timedelta(seconds=self.ttl_seconds or delegation.DEFAULT_TTL_SECONDS)
        until = min(filter(None, (state.now + lifetime, change.caller.authority_ends_at)))
        if self.scope_id is not None:
            await change.item(self.scope_id)
        require(
            *delegation.may_delegate(parent, granted),
            delegation.token_has_ended(until, state.now),
            invalid("id", "is an operator's") if self.id in change.operator_ids else None,
            delegation.may_renew(parent, earlier),
            await name_taken(state, name, self.id)
            or delegation.name_was_anothers(parent, await state.actors_named(name)),
        )
        child = delegation.delegate(parent, self.id, name, granted, scope_id, until)
        if earlier:
            child = replace(
                child, seq=earlier.seq, max_concurrent_tasks=earlier.max_concurrent_tasks
            )
        await enrol_and_narrow(change, child)
