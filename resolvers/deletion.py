"""Deleting items, and bringing them back."""

from strawberry import ID

from workseal.engine.work.deletion import DeleteItem, DeleteItems, UndeleteItem
from workseal.graph.read import lookups
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import send
from workseal.schema.context import Info
from workseal.schema.deletion import Deleted, Deletion, Undeleted, Undeletion


@mutation(list[ID], DeleteItem)
async def delete_item(info: Info, id: ID, recursive: bool | None = False) -> list[str]:
    """Delete one item as `deleteItems` does, and give only the ids deleted."""
    return (await send(info, DeleteItem(id, bool(recursive)))).result


@mutation(Deletion, DeleteItems)
async def delete_items(info: Info, ids: list[ID], recursive: bool | None = False) -> Deleted:
    """Take items out of every read, and with `recursive` all below them, until `undeleteItem`.
    Their events stay in the log. An AGENT can't delete what a host's notes bind."""
    done = await send(info, DeleteItems(ids, bool(recursive)))
    claims = await done.records(lookups.CLAIM, done.result["claims"])
    return Deleted(done.result["ids"], claims, done.result["unblocked"])


@mutation(Undeletion, UndeleteItem)
async def undelete_item(info: Info, id: ID) -> Undeleted:
    """Bring back a deleted item and those that were deleted with it, each in its place and role,
    with its notes, gates and dependencies. Nobody holds them."""
    done = await send(info, UndeleteItem(id))
    return Undeleted(done.result["ids"], done.result["left_out"])
