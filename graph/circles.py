"""Whom a revocation reaches."""

from collections.abc import Container

from workseal.graph.facts import Fact, want_all
from workseal.graph.working_set import WorkingSet
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.revocation import is_reached


async def circle(
    graph: WorkingSet, actor: Actor, since: int | None, operators: Container[str] = ()
) -> list[Actor]:
    """The actor, its delegates, and those that any of them enrolled `since`. Parents come first."""
    reached, level = {actor.id: actor}, [actor]
    while level:
        await graph.load(want_all(Fact.SPONSORED, (member.id for member in level)))
        level = [
            other
            for member in level
            for other in graph.actors.where("sponsor", member.id)
            if other.id not in reached and other.id not in operators and is_reached(other, since)
        ]
        reached |= {other.id: other for other in level}
    return list(reached.values())
