"""Stashing a plan, and adopting one when items copy from it."""

from dataclasses import dataclass, replace

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.prefetch import Wanted, want
from workseal.records.kinds import PLANS
from workseal.refusals import Checks, require
from workseal.rules.events import EventKind
from workseal.rules.trust.actors import Access
from workseal.rules.work import plans
from workseal.rules.work.plans import Plan


@dataclass(frozen=True)
class StashPlan(Command[None]):
    slug: str
    markdown: str

    access = Access.WORK

    def check(self) -> Checks:
        return plans.check_stash("", self.slug, self.markdown)

    def prefetch(self) -> Wanted:
        return want(PLANS, self.slug)

    async def apply(self, change: Change) -> None:
        if earlier := await change.state.find(PLANS, self.slug):
            require(plans.may_rewrite(earlier, change.actor))
        stash(change, self.slug, self.markdown)


def stash(change: Change, slug: str, markdown: str) -> Plan:
    event = change.log(EventKind.PLAN_STASHED, None, {"slug": slug}, {"markdown": markdown})
    change.state.put(PLANS, plan := Plan(slug, markdown, event.attribution))
    return plan


def adopt(change: Change, plan: Plan, item_id: str) -> None:
    """The first item to copy from a plan stays its adopter, though others may copy from it too."""
    if plan.adopted_by_id is None:
        change.log(EventKind.PLAN_ADOPTED, item_id, {"slug": plan.slug})
        change.state.put(PLANS, replace(plan, adopted_by_id=item_id))


async def sees_plan(change: Change, slug: str) -> bool:
    """A caller with a scope sees the plans that it wrote, and those adopted within that scope."""
    if (plan := await change.state.find(PLANS, slug)) is None:
        return False
    if change.caller.scope is None or plan.attribution.actor_id in change.actor.acts_as:
        return True
    return bool(plan.adopted_by_id and await change.item_or_none(plan.adopted_by_id))
