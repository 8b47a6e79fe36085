"""Adding and removing dependencies."""

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, Wanted, want
from workseal.graph.read import lookups
from workseal.refusals import Refusal, not_found, require
from workseal.resolvers.roots import mutation, write
from workseal.resolvers.steps import dependencies as steps
from workseal.resolvers.steps.duplicates import follow_links
from workseal.rules import events
from workseal.rules.trust.actors import Access
from workseal.rules.work import dependencies as rules
from workseal.rules.work.dependencies import DependencyKind, Link
from workseal.schema.context import Info
from workseal.schema.dependencies import Dependency, DependencyInput, From
from workseal.schema.events import Event


@mutation(Dependency, Access.WORK)
async def add_dependency(info: Info, input: DependencyInput) -> rules.Dependency:
    """Link two items. One that would make an item wait for itself is refused as CYCLE, and one
    that exists changes nothing."""
    link = input.link()
    require(rules.check_link("input.", link))

    async def apply(change: Change) -> None:
        ends = dict.fromkeys((link.from_id, link.to_id))
        require(*[not_found("item", end) for end in ends if not await change.find(end)])
        await steps.refuse_cycle(change, await steps.add_links(change, [link]))
        await follow_links(change, [link])

    done = await write(info, apply, _facts(link))
    return await done.record(lookups.DEPENDENCY, link.key)


@mutation(Event, Access.WORK)
async def remove_dependency(
    info: Info, source: From, to: ID, kind: DependencyKind | None = DependencyKind.BLOCKS
) -> events.Event:
    """Remove a dependency that the caller added. Removing another's is for MAINTAIN."""
    link = Link(source, to, kind or DependencyKind.BLOCKS)

    async def apply(change: Change) -> int:
        edge = change.graph.dependencies.get(link.key)
        if edge is None or not (await change.find(source) and await change.find(to)):
            raise Refusal(not_found("dependency", str(link)))
        require(rules.may_remove(edge, change.actor))
        return steps.remove_link(change, link)

    done = await write(info, apply, _facts(link))
    return await done.record(lookups.EVENT, done.result)


def _facts(link: Link) -> Wanted:
    return want(Fact.ITEM, link.from_id, link.to_id) | steps.facts_for([link])
