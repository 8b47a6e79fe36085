"""Withdraws what some actors wrote, approved and endorsed from an event on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want_all
from workseal.resolvers.steps import orchestration as records
from workseal.resolvers.steps.restoring import Restoring
from workseal.resolvers.steps.standing import restate_item, restate_notes
from workseal.rules.events import Event
from workseal.rules.fleet import agents, orchestration, task_states
from workseal.rules.trust import reviews, withdrawal
from workseal.rules.trust.withdrawal import Withdrawal, attributed
from workseal.rules.work import deletion
from workseal.rules.work.dependencies import key_in


async def withdraw(change: Change, deeds: Sequence[Event], withdrawal: Withdrawal) -> None:
    """Withdraw these events, and the records that they wrote."""
    graph = change.graph
    vouched = [seq for e in deeds if e.kind == "records.endorsed" for seq in e.detail["events"]]
    await graph.load(want_all(Fact.EVENT, vouched))
    by_kind: dict[str, list[Event]] = defaultdict(list)
    for event in (*deeds, *(graph.events[seq] for seq in vouched)):
        graph.events.put(event.seq, replace(event, attribution=withdrawal.of(event.attribution)))
        by_kind[event.kind].append(event)

    await _notes(change, by_kind["note.written"], by_kind["note.reviewed"], withdrawal)
    await _items(change, by_kind["item.created"] + by_kind["item.updated"])
    await _dependencies(change, by_kind["dependency.added"], withdrawal)
    await _gates(change, by_kind["gate.added"] + by_kind["gate.passed"], withdrawal)
    await _plans(change, by_kind["plan.stashed"], withdrawal)
    await _agents(change, by_kind["agent.registered"] + by_kind["agent.session"], withdrawal)
    await _orchestrations(change, [e for e in deeds if e.kind.startswith("orchestration.")])
    await _task_states(change, [e for e in deeds if e.kind.startswith("state.")])


async def restore(change: Change, deeds: Sequence[Event], *, with_items: bool) -> Restoring:
    """Bring back what these withdrawn events took away. `deeds` come newest first.

    Without `with_items`, a deleted tree is only named, since it is too large to bring back.
    """
    graph, restoring = change.graph, Restoring(change)
    # Of a deleted tree, only the root's event is looked at. Format 1 didn't say which that was.
    deletions = [e for e in deeds if e.kind == deletion.DELETED]
    roots = [e for e in deletions if "below" in e.detail or not deletion.can_come_back(e)]
    gates = [event for event in deeds if event.kind == "gate.removed"]
    ids = [event.item_id for event in (*roots, *gates)]
    await graph.load({(fact, i) for fact in (Fact.ITEM, Fact.HISTORY, Fact.GATES_ON) for i in ids})
    for deleted in roots:
        latest = deletion.deletion_in(await graph.history(deleted.item_id or ""))
        if latest is None or latest.seq != deleted.seq:
            continue
        if obstacle := await restoring.why_not(deleted):
            restoring.left_out.append(f"{obstacle.message} {obstacle.remedy}")
        elif with_items:
            await restoring.tree(deleted)
        else:
            restoring.left_out.append(f"{deleted.item_id} is too large for Neo4j's memory.")
    for removed in gates:
        if graph.items.get(item_id := removed.item_id or ""):
            await restoring.gates(item_id)
        else:
            restoring.left_out.append(f"the gate {removed.detail['gateId']}: {item_id} is deleted")
    for moved in (e for e in deeds if e.kind == "item.updated" and "parentId" in e.detail):
        restoring.left_out += await _lost_place(change, moved)
    removals = (e for e in deeds if e.kind == "dependency.removed" and "withItem" not in e.detail)
    await restoring.dependencies(map(key_in, removals))
    return restoring


async def _lost_place(change: Change, moved: Event) -> list[str]:
    """A move stays. One from under a parent took away that parent's blockers and gates."""
    item_id = moved.item_id or ""
    history = await change.graph.history(item_id)
    placings = [e for e in history if e.kind in withdrawal.WRITES_FIELDS and "parentId" in e.detail]
    parent_id = deletion.parent_in([event for event in history if event.attribution.trusted])
    item = change.graph.items.get(item_id)
    if item and parent_id not in (None, item.parent_id) and placings[-1].seq == moved.seq:
        return [f"{item_id} was moved from under {parent_id}. Move it back."]
    return []


