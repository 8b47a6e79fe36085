"""Stashing and reading plans."""

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want
from workseal.graph.read import lookups
from workseal.graph.read.lookups import Withheld
from workseal.refusals import Refusal, require
from workseal.resolvers.roots import mutation, query, write
from workseal.resolvers.steps import stashes as steps
from workseal.rules.trust.actors import Access
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import items, plans
from workseal.schema.context import Info, open_reader
from workseal.schema.stashes import Plan


@query(Plan | None)
async def plan(info: Info, slug: str, trust: Trust | None = None) -> plans.Plan | None:
    """A stashed plan, or null if there is none."""
    found = await open_reader(info, trust).find(lookups.PLAN, slug)
    if isinstance(found, Withheld):
        raise Refusal(items.withheld(slug))
    return found


@mutation(Plan, Access.WORK)
async def stash_plan(info: Info, slug: str, markdown: str) -> plans.Plan:
    """Keep a plan in Markdown, for `createItems` to copy sections of into notes. Its author may
    rewrite it until then."""
    require(*plans.check_stash("", slug, markdown))

    async def apply(change: Change) -> None:
        if earlier := change.graph.plans.get(slug):
            require(plans.may_rewrite(earlier, change.actor))
        steps.stash(change, slug, markdown)

    return await (await write(info, apply, want(Fact.PLAN, slug))).record(lookups.PLAN, slug)
