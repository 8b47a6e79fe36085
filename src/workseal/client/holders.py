"""Holders: the delegates through which several programs share one agent, each with its own claims.

A holder's key is never stored. It is derived from the agent's key and a slot, so the same coding
agent in the same worktree is always the same holder, and a new start leaves no new actor.
"""

import hmac
import os
import re
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from workseal.client import programs
from workseal.client.actors import ACTOR, Actor
from workseal.client.client import Client
from workseal.client.errors import SetupError
from workseal.client.frozen import frozen
from workseal.client.home import Home
from workseal.client.slots import Slot, Slots
from workseal.identity.encodings import to_base64url
from workseal.identity.keys import Key

LIFETIME_SECONDS = 3_600
_RENEW_WITHIN = timedelta(minutes=10)  # Longer than a command can wait for a claim.

_QUERY = f"query($id: ID!) {{ viewer {{ {ACTOR} }} actor(id: $id) {{ {ACTOR} }} }}"


@frozen
class Holder:
    key: Key
    name: str
    agent: Actor
    enrolled: Actor | None  # None until it is first delegated to.

    def lasts(self, longer_than: timedelta = timedelta(seconds=30)) -> bool:
        """The default allows for the request's own time, and for clocks that differ a little."""
        end = self.enrolled.expires_at if self.enrolled else None
        return bool(self.enrolled) and (end is None or end > datetime.now(UTC) + longer_than)

    def delegate(self, parent: Client, seconds: int = LIFETIME_SECONDS) -> Actor:
        """Make or renew the delegation, with the agent's own access but never OWN."""
        access = "MAINTAIN" if self.agent.access == "OWN" else self.agent.access
        return parent.delegate(self.key.did, self.name, access=access, ttl_seconds=seconds)


def holder_key(parent: Client, home: Home, folder: Path, *, enrol: bool) -> Key | None:
    """Return the key that a command run in `folder` acts with, for the agent that `parent` is.

    With `enrol`, delegate or renew as needed. Without, write nothing, and return None unless that
    holder is live. It is also None for an agent that may only read, which can't delegate.
    """
    slots, program = slots_of(parent, home, folder), programs.running_this_command()
    holder = holder_in(slots.reserve(program) if enrol else slots.find(program), slots, parent)
    if holder.agent.access == "READ":
        return None
    if enrol and not holder.lasts(_RENEW_WITHIN):
        holder.delegate(parent)
    return holder.key if enrol or holder.lasts() else None


def has_session(parent: Client, home: Home, folder: Path) -> bool:
    """Whether the coding agent that runs this command also runs an MCP process as this agent."""
    slots = slots_of(parent, home, folder)
    if not slots.has_sessions():  # Asked first, since looking at processes is slower.
        return False
    program = programs.running_this_command()
    return bool(program.kind and slots.of_session(program))


def slots_of(parent: Client, home: Home, folder: Path) -> Slots:
    return Slots(home, parent.address.workspace, _key_of(parent).did, folder)


def holder_in(slot: Slot, slots: Slots, parent: Client) -> Holder:
    """Return a slot's holder. A revoked one can't be renewed, so the slot then has a new one."""
    seed = f"workseal holder\0{slots.salt()}\0{parent.address.workspace}\0{slot.worktree}"
    keys = (_derived(_key_of(parent), f"{seed}\0{slot.number}\0{n}") for n in count())
    while True:
        key = next(keys)
        found = parent.execute(_QUERY, {"id": key.did})
        if found["viewer"] is None:
            raise SetupError(
                f"This agent is not enrolled in {parent.address.workspace}."
                " Ask the person who runs this workspace to enrol it."
            )
        agent = Actor.parse(found["viewer"])
        enrolled = Actor.parse(found["actor"]) if found["actor"] else None
        if not (enrolled and enrolled.revoked_at):
            place = re.sub(r"[^A-Za-z0-9_-]+", "-", Path(slot.worktree).name)[:24]
            return Holder(key, f"{agent.name[:64]}.{place}.{key.did[-6:]}", agent, enrolled)


def _key_of(parent: Client) -> Key:
    if parent.key is None:
        raise SetupError("A holder's key is derived from its agent's, and this client has none.")
    return parent.key


def _derived(parent: Key, seed: str) -> Key:
    secret = hmac.digest(parent.private_jwk()["d"].encode(), os.fsencode(seed), "sha256")
    return Key.from_jwk({"crv": "Ed25519", "d": to_base64url(secret)})