async def _notes(
    change: Change, written: list[Event], reviewed: list[Event], withdrawal: Withdrawal
) -> None:
    graph = change.graph
    ids = dict.fromkeys(event.detail["noteId"] for event in written + reviewed)
    histories = want_all(Fact.HISTORY, (event.item_id for event in reviewed))
    await graph.load(want_all(Fact.NOTE_BY_ID, ids) | histories)
    reviewed_ids = {event.detail["noteId"] for event in reviewed}
    notes = []
    for note in filter(None, map(graph.notes.get, ids)):
        note = attributed(note, withdrawal.of(note.attribution))
        if note.id in reviewed_ids:  # The last review that still stands holds again.
            history = (e for e in graph.events.where("item", note.item_id) if e.attribution.trusted)
            its = (
                e for e in history if e.kind == "note.reviewed" and e.detail["noteId"] == note.id
            )
            note = reviews.reviewed(note, max(its, key=lambda event: event.seq, default=None))
        notes.append(note)
    await restate_notes(change, notes)


async def _items(change: Change, events: list[Event]) -> None:
    graph = change.graph
    ids = dict.fromkeys(event.item_id for event in events if event.item_id)
    facts = (Fact.ITEM, Fact.HISTORY, Fact.TEXT)
    await graph.load({(fact, item_id) for fact in facts for item_id in ids})
    for item in filter(None, map(graph.items.get, ids)):
        await restate_item(change, item.id)


async def _dependencies(change: Change, events: list[Event], withdrawal: Withdrawal) -> None:
    graph = change.graph
    keys = set(map(key_in, events))
    await graph.load(want_all(Fact.BETWEEN, (key[:2] for key in keys)))
    for edge in filter(None, map(graph.dependencies.get, keys)):
        graph.dependencies.put(edge.key, replace(edge, attribution=withdrawal.of(edge.attribution)))


async def _gates(change: Change, events: list[Event], withdrawal: Withdrawal) -> None:
    graph = change.graph
    ids, seqs = {event.detail["gateId"] for event in events}, {event.seq for event in events}
    await graph.load(want_all(Fact.GATE, ids))
    for gate in filter(None, map(graph.gates.get, ids)):
        passes = tuple(given for given in gate.passes if given.seq not in seqs)
        by = withdrawal.of(gate.attribution)
        graph.gates.put(gate.id, replace(gate, passes=passes, attribution=by))


async def _plans(change: Change, events: list[Event], withdrawal: Withdrawal) -> None:
    graph = change.graph
    slugs = {event.detail["slug"] for event in events}
    await graph.load(want_all(Fact.PLAN, slugs))
    for plan in filter(None, map(graph.plans.get, slugs)):
        graph.plans.put(plan.slug, replace(plan, attribution=withdrawal.of(plan.attribution)))


async def _agents(change: Change, events: list[Event], withdrawal: Withdrawal) -> None:
    graph = change.graph
    ids, seqs = {event.detail["id"] for event in events}, {event.seq for event in events}
    await graph.load(want_all(Fact.AGENT, ids))
    for agent in map(graph.agents.__getitem__, ids):
        rest = agents.in_session(agent, None) if agent.session_seq in seqs else agent
        graph.agents.put(agent.id, replace(rest, attribution=withdrawal.of(agent.attribution)))


async def _orchestrations(change: Change, events: list[Event]) -> None:
    for item_id, history in await _histories(change, events, Fact.ORCHESTRATION):
        now, item = await records.stored(change, item_id), change.graph.items[item_id]
        rest = orchestration.without_withdrawn(now, item, history)
        await records.store(change, rest, orchestration.RESTORED)


async def _task_states(change: Change, events: list[Event]) -> None:
    graph = change.graph
    for item_id, history in await _histories(change, events, Fact.TASK_STATE):
        revision = graph.task_states[item_id].revision + 1
        raised = change.log("state.recomputed", item_id, {"revision": revision})
        writes = [event for event in history if event.kind.startswith("state.")]
        graph.task_states.put(item_id, task_states.replayed(item_id, [*writes, raised]))


async def _histories(
    change: Change, events: list[Event], part: Fact
) -> list[tuple[str, list[Event]]]:
    """The items of these events that still exist, each with its own events, oldest first."""
    graph = change.graph
    ids = dict.fromkeys(event.item_id for event in events if event.item_id)
    await graph.load({(fact, i) for fact in (Fact.ITEM, Fact.HISTORY, part) for i in ids})
    return [(item_id, await graph.history(item_id)) for item_id in ids if graph.items.get(item_id)]
