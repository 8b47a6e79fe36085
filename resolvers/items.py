"""Reading and editing items."""

from typing import Any

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want
from workseal.graph.read import listings
from workseal.refusals import require
from workseal.resolvers.roots import mutation, query, write
from workseal.resolvers.steps import items as steps
from workseal.resolvers.steps.cascades import reopen_above
from workseal.resolvers.steps.dependencies import refuse_cycle
from workseal.resolvers.steps.leases import take_leases
from workseal.resolvers.steps.task_states import refuse_shedding
from workseal.rules.config.workflows import unknown_traits
from workseal.rules.trust.actors import Access, confined
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import amendments, cycles, edits
from workseal.rules.work import items as rules
from workseal.rules.work.cascades import takes_no_child
from workseal.rules.work.items import ItemOrder
from workseal.rules.work.obstacles import lender_left, resource_busy
from workseal.rules.work.roles import Role
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.dependencies import read_with_blockers
from workseal.schema.filters import ItemFilter, resolved
from workseal.schema.items import Item, ItemConnection
from workseal.schema.plans import ItemPatch


@query(Item | None)
async def item(info: Info, id: ID, trust: Trust | None = None) -> rules.Item | None:
    """One item, or null if there is none. One that the trust level hides is refused as WITHHELD."""
    reader = open_reader(info, trust)
    await read_with_blockers(info, id)
    return await reader.item_or_none(id)


@query(ItemConnection)
async def items(
    info: Info,
    filter: ItemFilter | None = None,
    order: ItemOrder | None = ItemOrder.OLDEST,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
    trust: Trust | None = None,
) -> Connection[rules.Item]:
    """The workspace's items, finished ones too."""
    reader = open_reader(info, trust)
    listing = listings.items(await resolved(filter, reader), order or ItemOrder.OLDEST)
    return Connection(reader, listing, None, first, after)


@mutation(Item, Access.WORK)
async def update_item(
    info: Info, id: ID, patch: ItemPatch, if_version: int | None = None
) -> rules.Item:
    """Edit an item. Absent fields stay; null clears. What loosens a gate, and editing the text of
    another's item, are for MAINTAIN."""
    given = patch.value()
    require(*rules.check_fields("patch.", given), *amendments.check_amendments(given))

    async def apply(change: Change) -> None:
        graph = change.graph
        before = await change.item(id)
        fields = await _replacements(change, before, given)
        changes = await steps.differences(change, before, fields)
        named = None if fields.get("parent_id") is None else await change.item(fields["parent_id"])
        parent = named if "parent_id" in changes else None
        require(
            *edits.edit_obstacles(before, changes, change.actor, graph.workspace.rules, graph.now),
            rules.version_differs(before, if_version),
            confined(change.actor, "An item with no parent")
            if "parent_id" in changes and not parent
            else None,
            unknown_traits(changes.get("traits"), graph.workspace.rules),
            takes_no_child(
                parent, graph.ancestors(parent), graph.workflow(parent), before.keeps_parent_open
            )
            if parent
            else None,
        )
        if "parent_id" in changes:
            kept = {item.id for item in (parent, *graph.ancestors(parent))} if parent else set()
            left = [item.id for item in graph.ancestors(before) if item.id not in kept]
            await refuse_shedding(change, f"Moving {id}", left)
        if parent:
            await refuse_cycle(change, cycles.for_parent(parent.id, id), moving=id)
        if changes:
            steps.update_item(change, before, changes, amendments.as_logged(changes, given))
            await _follow_edit(change, before)
        elif not (before.trusted or graph.workspace.default_trust is Trust.ANY):
            require(rules.withheld(id))  # It wrote nothing, so this would be a plain read.

    # A move runs alone, since a batch finds the workers below an item once, and it changes them.
    wants = want(Fact.ITEM, id, given.get("parent_id"))
    done = await write(info, apply, wants, runs_alone="parent_id" in given)
    return await done.own_item(id)


async def _replacements(change: Change, item: rules.Item, patch: dict[str, Any]) -> dict[str, Any]:
    """Worked out under the write lock, so that two callers who add at once lose nothing."""
    metadata = None
    if amendments.amends_metadata(patch):
        await change.graph.load(want(Fact.TEXT, item.id))
        metadata = change.graph.texts[item.id].metadata
    require(amendments.metadata_has_no_keys(item, metadata, patch))
    present = {"tags": item.tags, "traits": item.traits, "metadata": metadata}
    fields = amendments.as_replacements(present, patch)
    grown = {name: value for name, value in fields.items() if value is not patch.get(name)}
    require(*rules.check_fields("The item's new ", grown))
    return fields


async def _follow_edit(change: Change, before: rules.Item) -> None:
    """An edit can give a finished parent a child, or change what an item may or must lease."""
    graph = change.graph
    after = graph.items[before.id]
    if after.parent_id != before.parent_id:
        await _refuse_shared_leases(change, after)
        await reopen_above(change, [after.id])
    if (
        after.role is Role.WORK
        and graph.workflow(after).exclusive != graph.workflow(before).exclusive
    ):
        require(resource_busy(await graph.item_facts(after.id)))
        await take_leases(change, after.id)


async def _refuse_shared_leases(change: Change, moved: rules.Item) -> None:
    graph = change.graph
    branch = {item.id: item for item in (moved, *await graph.descendants(moved))}
    for item in branch.values():
        if item.leased:
            require(lender_left(await graph.item_facts(item.id), branch))
