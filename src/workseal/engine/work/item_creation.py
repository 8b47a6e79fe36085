"""Creating items, one or many at a time."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.prefetch import Load, Wanted, want_all
from workseal.engine.work.cascades import reopen_above
from workseal.engine.work.cycle_checks import refuse_cycle
from workseal.engine.work.duplicates import follow_new_links
from workseal.engine.work.items import create_item
from workseal.engine.work.links import add_links
from workseal.engine.work.notes import write_note
from workseal.engine.work.plans import adopt, sees_plan
from workseal.engine.working_set import WorkingSet
from workseal.records.kinds import PLANS
from workseal.refusals import Checks, not_found, require
from workseal.rules.config.workflows import unknown_traits
from workseal.rules.trust.actors import Access, confined
from workseal.rules.trust.callers import unverified
from workseal.rules.work import cycles, item_creation, items, plans
from workseal.rules.work.cascades import takes_no_child
from workseal.rules.work.dependencies import Link, check_link
from workseal.rules.work.item_creation import NewItem

_ID_BLOCK = 64


@dataclass(frozen=True)
class CreateItems(Command[list[str]]):
    """Create items with their dependencies and first notes. Returns their ids."""

    new_items: Sequence[NewItem]
    links: Sequence[Link] = ()

    access = Access.WORK
    is_open_to_quarantine = True

    def check(self) -> Checks:
        return item_creation.check_items(self.new_items, self.links)

    def prefetch(self) -> Wanted:
        return (
            want_all(Load.ITEM, self._existing_ids)
            | want_all(Load.USED_ID, self._chosen_ids)
            | want_all(PLANS, self._slugs)
        )

    async def apply(self, change: Change) -> list[str]:
        await change.state.load(self.prefetch())
        await self._require_allowed(change)
        count = len(self.new_items) - len(self._chosen_ids)
        fresh = iter(await _fresh_ids(change.state, count, set(self._chosen_ids)))
        ids = [new.id or next(fresh) for new in self.new_items]
        await _add(change, *item_creation.with_ids(self.new_items, self.links, ids))
        return ids

    async def _require_allowed(self, change: Change) -> None:
        state, actor, new_items = change.state, change.caller.actor, self.new_items
        # The quarantine takes items and notes, and nothing else.
        if not actor and (self.links or self._slugs or any(new.blocked_by for new in new_items)):
            raise unverified(change.caller)
        existing = {name: await change.item_or_none(name) for name in self._existing_ids}
        parent_ids = dict.fromkeys(new.parent_id for new in new_items)
        parents = [parent for name in parent_ids if name and (parent := existing.get(name))]
        traits = list(dict.fromkeys(t for new in new_items for t in new.fields.get("traits", ())))
        require(
            *(items.id_taken(name) for name in self._chosen_ids if state.used_ids.get(name)),
            *(not_found("item", name) for name, item in existing.items() if item is None),
            *[not_found("plan", s) for s in self._slugs if not await sees_plan(change, s)],
            confined(actor, "An item with no parent") if actor and None in parent_ids else None,
            *(
                takes_no_child(p, state.ancestors(p), state.workflow(p), bool(actor))
                for p in parents
            ),
            unknown_traits(traits, state.workspace.config),
        )

    @cached_property
    def _existing_ids(self) -> list[str]:
        return item_creation.existing_ids(self.new_items, self.links)

    @cached_property
    def _chosen_ids(self) -> list[str]:
        return [new.id for new in self.new_items if new.id]

    @cached_property
    def _slugs(self) -> set[str]:
        return {note.plan for new in self.new_items for note in new.notes if note.plan is not None}


@dataclass(frozen=True)
class CreateItem(CreateItems):
    """The same for a single item, whose faults are named as those of `input`."""

    def check(self) -> Checks:
        return item_creation.check_item("input.", self.new_items[0])


async def _fresh_ids(state: WorkingSet, count: int, reserved: Collection[str]) -> list[str]:
    """The next ids of the form `w-N`, skipping any that are taken."""
    ids: list[str] = []
    number = first = state.workspace.next_item
    while len(ids) < count:
        # Whole blocks, so that the other commands of the batch find theirs already looked up.
        end = (number + max(count, number - first)) // _ID_BLOCK * _ID_BLOCK + _ID_BLOCK
        await state.load(want_all(Load.USED_ID, (f"w-{n}" for n in range(number, end))))
        while len(ids) < count and number < end:
            if not state.used_ids.get(f"w-{number}") and f"w-{number}" not in reserved:
                ids.append(f"w-{number}")
            number += 1
    if count:
        state.change_workspace(next_item=number)
    return ids


async def _add(change: Change, new_items: dict[str, NewItem], links: Sequence[Link]) -> None:
    # Checked again, since a ref and an id may have turned out to name one item.
    require(*(check_link("dependencies.", link) for link in links))
    waits = []
    for item_id, new in new_items.items():
        placing = {"parent_id": new.parent_id} if new.parent_id else {}
        create_item(change, item_id, {**new.fields, **placing})
        waits += cycles.for_parent(new.parent_id, item_id) if new.parent_id else []
    waits += await add_links(change, links)
    await refuse_cycle(change.state, waits, list(new_items))
    await follow_new_links(change, links)
    await reopen_above(change, new_items)
    for item_id, new in new_items.items():
        for note in new.notes:
            body = note.body or ""
            if note.plan is not None:
                plan = change.state.table(PLANS)[note.plan]
                # The copy goes under the caller's name, so a withheld plan can't be copied.
                require(None if plan.attribution.trusted else items.withheld(plan.slug))
                body = plans.section(plan, note.heading or "")
                adopt(change, plan, item_creation.top_of(item_id, new_items))
            await write_note(change, change.state.items[item_id], note.key, body)
