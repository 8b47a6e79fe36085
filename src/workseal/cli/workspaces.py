"""`workspace` and `config`."""

import click

from workseal.cli.invocation import Invocation, common_options, with_invocation
from workseal.cli.options import names_option
from workseal.cli.texts import TEXT_FILE, read_text
from workseal.client.addresses import DEFAULT_WORKSPACE
from workseal.text.quoting import quoted


@click.group()
@common_options
def workspace() -> None:
    """Create, list or describe workspaces. Each is a graph with its own actors."""


@workspace.command()
@click.argument("name")
@with_invocation
def create(call: Invocation, name: str) -> None:
    """Create a workspace. Only an operator may."""
    # Ask the default workspace, since WORKSEAL_WORKSPACE may already name the new one.
    created = call.author_client(DEFAULT_WORKSPACE).create_workspace(name)
    call.answer(created, [f"Created {created.name}. Use it with --workspace {created.name}."])


@workspace.command("list")
@with_invocation
def list_workspaces(call: Invocation) -> None:
    """List the workspaces of the server that you may use."""
    client = call.client_with(call.key())
    found, here = client.memberships(), client.address.workspace
    lines = (
        f"{'*' if each.workspace == here else ' '} {each.workspace}  as {each.name}, with"
        f" {each.access} access"
        for each in found
    )
    call.answer(found, lines)


@workspace.command()
@with_invocation
def show(call: Invocation) -> None:
    """Describe the workspace."""
    client = call.client()
    found = client.workspace()
    lines = [
        f"{found.name} at {client.address.url}",
        f"newest event {found.seq}, default trust {found.default_trust.lower()}",
        f"configuration {found.config_fingerprint or 'none'}",
    ]
    call.answer(found, lines)


@click.command()
@click.argument("file", type=TEXT_FILE, required=False)
@click.option("--if-fingerprint", help="Refuse unless this is the configuration being replaced.")
@names_option(
    "--drop",
    metavar="NAME",
    help="A schema or trait that FILE may lack, though unfinished items use it. May be repeated.",
)
@with_invocation
def config(
    call: Invocation, file: str | None, if_fingerprint: str | None, drop: tuple[str, ...]
) -> None:
    """Apply a YAML configuration, or show the current one."""
    if file is None and (if_fingerprint is not None or drop):
        raise click.UsageError(f"{'--drop' if drop else '--if-fingerprint'} goes with a FILE.")
    if file is None:
        found = call.client().workspace()
        call.answer(found, quoted(found.config) if found.config else ["No configuration."])
    else:
        found = call.named_client().configure(
            read_text(file), if_fingerprint=if_fingerprint, drop=drop
        )
        call.answer(found, [f"Configured {found.name}. Fingerprint: {found.config_fingerprint}"])
