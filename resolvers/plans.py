"""Stashing and reading plans."""

from workseal.engine.work.plans import StashPlan
from workseal.graph.read import lookups
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import plans
from workseal.schema.context import Info, open_reader
from workseal.schema.plans import Plan


@query(Plan | None)
async def plan(info: Info, slug: str, trust: Trust | None = None) -> plans.Plan | None:
    """A stashed plan, or null if there is none."""
    return await open_reader(info, trust).unless_withheld(lookups.PLAN, slug)


@mutation(Plan, StashPlan)
async def stash_plan(info: Info, slug: str, markdown: str) -> plans.Plan:
    """Keep a plan in Markdown, for `createItems` to copy sections of into notes. Its author may
    rewrite it until then."""
    return await (await send(info, StashPlan(slug, markdown))).record(lookups.PLAN, slug)
