"""Creating items, one or a whole plan at a time."""

from collections.abc import Sequence

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want_all
from workseal.refusals import not_found, require
from workseal.resolvers.roots import mutation, write
from workseal.resolvers.steps import dependencies
from workseal.resolvers.steps import items as steps
from workseal.resolvers.steps.cascades import reopen_above
from workseal.resolvers.steps.duplicates import follow_links
from workseal.resolvers.steps.notes import write_note
from workseal.resolvers.steps.stashes import adopt, sees_plan
from workseal.rules.config.workflows import unknown_traits
from workseal.rules.trust.actors import Access, confined
from workseal.rules.trust.callers import unverified
from workseal.rules.work import cycles, item_creation, plans
from workseal.rules.work import items as rules
from workseal.rules.work.cascades import takes_no_child
from workseal.rules.work.dependencies import Link, check_link
from workseal.rules.work.item_creation import NewItem
from workseal.schema.context import Info
from workseal.schema.dependencies import DependencyInput
from workseal.schema.items import Item
from workseal.schema.plans import ItemInput


@mutation(Item, Access.WORK, quarantine=True)
async def create_item(info: Info, input: ItemInput) -> rules.Item:
    """Create one item, in QUEUE."""
    new = input.value()
    require(*item_creation.check_item("input.", new))
    [item] = await _create(info, [new], [])
    return item


@mutation(list[Item], Access.WORK, quarantine=True)
async def create_items(
    info: Info, items: list[ItemInput], dependencies: list[DependencyInput] | None = None
) -> list[rules.Item]:
    """A whole plan of up to 5,000 items, all or nothing. Parents and dependencies may name the
    `ref` or `id` of an item in the same call."""
    new_items = [item.value() for item in items]
    links = [edge.link() for edge in dependencies or ()]
    require(*item_creation.check_plan(new_items, links))
    return await _create(info, new_items, links)


async def _create(info: Info, new_items: list[NewItem], links: list[Link]) -> list[rules.Item]:
    stored = item_creation.stored_names(new_items, links)
    chosen = [new.id for new in new_items if new.id]
    has_roots = any(new.parent_id is None for new in new_items)
    slugs = {note.plan for new in new_items for note in new.notes if note.plan is not None}

    async def apply(change: Change) -> list[str]:
        graph = change.graph
        # Quarantine takes items and notes, and nothing else.
        if not change.caller.actor and (links or slugs or any(new.blocked_by for new in new_items)):
            raise unverified(change.caller)
        named = filter(None, map(graph.items.get, {new.parent_id or "" for new in new_items}))
        parents = [parent for parent in named if parent.id in stored and change.sees(parent)]
        traits = list(dict.fromkeys(t for new in new_items for t in new.fields.get("traits", ())))
        require(
            *(rules.id_taken(item_id) for item_id in chosen if graph.used_ids.get(item_id)),
            *[not_found("item", name) for name in stored if not await change.find(name)],
            *[not_found("plan", slug) for slug in slugs if not await sees_plan(change, slug)],
            confined(change.actor, "An item with no parent")
            if change.caller.actor and has_roots
            else None,
            *(
                takes_no_child(p, graph.ancestors(p), graph.workflow(p), bool(change.caller.actor))
                for p in parents
            ),
            unknown_traits(traits, graph.workspace.rules),
        )
        made = iter(await steps.fresh_ids(change, len(new_items) - len(chosen), set(chosen)))
        ids = [new.id or next(made) for new in new_items]
        await _add(change, *item_creation.with_ids(new_items, links, ids))
        return ids

    wants = (
        want_all(Fact.ITEM, stored) | want_all(Fact.USED_ID, chosen) | want_all(Fact.PLAN, slugs)
    )
    done = await write(info, apply, wants)
    return await done.reader(own_items=done.result).items(done.result)


async def _add(change: Change, new_items: dict[str, NewItem], links: Sequence[Link]) -> None:
    # A ref and an id may turn out to be one item.
    require(*(check_link("dependencies.", link) for link in links))
    waits = []
    for item_id, new in new_items.items():
        placing = {"parent_id": new.parent_id} if new.parent_id else {}
        steps.create_item(change, item_id, {**new.fields, **placing})
        waits += cycles.for_parent(new.parent_id, item_id) if new.parent_id else []
    waits += await dependencies.add_links(change, links)
    await dependencies.refuse_cycle(change, waits, list(new_items))
    await follow_links(change, links)
    await reopen_above(change, new_items)
    for item_id, new in new_items.items():
        for note in new.notes:
            body = note.body or ""
            if note.plan is not None:
                body = _section(change, note.plan, note.heading or "")
                adopt(change, note.plan, item_creation.top_of(item_id, new_items))
            await write_note(change, change.graph.items[item_id], note.key, body)


def _section(change: Change, slug: str, heading: str) -> str:
    """The copy goes under the caller's name, so it must not come from a plan that is withheld."""
    plan = change.graph.plans[slug]
    require(None if plan.attribution.trusted else rules.withheld(slug))
    return plans.section(plan, heading)
