"""One MCP process's standing with the server: a delegate, and the claims that it keeps alive."""

import secrets
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime

from workseal.client import Claim, Client, Home, ItemFilter, Key, Refused, WorksealError
from workseal.mcp_server.holdings import Holding, holdings
from workseal.mcp_server.parents import agent_client, enrolled

_RETRY_SECONDS = 10


class Seat:
    """The delegate's key is made here and never stored, so it ends with the process."""

    def __init__(
        self,
        home: Home,
        name: str,
        workspace: str | None,
        *,
        claim_seconds: int = 900,
        delegate_seconds: int = 3600,
    ) -> None:
        self._home, self.agent_name = home, name
        self._claim_seconds, self._delegate_seconds = claim_seconds, delegate_seconds
        self._agent = agent_client(home, name, workspace, _RETRY_SECONDS)
        key = Key.generate()
        self.id, self.name = key.did, f"{name[:90]}.{secrets.token_hex(4)}"
        self.client = Client(self._agent.address.url, key=key, retry_seconds=_RETRY_SECONDS)
        self._renew_at: float | None = None
        self._taken: set[str] = set()
        self._lock = threading.RLock()  # Tools run on threads of their own.

    def admit(self) -> None:
        """Before each call, so that a server that starts later, or a long pause, does no harm."""
        with self._lock:
            if self._renew_at is not None and time.time() < self._renew_at:
                return
            agent = enrolled(self._agent, self.agent_name, self._home)
            access = "MAINTAIN" if agent.access == "OWN" else agent.access
            lifetime = self._delegate_seconds
            self._agent.delegate(self.id, self.name, access=access, ttl_seconds=lifetime)
            self._renew_at = time.time() + lifetime / 3

    def holdings(self) -> list[Holding]:
        return holdings(self.client, self.id)

    def claim(self, item_id: str) -> Claim:
        return self._keep(self.client.claim_item(item_id, ttl_seconds=self._claim_seconds))

    def claim_next(self, wanted: ItemFilter) -> Claim | None:
        """What has been assigned to the agent comes before the queue."""
        waiting = [held.item_id for held in self.holdings() if held.item_id not in self._taken]
        if waiting and (found := self.client.items({**wanted, "ids": waiting}, first=1)):
            return self.claim(found.nodes[0].id)
        claim = self.client.claim_next(wanted, ttl_seconds=self._claim_seconds)
        return claim and self._keep(claim)

    def renew(self) -> list[Holding]:
        """After each call. A claim that has ended, for whatever reason, is not taken again."""
        with self._lock:
            live = self.holdings()
            self._taken &= {held.item_id for held in live}
            for held in live:
                if held.item_id in self._taken and self._is_due(held):
                    with suppress(Refused):  # Such as a paused item, whose claim may then lapse.
                        seconds = self._claim_seconds
                        self.client.claim_item(held.item_id, ttl_seconds=seconds, start=False)
            return live

    def close(self) -> None:
        """Whatever can't be released now will lapse."""
        with self._lock, self._agent, self.client, suppress(WorksealError):
            if self._taken:
                self.admit()
                for item_id in self._taken & {held.item_id for held in self.holdings()}:
                    self.client.release_claim(item_id)
                self._taken.clear()

    def _keep(self, claim: Claim) -> Claim:
        with self._lock:
            self._taken.add(claim.item_id)
        return claim

    def _is_due(self, held: Holding) -> bool:
        """Renewing at every call would fill the log."""
        if held.expires_at is None:
            return False
        return (held.expires_at - datetime.now(UTC)).total_seconds() < 0.8 * self._claim_seconds
