"""Adds a file's new items, and gives them and the updated items their parents."""

from workseal.engine.imports.run import Run
from workseal.engine.work.items import create_item, update_item
from workseal.refusals import listed
from workseal.rules.config.model import Config
from workseal.rules.imports import new_items
from workseal.rules.imports.backlog import ImportedItem
from workseal.rules.work import cycles
from workseal.rules.work.cycles import Wait


def add_items(run: Run) -> list[Wait]:
    """Gives the waits between the new items and their parents."""
    state = run.change.state
    parents = (dict.fromkeys(run.new, run.under) if run.under else {}) | _parents(run)
    for given in sorted(run.new.values(), key=lambda item: item.created_at or state.now):
        item = with_known_traits(run, given)
        if unknown := [trait for trait in given.traits if trait not in item.traits]:
            reason = f"no configuration defines the trait {listed(unknown)}: kept in its metadata"
            run.skip(item.where, f"{item.id}: {reason}")
        fields = new_items.fields_of(item) | new_items.past_of(item, state.now)
        placing = {"parent_id": parents[item.id]} if item.id in parents else {}
        create_item(run.change, item.id, fields | placing | {"origin": run.backlog.origin})
    run.report.items = len(run.new)
    return [wait for child, parent in parents.items() for wait in cycles.for_parent(parent, child)]


def pause_ungated(run: Run, own: Config) -> None:
    """The file's `own` configuration was not applied, so some items would lose their gates."""
    here = run.change.state.workspace.config
    for items in (run.new, run.known):
        for item in items.values():
            if missing := new_items.missing_gates(item, own, here):
                reason = f"the workspace's configuration lacks {listed(missing)}, which gates it"
                items[item.id], entry = new_items.paused(item, reason)
                run.report.skipped += [entry] if items is run.new else []


def with_known_traits(run: Run, item: ImportedItem) -> ImportedItem:
    known = run.change.state.workspace.config.traits
    unknown = [trait for trait in item.traits if trait not in known]
    return new_items.without_traits(item, unknown) if unknown else item


async def move_items(run: Run, waits: list[Wait]) -> list[Wait]:
    """Give updated items their new parents. Gives `waits` with those that this adds."""
    if not run.moving:
        return waits
    links = [cycles.for_parent(new, child) if new else [] for child, new in run.moving.items()]
    stored = await run.stored_waits(waits + [wait for link in links for wait in link])
    closing = cycles.closing_links(waits + stored, links)
    for index, (child, parent) in enumerate(run.moving.items()):
        item = run.change.state.items[child]
        if index in closing:
            reason = f"the parent of {child} would close a cycle: {closing[index].message}"
            run.skip(run.known[child].where, reason)
        if (parent_id := None if index in closing else parent) != item.parent_id:
            update_item(run.importing, item, {"parent_id": parent_id})
    return waits + [wait for n, link in enumerate(links) if n not in closing for wait in link]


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
