"""Creating and configuring workspaces."""

from workseal.engine.config.workspaces import Configure, CreateWorkspace
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules import large_changes
from workseal.rules import workspaces as rules
from workseal.rules.large_changes import ProgressKind
from workseal.schema.context import Info, open_reader
from workseal.schema.workspaces import Progress, Workspace


@query(Workspace)
def workspace(info: Info) -> rules.Workspace:
    """The workspace that this URL serves."""
    return open_reader(info).view.workspace


@query(list[Progress])
async def progress(info: Info) -> list[large_changes.Progress]:
    """The large import, deletion or undeletion that is under way here, and any exports. This is the
    one read that a closed workspace answers."""
    context = info.context
    assert context.access is not None
    large = context.access.workspace.large_change
    exports = await context.store.database.rows("exports/under_way", workspace=context.workspace)
    reading = [large_changes.Progress(ProgressKind.EXPORT, row["done"], None) for row in exports]
    return [large.progress, *reading] if large else reading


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
