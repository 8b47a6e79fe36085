"""Adding and removing dependencies."""

from strawberry import ID

from workseal.engine.work.dependencies import AddDependency, RemoveDependency
from workseal.graph.read import lookups
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import send
from workseal.rules import events
from workseal.rules.work import dependencies as rules
from workseal.rules.work.dependencies import DependencyKind, Link
from workseal.schema.context import Info
from workseal.schema.dependencies import Dependency, DependencyInput, From
from workseal.schema.events import Event


@mutation(Dependency, AddDependency)
async def add_dependency(info: Info, input: DependencyInput) -> rules.Dependency:
    """Link two items. One that would make an item wait for itself is refused as CYCLE, and one
    that exists changes nothing."""
    link = input.link()
    return await (await send(info, AddDependency(link))).record(lookups.DEPENDENCY, link.key)


@mutation(Event, RemoveDependency)
async def remove_dependency(
    info: Info, source: From, to: ID, kind: DependencyKind | None = DependencyKind.BLOCKS
) -> events.Event:
    """Remove a dependency that the caller added. Removing another's is for MAINTAIN."""
    done = await send(info, RemoveDependency(Link(source, to, kind or DependencyKind.BLOCKS)))
    return await done.record(lookups.EVENT, done.result)
