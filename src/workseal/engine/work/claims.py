"""Claiming an item, by name or from the ready queue, and releasing it."""

from dataclasses import dataclass, replace

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.prefetch import Load, Wanted, want, want_actors, want_all
from workseal.engine.ready_queue import ClaimFilter
from workseal.engine.situations import claimant_situation, situation_of
from workseal.engine.work.holders import end_claim, take_claim
from workseal.engine.work.moves import advance, obstacles_to
from workseal.refusals import Checks, Refusal, not_found, require
from workseal.rules.trust.actors import Access, needs
from workseal.rules.work import claims
from workseal.rules.work.evaluator import claim_obstacles, needs_no_more_from
from workseal.rules.work.filters import ItemFilter, actors_named_in, items_named_in, with_actor_ids
from workseal.rules.work.items import Item
from workseal.rules.work.obstacles import has_no_room
from workseal.rules.work.readiness import rank
from workseal.rules.work.roles import Trigger
from workseal.rules.work.situations import ActorSituation


@dataclass(frozen=True)
class ClaimNext(Command[int | None]):
    """Returns the number of the claim's event, or None if nothing can be claimed."""

    filter: ItemFilter | None = None
    ttl_seconds: int | None = None
    start: bool = True
    is_waiting: bool = False  # Its request will try again if there is nothing to claim.

    access = Access.WORK
    is_routine = True
    may_claim = True

    def is_final(self, result: int | None) -> bool:
        return result is not None or not self.is_waiting

    @property
    def claim_filter(self) -> ClaimFilter:
        return ClaimFilter(self.filter)

    def check(self) -> Checks:
        return [claims.check_ttl(self.ttl_seconds)]

    def prefetch(self) -> Wanted:
        return want_names_in(self.filter)

    async def apply(self, change: Change) -> int | None:
        wanted = await resolved(change, self.filter)
        claimant = await claimant_situation(change.state, change.actor)
        is_full, searches = has_no_room(claimant), [wanted]
        if is_full:  # It may still claim below what it holds.
            split = [task for task in claimant.tasks if change.state.items[task].open_children]
            base = wanted or ItemFilter()
            searches = [replace(base, under=base.under or task) for task in split]
        firsts = [await first_claimable(change, claimant, search) for search in searches]
        if found := [item for item in firsts if item]:
            best = min(found, key=lambda item: (rank(item), item.number))
            return await _claim_and_start(change, best.id, self.ttl_seconds, self.start)
        require(is_full)
        return None


@dataclass(frozen=True)
class ClaimItem(Command[int]):
    """Returns the number of the claim's event."""

    id: str
    ttl_seconds: int | None = None
    start: bool = True

    access = Access.WORK
    is_routine = True
    may_claim = True

    def check(self) -> Checks:
        return [claims.check_ttl(self.ttl_seconds)]

    def prefetch(self) -> Wanted:
        return want(Load.ITEM_AND_NOTES, self.id) | want(Load.EARLY_OUTGOING, self.id)

    async def apply(self, change: Change) -> int:
        situation = await situation_of(change.state, (await change.item(self.id)).id)
        claimant = await claimant_situation(change.state, change.worker)
        require(*claim_obstacles(situation, claimant, starts=self.start))
        return await _claim_and_start(change, self.id, self.ttl_seconds, self.start)


@dataclass(frozen=True)
class ReleaseClaim(Command[int]):
    """Returns the number of the claim's event."""

    item_id: str
    if_held_by: str | None = None

    access = Access.WORK
    is_routine = True

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.item_id)

    async def apply(self, change: Change) -> int:
        claim = (await change.item(self.item_id)).claim
        if claim is None:
            raise Refusal(not_found("claim on", self.item_id))
        require(claims.held_by_another(claim, self.if_held_by))
        is_own = claim.actor_id in change.actor.acts_as
        if not is_own:
            require(needs(change.actor, Access.MAINTAIN, "Ending another's claim", self.item_id))
        end_claim(change, self.item_id, claims.let_go(is_own=is_own), is_drop=True)
        return claim.seq


async def first_claimable(
    change: Change, claimant: ActorSituation, wanted: ItemFilter | None
) -> Item | None:
    candidates = change.ready_queue.candidates(ClaimFilter(wanted, claimant.actor.confined_to))
    async for item in candidates:
        situation = await situation_of(change.state, item.id)
        is_wanted = not needs_no_more_from(situation, claimant.actor)
        if (
            is_wanted
            and not claim_obstacles(situation, claimant, starts=True)
            and change.sees(item)
        ):
            return item
    return None


def want_names_in(wanted: ItemFilter | None) -> Wanted:
    if wanted is None:
        return set()
    return want_all(Load.ITEM, items_named_in(wanted)) | want_actors(*actors_named_in(wanted))


async def resolved(change: Change, wanted: ItemFilter | None) -> ItemFilter | None:
    """The filter with ids for its actors' names. An unknown item or actor is refused."""
    if wanted is None:
        return None
    for item_id in items_named_in(wanted):
        await change.item(item_id)
    actors = {name: await change.actor_called(name) for name in actors_named_in(wanted)}
    return with_actor_ids(wanted, actors)


async def _claim_and_start(
    change: Change, item_id: str, ttl_seconds: int | None, start: bool
) -> int:
    """The claim stays even if the item can't start yet."""
    taken = await take_claim(change, item_id, ttl_seconds)
    if start and not await obstacles_to(change, item_id, Trigger.START):
        await advance(change, item_id, Trigger.START)
    return taken.seq
