"""Tells what became of each mutation of a request that had an error.

Each mutation commits by itself, but in GraphQL one error can null the whole of `data`. So the root
fields record what became of them in `Outcomes`, and the answer's `extensions.mutations` lists them.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from graphql import GraphQLResolveInfo

from workseal.refusals import Code, Refusal

Resolver = Callable[..., Awaitable[Any]]


class Status(StrEnum):
    COMMITTED = "COMMITTED"
    DRY_RUN = "DRY_RUN"
    REFUSED = "REFUSED"
    UNKNOWN = "UNKNOWN"  # An outage or a fault came between the request and the commit's answer.
    NOT_RUN = "NOT_RUN"


@dataclass(slots=True)
class Outcomes:
    """The root value of a mutation. Both mappings are by the field's name in the answer."""

    statuses: dict[str, Status] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    is_closed: bool = False  # From then on a field gives the value that it had, and runs nothing.

    def report(self, results: dict[str, Any]) -> list[dict[str, Any]]:
        return [
            {"field": name, "status": self.statuses.get(name, Status.NOT_RUN), "result": result}
            for name, result in results.items()
        ]


def recorded(resolve: Resolver) -> Resolver:
    """A mutation's resolver, made to record its outcome. Mutations run one at a time."""

    async def run(outcomes: Outcomes, info: GraphQLResolveInfo[Any], /, **arguments: Any) -> Any:
        name, context = str(info.path.key), info.context
        if outcomes.is_closed:
            return outcomes.values.get(name)
        had_written, context.has_written = context.has_written, False
        unless_written = Status.UNKNOWN
        try:
            outcomes.values[name] = await resolve(None, info, **arguments)
        except Refusal as refusal:
            if refusal.obstacles[0].code not in (Code.UNAVAILABLE, Code.INTERNAL):
                unless_written = Status.REFUSED
            raise
        else:
            unless_written = Status.DRY_RUN
        finally:
            outcomes.statuses[name] = Status.COMMITTED if context.has_written else unless_written
            context.has_written |= had_written
        return outcomes.values[name]

    return run
