"""The fleet: its director, workers and stewards, and their sessions."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, TypedDict, Unpack

from workseal.client.calls import call
from workseal.client.enums import AgentRole, SessionStatus, StewardFocus, WorkerMode
from workseal.client.frozen import frozen
from workseal.client.pages import Listing, Page, Paging
from workseal.client.records import From, Record, selection
from workseal.client.session import Session
from workseal.client.wire import Json, api_input


@frozen
class Agent(Record):
    id: str
    name: str
    agent_role: AgentRole
    worker_mode: WorkerMode | None
    steward_focus: StewardFocus | None
    triggers: tuple[str, ...]
    playbook: str | None
    playbook_id: str | None
    provider: str | None
    model: str | None
    executable_path: str | None
    role_definition_ref: str | None
    tags: tuple[str, ...]
    created_by_id: Annotated[str, From("createdBy", "id")]
    reports_to_id: Annotated[str | None, From("reportsTo", "id")]
    session_status: SessionStatus
    session_id: str | None
    last_activity_at: datetime | None
    channel_id: Annotated[str, From("channel", "id")]


AGENT = selection(Agent)

# With this session id, an IDLE agent's status follows its MCP sessions.
FOLLOWED_SESSION = "workseal-mcp"


class AgentOptions(TypedDict, total=False):
    reports_to: str | None
    max_concurrent_tasks: int | None
    provider: str | None
    model: str | None
    executable_path: str | None
    role_definition_ref: str | None
    tags: Sequence[str] | None


class AgentFilter(TypedDict, total=False):
    role: AgentRole | None
    worker_mode: WorkerMode | None
    steward_focus: StewardFocus | None
    session_status: SessionStatus | None
    reports_to: str | None
    has_session: bool | None


_AGENTS = Listing("agents", {"filter": "AgentFilter"}, Agent)
_AVAILABLE = Listing("availableWorkers", {}, Agent)


class Agents(Session):
    @call
    async def agent(self, id_or_name: str) -> Agent | None:
        data = await self._field(
            f"query($id: ID!) {{ agent(id: $id) {{ {AGENT} }} }}", id=id_or_name
        )
        return Agent.parse(data) if data else None

    @call
    async def agents(
        self, filter: AgentFilter | None = None, **paging: Unpack[Paging]
    ) -> Page[Agent]:
        return await _AGENTS.fetch(self, paging, filter=api_input(filter) if filter else None)

    @call
    async def available_workers(self, **paging: Unpack[Paging]) -> Page[Agent]:
        """List the workers that are idle or running, and have room for another item."""
        return await _AVAILABLE.fetch(self, paging)

    @call
    async def director(self) -> Agent | None:
        data = await self._field(f"{{ director {{ {AGENT} }} }}")
        return Agent.parse(data) if data else None

    @call
    async def register_director(
        self, did: str, name: str, **options: Unpack[AgentOptions]
    ) -> Agent:
        """Register the director, and enrol it with MAINTAIN. Only an owner may."""
        query = f"mutation($agent: AgentInput!) {{ registerDirector(agent: $agent) {{ {AGENT} }} }}"
        return Agent.parse(await self._field(query, agent=_input(did, name, options)))

    @call
    async def register_worker(
        self,
        did: str,
        name: str,
        mode: WorkerMode = "EPHEMERAL",
        *,
        playbook: str | None = None,
        **options: Unpack[AgentOptions],
    ) -> Agent:
        query = f"""mutation($agent: AgentInput!, $mode: WorkerMode!, $text: String) {{
            registerWorker(agent: $agent, workerMode: $mode, playbook: $text) {{ {AGENT} }}
        }}"""
        agent = _input(did, name, options)
        return Agent.parse(await self._field(query, agent=agent, mode=mode, text=playbook))

    @call
    async def register_steward(
        self,
        did: str,
        name: str,
        focus: StewardFocus,
        *,
        triggers: Sequence[str] = (),
        playbook: str | None = None,
        playbook_id: str | None = None,
        **options: Unpack[AgentOptions],
    ) -> Agent:
        """Register a steward. A trigger is an event kind, `tests_passed` or `task_completed`."""
        query = f"""mutation(
            $agent: AgentInput!, $focus: StewardFocus!, $triggers: [String!], $text: String, $id: ID
        ) {{
            registerSteward(
                agent: $agent, focus: $focus, triggers: $triggers, playbook: $text, playbookId: $id
            ) {{ {AGENT} }}
        }}"""
        agent = _input(did, name, options)
        data = await self._field(
            query, agent=agent, focus=focus, triggers=triggers, text=playbook, id=playbook_id
        )
        return Agent.parse(data)

    @call
    async def update_agent_session(
        self, id_or_name: str, status: SessionStatus, *, session_id: str | None = None
    ) -> Agent:
        """Set an agent's session status. TERMINATED ends its claims."""
        query = f"""mutation($id: ID!, $status: SessionStatus!, $session: String) {{
            updateAgentSession(agentId: $id, status: $status, sessionId: $session) {{ {AGENT} }}
        }}"""
        return Agent.parse(
            await self._field(query, id=id_or_name, status=status, session=session_id)
        )


def _input(did: str, name: str, options: AgentOptions) -> Json:
    return api_input({"id": did, "name": name, **options})
