"""Withdraws what some actors wrote, approved and endorsed from an event on."""

from collections import defaultdict
from dataclasses import replace

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want_all
from workseal.resolvers.steps import orchestration as records
from workseal.resolvers.steps.standing import restate_item, restate_notes
from workseal.rules import agents, orchestration, reviews, standing, task_states
from workseal.rules.dependencies import DependencyKind
from workseal.rules.events import Event
from workseal.rules.standing import Withdrawal


async def withdraw(change: Change, actor_ids: list[str], withdrawal: Withdrawal) -> None:
    """The log says what they did, so each kind of record is found through its events."""
    graph = change.graph
    await graph.load(want_all(Fact.DEEDS, ((i, withdrawal.since) for i in actor_ids)))
    deeds = [
        e for i in actor_ids for e in graph.events.where("actor", i) if e.seq >= withdrawal.since
    ]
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
        note = standing.attributed(note, withdrawal.of(note.attribution))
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
    details = (event.detail for event in events)
    keys = {(added["from"], added["to"], DependencyKind(added["kind"])) for added in details}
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
    return [
        (item_id, sorted(graph.events.where("item", item_id), key=lambda event: event.seq))
        for item_id in ids
        if graph.items.get(item_id)
    ]
