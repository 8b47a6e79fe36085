"""Counts what the limits on attempts, spending and paths are measured against."""

from workseal.engine.change import Change
from workseal.engine.code.steps import witness_for
from workseal.engine.working_set import WorkingSet
from workseal.records.kinds import ATTEMPTS_BY_ITEM
from workseal.refusals import require
from workseal.rules.fleet import limits
from workseal.rules.fleet.attempts import AttemptRole
from workseal.rules.fleet.limits import BUDGET_PERIOD, Limits, Spending
from workseal.rules.trust.actors import ActorKind
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import overlaps
from workseal.rules.work.items import Item


async def counted_since_grant(state: WorkingSet, item_id: str, role: AttemptRole) -> int:
    """How many of an item's attempts in this role count, since a person resumed or reopened it."""
    every = await state.find_all(ATTEMPTS_BY_ITEM, item_id)
    begun = [each.attribution.seq for each in every if each.role is role and each.is_counted]
    granted = await _last_grant(state, item_id, min(begun)) if begun else 0
    return sum(seq > granted for seq in begun)


async def require_budget(state: WorkingSet, given: Limits) -> None:
    if given.has_budget:
        await state.storage.flush()
        since = (state.now - BUDGET_PERIOD).isoformat()
        [row] = await state.storage.rows("attempts/spending", since=since, scope=None)
        require(limits.budget_spent(Spending(**row), given))


async def require_free_paths(change: Change, item: Item) -> None:
    """Work outside the caller's scope is in the way too, since there is one repository."""
    if not item.paths:
        return
    state = change.state
    await state.storage.flush()
    view = {"scope": None, "trust": Trust.VERIFIED, "now": state.now.isoformat()}
    rows = await state.storage.rows("items/pending", **view)
    own = {item.id, *(above.id for above in state.ancestors(item))}
    others = (overlaps.Pending(**row) for row in rows if row["item_id"] not in own)
    found = overlaps.overlaps(item.paths, others)
    require(overlaps.paths_overlap(item.id, found, may_name=change.caller.scope is None))


async def _last_grant(state: WorkingSet, item_id: str, after: int) -> int:
    """The event of the item's last grant, or 0. Only a PERSON whom an owner enrolled can grant."""
    await state.storage.flush()
    for row in await state.storage.rows("attempts/resumptions", item_id=item_id, after=after):
        actor = await state.actor(row["actor_id"])
        if actor and (await witness_for(state, actor)).counts_as(ActorKind.PERSON):
            return int(row["seq"])
    return 0
