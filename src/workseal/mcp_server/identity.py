"""Who an MCP process acts as: the holder in a slot that it keeps locked while it lives."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from workseal.client import Client, Home, holders, programs
from workseal.client.agents import FOLLOWED_SESSION
from workseal.client.holders import Holder
from workseal.mcp_server.enrolling import Surroundings, agent_client, ensure_enrolled
from workseal.render.errors import Failure

MOST_CLAIMS = 10  # One for each sub-agent.

_RETRY_SECONDS = 10
_SHORTEST_SECONDS = 10


class Identity:
    """Making one takes a slot, and sends nothing. `delegate` must come before `client` is used."""

    client: Client
    holder: Holder

    def __init__(self, home: Home, name: str, workspace: str | None, around: Surroundings) -> None:
        self._home, self._name, self._around = home, name, around
        self._agent = agent_client(home, name, workspace, around, _RETRY_SECONDS)
        self._slots = holders.slots_of(self._agent, home, around.folder)
        self._slot = self._slots.lock(programs.starting_this_process())
        self._is_delegated = False
        self.is_followed = False  # Whether a registered agent's status follows this session.

    def is_registered(self) -> bool:
        return self._agent.agent(self._slot.agent_id) is not None

    def delegate(self, claim_seconds: int) -> int:
        """Make or renew the delegation, and return how many seconds it lasts.

        A registered agent counts as alive while a delegate of it does, so its delegate lasts no
        longer than a claim. Any other lasts long, so that renewals don't fill the log.
        """
        ensure_enrolled(self._agent, self._name, self._home, self._around)
        if not hasattr(self, "holder"):  # Only once, so that a revoked session stays revoked.
            self.holder = holders.holder_in(self._slot, self._slots, self._agent)
            url = self._agent.address.url
            self.client = Client(url, key=self.holder.key, retry_seconds=_RETRY_SECONDS)
        is_registered = self.is_registered()
        seconds = max(
            _SHORTEST_SECONDS if is_registered else holders.LIFETIME_SECONDS, claim_seconds
        )
        delegate = self.holder.delegate(self._agent, seconds)
        self._is_delegated = True
        if delegate.max_concurrent_tasks != (capacity := self._capacity(is_registered)):
            self._agent.update_actor(delegate.id, max_concurrent_tasks=capacity)
        if is_registered and not self.is_followed:
            self._have_status_follow()
        return seconds

    def begin_acting(self, client_name: str, conversation: str) -> None:
        """Note which coding agent calls the tools. Refuse if it already acts as another agent."""
        if self._slot.has_acted:
            return
        known = self._slot.program
        starter = programs.starting_this_process(programs.kind_of_client(client_name), conversation)
        program = replace(
            starter,
            kind=known.kind if starter.kind == "other" else starter.kind,
            conversation=starter.conversation or known.conversation,
        )
        if (slot := self._slots.begin_acting(replace(self._slot, program=program))) is None:
            raise Failure(
                f"This session already acts as another agent, so it can't act as {self._name} too.",
                "Go on with the tools that you began with, and leave this agent's work to others.",
            )
        self._slot = slot

    def record_holding(self, holds_items: bool) -> None:
        if holds_items != self._slot.holds_items:
            self._slot = self._slots.save(replace(self._slot, holds_items=holds_items))

    def close(self) -> None:
        """Give up the slot. A registered agent's delegate ends now, to show that it has gone."""
        try:
            if self._is_delegated and self.is_followed:
                past = datetime.now(UTC) - timedelta(minutes=1)  # The server's clock may be behind.
                self._agent.update_actor(self.holder.key.did, expires_at=past)
        finally:
            self._is_delegated = False
            self._slots.unlock(self._slot)
            self._agent.close()
            if hasattr(self, "client"):
                self.client.close()

    def _capacity(self, is_registered: bool) -> int | None:
        """Return the agent's own limit if somebody chose it. The default of 1 is raised."""
        agent = self.holder.agent
        is_chosen = is_registered or agent.acts_for_id or agent.max_concurrent_tasks != 1
        return agent.max_concurrent_tasks if is_chosen else MOST_CLAIMS

    def _have_status_follow(self) -> None:
        """Make the status follow this session, unless a maintainer or a harness has set it."""
        agent = self._agent.agent(self._slot.agent_id)
        if agent and (
            agent.session_status == "TERMINATED"
            or (agent.session_status == "IDLE" and agent.session_id is None)
        ):
            self._agent.update_agent_session(agent.id, "IDLE", session_id=FOLLOWED_SESSION)
        self.is_followed = True
