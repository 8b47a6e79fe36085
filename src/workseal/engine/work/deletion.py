"""Deleting items, and undeleting them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.derived.readiness import update_readiness
from workseal.engine.fleet.roster import agent_of, post
from workseal.engine.fleet.task_states import require_host_to_escape_notes
from workseal.engine.prefetch import Load, Wanted, want, want_each
from workseal.engine.work.holders import end_claim
from workseal.engine.work.leases import free_leases
from workseal.engine.work.links import remove_link
from workseal.engine.work.undeleting import Undeleting
from workseal.records.kinds import kinds_of_items
from workseal.refusals import Checks, Refusal, not_found, require
from workseal.rules.events import Event, EventKind
from workseal.rules.fleet import channels
from workseal.rules.trust.actors import Access
from workseal.rules.work import deletion, items
from workseal.rules.work.claims import Claim, HoldEnd
from workseal.rules.work.item_history import parent_in
from workseal.rules.work.items import Item


class Deleted(TypedDict):
    ids: list[str]  # Each after its parent's.
    claims: list[int]  # The live claims that it ended.
    unblocked: list[str]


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
        state, result = change.state, Deleted(ids=[], claims=[], unblocked=[])
        roots = {item_id: await change.item(item_id) for item_id in self.ids}
        require(*(deletion.has_children(root, self.recursive) for root in roots.values()))
        tops = [r for r in roots.values() if not any(a.id in roots for a in state.ancestors(r))]
        for root in tops:
            ids, claims = await _delete_tree(change, root)
            result["ids"] += ids
            result["claims"] += [claim.seq for claim in claims]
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
        undeleting, deleted = Undeleting(change), await self._deletion(change)
        require(await undeleting.why_not(deleted))
        await undeleting.tree(deleted)
        await undeleting.dependencies()
        left_out = undeleting.left_out
        if left_out and change.caller.scope is not None:  # The reasons may name items outside it.
            left_out = ["A dependency or a gate can't come back"]
        return Undeleted(ids=undeleting.item_ids, left_out=left_out)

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


async def _delete_tree(change: Change, root: Item) -> tuple[list[str], list[Claim]]:
    state = change.state
    tree = [root, *await state.descendants(root)]
    ids = [item.id for item in tree]
    above = [item.id for item in state.ancestors(root)]
    await require_host_to_escape_notes(change, f"Deleting {root.id}", [*above, *ids])
    parts = [kind.by("item_id") for kind in kinds_of_items()]
    await state.load(want_each((Load.OUTGOING, Load.INCOMING, *parts), ids))
    claims = [claim for item in tree if (claim := item.live_claim(state.now))]
    for item in reversed(tree):
        await _delete(change, item, below=ids[1:] if item is root else None)
    for claim in claims:
        if agent := await agent_of(state, await state.actor(claim.actor_id)):
            post(change, agent, channels.DELETION, f"{claim.item_id} was deleted. Stop work on it.")
    return ids, claims


async def _delete(change: Change, item: Item, below: list[str] | None) -> None:
    """The root's event lists the items `below` it, so that they come back together."""
    state, claim = change.state, item.live_claim(change.state.now)
    end_claim(change, item.id, HoldEnd.FORCED)
    await free_leases(change, item.id, HoldEnd.FORCED)
    for kind in kinds_of_items():
        for record in await state.find_all(kind.by("item_id"), item.id):
            state.remove(kind, record)
    for direction in (Load.OUTGOING, Load.INCOMING):
        for edge in state.dependencies.where(direction, item.id):
            remove_link(change, edge, with_item=True)
    facts = {
        "progress": deletion.progress_of(item),
        "schema": state.workspace.config.schema_name(item.type, item.tags),
        "below": below,
        "heldBy": claim and claim.actor_id,
    }
    change.log(EventKind.ITEM_DELETED, item.id, {k: v for k, v in facts.items() if v is not None})
    state.items.put(item.id, None)
