"""Creating and configuring workspaces."""

from workseal.engine.config.workspaces import Configure, CreateWorkspace
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules import workspaces as rules
from workseal.schema.context import Info, open_reader
from workseal.schema.workspaces import Workspace


@query(Workspace)
def workspace(info: Info) -> rules.Workspace:
    """The workspace that this URL serves."""
    return open_reader(info).view.workspace


@mutation(Workspace, Configure)
async def configure(
    info: Info, yaml: str, if_fingerprint: str | None = None, drop: list[str] | None = None
) -> rules.Workspace:
    """Replace the configuration, at once. A bad one is refused with its line, and the old stays.
    So is one that lacks a schema or a trait of unfinished items, unless `drop` names it."""
    return (await send(info, Configure(yaml, if_fingerprint, drop or ()))).applied.workspace


@mutation(Workspace, CreateWorkspace)
async def create_workspace(info: Info, name: str) -> rules.Workspace:
    """Make an empty workspace, served at /graphql/NAME. Only the server's operators may."""
    return (await send(info, CreateWorkspace(name), workspace=name)).applied.workspace
