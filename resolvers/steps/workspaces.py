"""Founding and configuring a workspace."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from workseal.graph.change import Change
from workseal.rules import reconfiguring
from workseal.rules.actors import Actor
from workseal.rules.callers import as_operator
from workseal.rules.config import Config
from workseal.rules.reconfiguring import Group
from workseal.rules.refusals import require
from workseal.rules.workspaces import fingerprint


async def found(change: Change, operators: Sequence[Actor]) -> None:
    """Start its log, if it has none, and make the operators its owners."""
    if not change.graph.workspace.seq:
        change.log("workspace.created", facts={"name": change.graph.name})
    for operator in operators:
        enrolled = await change.graph.actor(operator.id)
        await change.enrol_operator(as_operator(operator.id, operator.name, enrolled))


def configure(change: Change, yaml: str, config: Config) -> None:
    before = change.graph.workspace
    if yaml != before.config:
        after = replace(before, config=yaml, config_fingerprint=fingerprint(yaml), rules=config)
        change.graph.workspaces.put(after.name, after)
        change.log("workspace.configured", None, {"fingerprint": fingerprint(yaml)}, {"yaml": yaml})


async def refuse_drops(change: Change, config: Config, allowed: Collection[str]) -> None:
    """Refuse a configuration that lacks a schema or a trait which unfinished items use."""
    graph, old = change.graph, change.graph.workspace.rules
    if gone := reconfiguring.dropped(old, config, allowed):
        rows = await graph.source.rows("write/workflows_in_use", workspace=graph.name)
        require(*reconfiguring.still_in_use(gone, (Group(**row) for row in rows), old))
