"""Takes a file's changes to items that are here already, if the import asks for that."""

from dataclasses import replace
from typing import Any

from workseal.engine.imports import items, writings
from workseal.engine.imports.run import Run
from workseal.engine.prefetch import Load, want_all
from workseal.engine.work.items import update_item
from workseal.engine.work.links import remove_link
from workseal.rules.events import EventKind
from workseal.rules.imports import new_items, reimports
from workseal.rules.imports.backlog import ImportedItem
from workseal.rules.imports.reimports import State
from workseal.rules.work import cycles, moves
from workseal.rules.work.dependencies import Dependency, DependencyKey, Link
from workseal.rules.work.moves import label_after
from workseal.rules.work.roles import Outcome, Role


async def take_changes(run: Run) -> None:
    """Update each item that nobody has touched here, and report the others that differ.

    A new parent is only noted in `run.moving`, since it must pass the check for cycles.
    """
    state = run.change.state
    texts = want_all(Load.TEXT, run.known if run.update else ())
    await state.load(want_all(Load.INCOMING, run.known) | texts)
    await _spare_parents_of_local_work(run)
    edges = [*run.backlog.dependencies, *new_items.passed_on(run.backlog)]
    wanted = {link.key: link for link in map(new_items.link_of, edges)}
    for known in run.known.values():
        item, before = items.with_known_traits(run, known), run.before[known.id]
        fields = reimports.changed_fields(before, item)
        notes = reimports.changed_notes(before, item)
        stale = _stale_links(run, item.id, wanted)
        parent_id = _parent_of(run, item)
        differing = [*fields, *(str(note.key) for note in notes)]
        differing += ["status"] if before.state != reimports.state_of(item) else []
        differing += ["parent"] if parent_id != before.parent_id else []
        differing += ["dependencies"] if stale else []
        is_finished = "status" in differing and reimports.state_of(item)[1] is Outcome.DONE
        is_spared = is_finished and _must_land(run, item.id, item.where)
        if (
            is_spared
            or not differing
            or not _may_take(run, item.id, item.where, ", ".join(differing))
        ):
            run.report.unchanged += 1
            continue
        if fields:
            update_item(run.importing, state.items[item.id], fields)
        _move(run, item.id, reimports.state_of(item), item.status_label)
        for note in notes:
            await writings.add_note(run, item.id, note)
        for edge in stale:
            remove_link(run.importing, edge)
            run.dropped_waits.update(cycles.for_blocker(*edge.key[:2]) if edge.blocks else ())
        if parent_id != before.parent_id:
            run.moving[item.id] = parent_id
            if before.parent_id:
                run.dropped_waits.update(cycles.for_parent(before.parent_id, item.id))

    for item_id in run.gone:
        is_unfinished = state.items[item_id].role is not Role.TERMINAL
        if is_unfinished and _may_take(run, item_id, item_id, "it is no longer there"):
            _move(run, item_id, reimports.CANCELLED, None)


async def _spare_parents_of_local_work(run: Run) -> None:
    """An item counts as touched if the file would finish it over work that was added here."""
    state = run.change.state
    finishing = [item.id for item in run.known.values() if item.role is Role.TERMINAL]
    parents = [item for i in (*finishing, *run.gone) if (item := state.items[i]).open_children]
    await state.load(want_all(Load.SUBTREE, (parent.id for parent in parents)))
    for parent in parents:
        if any(
            item.keeps_parent_open and not item.origin for item in await state.descendants(parent)
        ):
            run.before[parent.id] = replace(run.before[parent.id], is_touched=True)


def _must_land(run: Run, item_id: str, where: str) -> bool:
    """Agents can edit the file, so its word doesn't complete code. Reports the item if so."""
    state = run.change.state
    if not state.workflow(state.items[item_id]).code.is_required:
        return False
    run.skip(where, f"{item_id} is done in the file, but here it completes only by landing")
    run.report.outdated += 1
    return True


def _may_take(run: Run, item_id: str, where: str, what: str) -> bool:
    """Counts the item as updated or as outdated, and reports why if it is the latter."""
    is_touched = run.before[item_id].is_touched
    if run.update and not is_touched:
        run.report.updated += 1
        return True
    why = "it was touched here, so it stays as it is" if is_touched else "--update takes that"
    run.skip(where, f"{item_id} has changed in the file ({what}): {why}")
    run.report.outdated += 1
    return False


def _parent_of(run: Run, item: ImportedItem) -> str | None:
    """A parent that isn't the file's, such as one given with `under`, is not the file's to drop."""
    before = run.before[item.id].parent_id
    if item.parent_id:
        return item.parent_id if run.exists(item.parent_id) else before
    return run.under if before in run.known or before in run.gone else before


def _stale_links(run: Run, item_id: str, wanted: dict[DependencyKey, Link]) -> list[Dependency]:
    """Imported dependencies between the file's items that it has since dropped or changed."""
    return [
        edge
        for edge in run.change.state.dependencies.where(Load.INCOMING, item_id)
        if edge.attribution.seq in run.before[item_id].link_seqs
        and (edge.from_id in run.known or edge.from_id in run.gone)
        and (edge.key not in wanted or wanted[edge.key].threshold is not edge.threshold)
    ]


def _move(run: Run, item_id: str, target: State, label: str | None) -> None:
    """Log the other tool's move. It passes no gate, takes no claim and doesn't cascade."""
    change, state = run.importing, run.change.state
    item = state.items[item_id]
    for trigger, role in reimports.moves_between((item.role, item.outcome), target):
        was = item.role
        shown = label or label_after(trigger, item.status_label, state.workspace.config, False)
        item = moves.moved(item, trigger, role, change.actor, change.next_attribution)
        state.items.put(item_id, item := item._replace(status_label=shown))
        facts = {"trigger": trigger, "from": was, "to": role, "outcome": item.outcome}
        more: dict[str, Any] = {"reliedOn": []} | ({"statusLabel": shown} if shown else {})
        change.log(EventKind.ITEM_ADVANCED, item_id, facts | more)
