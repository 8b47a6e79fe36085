"""Inviting a person, taking that back, and joining."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Self

from workseal.engine.change import Change
from workseal.engine.command import Command, Services
from workseal.engine.derived.follow_up import follow_up
from workseal.engine.prefetch import Wanted, want
from workseal.engine.trust.enrolment import enrol, name_taken
from workseal.records.kinds import INVITATIONS
from workseal.refusals import Checks, Refusal, invalid, not_found, require
from workseal.rules import values
from workseal.rules.events import EventKind
from workseal.rules.trust import actors, invitations
from workseal.rules.trust.actors import Access
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller, admit_write, unverified
from workseal.rules.trust.invitations import Invitation
from workseal.rules.workspaces import Workspace


@dataclass(frozen=True)
class Invite(Command[int]):
    """Returns the number of its event."""

    name: str
    secret_digest: str
    granted: Access = Access.WORK
    with_runner: bool = False
    ttl_seconds: int | None = None

    access = Access.MAINTAIN

    def check(self) -> Checks:
        return [
            invitations.check_name(self.name),
            invitations.check_digest(self.secret_digest),
            values.within("ttlSeconds", self.ttl_seconds, 1, invitations.LONGEST_TTL_SECONDS),
        ]

    def prefetch(self) -> Wanted:
        return want(INVITATIONS, self.name)

    async def apply(self, change: Change) -> int:
        state, name = change.state, self.name
        names = invitations.names_for(name, with_runner=self.with_runner)
        require(
            invitations.may_invite(change.actor, self.granted, with_runner=self.with_runner),
            *[await name_taken(state, each, "") for each in names],
        )
        await state.find(INVITATIONS, name)  # So that an earlier one is saved as replaced.
        lifetime = timedelta(seconds=self.ttl_seconds or invitations.DEFAULT_TTL_SECONDS)
        until = min(filter(None, (state.now + lifetime, change.caller.authority_ends_at)))
        facts = {"name": name, "secretDigest": self.secret_digest, "access": self.granted}
        event = change.log(
            EventKind.INVITATION_MADE,
            facts=facts | {"withRunner": self.with_runner, "expiresAt": until},
        )
        terms = (self.secret_digest, self.granted, self.with_runner, until)
        state.put(INVITATIONS, Invitation(name, *terms, event.attribution))
        return event.seq


@dataclass(frozen=True)
class RevokeInvitation(Command[int]):
    """Returns the number of its event."""

    name: str

    access = Access.MAINTAIN

    def prefetch(self) -> Wanted:
        return want(INVITATIONS, self.name)

    async def apply(self, change: Change) -> int:
        invitation = await change.state.find(INVITATIONS, self.name)
        if invitation is None or invitation.is_revoked:
            raise Refusal(not_found("open invitation for", self.name))
        if invitation.used_by:
            remedy = "To shut it out, revoke its actors."
            raise Refusal(invalid(self.name, "has already joined", remedy))
        change.state.put(INVITATIONS, replace(invitation, is_revoked=True))
        return change.log(EventKind.INVITATION_REVOKED, facts={"name": self.name}).seq


@dataclass(frozen=True)
class Join(Command[list[str]]):
    """Returns the ids of the new actors. The caller signs with the person's new key."""

    name: str
    secret: str
    other_ids: Sequence[str]  # Of its agent, its reviewer and any runner.

    access = Access.READ
    is_for_newcomers = True

    async def prepare(self, services: Services) -> Self:
        for actor_id in self.other_ids:
            services.check_actor_id(actor_id)
        return self

    def admit(self, caller: Caller, workspace: Workspace) -> Caller:
        if not (caller.actor or caller.is_newcomer):
            raise unverified(caller)
        return caller

    def prefetch(self) -> Wanted:
        return want(INVITATIONS, self.name)

    async def apply(self, change: Change) -> list[str]:
        state, person_id = change.state, change.caller.subject or ""
        invitation = await state.find(INVITATIONS, self.name)
        if invitation is None or not invitations.is_for(invitation, self.secret):
            raise Refusal(invitations.UNKNOWN)
        ids = [person_id, *self.other_ids[: 3 if invitation.with_runner else 2]]
        if invitation.used_by == person_id:  # Its answer was lost.
            return ids
        inviter = await state.actor(invitation.attribution.actor_id)
        require(invitations.why_void(invitation, inviter, state.now))
        assert inviter is not None
        if invitation.with_runner and len(ids) < 4:
            raise Refusal(invalid("runnerId", "is needed, since this invitation has a runner"))
        if len({*ids, *change.operator_ids}) < len(ids) + len(change.operator_ids):
            raise Refusal(invalid("Each id", "must be a new key of its own"))
        newcomers = invitations.newcomers(invitation, inviter, ids)
        require(
            *[actors.already_enrolled("id", await state.actor(new.id)) for new in newcomers],
            *[await name_taken(state, new.name, new.id) for new in newcomers],
        )
        caller = replace(change.caller, verdict=Verdict.VERIFIED, reason=None, actor=newcomers[0])
        joined = replace(change, caller=admit_write(caller, state.workspace.config, Access.READ))
        first_seq = state.workspace.seq + 1
        for newcomer in newcomers:
            enrol(joined, newcomer)
        joined.log(EventKind.INVITATION_USED, facts={"name": self.name})
        state.put(INVITATIONS, replace(invitation, used_by=person_id))
        await follow_up(joined, first_seq)  # The usual one does nothing for an unverified caller.
        return ids
