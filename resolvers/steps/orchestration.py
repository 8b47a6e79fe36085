"""Reading and storing an item's orchestration."""

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want
from workseal.rules.documents import dumped
from workseal.rules.fleet import orchestration
from workseal.rules.fleet.orchestration import Orchestration


async def stored(change: Change, item_id: str) -> Orchestration:
    """An empty one if it has none."""
    graph = change.graph
    await graph.load(
        want(Fact.ORCHESTRATION, item_id if graph.items[item_id].is_orchestrated else None)
    )
    return graph.orchestrations.get(item_id) or Orchestration(item_id)


async def store(change: Change, record: Orchestration, kind: str = orchestration.UPDATED) -> None:
    graph, item_id = change.graph, record.item_id
    if changes := orchestration.difference(await stored(change, item_id), record):
        if kind == orchestration.TESTED:  # Even if it is the same as the last.
            changes |= {"lastTestResult": dumped(record.last_test_result)}
        change.log(kind, item_id, text=changes)
        graph.orchestrations.put(item_id, record)
        graph.items.put(item_id, orchestration.copied_to(graph.items[item_id], record))
