"""`connect`, `mcp` and `hook`: the only commands that import `mcp_server`, which they start."""

import json
from pathlib import Path

import click

from workseal.cli.agent_settings import SERVERS_FILE, agent_settings, merge_into_project
from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import parse_json
from workseal.cli.output import print_json
from workseal.cli.texts import read_text
from workseal.client.wire import Json
from workseal.mcp_server.hooks import HOOKS, answer_hook
from workseal.mcp_server.session import DEFAULT_AGENT, agent_name
from workseal.render.errors import Failure


@click.command()
@click.argument("client", type=click.Choice(["claude-code", "other"]), default="other")
@click.option("--write", is_flag=True, help="Add them to a project's settings for Claude Code.")
@click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="The project's folder.  [default: this one]",
)
@click.option("--overwrite", is_flag=True, help="Replace another server of the same name.")
@with_invocation
def connect(call: Invocation, client: str, write: bool, project: Path, overwrite: bool) -> None:
    """Print or write the settings that connect a coding agent."""
    if write and client != "claude-code":
        raise click.UsageError("--write goes with claude-code.")
    if overwrite and not write:
        raise click.UsageError("--overwrite goes with --write.")
    name = agent_name(call.actor)
    title = "workseal" if name == DEFAULT_AGENT else f"workseal-{name}"
    settings = agent_settings(call.home, name, call.workspace, title)
    files = settings.files
    if client == "other":
        call.answer(files[SERVERS_FILE], _json_lines(files[SERVERS_FILE]))
    elif write:
        changed = merge_into_project(project, settings, overwrite=overwrite)
        lines = [f"Wrote {path}" for path in changed] or ["The settings are there already."]
        call.answer({"written": changed}, [*lines, "Start Claude Code again to use them."])
    else:
        lines = [line for file, ours in files.items() for line in (f"{file}:", *_json_lines(ours))]
        call.answer(files, [*lines, "Add --write to merge these into this project's settings."])


@click.command()
@click.option(
    "--claim-ttl",
    type=click.IntRange(1, 86_400),
    default=900,
    show_default=True,
    metavar="SECONDS",
    help="How long a claim lasts after its last renewal.",
)
@with_invocation
def mcp(call: Invocation, claim_ttl: int) -> None:
    """Serve MCP on standard input and output, for a coding agent."""
    name = agent_name(call.actor)
    # Imported here, so that `workseal --help` doesn't load the SDK.
    from workseal.mcp_server.server import serve

    serve(call.home, name, call.workspace, claim_ttl)


@click.command()
@click.argument("event", type=click.Choice(HOOKS))
@with_invocation
def hook(call: Invocation, event: str) -> None:
    """Answer one of Claude Code's hooks. `connect` sets them up.

    A failure exits with 1 or 3, which Claude Code shows to the user and which blocks nothing.
    """
    try:
        given = parse_json(read_text("-"))
    except ValueError as error:
        raise Failure(f"The hook's input can't be read. {error}") from None
    if not isinstance(given, dict):
        raise Failure("The hook's input must be a JSON object.")
    if answer := answer_hook(event, given, call.home, agent_name(call.actor), call.workspace):
        print_json(answer)


def _json_lines(settings: Json) -> list[str]:
    return json.dumps(settings, indent=2).splitlines()
