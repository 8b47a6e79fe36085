"""What a command is given to make its change with: the batch, its caller and the log."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import orjson

from workseal.graph.batch import Batch
from workseal.graph.facts import Fact, want
from workseal.rules import events
from workseal.rules.actors import Actor
from workseal.rules.callers import Caller, unverified
from workseal.rules.events import Event, Seal
from workseal.rules.trust import Attribution


@dataclass(frozen=True, slots=True)
class Change:
    graph: Batch
    caller: Caller

    @property
    def actor(self) -> Actor:
        """Asking for it refuses a caller who is not verified."""
        if self.caller.actor is None:
            raise unverified(self.caller)
        return self.caller.actor

    @property
    def next_attribution(self) -> Attribution:
        """That of the event which will be logged next."""
        return self.caller.attribution(self.graph.workspace.seq + 1, self.graph.now)

    def log(
        self,
        kind: str,
        item_id: str | None = None,
        facts: Mapping[str, Any] | None = None,
        text: Mapping[str, Any] | Seal | None = None,
    ) -> Event:
        """Append an event. `text` is what the caller wrote; it never quotes anyone else."""
        workspace = self.graph.workspace
        sealed = text if isinstance(text, Seal) else seal(text) if text else None
        encoded = orjson.dumps(facts or {}).decode()
        event = events.chained(
            kind, item_id, encoded, sealed, self.next_attribution, workspace.head
        )
        self.graph.events.put(event.seq, event)
        self.graph.workspaces.put(
            workspace.name, replace(workspace, seq=event.seq, head=event.hash)
        )
        return event

    def enrol(self, actor: Actor) -> Actor:
        facts = {
            "id": actor.id,
            "name": actor.name,
            "kind": actor.kind,
            "access": actor.access,
            "maxConcurrentTasks": actor.max_concurrent_tasks,
        }
        event = self.log("actor.updated" if actor.seq else "actor.enrolled", facts=facts)
        self.graph.actors.put(actor.id, replace(actor, seq=actor.seq or event.seq))
        return self.graph.actors[actor.id]

    async def enrol_operator(self, operator: Actor) -> None:
        """Bring the stored actor into line with the server's settings."""
        if await self.graph.actor(operator.id) == operator:
            return
        if not operator.seq:
            await self.graph.load(want(Fact.ACTOR_NAME, operator.name))
            if self.graph.actors.where("name", operator.name):
                operator = replace(operator, name=f"operator-{operator.id[-8:]}")
        self.enrol(operator)


def seal(text: Mapping[str, Any]) -> Seal:
    return events.seal(secrets.token_hex(16), text)
