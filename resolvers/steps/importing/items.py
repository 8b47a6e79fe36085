"""Which of a file's items are new, and where they go."""

import orjson

from workseal.graph.facts import Fact, want_all
from workseal.resolvers.steps.importing.run import Run
from workseal.resolvers.steps.items import create_item
from workseal.rules import cycles, imports
from workseal.rules.cycles import Wait
from workseal.rules.refusals import listed, require


async def sort_out(run: Run) -> None:
    graph, backlog = run.change.graph, run.backlog
    ids = [item.id for item in backlog.items] + [event.item_id for event in backlog.events]
    named = [end for edge in backlog.dependencies for end in (edge.from_id, edge.to_id)]
    named += [item.parent_id for item in backlog.items if item.parent_id]
    await graph.load(want_all(Fact.USED_ID, ids + named))
    await graph.load(want_all(Fact.ITEM, (i for i in ids + named if graph.used_ids.get(i))))
    run.seen_before = {item_id for item_id in ids if graph.used_ids.get(item_id)}
    clashes = []
    for item in backlog.items:
        if stored := graph.items.get(item.id):
            run.report.unchanged += 1
            if not imports.is_same(stored, item, backlog.origin):
                clashes.append(item.id)
        elif item.id in run.seen_before:
            run.skip(item.where, f"{item.id} was deleted here, and ids are never reused")
        else:
            run.new[item.id] = item
    require(imports.ids_clash(clashes))


async def recall_history(run: Run) -> None:
    graph = run.change.graph
    ids = {item.id for item in run.backlog.items if item.notes}
    ids |= {edge.to_id for edge in run.backlog.dependencies}
    if not (stored := [item_id for item_id in ids if graph.items.get(item_id)]):
        return
    await graph.flush()
    for row in await graph.source.rows("imports/history", workspace=graph.name, ids=stored):
        run.notes_had[row["id"]] = row["import_keys"]
        removals = map(orjson.loads, row["removals"])
        run.removed |= {(edge["from"], edge["to"], edge["kind"]) for edge in removals}


def add_items(run: Run, under: str | None) -> list[Wait]:
    """Gives the waits between the new items and their parents."""
    graph = run.change.graph
    parents = (dict.fromkeys(run.new, under) if under else {}) | _parents(run)
    for item in sorted(run.new.values(), key=lambda item: item.created_at or graph.now):
        if unknown := [trait for trait in item.traits if trait not in graph.workspace.rules.traits]:
            reason = f"no configuration defines the trait {listed(unknown)}: kept in its metadata"
            run.skip(item.where, f"{item.id}: {reason}")
            item = imports.without_traits(item, unknown)
        fields = imports.fields_of(item) | imports.past_of(item, graph.now)
        placing = {"parent_id": parents[item.id]} if item.id in parents else {}
        create_item(run.change, item.id, fields | placing | {"origin": run.backlog.origin})
    run.report.items = len(run.new)
    return [wait for child, parent in parents.items() for wait in cycles.for_parent(parent, child)]


def _parents(run: Run) -> dict[str, str]:
    """Only new items are placed, so a ring of parents can lie only among them."""
    parents = {}
    for item in run.new.values():
        if item.parent_id and run.exists(item.parent_id):
            parents[item.id] = item.parent_id
        elif item.parent_id:
            run.skip(item.where, f"the parent of {item.id}, {item.parent_id}, is missing")
    children = list(parents)
    links = [cycles.for_parent(parent, child) for child, parent in parents.items()]
    for index, cycle in cycles.closing_links([], links).items():
        child = run.new[children[index]]
        del parents[child.id]
        run.skip(child.where, f"the parent of {child.id} would close a cycle: {cycle.message}")
    return parents
