"""Deleting items, and undeleting them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.derived.readiness import update_readiness
from workseal.engine.fleet.roster import agent_of, post
from workseal.engine.fleet.task_states import require_host_to_escape_notes
from workseal.engine.large.actions import Action, Actions
from workseal.engine.large.carrying_out import carry_out
from workseal.engine.large.chunks import AT_ONCE, in_chunks
from workseal.engine.prefetch import Load, Wanted, want, want_each
from workseal.engine.work.holders import end_claim
from workseal.engine.work.leases import free_leases
from workseal.engine.work.links import remove_link
from workseal.engine.work.undeleted_trees import undelete_tree
from workseal.engine.work.undeleting import why_not
from workseal.engine.working_set import WorkingSet
from workseal.records.kinds import kinds_of_items
from workseal.refusals import Checks, Refusal, not_found, require
from workseal.rules.events import Event, EventKind
from workseal.rules.fleet import channels
from workseal.rules.large_changes import ProgressKind
from workseal.rules.trust.actors import Access
from workseal.rules.work import deletion, items
from workseal.rules.work.claims import Claim, HoldEnd
from workseal.rules.work.dependencies import Dependency, DependencyKind
from workseal.rules.work.item_history import parent_in
from workseal.rules.work.items import Item

_MOST_EDGES = 4  # An item with more dependencies gets a `CutLink` action for each.


class Deleted(TypedDict):
    ids: list[str]  # Each after its parent's.
    claims: list[int]  # The live claims that it ended.
    unblocked: list[str]
    unblocked_if_ready: NotRequired[list[str]]  # A large deletion can only name candidates.


class Undeleted(TypedDict):
    ids: list[str]
    left_out: list[str]


@dataclass(frozen=True)
class DeleteItems(Command[Deleted]):
    ids: Sequence[str]
    recursive: bool = False

    access = Access.MAINTAIN
    runs_alone = True

    def check(self) -> Checks:
        return [items.too_many("ids", len(self.ids))]

    def prefetch(self) -> Wanted:
        return want_each((Load.ITEM, Load.OUTGOING), self.ids)

    async def apply(self, change: Change) -> Deleted:
        state, result, actions = change.state, Deleted(ids=[], claims=[], unblocked=[]), Actions()
        roots = {item_id: await change.item(item_id) for item_id in self.ids}
        require(*(deletion.has_children(root, self.recursive) for root in roots.values()))
        tops = [r for r in roots.values() if not any(a.id in roots for a in state.ancestors(r))]
        waiting: list[str] = []
        for root in tops:
            waiting += await _decide_on_tree(change, root, actions, result)
        await carry_out(change, ProgressKind.DELETION, actions)
        if state.workspace.large_change:
            outside = [*set(waiting).difference(result["ids"])]
            parent_ids = [root.parent_id for root in tops if root.keeps_parent_open]
            freed = {*outside, *await state.ids_below(outside), *filter(None, parent_ids)}
            return result | {"unblocked_if_ready": sorted(freed)}
        ready = await update_readiness(state)
        result["unblocked"] = [item.id for item in ready if item.trusted and change.sees(item)]
        return result


@dataclass(frozen=True)
class DeleteItem(Command[list[str]]):
    """As `DeleteItems` for one item. Returns only the ids deleted."""

    id: str
    recursive: bool = False

    access = Access.MAINTAIN
    runs_alone = True

    def prefetch(self) -> Wanted:
        return DeleteItems([self.id]).prefetch()

    async def apply(self, change: Change) -> list[str]:
        return (await DeleteItems([self.id], self.recursive).apply(change))["ids"]


@dataclass(frozen=True)
class UndeleteItem(Command[Undeleted]):
    id: str

    access = Access.MAINTAIN
    runs_alone = True

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.id) | want(Load.HISTORY, self.id)

    async def apply(self, change: Change) -> Undeleted:
        deleted = await self._deletion(change)
        require(await why_not(change.state, deleted))
        ids, left_out = await undelete_tree(change, deleted)
        if left_out and change.caller.scope is not None:  # The reasons may name items outside it.
            left_out = ["A dependency or a gate can't come back"]
        return Undeleted(ids=ids, left_out=left_out)

    async def _deletion(self, change: Change) -> Event:
        if await change.item_or_none(self.id):
            raise Refusal(deletion.not_deleted(self.id))
        history = await change.state.history(self.id)
        parent_id = parent_in(history)
        is_root = change.caller.scope in (None, self.id)
        is_in_scope = is_root or (parent_id and await change.item_or_none(parent_id))
        if is_in_scope and (deleted := deletion.deletion_in(history)):
            return deleted
        raise Refusal(not_found("deleted item", self.id))


async def _decide_on_tree(
    change: Change, root: Item, actions: Actions, result: Deleted
) -> list[str]:
    """Add to `actions` and to `result`. Returns the items that wait for one of the tree's."""
    doing, above = f"Deleting {root.id}", [item.id for item in change.state.ancestors(root)]
    await require_host_to_escape_notes(change, doing, above)
    ids = [root.id, *(await change.state.ids_below([root.id]) if root.children else ())]
    claims: list[Claim] = []
    waiting = []
    async for reading, some in in_chunks(change, ids[::-1], are_more=len(actions) > AT_ONCE):
        state = reading.state
        await require_host_to_escape_notes(reading, doing, some)
        await state.load(want_each((Load.ITEM, Load.OUTGOING, Load.INCOMING), some))
        for item in map(state.items.__getitem__, some):
            claims += filter(None, [item.live_claim(state.now)])
            dependents = (state.items[edge.to_id] for edge in await state.dependents(item.id))
            waiting += [each.id for each in dependents if item.id in each.waiting_for]
            if len(edges := _edges_of(state, item.id)) > _MOST_EDGES:
                for edge in edges:
                    actions.add(CutLink(*edge.key))
            actions.add(Delete(item.id, tuple(ids[1:]) if item.id == root.id else None))
    for claim in reversed(claims):
        actions.add(TellOfDeletion(claim.item_id, claim.actor_id))
        result["claims"].append(claim.seq)
    result["ids"] += ids
    return waiting


