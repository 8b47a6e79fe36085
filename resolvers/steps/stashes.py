"""Stashing a plan, and adopting one."""

from dataclasses import replace

from workseal.graph.change import Change
from workseal.rules.work.plans import Plan


def stash(change: Change, slug: str, markdown: str) -> None:
    event = change.log("plan.stashed", None, {"slug": slug}, {"markdown": markdown})
    change.graph.plans.put(slug, Plan(slug, markdown, event.attribution))


def adopt(change: Change, slug: str, item_id: str) -> None:
    """For good: a later call may copy from it too, but doesn't become its adopter."""
    plan = change.graph.plans[slug]
    if plan.adopted_by_id is None:
        change.log("plan.adopted", item_id, {"slug": slug})
        change.graph.plans.put(slug, replace(plan, adopted_by_id=item_id))


async def sees_plan(change: Change, slug: str) -> bool:
    """A scope holds the plans that the caller wrote, and those that an item within it adopted."""
    if (plan := change.graph.plans.get(slug)) is None:
        return False
    if change.caller.scope is None or plan.attribution.actor_id in change.actor.acts_as:
        return True
    return plan.adopted_by_id is not None and await change.find(plan.adopted_by_id) is not None
