"""Agents."""

from datetime import datetime
from typing import Any

from strawberry import ID

from workseal.graph.read import lookups
from workseal.rules.fleet import agents
from workseal.rules.fleet.agents import AgentRole, SessionStatus, StewardFocus, WorkerMode
from workseal.rules.trust import actors
from workseal.schema import refs
from workseal.schema.channels import Channel
from workseal.schema.connections import connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, given, output

_PROVIDER = "Who provides its model."
_MODEL = "Its model's name."
_EXECUTABLE = "The program that a client runs it with. The server runs nothing."
_ROLE_DEFINITION = "Where a client finds its prompt."


@output
class Agent:
    """An actor with a place in the fleet."""

    id: ID = doc("Its actor's id.")
    name: str = doc("Its actor's name.")

    @field(refs.Actor)
    @staticmethod
    async def actor(root: agents.Agent, info: Info) -> actors.Actor | None:
        """Its access, its capacity and its claims."""
        return await reader(info).shown(lookups.ACTOR, root.id)

    agent_role: AgentRole = doc("What it is for.")
    worker_mode: WorkerMode | None = doc("Set for a worker.")
    steward_focus: StewardFocus | None = doc("Set for a steward.")
    triggers: list[str] = doc("What posts a message to a steward's channel.")
    playbook: str | None = doc("A worker's or a steward's instructions.")
    playbook_id: ID | None = doc("Where a client finds a steward's playbook.")
    provider: str | None = doc(_PROVIDER)
    model: str | None = doc(_MODEL)
    executable_path: str | None = doc(_EXECUTABLE)
    role_definition_ref: str | None = doc(_ROLE_DEFINITION)
    tags: list[str] = doc("Labels.")

    @field(refs.Actor)
    @staticmethod
    async def created_by(root: agents.Agent, info: Info) -> actors.Actor | None:
        """Who registered it."""
        return await reader(info).shown(lookups.ACTOR, root.attribution.actor_id)

    @field(refs.Agent | None)
    @staticmethod
    async def reports_to(root: agents.Agent, info: Info) -> agents.Agent | None:
        """Its manager."""
        return await reader(info).shown(lookups.AGENT, root.manager_id)

    @field(SessionStatus)
    @staticmethod
    async def session_status(root: agents.Agent, info: Info) -> SessionStatus:
        """As last set. Once it has run `workseal mcp`, the status follows its MCP sessions."""
        if not root.is_followed:
            return root.session_status
        return await reader(info).shown(lookups.SESSION_STATUS, root.id) or root.session_status

    session_id: str | None = doc("Its client's name for the session.")
    last_activity_at: datetime | None = doc("When its session was last set.")

    @field(Channel)
    @staticmethod
    def channel(root: agents.Agent) -> agents.Agent:
        """Where it is told things."""
        return root


AgentConnection = connection_type("AgentConnection", Agent, "A page of agents.")


@given
class AgentInput:
    """An agent to register."""

    id: ID = doc("Its DID: a new one, or that of an AGENT enrolled under this name.")
    name: str = doc("Unique: a letter, then up to 99 letters, digits, '_' or '-'.")
    manager_id: ID | None = doc("Its manager, by DID or name.", name="reportsTo", default=None)
    max_concurrent_tasks: int | None = doc("Its capacity; by default 1.", default=None)
    provider: str | None = doc(_PROVIDER, default=None)
    model: str | None = doc(_MODEL, default=None)
    executable_path: str | None = doc(_EXECUTABLE, default=None)
    role_definition_ref: str | None = doc(_ROLE_DEFINITION, default=None)
    tags: list[str] | None = doc("At most 100.", default=None)

    def profile(self, **role: Any) -> agents.Profile:
        fields: dict[str, Any] = vars(self) | {"tags": tuple(self.tags or ())}
        del fields["max_concurrent_tasks"]
        return agents.Profile(**fields, **role)


@given
class AgentFilter:
    """Fields are ANDed."""

    role: AgentRole | None = doc("Of this role.", default=None)
    worker_mode: WorkerMode | None = doc("Workers of this mode.", default=None)
    steward_focus: StewardFocus | None = doc("Stewards with this focus.", default=None)
    session_status: SessionStatus | None = doc("With a session in this status.", default=None)
    reports_to: ID | None = doc("With this manager, by DID or name.", default=None)
    has_session: bool | None = doc("With, or without, a session id.", default=None)
