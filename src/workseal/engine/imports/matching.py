"""Which of a file's items are new, and which are here already."""

from collections.abc import Iterable

import orjson

from workseal.engine.imports.run import Run
from workseal.engine.large.chunks import in_chunks
from workseal.engine.prefetch import Load, want_all
from workseal.engine.working_set import WorkingSet
from workseal.records import decoding
from workseal.refusals import require
from workseal.rules.imports import reimports
from workseal.rules.imports.reimports import Imported, Match


async def match_items(run: Run) -> None:
    """Refuses a file whose ids mean other items here, unless it may update them."""
    file, outline = run.file, run.file.outline
    named = {end for edge in outline.dependencies for end in (edge.from_id, edge.to_id)}
    named |= {item.parent_id for item in outline.items if item.parent_id}
    named |= {*outline.deleted_ids, *file.ids_in_history, *file.ids_in_plans}
    deleted_ids, times = set(outline.deleted_ids), set()
    found: dict[Match, list[str]] = {match: [] for match in Match}
    deleted_here = []
    async for reading, some in in_chunks(
        run.change, [*file.places, *named.difference(file.places)]
    ):
        state = reading.state
        await state.load(want_all(Load.USED_ID, some))
        run.used.update(used := [item_id for item_id in some if state.used_ids.get(item_id)])
        state.count_as_loaded(want_all(Load.ITEM, set(some).difference(used)))
        await state.load(want_all(Load.ITEM, used))
        stored = {item.id: item for item in filter(None, map(state.items.get, used))}
        run.states |= {item.id: (item.role, item.outcome) for item in stored.values()}
        given = [outline.items[file.places[i]] for i in some if i in file.places]
        before = await recall(run, state, (item.id for item in given if not item.created_at))
        for item in given:
            if here := stored.get(item.id):
                run.known[item.id] = item
                title = before[item.id].fields["title"] if item.id in before else None
                found[reimports.match(here, title, item, run.origin, run.update)].append(item.id)
                times |= set() if item.created_at else {here.created_at.isoformat()}
            elif item.id in run.used:
                run.skip(item.where, f"{item.id} was deleted here, and ids are never reused")
            else:
                run.new[item.id] = item
        deleted_here += [
            item.id
            for item in stored.values()
            if item.id in deleted_ids and item.id not in file.places
            if reimports.is_of_format(item, run.origin)
        ]
    require(reimports.ids_clash(found[Match.FOREIGN]))

    replaced = found[Match.REPLACED] + await _swapped(run, found[Match.SAME])
    left_behind = await _left_behind(run, replaced, times)
    moved = [*replaced, *left_behind]
    require(None if run.update else reimports.ids_moved(moved))
    require(reimports.touched_ids_moved(await _in_use(run, moved)))
    run.gone = dict.fromkeys(left_behind + deleted_here)


async def recall(run: Run, state: WorkingSet, item_ids: Iterable[str]) -> dict[str, Imported]:
    """Read what has happened to those of these items that `run.states` has."""
    before = {}
    if ids := [item_id for item_id in dict.fromkeys(item_ids) if item_id in run.states]:
        for row in await state.storage.rows("imports/history", ids=ids):
            events = [decoding.event(event) for event in row["imported"]]
            before[row["id"]] = reimports.replayed(events, row["notes"], row["is_touched"])
            removals = map(orjson.loads, row["removals"])
            run.removed |= {(edge["from"], edge["to"], edge["kind"]) for edge in removals}
    return before


async def meet(run: Run, state: WorkingSet, item_ids: Iterable[str]) -> dict[str, Imported]:
    """As `recall`, for items that the file may not name."""
    await state.load(want_all(Load.ITEM, ids := list(item_ids)))
    for item in filter(None, map(state.items.get, ids)):
        run.states.setdefault(item.id, (item.role, item.outcome))
    return await recall(run, state, ids)


async def _swapped(run: Run, ids: list[str]) -> list[str]:
    """Items whose title the file has moved to a new id. Tasks made together share their time."""
    arrivals = {(item.title, item.created_at) for item in run.new.values()}
    times, swapped = {time for _, time in arrivals}, []
    suspects = [item_id for item_id in ids if run.known[item_id].created_at in times]
    async for reading, some in in_chunks(run.change, suspects):
        before = await recall(run, reading.state, some)
        swapped += [
            item.id
            for item in map(run.known.__getitem__, some)
            if (title := before[item.id].fields["title"]) != item.title
            and (title, item.created_at) in arrivals
        ]
    return swapped


async def _left_behind(run: Run, replaced: list[str], times: set[str]) -> list[str]:
    """Items that the file no longer has, because their work now has another id there.

    They are the imported descendants of a replaced item, and any item whose title has moved.
    `times` are those of the imports that brought items with no time of their own.
    """
    state = run.change.state
    arrivals = (*run.new.values(), *(run.known[item_id] for item_id in replaced))
    titles = [item.title for item in arrivals if not (item.created_at or item.parent_id)]
    moved: list[str] = []
    if titles and times:
        rows = await state.storage.rows("imports/came_together", titles=titles, times=list(times))
        moved = [row["id"] for row in rows if row["id"] not in run.known]
    await state.load(want_all(Load.ITEM, replaced + moved))
    roots = [state.items[item_id] for item_id in (*replaced, *moved)]
    await state.load(want_all(Load.SUBTREE, (root.id for root in roots if root.children)))
    left = [
        item.id
        for root in roots
        for item in (root, *await state.descendants(root))
        if item.id not in run.known and item.origin == root.origin
    ]
    before = await meet(run, state, left)
    return [
        item_id for item_id in dict.fromkeys(left) if before[item_id].state != reimports.CANCELLED
    ]


async def _in_use(run: Run, ids: list[str]) -> list[str]:
    """Those that were touched here, or that were given a child or a dependent here."""
    state = run.change.state
    await state.load(want_all(Load.OUTGOING, ids))
    edges = {item_id: await state.dependents(item_id) for item_id in ids}
    before = await meet(run, state, [*ids, *(e.to_id for some in edges.values() for e in some)])
    return [
        item_id
        for item_id in ids
        if before[item_id].is_touched
        or any(child.origin is None for child in state.items.where(Load.SUBTREE, item_id))
        or any(
            edge.attribution.trusted and (edge.attribution.seq not in before[edge.to_id].link_seqs)
            for edge in edges[item_id]
        )
    ]
