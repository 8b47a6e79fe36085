"""Founding and configuring a workspace."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want_all
from workseal.refusals import require
from workseal.resolvers.steps import orchestration as records
from workseal.resolvers.steps.leases import take_leases
from workseal.rules.config import reconfiguring
from workseal.rules.config.model import Config
from workseal.rules.config.reconfiguring import Group
from workseal.rules.fleet import orchestration
from workseal.rules.fleet.merges import merge_status
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.callers import as_operator
from workseal.rules.work.obstacles import resource_busy
from workseal.rules.work.roles import Role
from workseal.rules.workspaces import fingerprint

_BOUND_AT_ONCE = 2_000  # The gates hold the rest too, and each is marked at its next event.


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


async def reconfigure(change: Change, yaml: str, config: Config, drop: Collection[str]) -> None:
    """Replace the configuration of a workspace that may have unfinished items.

    `drop` names the schemas and traits that may go although such items use them.
    """
    graph, old = change.graph, change.graph.workspace.rules
    given = {"workspace": graph.name, "limit": _BOUND_AT_ONCE}
    groups = [Group(**row) for row in await graph.source.rows("write/workflows_in_use", **given)]
    require(*reconfiguring.still_in_use(reconfiguring.dropped(old, config, drop), groups, old))
    configure(change, yaml, config)
    ids = [i for group in groups if reconfiguring.gains(group, old, config) for i in group.ids]
    await graph.load(want_all(Fact.ITEM, ids[:_BOUND_AT_ONCE]))
    for item_id in ids[:_BOUND_AT_ONCE]:
        await _bind(change, item_id)


async def _bind(change: Change, item_id: str) -> None:
    """Store the merge status, and take the leases, that the item's workflow now asks for."""
    graph, item = change.graph, change.graph.items[item_id]
    if (status := merge_status(item, graph.workflow(item))) != item.merge_status:
        record = await records.stored(change, item_id)
        await records.store(change, orchestration.with_status(record, status, graph.now))
    is_at_work = item.role is Role.WORK and item.live_claim(graph.now)
    if is_at_work and not resource_busy(await graph.item_facts(item_id)):
        await take_leases(change, item_id)
