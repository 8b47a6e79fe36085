"""Founding a workspace."""

from collections.abc import Sequence

from workseal.graph.change import Change
from workseal.rules.actors import Actor
from workseal.rules.callers import as_operator


async def found(change: Change, operators: Sequence[Actor]) -> None:
    """Start its log, if it has none, and make the operators its owners."""
    if not change.graph.workspace.seq:
        change.log("workspace.created", facts={"name": change.graph.name})
    for operator in operators:
        enrolled = await change.graph.actor(operator.id)
        await change.enrol_operator(as_operator(operator.id, operator.name, enrolled))
