"""Bringing back items, gates and dependencies from their events.

Undeleting does this for what a deletion took, and a withdrawal for what a thief took.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want, want_all
from workseal.refusals import Obstacle
from workseal.resolvers.steps import orchestration as records
from workseal.resolvers.steps.cascades import reopen_above
from workseal.resolvers.steps.dependencies import closing_cycles, facts_for
from workseal.resolvers.steps.items import put_back
from workseal.rules.events import Event
from workseal.rules.fleet import orchestration, task_states
from workseal.rules.trust import withdrawal
from workseal.rules.work import deletion
from workseal.rules.work.cascades import takes_no_child
from workseal.rules.work.dependencies import Dependency, DependencyKey, key_in
from workseal.rules.work.gates import Pass
from workseal.rules.work.roles import Role


@dataclass(slots=True)
class Restoring:
    """What one command brings back. `dependencies` comes last, once their ends are there."""

    change: Change
    item_ids: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # The gates and dependencies, in words.
    left_out: list[str] = field(default_factory=list)  # What can't come back, and why.

    async def why_not(self, deleted: Event) -> Obstacle | None:
        """Why the item of this event can't be undeleted."""
        graph, item_id = self.change.graph, deleted.item_id or ""
        if not deletion.can_come_back(deleted):
            return deletion.gone_for_good(item_id)
        if (parent_id := deletion.parent_in(await graph.history(item_id))) is None:
            return None
        await graph.load(want(Fact.ITEM, parent_id))
        if (parent := graph.items.get(parent_id)) is None:
            return deletion.parent_is_deleted(item_id, parent_id)
        is_unfinished = deletion.progress_in(deleted)["role"] is not Role.TERMINAL
        line, workflow = graph.ancestors(parent), graph.workflow(parent)
        if is_unfinished and takes_no_child(parent, line, workflow, may_reopen=True):
            return deletion.parent_is_finished(item_id, parent_id)
        return None

    async def tree(self, deleted: Event) -> None:
        """Undelete the item of this event, and those that were deleted with it."""
        graph, root_id = self.change.graph, deleted.item_id or ""
        ids = [root_id, *deleted.detail.get("below", ())]
        await graph.load({(fact, i) for fact in (Fact.HISTORY, Fact.GATES_ON) for i in ids})
        for item_id in ids:
            await self._item(item_id)
        if graph.items[root_id].keeps_parent_open:
            await reopen_above(self.change, [root_id])

    async def gates(self, item_id: str) -> None:
        """Put back each gate of this item that is missing, unless a removal of it stands."""
        graph = self.change.graph
        await graph.load(want(Fact.GATES_ON, item_id))
        by_gate: dict[str, list[Event]] = defaultdict(list)
        for event in await graph.history(item_id):
            if event.kind.startswith("gate."):
                by_gate[event.detail["gateId"]].append(event)
        for gate_id, events in by_gate.items():
            removals = [event for event in events if event.kind == "gate.removed"]
            if graph.gates.get(gate_id) or any(event.attribution.trusted for event in removals):
                continue
            if removals:
                self.change.log("gate.restored", item_id, {"gateId": gate_id})
                self.others.append(f"the gate {gate_id} on {item_id}")
            passes = [await self._pass(event) for event in deletion.standing_passes(events)]
            graph.gates.put(gate_id, deletion.gate_from(events[0], passes))

    async def dependencies(self, removed: Iterable[DependencyKey] = ()) -> None:
        """Put back those `removed`, and those of the undeleted items, whose addition stands."""
        graph = self.change.graph
        await graph.load(want_all(Fact.REMOVALS, self.item_ids))
        keys = set(removed)
        for item_id in self.item_ids:
            events = [*graph.events.where("removed_from", item_id), *await graph.history(item_id)]
            keys |= {key_in(event) for event in events if event.kind == "dependency.removed"}
        edges = await self._missing(await self._standing(keys))
        closing = await closing_cycles(self.change, [e for e in edges if e.attribution.trusted])
        for edge in edges:
            if edge.key in closing:
                self.left_out.append(f"{edge}: it would now close a cycle")
                continue
            added = edge.attribution.seq
            facts = {"from": edge.from_id, "to": edge.to_id, "kind": edge.kind, "added": added}
            self.change.log("dependency.restored", edge.to_id, facts)
            graph.dependencies.put(edge.key, edge)
            self.others.append(str(edge))

    async def _item(self, item_id: str) -> None:
        graph = self.change.graph
        history = await graph.history(item_id)
        deleted = deletion.deletion_in(history)
        assert deleted is not None
        writes = withdrawal.that_stand([e for e in history if e.kind in withdrawal.WRITES_FIELDS])
        fields = withdrawal.fields_from(writes) | deletion.progress_in(deleted)
        fields |= {
            "attribution": withdrawal.author_of(writes),
            "created_by": writes[0].attribution.actor_id,
            "parent_id": deletion.parent_in(history),
            "version": fields["version"] + 1,
        }
        self.change.log(deletion.UNDELETED, item_id)
        put_back(self.change, item_id, writes[0].seq, fields)
        self.item_ids.append(item_id)
        await self.gates(item_id)
        await self._orchestration(item_id, history)
        if changes := [event for event in history if event.kind.startswith("state.")]:
            graph.task_states.put(item_id, task_states.replayed(item_id, changes))

    async def _orchestration(self, item_id: str, history: Sequence[Event]) -> None:
        """It comes back without its assignee, and without what was withdrawn in the meantime."""
        graph = self.change.graph
        if not (events := [event for event in history if event.kind.startswith("orchestration.")]):
            return
        record = orchestration.replayed(item_id, events)
        item = orchestration.copied_to(graph.items[item_id], record)
        graph.orchestrations.put(item_id, record)
        graph.items.put(item_id, item)
        if not all(event.attribution.trusted for event in events):
            record = orchestration.without_withdrawn(record, item, events)
        if (item.paused_from or item.role) in (Role.QUEUE, Role.WORK):
            record = replace(record, assigned_agent_id=None, session_id=None)
        await records.store(self.change, record, orchestration.RESTORED)

    async def _pass(self, event: Event) -> Pass:
        keeper = await self.change.graph.actor(event.attribution.actor_id)
        assert keeper is not None
        return Pass(event.seq, keeper.party)

    async def _standing(self, keys: set[DependencyKey]) -> list[Dependency]:
        """Each as it was added, oldest first."""
        graph, targets = self.change.graph, {to_id for _, to_id, _ in keys}
        await graph.load(want_all(Fact.HISTORY, targets))
        by_key: dict[DependencyKey, list[Event]] = defaultdict(list)
        for target in targets:
            for event in await graph.history(target):
                if event.kind.startswith("dependency."):
                    by_key[key_in(event)].append(event)
        additions = filter(None, (deletion.standing_addition(by_key[key]) for key in keys))
        return [
            Dependency(
                *key_in(added),
                added.detail["unblockAt"] and Role(added.detail["unblockAt"]),
                attribution=added.attribution,
            )
            for added in sorted(additions, key=lambda event: event.seq)
        ]

    async def _missing(self, edges: Sequence[Dependency]) -> list[Dependency]:
        """Those that aren't there, and whose ends are."""
        graph, missing = self.change.graph, []
        ends = (end for edge in edges for end in (edge.from_id, edge.to_id))
        await graph.load(want_all(Fact.ITEM, ends) | facts_for(edges))
        for edge in edges:
            there = graph.dependencies.get(edge.key)
            if there and (there.attribution.trusted or not edge.attribution.trusted):
                continue
            if gone := [end for end in (edge.from_id, edge.to_id) if not graph.items.get(end)]:
                self.left_out.append(f"{edge}: {gone[0]} is deleted")
            else:
                missing.append(edge)
        return missing
