"""`connect`, `mcp` and `hook`: the only commands that import `mcp_server`, which they start."""

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import click

from workseal.cli.agent_settings import CODING_AGENTS, TITLE, Launch, settings_for
from workseal.cli.connecting import merge_into
from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import parse_json
from workseal.cli.output import print_json
from workseal.cli.texts import read_text
from workseal.client.addresses import Address
from workseal.client.projects import Project
from workseal.client.slots import worktree_of
from workseal.client.wire import Json
from workseal.mcp_server.enrolling import Surroundings, agent_name
from workseal.mcp_server.hooks import HOOKS, answer_hook
from workseal.render.errors import Failure
from workseal.text.toml_lines import lines_of

_project_option = click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The project's folder.  [default: this one]",
)


@click.command()
@click.argument("client", type=click.Choice([*CODING_AGENTS, "other"]), default="other")
@click.option("--write", is_flag=True, help="Add them to the project's settings for that agent.")
@_project_option
@click.option("--overwrite", is_flag=True, help="Replace another server of the same name.")
@with_invocation
def connect(
    call: Invocation, client: str, write: bool, project: Path | None, overwrite: bool
) -> None:
    """Print or write the settings that connect a coding agent."""
    if write and client == "other":
        raise click.UsageError(f"--write goes with one of {', '.join(CODING_AGENTS)}.")
    if overwrite and not write:
        raise click.UsageError("--overwrite goes with --write.")
    if project:
        call.project = Project.find(project)
    launch = _launch(call, is_portable=client != "other")
    if client == "other":
        settings = {"mcpServers": {TITLE: launch.server()}}
        call.answer(settings, _lines("", settings))
    elif write:
        changed = merge_into(project or _top(call), client, launch, overwrite=overwrite)
        lines = [f"Wrote {path}" for path in changed] or ["The settings are there already."]
        call.answer({"written": list(map(str, changed))}, [*lines, *_advice(client, launch)])
    else:
        files = settings_for(client, launch)
        lines = [line for file, ours in files.items() for line in (f"{file}:", *_lines(file, ours))]
        call.answer(files, [*lines, "Add --write to merge these into this project's settings."])


def _launch(call: Invocation, *, is_portable: bool) -> Launch:
    name, address = agent_name(call.actor), Address.parse(call.url(), call.workspace)
    call.home.key_path(name)  # This refuses a name that could never have a key.
    if call.project and is_portable:
        return Launch.in_project(call.project.workspace, name, address.workspace)
    return Launch.on_this_machine(call.home, name, address, is_named=bool(call.named_url()))


def _top(call: Invocation) -> Path:
    """Return the project's folder in this worktree. Outside a project, it is this folder."""
    if call.project is None:
        return Path()
    worktree = worktree_of(Path())
    return call.project.root if worktree_of(call.project.root) == worktree else worktree


def _advice(kind: str, launch: Launch) -> Iterator[str]:
    agent = CODING_AGENTS[kind]
    if not launch.is_portable:
        yield "They hold this machine's paths. After `workseal init`, they can be committed."
    elif not shutil.which("workseal"):
        yield "They start `workseal` from the PATH, which lacks it now. Add its folder."
    yield f"Start {agent.title} again to use them. {agent.then}".strip()


def _lines(file: str, settings: Json) -> list[str]:
    if file.endswith(".toml"):
        return list(lines_of(settings))
    return json.dumps(settings, indent=2).splitlines()


@click.command()
@click.option(
    "--claim-ttl",
    type=click.IntRange(1, 86_400),
    default=900,
    show_default=True,
    metavar="SECONDS",
    help="How long a claim lasts after its last renewal.",
)
@_project_option
@with_invocation
def mcp(call: Invocation, claim_ttl: int, project: Path | None) -> None:
    """Serve MCP on standard input and output, for a coding agent."""
    name = agent_name(call.actor)
    if project:
        os.chdir(project)
    # Imported here, so that `workseal --help` doesn't load the SDK.
    from workseal.mcp_server.server import serve
    from workseal.mcp_server.session import Session

    serve(Session(call.home, name, call.workspace, _surroundings(call), claim_seconds=claim_ttl))


@click.command()
@click.argument("event", type=click.Choice(HOOKS))
@click.option(
    "--client",
    type=click.Choice([kind for kind, agent in CODING_AGENTS.items() if agent.events]),
    default="claude-code",
    show_default=True,
    help="The coding agent that runs it.",
)
@with_invocation
def hook(call: Invocation, event: str, client: str) -> None:
    """Answer one of a coding agent's hooks. `connect` sets them up.

    A failure exits with 1 or 3, which the coding agent shows to the user and which blocks nothing.
    """
    try:
        given = parse_json(read_text("-"))
    except ValueError as error:
        raise Failure(f"The hook's input can't be read. {error}") from None
    if not isinstance(given, dict):
        raise Failure("The hook's input must be a JSON object.")
    name, around = agent_name(call.actor), _surroundings(call)
    if answer := answer_hook(event, given, client, call.home, name, call.workspace, around):
        print_json(answer)


def _surroundings(call: Invocation) -> Surroundings:
    return Surroundings(call.url, Path.cwd(), bool(call.project), call.start_server_if_down)
