"""The fleet: directors, workers and stewards. Each is an actor with a role and a channel."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from workseal.refusals import Code, Obstacle, invalid
from workseal.rules import values
from workseal.rules.documents import document, parsed
from workseal.rules.events import Event, EventKind, PartyOf, last_of
from workseal.rules.trust.actors import Access, Actor, ActorKind, confined, needs
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.items import check_names

TESTS_PASSED = "tests_passed"
TASK_COMPLETED = "task_completed"
PLAYBOOK_LENGTH = 16_000
FOLLOWED_SESSION = "workseal-mcp"  # The session id that `workseal mcp` gives.

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,99}")
_RESERVED = ("system", "anonymous", "unknown")
_LABELS = ("provider", "model", "executable_path", "role_definition_ref", "playbook_id")


class AgentRole(StrEnum):
    DIRECTOR = "DIRECTOR"
    WORKER = "WORKER"
    STEWARD = "STEWARD"


class WorkerMode(StrEnum):
    EPHEMERAL = "EPHEMERAL"
    PERSISTENT = "PERSISTENT"


class StewardFocus(StrEnum):
    MERGE = "MERGE"
    DOCS = "DOCS"
    GENERAL = "GENERAL"
    RECOVERY = "RECOVERY"
    CUSTOM = "CUSTOM"


class SessionStatus(StrEnum):
    IDLE = "IDLE"
    RUNNING = "RUNNING"
    SUSPENDED = "SUSPENDED"
    TERMINATED = "TERMINATED"


@document
@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    """What registering says of an agent. It never changes."""

    id: str  # Its actor's.
    name: str
    agent_role: AgentRole
    manager_id: str | None = None
    worker_mode: WorkerMode | None = None
    steward_focus: StewardFocus | None = None
    triggers: tuple[str, ...] = ()
    playbook: str | None = None
    playbook_id: str | None = None
    provider: str | None = None
    model: str | None = None
    executable_path: str | None = None
    role_definition_ref: str | None = None
    tags: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Agent(Profile):
    attribution: Attribution  # Of its registration.
    channel_id: str
    session_status: SessionStatus = SessionStatus.IDLE
    session_id: str | None = None
    session_seq: int | None = None
    last_activity_at: datetime | None = None

    @property
    def is_followed(self) -> bool:
        """Whether its status follows its MCP sessions, each of which keeps a delegate alive."""
        return self.session_status is SessionStatus.IDLE and self.session_id == FOLLOWED_SESSION


@dataclass(frozen=True, slots=True)
class AgentFilter:
    role: AgentRole | None = None
    worker_mode: WorkerMode | None = None
    steward_focus: StewardFocus | None = None
    session_status: SessionStatus | None = None
    reports_to: str | None = None
    has_session: bool | None = None


def is_at_work(agent: Agent, sponsored: Iterable[Actor], now: datetime) -> bool:
    """Whether it is IDLE or RUNNING. A followed agent with no live delegate is TERMINATED."""
    if agent.is_followed:
        return any(actor.lineage and not actor.why_ended(now) for actor in sponsored)
    return agent.session_status in (SessionStatus.IDLE, SessionStatus.RUNNING)


def registered(event: Event) -> Agent:
    return Agent(**_profile_in(event), attribution=event.attribution, channel_id=f"c-{event.seq}")


def in_session(agent: Agent, last: Event | None) -> Agent:
    """The agent as its last session event leaves it. One that was withdrawn leaves it idle."""
    event = last if last and last.attribution.trusted else None
    detail = event.detail if event else {}
    return replace(
        agent,
        session_status=SessionStatus(detail.get("status", SessionStatus.IDLE)),
        session_id=detail.get("sessionId"),
        session_seq=event.seq if event else None,
        last_activity_at=event.attribution.at if event else None,
    )


def folded(events: Sequence[Event], _: PartyOf) -> Agent | None:
    if (registration := last_of(events, EventKind.AGENT_REGISTERED)) is None:
        return None
    return in_session(registered(registration), last_of(events, EventKind.AGENT_SESSION))


def amended(agent: Agent, changed: Event) -> Agent:
    """Only its registration and its last session event matter."""
    if changed.kind == EventKind.AGENT_REGISTERED:
        return replace(agent, **_profile_in(changed), attribution=changed.attribution)
    return in_session(agent, changed) if changed.seq == agent.session_seq else agent


def _profile_in(registration: Event) -> dict[str, Any]:
    profile = parsed(Profile, registration.detail)
    return {name: getattr(profile, name) for name in Profile.__dataclass_fields__}


def check_profile(profile: Profile) -> list[Obstacle | None]:
    is_named_well = _NAME.fullmatch(profile.name) and profile.name.lower() not in _RESERVED
    rule = f"must match {_NAME.pattern}, and not be {' or '.join(_RESERVED)}"
    is_director = profile.agent_role is AgentRole.DIRECTOR
    return [
        None if is_named_well else invalid("agent.name", rule),
        invalid("agent.reportsTo", "is not for a director, who reports to nobody")
        if is_director and profile.manager_id is not None
        else None,
        invalid("agent.reportsTo", "names the agent itself")
        if profile.manager_id in (profile.id, profile.name)
        else None,
        *(values.short_text(label, getattr(profile, label), 1_000) for label in _LABELS),
        values.short_text("playbook", profile.playbook, PLAYBOOK_LENGTH),
        check_names("agent.tags", profile.tags),
        _check_triggers(profile.triggers),
    ]


def _check_triggers(triggers: Sequence[str]) -> Obstacle | None:
    """A misspelt trigger is refused, since it would never fire and nobody would notice."""
    known = (TASK_COMPLETED, TESTS_PASSED, *EventKind)
    for trigger in triggers:
        if trigger not in known:
            problem = f"names {trigger[:80]!r}, which never happens"
            return invalid("triggers", problem, f"Use any of: {', '.join(known)}.")
    return None


def may_adopt(enrolled: Actor, name: str, now: datetime) -> Obstacle | None:
    """Whether an actor that is enrolled already can be registered as an agent."""
    is_plain_agent = enrolled.kind is ActorKind.AGENT and not enrolled.lineage
    if is_plain_agent and enrolled.name == name and not enrolled.why_ended(now):
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"{enrolled.id} is already enrolled, as {enrolled.name}.",
        remedy="Register a new key, or an enrolled AGENT that is no delegate, under its own name.",
        ids=(enrolled.id,),
    )


def already_registered(agent: Agent | None) -> Obstacle | None:
    if agent is None:
        return None
    message = f"{agent.name} is already registered."
    return Obstacle(Code.CONFLICT, message, "Use that agent, or make a new key.", (agent.id,))


def second_director(directors: Sequence[Agent]) -> Obstacle | None:
    if not directors:
        return None
    message = f"This workspace has a director: {directors[0].name}."
    return Obstacle(Code.CONFLICT, message, "Revoke that one first.", (directors[0].id,))


def may_set_session(actor: Actor, agent: Agent, status: SessionStatus) -> list[Obstacle | None]:
    """TERMINATED ends claims anywhere, so a delegate with a scope can't set it for its parent."""
    if agent.id != actor.party:
        doing = "Setting another's session"
        return [needs(actor, Access.MAINTAIN, doing, agent.id), confined(actor, doing)]
    ends_parents_claims = status is SessionStatus.TERMINATED and actor.lineage
    return [confined(actor, "Ending every claim") if ends_parents_claims else None]


def may_use_channel(actor: Actor | None, agent: Agent) -> Obstacle | None:
    """The agent, its creator, its manager and maintainers, and the delegates of the first three.

    A channel lies in no subtree, so a maintainer who is confined to one doesn't count.
    """
    members = {agent.id, agent.attribution.actor_id, agent.manager_id}
    maintains_all = actor and actor.has(Access.MAINTAIN) and actor.scope_id is None
    if maintains_all or (actor and not members.isdisjoint(actor.acts_as)):
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"The channel of {agent.name} is for it, its creator, its manager and maintainers.",
        remedy="Send an inbox note to the item that it holds.",
        ids=(agent.channel_id,),
    )
