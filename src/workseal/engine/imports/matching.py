"""Which of a file's items are new, and which are here already."""

import orjson

from workseal.engine.imports.run import Run
from workseal.engine.prefetch import Load, want_all
from workseal.records import decoding
from workseal.refusals import require
from workseal.rules.imports import reimports
from workseal.rules.imports.reimports import Match
from workseal.rules.work.items import Item


async def match_items(run: Run) -> None:
    """Refuses a file whose ids mean other items here, unless it may update them."""
    state, backlog = run.change.state, run.backlog
    ids = [item.id for item in backlog.items] + [event.item_id for event in backlog.events]
    named = [end for edge in backlog.dependencies for end in (edge.from_id, edge.to_id)]
    named += [item.parent_id for item in backlog.items if item.parent_id]
    named += [plan.adopted_by for plan in backlog.plans if plan.adopted_by]
    named += backlog.deleted_ids
    await state.load(want_all(Load.USED_ID, ids + named))
    state.count_as_loaded(
        want_all(Load.ITEM, (i for i in ids + named if not state.used_ids.get(i)))
    )
    await state.load(want_all(Load.ITEM, ids + named))
    run.seen_before = {item_id for item_id in ids if state.used_ids.get(item_id)}
    await recall(run, [*ids, *backlog.deleted_ids, *(edge.to_id for edge in backlog.dependencies)])

    found: dict[Match, list[str]] = {match: [] for match in Match}
    for item in backlog.items:
        if stored := state.items.get(item.id):
            run.known[item.id] = item
            before = run.before[item.id]
            found[reimports.match(stored, before, item, backlog.origin, run.update)].append(item.id)
        elif item.id in run.seen_before:
            run.skip(item.where, f"{item.id} was deleted here, and ids are never reused")
        else:
            run.new[item.id] = item
    require(reimports.ids_clash(found[Match.FOREIGN]))

    replaced = found[Match.REPLACED] + _swapped(run, found[Match.SAME])
    left_behind = await _left_behind(run, replaced)
    moved = [*replaced, *left_behind]
    require(None if run.update else reimports.ids_moved(moved))
    require(reimports.touched_ids_moved(await _in_use(run, moved)))
    deleted = filter(None, map(state.items.get, backlog.deleted_ids))
    run.gone = left_behind + [
        item.id
        for item in deleted
        if item.id not in run.known and reimports.is_of_format(item, backlog.origin)
    ]


async def recall(run: Run, item_ids: list[str]) -> None:
    """Read what has happened to those of these items that are here."""
    state = run.change.state
    ids = [i for i in dict.fromkeys(item_ids) if state.items.get(i) and i not in run.before]
    if not ids:
        return
    await state.storage.flush()
    for row in await state.storage.rows("imports/history", ids=ids):
        events = [decoding.event(event) for event in row["imported"]]
        run.before[row["id"]] = reimports.replayed(events, row["notes"], row["is_touched"])
        removals = map(orjson.loads, row["removals"])
        run.removed |= {(edge["from"], edge["to"], edge["kind"]) for edge in removals}


def _swapped(run: Run, ids: list[str]) -> list[str]:
    """Items whose title the file has moved to a new id. Tasks made together share their time."""
    arrivals = {(item.title, item.created_at) for item in run.new.values()}
    return [
        item.id
        for item in map(run.known.__getitem__, ids)
        if (title := run.before[item.id].fields["title"]) != item.title
        and (title, item.created_at) in arrivals
    ]


async def _left_behind(run: Run, replaced: list[str]) -> list[str]:
    """Items that the file no longer has, because their work now has another id there.

    They are the imported descendants of a replaced item, and any item whose title has moved.
    """
    state = run.change.state
    arrivals = (*run.new.values(), *(run.known[item_id] for item_id in replaced))
    titles = [item.title for item in arrivals if not (item.created_at or item.parent_id)]
    times = {state.items[i].created_at for i, item in run.known.items() if not item.created_at}
    moved: list[str] = []
    if titles and times:
        given = {"titles": titles, "times": [time.isoformat() for time in times]}
        rows = await state.storage.rows("imports/came_together", **given)
        moved = [row["id"] for row in rows if row["id"] not in run.known]
    await state.load(want_all(Load.ITEM, moved))
    roots = [state.items[item_id] for item_id in (*replaced, *moved)]
    await state.load(want_all(Load.SUBTREE, (root.id for root in roots if root.children)))
    left = {
        item.id: item
        for root in roots
        for item in (root, *await state.descendants(root))
        if item.id not in run.known and item.origin == root.origin
    }
    await recall(run, list(left))
    return [item.id for item in left.values() if not _was_dropped(run, item)]


def _was_dropped(run: Run, item: Item) -> bool:
    return run.before[item.id].state == reimports.CANCELLED


async def _in_use(run: Run, ids: list[str]) -> list[str]:
    """Those that were touched here, or that were given a child or a dependent here."""
    state = run.change.state
    await state.load(want_all(Load.OUTGOING, ids))
    edges = {item_id: await state.dependents(item_id) for item_id in ids}
    await recall(run, [edge.to_id for some in edges.values() for edge in some])
    return [
        item_id
        for item_id in ids
        if run.before[item_id].is_touched
        or any(child.origin is None for child in state.items.where(Load.SUBTREE, item_id))
        or any(
            edge.attribution.trusted
            and (edge.attribution.seq not in run.before[edge.to_id].link_seqs)
            for edge in edges[item_id]
        )
    ]
