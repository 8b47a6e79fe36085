"""One MCP process: its delegation, and the claims that it keeps alive.

A coding agent's sub-agents share its process, so calls overlap and several items may be held.
"""

import threading
import time
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from workseal.client import Actor, Claim, Client, Home, ItemFilter, Refused, WorksealError
from workseal.mcp_server.enrolling import Surroundings
from workseal.mcp_server.held import HeldItem, held_items, how_it_ended, why_not_free
from workseal.mcp_server.identity import Identity

_CLOCK_MARGIN_SECONDS = 60
_WATCH_SECONDS = 1


class Session:
    def __init__(
        self,
        home: Home,
        name: str,
        workspace: str | None,
        around: Surroundings | None = None,
        *,
        claim_seconds: int = 900,
    ) -> None:
        self._around = around = around or Surroundings()
        self._new_identity = partial(Identity, home, name, workspace, around)
        # A project's key may come only later, with `join`. Each call says so until then.
        has_key = not around.is_project or home.find_key(name)
        self._identity = self._new_identity() if has_key else None
        self._claim_seconds = claim_seconds
        self._renew_at = 0.0
        self._has_acted = False
        self._kept: dict[str, HeldItem] = {}  # Those that it renews, and releases at its end.
        self._inherited: set[str] = set()  # From a dead process, and given to no caller yet.
        self._lost: dict[str, HeldItem] = {}
        self._notices: list[str] = []
        self._closed = threading.Event()
        self._lock = threading.RLock()  # Tools run on threads of their own.

    @property
    def identity(self) -> Identity:
        with self._lock:
            self._identity = self._identity or self._new_identity()
            return self._identity

    @property
    def client(self) -> Client:
        return self.identity.client

    @property
    def agent(self) -> Actor:
        return self.identity.holder.agent

    def watch(self) -> None:
        """Start the local server, and keep a registered agent's delegate alive until `close`.

        It runs on a thread of its own, so that the handshake waits for neither.
        """
        with suppress(WorksealError):  # The first call meets the same error, and reports it.
            self._around.start_server_if_down()
            if self.identity.is_registered():
                self.ensure_delegation()
        while not self._closed.wait(_WATCH_SECONDS):
            if self._identity and self._identity.is_followed:
                with suppress(WorksealError):
                    self.ensure_delegation()

    def begin_call(self, client_name: str, conversation: str) -> None:
        """Make ready for a tool: the server may have started late, or the model paused for long."""
        self._around.start_server_if_down()
        with self._lock:
            self.identity.begin_acting(client_name, conversation)
            self.ensure_delegation()
            if not self._has_acted:
                self._take_over()
            elif any(_seconds_left(held) < _CLOCK_MARGIN_SECONDS for held in self._kept.values()):
                self.renew_claims()

    def ensure_delegation(self) -> None:
        with self._lock:
            if time.time() >= self._renew_at and not self._closed.is_set():
                self._renew_at = time.time() + self.identity.delegate(self._claim_seconds) / 3

    def held_items(self) -> list[HeldItem]:
        return held_items(self.client)

    def kept_ids(self) -> list[str]:
        with self._lock:
            return list(self._kept)

    def claim(self, item_id: str) -> tuple[Claim, bool]:
        """Claim an item. Also return whether this session already held it."""
        with self._lock:
            was_held = item_id in self._kept and item_id not in self._inherited
            claim = self.client.claim_item(item_id, ttl_seconds=self._claim_seconds)
            return self._keep(claim), was_held

    def claim_next(self, wanted: ItemFilter, wait_seconds: int = 0) -> Claim | None:
        """Claim an item that is inherited or assigned, or else the next ready one."""
        with self._lock:
            waiting = [
                held.item_id
                for held in self.renew_claims()
                if held.item_id in self._inherited or held.item_id not in self._kept
            ]
            if waiting and (found := self.client.items({**wanted, "ids": waiting}, first=1)):
                return self.claim(found.nodes[0].id)[0]
        claim = self.client.claim_next(
            wanted, ttl_seconds=self._claim_seconds, wait_seconds=wait_seconds
        )
        return claim and self._keep(claim)

    def renew_claims(self) -> list[HeldItem]:
        """Renew the claims that are due, take again those that lapsed, and return what is held."""
        with self._lock:
            self.ensure_delegation()
            live = {held.item_id: held for held in self.held_items()}
            for item_id in self._kept.keys() - live.keys():
                self._recover(self._kept[item_id])
            for item_id, held in live.items():
                # The holder's claims include those that its coding agent took with a command.
                if item_id in self._kept or held.holder_id == self.identity.holder.key.did:
                    self._kept[item_id] = held
                    self._lost.pop(item_id, None)
                    self._renew_if_due(held)
            self._inherited &= self._kept.keys()
            self.identity.record_holding(bool(self._kept))
            return list(live.values())

    def note_work_on(self, item_id: str) -> None:
        """Note that a caller wrote to an item, and warn it again if that item was lost.

        The first warning may have gone to another sub-agent.
        """
        with self._lock:
            self._inherited.discard(item_id)
            was = self._lost.get(item_id)
            if was and not any(f" on {item_id} " in notice for notice in self._notices):
                now = why_not_free(self.client, was) or "Claim it before you go on."
                self._notices.append(f"Your claim on {item_id} has ended. {now}")

    def take_notices(self) -> list[str]:
        with self._lock:
            notices, self._notices = self._notices, []
            return notices

    def close(self) -> None:
        """Release this session's claims. Any that can't be released now are left to a successor."""
        with self._lock:
            if self._identity and not self._closed.is_set():
                with suppress(WorksealError):
                    self._release_all()
                with suppress(WorksealError):
                    self._identity.close()
            self._closed.set()

    def _release_all(self) -> None:
        if self._kept:
            self.ensure_delegation()
            for item_id in self._kept.keys() & {held.item_id for held in self.held_items()}:
                self.client.release_claim(item_id)
            self._kept.clear()
            self.identity.record_holding(False)

    def _take_over(self) -> None:
        """On the first call, inherit the claims of the process that had this slot before."""
        self.renew_claims()
        self._has_acted, self._inherited = True, set(self._kept)
        if self._kept:
            self._notices.append(
                f"You hold {', '.join(self._kept)}, from before this session began."
            )

    def _keep(self, claim: Claim) -> Claim:
        is_review = bool(claim.item and claim.item.role == "REVIEW")
        with self._lock:
            held = HeldItem(claim.item_id, claim.actor.id, claim.expires_at, is_review)
            self._kept[claim.item_id] = held
            self._inherited.discard(claim.item_id)
            self._lost.pop(claim.item_id, None)
            self.identity.record_holding(True)
        return claim

    def _recover(self, was: HeldItem) -> None:
        """Take an item again if its claim lapsed. One that was ended stays ended."""
        item_id, end = was.item_id, how_it_ended(self.client, was)
        if end == "EXPIRED":
            self._notices.append(f"Your claim on {item_id} lapsed. {self._take_again(was)}")
            return
        del self._kept[item_id]
        if end == "FORCED":
            self._lost[item_id] = was
            now = why_not_free(self.client, was) or "Stop working on it."
            self._notices.append(f"Your claim on {item_id} was ended by someone else. {now}")

    def _take_again(self, was: HeldItem) -> str:
        if not (why := why_not_free(self.client, was)):
            try:
                seconds = self._claim_seconds
                self._keep(self.client.claim_item(was.item_id, ttl_seconds=seconds, start=False))
                return "It was still free, so you hold it again."
            except Refused as refused:
                why = f"It can't be claimed again: {refused}"
        self._lost[was.item_id] = self._kept.pop(was.item_id)
        return why

    def _renew_if_due(self, held: HeldItem) -> None:
        """Wait until a fifth of its time has passed. Renewing at each call would fill the log."""
        if _seconds_left(held) < 0.8 * self._claim_seconds:
            with suppress(Refused):  # A paused item is refused, and its claim may then lapse.
                seconds = self._claim_seconds
                claim = self.client.claim_item(held.item_id, ttl_seconds=seconds, start=False)
                self._kept[held.item_id] = replace(held, expires_at=claim.expires_at)


def _seconds_left(held: HeldItem) -> float:
    if held.expires_at is None:
        return float("inf")
    return (held.expires_at - datetime.now(UTC)).total_seconds()
