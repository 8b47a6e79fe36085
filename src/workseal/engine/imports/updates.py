"""Decides on a file's changes to items that are here already."""

from collections.abc import Sequence
from dataclasses import replace

from workseal.engine.change import Change
from workseal.engine.imports import matching, writings
from workseal.engine.imports.actions import DropImportedLink, ImportFields, ImportMove
from workseal.engine.imports.run import Run
from workseal.engine.large.chunks import in_chunks
from workseal.engine.prefetch import Load, want_each
from workseal.engine.working_set import WorkingSet
from workseal.rules.imports import new_items, reimports
from workseal.rules.imports.backlog import ImportedItem
from workseal.rules.imports.reimports import Imported, State
from workseal.rules.work import cycles
from workseal.rules.work.dependencies import Dependency, DependencyKey, Link
from workseal.rules.work.roles import Outcome, Role

Thresholds = dict[DependencyKey, Role | None]


async def take_changes(run: Run) -> None:
    """Update each item that nobody has touched here, and report the others that differ.

    A new parent is only noted in `run.moving`, since it must pass the check for cycles.
    """
    outline = run.file.outline
    edges = [*outline.dependencies, *new_items.passed_on(outline)] if run.known else []
    wanted = {link.key: link.threshold for link in map(new_items.link_of, edges)}
    async for reading, some in in_chunks(run.change, [*run.known, *run.gone]):
        await reading.state.load(want_each((Load.ITEM, Load.INCOMING), some))
        for item_id, before in (await _recalled(run, reading.state, some)).items():
            if item_id in run.known:
                item, _ = run.item(item_id)
                await _take(run, reading, item, before, wanted)
                writings.add_new_notes(run, item, before)
            elif run.states[item_id][0] is not Role.TERMINAL and _may_take(
                run, item_id, before, item_id, "it is no longer there"
            ):
                _move(run, item_id, reimports.CANCELLED, None)


async def _take(
    run: Run, reading: Change, item: ImportedItem, before: Imported, wanted: Thresholds
) -> None:
    fields = reimports.changed_fields(before, item)
    notes = reimports.changed_notes(before, item)
    stale = _stale_links(run, reading.state, item.id, before, wanted)
    parent_id, target = _parent_of(run, item, before), reimports.state_of(item)
    differing = [*fields, *(str(note.key) for note in notes)]
    differing += ["status"] if before.state != target else []
    differing += ["parent"] if parent_id != before.parent_id else []
    differing += ["dependencies"] if stale else []
    is_finished = "status" in differing and target[1] is Outcome.DONE
    if (
        (is_finished and _must_land(run, reading.state, item))
        or not differing
        or not _may_take(run, item.id, before, item.where, ", ".join(differing))
    ):
        run.report.unchanged += 1
        return
    if fields:
        run.actions.add(ImportFields(replace(item, notes=()), tuple(fields)))
    _move(run, item.id, target, item.status_label)
    for note in notes:
        await writings.replace_note(run, reading, item.id, note)
    for edge in stale:
        run.actions.add(DropImportedLink(Link(*edge.key, edge.unblock_at)))
        run.dropped.add(edge.key)
        run.dropped_waits.update(cycles.for_link(edge))
    if parent_id != before.parent_id:
        run.moving[item.id] = parent_id
        if before.parent_id:
            run.dropped_waits.update(cycles.for_parent(before.parent_id, item.id))


async def _recalled(run: Run, state: WorkingSet, ids: Sequence[str]) -> dict[str, Imported]:
    """An item counts as touched if the file would finish it over work that was added here."""
    before = await matching.recall(run, state, ids)
    finishing = (i for i in ids if i in run.gone or run.known[i].role is Role.TERMINAL)
    if parents := [item_id for item_id in finishing if state.items[item_id].open_children]:
        for row in await state.storage.rows("imports/with_local_work", ids=parents):
            before[row["id"]] = replace(before[row["id"]], is_touched=True)
    return before


def _must_land(run: Run, state: WorkingSet, item: ImportedItem) -> bool:
    """Agents can edit the file, so its word doesn't complete code. Reports the item if so."""
    if not state.workflow(state.items[item.id]).code.is_required:
        return False
    run.skip(item.where, f"{item.id} is done in the file, but here it completes only by landing")
    run.report.outdated += 1
    return True


def _may_take(run: Run, item_id: str, before: Imported, where: str, what: str) -> bool:
    """Counts the item as updated or as outdated, and reports why if it is the latter."""
    if run.update and not before.is_touched:
        run.report.updated += 1
        return True
    why = (
        "it was touched here, so it stays as it is" if before.is_touched else "--update takes that"
    )
    run.skip(where, f"{item_id} has changed in the file ({what}): {why}")
    run.report.outdated += 1
    return False


def _parent_of(run: Run, item: ImportedItem, before: Imported) -> str | None:
    """A parent that isn't the file's, such as one given with `under`, is not the file's to drop."""
    if item.parent_id:
        return item.parent_id if run.exists(item.parent_id) else before.parent_id
    is_files = before.parent_id in run.known or before.parent_id in run.gone
    return run.under if is_files else before.parent_id


def _stale_links(
    run: Run, state: WorkingSet, item_id: str, before: Imported, wanted: Thresholds
) -> list[Dependency]:
    """Imported dependencies between the file's items that it has since dropped or changed."""
    return [
        edge
        for edge in state.dependencies.where(Load.INCOMING, item_id)
        if edge.attribution.seq in before.link_seqs
        and (edge.from_id in run.known or edge.from_id in run.gone)
        and (edge.key not in wanted or wanted[edge.key] is not edge.threshold)
    ]


def _move(run: Run, item_id: str, target: State, label: str | None) -> None:
    if run.states[item_id] != target:
        run.actions.add(ImportMove(item_id, *target, label))
        run.states[item_id] = target
