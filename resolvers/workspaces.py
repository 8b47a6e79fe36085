"""Creating and configuring workspaces."""

import asyncio

from workseal.graph.change import Change
from workseal.refusals import require
from workseal.resolvers.roots import mutation, query, screen, write
from workseal.resolvers.steps import workspaces as steps
from workseal.rules import workspaces as rules
from workseal.rules.config.reader import read_config
from workseal.rules.trust.actors import Access, confined
from workseal.schema.context import Info, open_reader
from workseal.schema.workspaces import Workspace


@query(Workspace)
def workspace(info: Info) -> rules.Workspace:
    """The workspace that this URL serves."""
    return open_reader(info).view.workspace


@mutation(Workspace, Access.OWN)
async def configure(
    info: Info, yaml: str, if_fingerprint: str | None = None, drop: list[str] | None = None
) -> rules.Workspace:
    """Replace the configuration, at once. A bad one is refused with its line, and the old stays.
    So is one that lacks a schema or a trait of unfinished items, unless `drop` names it."""
    await screen(info)
    config = await asyncio.to_thread(read_config, yaml, is_submitted=True)

    async def apply(change: Change) -> None:
        require(
            confined(change.actor, "Configuring"),
            rules.config_changed(change.graph.workspace, if_fingerprint),
        )
        await steps.reconfigure(change, yaml, config, drop or ())

    return (await write(info, apply, runs_alone=True)).outcome.workspace


@mutation(Workspace, Access.OWN)
async def create_workspace(info: Info, name: str) -> rules.Workspace:
    """Make an empty workspace, served at /graphql/NAME. Only the server's operators may."""
    context = info.context
    await screen(info)
    require(None if context.request.caller.operator_name else rules.NOT_AN_OPERATOR)
    require(rules.check_name(name))

    async def apply(change: Change) -> None:
        require(rules.name_taken(change.graph.workspace))
        await steps.found(change, context.identities.operators)

    return (await write(info, apply, workspace=name, founds_workspace=True)).outcome.workspace
