"""Creating a workspace, and replacing its configuration."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

from workseal.engine.change import Change
from workseal.engine.command import Command, Services
from workseal.engine.derived.orchestration import orchestration_of, store_orchestration
from workseal.engine.prefetch import Load, want_all
from workseal.engine.situations import situation_of
from workseal.engine.trust.enrolment import enrol_operator
from workseal.engine.work.leases import take_leases
from workseal.refusals import require
from workseal.rules import workspaces
from workseal.rules.config import reconfiguring
from workseal.rules.config.model import Config
from workseal.rules.config.reader import read_config
from workseal.rules.events import EventKind
from workseal.rules.fleet import orchestration
from workseal.rules.fleet.merges import merge_status
from workseal.rules.trust.actors import Access, confined
from workseal.rules.trust.callers import as_operator
from workseal.rules.work.obstacles import resource_busy
from workseal.rules.work.roles import Role

# Items beyond this limit still obey the new gates, and are updated at their next event.
_UPDATED_AT_ONCE = 2_000


@dataclass(frozen=True)
class EnsureWorkspace(Command[None]):
    """Start the workspace's log if it has none, and make the operators its owners."""

    access = Access.OWN
    creates_workspace = True

    async def apply(self, change: Change) -> None:
        if not change.state.workspace.seq:
            change.log(EventKind.WORKSPACE_CREATED, facts={"name": change.state.name})
        for operator in change.operators:
            enrolled = await change.state.actor(operator.id)
            await enrol_operator(change, as_operator(operator.id, operator.name, enrolled))


@dataclass(frozen=True)
class CreateWorkspace(EnsureWorkspace):
    """The same, but only for an operator and a name that is free. It runs in the new workspace."""

    workspace: str

    async def prepare(self, services: Services) -> Self:
        caller = await self.admit_early(services)
        require(None if caller.operator_name else workspaces.NOT_AN_OPERATOR)
        require(workspaces.check_name(self.workspace))
        return self

    async def apply(self, change: Change) -> None:
        require(workspaces.name_taken(change.state.workspace))
        await super().apply(change)


@dataclass(frozen=True)
class Configure(Command[None]):
    yaml: str
    if_fingerprint: str | None = None
    drop: Collection[str] = ()  # The schemas and traits that may go though items still use them.
    config: Config | None = None  # `prepare` reads it from the YAML.

    access = Access.OWN
    runs_alone = True

    async def prepare(self, services: Services) -> Self:
        await self.admit_early(services)
        return replace(
            self, config=await asyncio.to_thread(read_config, self.yaml, is_submitted=True)
        )

    async def apply(self, change: Change) -> None:
        state, old, new = change.state, change.state.workspace.config, self.config
        assert new is not None
        require(
            confined(change.actor, "Configuring"),
            workspaces.config_changed(state.workspace, self.if_fingerprint),
        )
        rows = await state.storage.rows("write/workflows_in_use", limit=_UPDATED_AT_ONCE)
        groups = [reconfiguring.Group(**row) for row in rows]
        require(
            *reconfiguring.still_in_use(reconfiguring.dropped(old, new, self.drop), groups, old)
        )
        set_config(change, self.yaml, new)

        ids = [i for group in groups if reconfiguring.gains(group, old, new) for i in group.ids]
        await state.load(want_all(Load.ITEM, ids[:_UPDATED_AT_ONCE]))
        for item_id in ids[:_UPDATED_AT_ONCE]:
            await _follow_workflow(change, item_id)


def set_config(change: Change, yaml: str, config: Config) -> None:
    if yaml != change.state.workspace.config_text:
        fingerprint = workspaces.fingerprint(yaml)
        change.state.change_workspace(
            config_text=yaml, config_fingerprint=fingerprint, config=config
        )
        change.log(
            EventKind.WORKSPACE_CONFIGURED, None, {"fingerprint": fingerprint}, {"yaml": yaml}
        )


async def _follow_workflow(change: Change, item_id: str) -> None:
    """Store the merge status, and take the leases, that the item's new workflow asks for."""
    state, item = change.state, change.state.items[item_id]
    if (status := merge_status(item, state.workflow(item))) != item.merge_status:
        record = await orchestration_of(state, item_id)
        await store_orchestration(change, orchestration.with_status(record, status, state.now))
    if item.role is Role.WORK and item.live_claim(state.now):
        require(reconfiguring.clash(item_id, resource_busy(await situation_of(state, item_id))))
        await take_leases(change, item_id)
