"""Who an MCP process acts as, and the claims that it keeps alive.

Each process is one session. It acts as a short-lived delegate of a named agent, so that many
sessions can share the agent's name while each holds its own claims.
"""

import secrets
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from workseal.client import (
    Actor,
    Claim,
    Client,
    Enrolment,
    Home,
    ItemFilter,
    Key,
    Refused,
    SetupError,
    Unverified,
    WorksealError,
)
from workseal.client.home import OPERATOR
from workseal.client.wire import optional_time

_RETRY_SECONDS = 10

_CLAIMS = "claims { itemId expiresAt item { inbox(first: 0) { totalCount } } }"
_HELD_QUERY = f"query($id: ID!) {{ actor(id: $id) {{ {_CLAIMS} actsFor {{ {_CLAIMS} }} }} }}"

DEFAULT_AGENT = "agent"

_ASK_TO_ENROL = "Ask the person who runs this workspace to enrol it."


@dataclass(frozen=True, slots=True)
class HeldItem:
    item_id: str
    expires_at: datetime | None
    unread_count: int


class Session:
    """One process's delegate.

    Its key is made here and never stored, so it ends with the process.
    """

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
        self._claimed: set[str] = set()
        self._lock = threading.RLock()  # Tools run on threads of their own.

    def ensure_delegation(self) -> None:
        """Make or renew the delegation, if that is due.

        This runs before each tool call, so the session survives a server that starts late, or a
        long pause.
        """
        with self._lock:
            if self._renew_at is not None and time.time() < self._renew_at:
                return
            agent = ensure_enrolled(self._agent, self.agent_name, self._home)
            access = "MAINTAIN" if agent.access == "OWN" else agent.access
            lifetime = self._delegate_seconds
            self._agent.delegate(self.id, self.name, access=access, ttl_seconds=lifetime)
            self._renew_at = time.time() + lifetime / 3

    def held_items(self) -> list[HeldItem]:
        return held_items(self.client, self.id)

    def claim(self, item_id: str) -> Claim:
        return self._track(self.client.claim_item(item_id, ttl_seconds=self._claim_seconds))

    def claim_next(self, wanted: ItemFilter, wait_seconds: int = 0) -> Claim | None:
        """Claim an item that is assigned to the agent, or else the next ready one."""
        waiting = [held.item_id for held in self.held_items() if held.item_id not in self._claimed]
        if waiting and (found := self.client.items({**wanted, "ids": waiting}, first=1)):
            return self.claim(found.nodes[0].id)
        claim = self.client.claim_next(
            wanted, ttl_seconds=self._claim_seconds, wait_seconds=wait_seconds
        )
        return claim and self._track(claim)

    def renew_claims(self) -> list[HeldItem]:
        """Renew the claims that are due, and return what is held. An ended claim stays ended."""
        with self._lock:
            live = self.held_items()
            self._claimed &= {held.item_id for held in live}
            for held in live:
                if held.item_id in self._claimed and self._needs_renewal(held):
                    # A paused item is refused, and its claim may then lapse.
                    with suppress(Refused):
                        seconds = self._claim_seconds
                        self.client.claim_item(held.item_id, ttl_seconds=seconds, start=False)
            return live

    def close(self) -> None:
        """Release this session's claims. Any that can't be released now will lapse."""
        with self._lock, self._agent, self.client, suppress(WorksealError):
            if self._claimed:
                self.ensure_delegation()
                for item_id in self._claimed & {held.item_id for held in self.held_items()}:
                    self.client.release_claim(item_id)
                self._claimed.clear()

    def _track(self, claim: Claim) -> Claim:
        with self._lock:
            self._claimed.add(claim.item_id)
        return claim

    def _needs_renewal(self, held: HeldItem) -> bool:
        """Whether a fifth of the claim's time has passed.

        Renewing at each call would fill the log.
        """
        if held.expires_at is None:
            return False
        return (held.expires_at - datetime.now(UTC)).total_seconds() < 0.8 * self._claim_seconds


def held_items(client: Client, actor_id: str) -> list[HeldItem]:
    """Return the items that an actor has claimed, and those of the agent that it acts for."""
    actor = client.execute(_HELD_QUERY, {"id": actor_id})["actor"] or {}
    claims = [*actor.get("claims", ()), *(actor.get("actsFor") or {}).get("claims", ())]
    return [
        HeldItem(
            claim["itemId"],
            optional_time(claim["expiresAt"]),
            claim["item"]["inbox"]["totalCount"] if claim["item"] else 0,
        )
        for claim in claims
    ]


def agent_name(asked: str | None) -> str:
    if asked == OPERATOR:
        raise SetupError("A coding agent never acts as the operator. Name another with --as NAME.")
    return asked or DEFAULT_AGENT


def agent_client(home: Home, name: str, workspace: str | None, retry_seconds: float) -> Client:
    key, operator = home.ensure_key(agent_name(name)), home.find_key(OPERATOR)
    if operator and operator.did == key.did:
        raise SetupError(f"The key of {name} is the operator's. Name another with --as NAME.")
    return Client(home.url(), workspace=workspace, key=key, retry_seconds=retry_seconds)


def ensure_enrolled(agent: Client, name: str, home: Home) -> Actor:
    """Return the agent's actor. On first use, enrol it with the operator's key, if that is here."""
    with suppress(Unverified):
        if actor := agent.viewer():
            return actor
    if agent.key and (operator_key := home.find_key(OPERATOR)):
        # Enrolling is refused if another process did it first, or if that key isn't an operator of
        # this server.
        with Client(agent.address.url, key=operator_key) as operator, suppress(Refused):
            _enrol(operator, agent.key.did, name)
    if (actor := agent.viewer()) is None:
        raise SetupError(f"{name} is not enrolled. {_ASK_TO_ENROL}")
    return actor


def _enrol(operator: Client, did: str, name: str) -> None:
    """Enrol a key, unless it is restricted elsewhere: another workspace must lift no limit."""
    here, enrolments = operator.address.workspace, operator.enrolments(did)
    if any(enrolment.workspace == here for enrolment in enrolments):
        return
    if limit := next(filter(None, map(_restriction, enrolments)), None):
        raise SetupError(
            f"{name} is not enrolled in {here}, and can't be on first use, because it {limit} in"
            f" another workspace. {_ASK_TO_ENROL}"
        )
    operator.enroll_actor(did, name)


def _restriction(enrolment: Enrolment) -> str | None:
    limits = {
        "was revoked": enrolment.revoked_at is not None,
        "has a scope": enrolment.scope_id is not None,
        "has an expiry": enrolment.expires_at is not None,
        "may only read": enrolment.access == "READ",
    }
    return next((limit for limit, applies in limits.items() if applies), None)
