"""Registering agents, and setting their sessions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from workseal.engine.change import Change
from workseal.engine.command import Command, Services
from workseal.engine.fleet.roster import agent_called, agents_in_role
from workseal.engine.prefetch import Wanted, want, want_actors
from workseal.engine.trust.enrolment import actors_reached_from, enrol, enrol_and_narrow, name_taken
from workseal.engine.work.holders import end_claims_of
from workseal.records.kinds import AGENTS
from workseal.refusals import Checks, require
from workseal.rules import values
from workseal.rules.documents import dumped
from workseal.rules.events import EventKind
from workseal.rules.fleet import agents
from workseal.rules.fleet.agents import AgentRole, Profile, SessionStatus
from workseal.rules.trust import delegation
from workseal.rules.trust.actors import Access, Actor, ActorKind, check_capacity
from workseal.rules.trust.revocation import may_govern
from workseal.rules.work.claims import let_go

# The fields of a profile that are logged as facts. The rest are logged as text.
_FACTS: Sequence[str] = ("id", "agentRole", "triggers")


@dataclass(frozen=True)
class _Register(Command[None]):
    profile: Profile  # Its `manager_id` may still be a name.
    max_concurrent_tasks: int | None = None

    access = Access.MAINTAIN
    granted = Access.WORK
    role: ClassVar[AgentRole]

    def check(self) -> Checks:
        return [*agents.check_profile(self.profile), check_capacity(self.max_concurrent_tasks)]

    async def prepare(self, services: Services) -> Self:
        services.check_actor_id(self.profile.id)
        return self

    def prefetch(self) -> Wanted:
        profile = self.profile
        return want(AGENTS, profile.id) | want_actors(profile.id, profile.name, profile.manager_id)

    async def apply(self, change: Change) -> None:
        state, profile = change.state, replace(self.profile, agent_role=self.role)
        require(agents.already_registered(await state.find(AGENTS, profile.id)))
        if profile.agent_role is AgentRole.DIRECTOR:
            require(agents.second_director(await agents_in_role(state, AgentRole.DIRECTOR)))
        # A manager is registered first and is never changed, so there can be no cycle.
        if profile.manager_id is not None:
            profile = replace(
                profile, manager_id=(await agent_called(state, profile.manager_id)).id
            )
        await self._enrol(change)

        text = dumped(profile, sparse=True)
        facts = {key: text.pop(key) for key in _FACTS if key in text}
        event = change.log(EventKind.AGENT_REGISTERED, None, facts, text)
        state.put(AGENTS, agents.registered(event))
        triggers = dict.fromkeys(state.workspace.triggers + profile.triggers)
        state.change_workspace(triggers=tuple(triggers))

    async def _enrol(self, change: Change) -> None:
        """Enrol its actor, or give one that is enrolled already the access that its role needs."""
        state, sponsor, profile = change.state, change.actor, self.profile
        if (enrolled := await state.actor(profile.id)) is None:
            require(await name_taken(state, profile.name, profile.id))
            capacity = self.max_concurrent_tasks or 1
            new = Actor(profile.id, profile.name, ActorKind.AGENT, self.granted, capacity)
            enrol(change, delegation.in_scope_of(replace(new, sponsor_id=sponsor.id), sponsor))
            return
        require(
            agents.may_adopt(enrolled, profile.name, state.now),
            may_govern(sponsor, enrolled, is_operator=False),
        )
        raised = replace(
            enrolled,
            access=enrolled.access if enrolled.has(self.granted) else self.granted,
            max_concurrent_tasks=self.max_concurrent_tasks or enrolled.max_concurrent_tasks,
        )
        if raised != enrolled:
            await enrol_and_narrow(change, raised)


class RegisterDirector(_Register):
    access = Access.OWN
    granted = Access.MAINTAIN
    role = AgentRole.DIRECTOR


class RegisterWorker(_Register):
    role = AgentRole.WORKER


class RegisterSteward(_Register):
    role = AgentRole.STEWARD


@dataclass(frozen=True)
class UpdateAgentSession(Command[str]):
    """Returns the agent's DID."""

    id_or_name: str
    status: SessionStatus
    session_id: str | None = None

    access = Access.WORK

    def check(self) -> Checks:
        return [values.short_text("sessionId", self.session_id)]

    def prefetch(self) -> Wanted:
        return want_actors(self.id_or_name)

    async def apply(self, change: Change) -> str:
        state = change.state
        agent = await agent_called(state, self.id_or_name)
        require(*agents.may_set_session(change.actor, agent, self.status))
        facts = {"id": agent.id, "status": self.status}
        text = {"sessionId": self.session_id} if self.session_id else None
        event = change.log(EventKind.AGENT_SESSION, None, facts, text)
        state.put(AGENTS, agents.in_session(agent, event))
        if self.status is SessionStatus.TERMINATED:
            party = await actors_reached_from(state, state.actors[agent.id])
            await end_claims_of(change, party, let_go(is_own=agent.id == change.actor.party))
        return agent.id
