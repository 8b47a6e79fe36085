"""Deleting items."""

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want
from workseal.resolvers.roots import mutation, write
from workseal.resolvers.steps import items as steps
from workseal.rules import edits
from workseal.rules.actors import Access
from workseal.rules.refusals import require
from workseal.schema.context import Info


@mutation(list[ID], Access.MAINTAIN)
async def delete_item(info: Info, id: ID, recursive: bool | None = False) -> list[str]:
    """Delete an item with its notes and dependencies, and with `recursive` all below it. Its
    events and claims stay. Gives the ids removed."""

    async def apply(change: Change) -> list[str]:
        root = await change.item(id)
        require(edits.has_children(root, bool(recursive)))
        return await steps.delete_tree(change, root)

    done = await write(info, apply, want(Fact.ITEM, id) | want(Fact.OUTGOING, id))
    return list(done.result)
