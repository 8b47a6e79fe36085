"""Deleting items, and bringing them back."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want, want_all
from workseal.graph.read import lookups
from workseal.graph.settling import settle
from workseal.refusals import Refusal, not_found, require, too_large
from workseal.resolvers.roots import Done, mutation, write
from workseal.resolvers.steps.deletion import delete_tree
from workseal.resolvers.steps.restoring import Restoring
from workseal.rules.events import Event
from workseal.rules.trust.actors import Access
from workseal.rules.work import deletion, items
from workseal.schema.context import Info
from workseal.schema.deletion import Deleted, Deletion, Undeleted, Undeletion


@mutation(list[ID], Access.MAINTAIN)
async def delete_item(info: Info, id: ID, recursive: bool | None = False) -> list[str]:
    """Delete one item as `deleteItems` does, and give only the ids deleted."""

    async def apply(change: Change) -> Any:
        return (await _delete(change, [id], bool(recursive)))["ids"]

    return list((await _write(info, apply, [id])).result)


@mutation(Deletion, Access.MAINTAIN)
async def delete_items(info: Info, ids: list[ID], recursive: bool | None = False) -> Deleted:
    """Take items out of every read, and with `recursive` all below them, until `undeleteItem`.
    Their events stay in the log. An AGENT can't delete what a host's notes bind."""
    if len(ids) > items.MOST_AT_ONCE:
        raise Refusal(too_large("ids", f"{items.MOST_AT_ONCE:,} items", "Send it in parts."))

    async def apply(change: Change) -> Any:
        return await _delete(change, ids, bool(recursive))

    done = await _write(info, apply, ids)
    reader, result = done.reader(), done.result
    claims = [await done.record(lookups.CLAIM, seq, reader) for seq in result["claims"]]
    return Deleted(result["ids"], claims, result["unblocked"])


@mutation(Undeletion, Access.MAINTAIN)
async def undelete_item(info: Info, id: ID) -> Undeleted:
    """Bring back a deleted item and those that were deleted with it, each in its place and role,
    with its notes, gates and dependencies. Nobody holds them."""

    async def apply(change: Change) -> dict[str, list[str]]:
        restoring, deleted = Restoring(change), await _deletion_of(change, id)
        require(await restoring.why_not(deleted))
        await restoring.tree(deleted)
        await restoring.dependencies()
        is_scoped = change.caller.scope is not None
        hidden = ["A dependency can't come back"] if restoring.left_out else []
        return {"ids": restoring.item_ids, "left_out": hidden if is_scoped else restoring.left_out}

    done = await write(info, apply, want(Fact.ITEM, id) | want(Fact.HISTORY, id), runs_alone=True)
    return Undeleted(done.result["ids"], done.result["left_out"])


async def _write(info: Info, apply: Callable[[Change], Awaitable[Any]], ids: Sequence[str]) -> Done:
    """Alone, since a batch finds the workers below an item once, and this changes them."""
    wants = want_all(Fact.ITEM, ids) | want_all(Fact.OUTGOING, ids)
    return await write(info, apply, wants, runs_alone=True)


async def _delete(change: Change, ids: Sequence[str], recursive: bool) -> dict[str, Any]:
    graph, gone, claims = change.graph, list[str](), list[int]()
    roots = [await change.item(item_id) for item_id in dict.fromkeys(ids)]
    require(*(deletion.has_children(root, recursive) for root in roots))
    named = {root.id for root in roots}
    for root in [r for r in roots if named.isdisjoint(above.id for above in graph.ancestors(r))]:
        tree, ended = await delete_tree(change, root)
        gone += tree
        claims += [claim.seq for claim in ended]
    ready = [item.id for item in await settle(graph) if item.trusted and change.sees(item)]
    return {"ids": gone, "claims": claims, "unblocked": ready}


async def _deletion_of(change: Change, item_id: str) -> Event:
    if await change.find(item_id):
        raise Refusal(deletion.not_deleted(item_id))
    history, scope = await change.graph.history(item_id), change.caller.scope
    parent_id = deletion.parent_in(history)
    is_in_scope = scope in (None, item_id) or (parent_id and await change.find(parent_id))
    if is_in_scope and (deleted := deletion.deletion_in(history)):
        return deleted
    raise Refusal(not_found("deleted item", item_id))