@dataclass(frozen=True)
class Delete(Action):
    """The root's event lists the items `below` it, so that they come back together."""

    id: str
    below: tuple[str, ...] | None = None

    def prefetch(self) -> Wanted:
        records = [kind.by("item_id") for kind in kinds_of_items()]
        return want_each((Load.ITEM, Load.OUTGOING, Load.INCOMING, *records), [self.id])

    async def apply(self, change: Change) -> None:
        state, item = change.state, change.state.items[self.id]
        claim = item.live_claim(state.now)
        end_claim(change, item.id, HoldEnd.FORCED)
        await free_leases(change, item.id, HoldEnd.FORCED)
        for kind in kinds_of_items():
            for record in await state.find_all(kind.by("item_id"), item.id):
                state.remove(kind, record)
        for edge in _edges_of(state, item.id):
            remove_link(change, edge, with_item=True)
        facts = {
            "progress": deletion.progress_of(item),
            "schema": state.workspace.config.schema_name(item.type, item.tags),
            "below": self.below,
            "heldBy": claim and claim.actor_id,
        }
        facts = {name: value for name, value in facts.items() if value is not None}
        change.log(EventKind.ITEM_DELETED, item.id, facts)
        state.items.put(item.id, None)


@dataclass(frozen=True)
class CutLink(Action):
    """Remove a dependency ahead of its item, which has too many for one action."""

    from_id: str
    to_id: str
    kind: DependencyKind

    def prefetch(self) -> Wanted:
        return want(Load.BETWEEN, (self.from_id, self.to_id))

    async def apply(self, change: Change) -> None:
        if edge := change.state.dependencies.get((self.from_id, self.to_id, self.kind)):
            remove_link(change, edge, with_item=True)


@dataclass(frozen=True)
class TellOfDeletion(Action):
    item_id: str
    holder_id: str

    async def apply(self, change: Change) -> None:
        if agent := await agent_of(change.state, await change.state.actor(self.holder_id)):
            post(change, agent, channels.DELETION, f"{self.item_id} was deleted. Stop work on it.")


def _edges_of(state: WorkingSet, item_id: str) -> list[Dependency]:
    directions = (Load.OUTGOING, Load.INCOMING)
    return [edge for each in directions for edge in state.dependencies.where(each, item_id)]
