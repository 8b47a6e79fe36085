"""`connect`: the settings that start `workseal mcp` from a coding agent's client."""

import json
import os
import shlex
import sys
from copy import deepcopy
from pathlib import Path
from typing import Any

import click

from workseal.cli.invocation import Invocation, invoked
from workseal.cli.output import Failure
from workseal.client.addresses import Address
from workseal.client.wire import Json
from workseal.mcp_server.parents import DEFAULT_AGENT, agent_name
from workseal.mcp_server.settings_files import malformed, read_settings, write_settings

_SERVERS_FILE, _HOOKS_FILE = ".mcp.json", ".claude/settings.local.json"
# With no matcher, SessionStart also runs after a resume, a clear and a compaction.
_HOOKS = {
    "SessionStart": ("session-start", {}),
    "PostToolUse": ("plan", {"matcher": "ExitPlanMode"}),
    "Stop": ("stop", {}),
}
# -P keeps the project's own folder off the import path, where it could stand in for a library.
_MODULE = ["-P", "-m", "workseal.cli"]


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
@invoked
def connect(call: Invocation, client: str, write: bool, project: Path, overwrite: bool) -> None:
    """Print or write the settings that give a coding agent Workseal."""
    if write and client != "claude-code":
        raise click.UsageError("--write goes with claude-code.")
    if overwrite and not write:
        raise click.UsageError("--overwrite goes with --write.")
    name = agent_name(call.actor)
    call.home.key_path(name)  # It refuses a name that could never have a key.
    address = Address.parse(call.home.url(), call.workspace)
    identity = ["--as", name, "--workspace", address.workspace]
    environment = {"WORKSEAL_HOME": str(call.home.path.absolute())}
    if os.environ.get("WORKSEAL_URL"):  # Otherwise it follows the last server started.
        environment["WORKSEAL_URL"] = address.server
    title = "workseal" if name == DEFAULT_AGENT else f"workseal-{name}"
    server = {"command": sys.executable, "args": [*_MODULE, "mcp", *identity], "env": environment}
    files: dict[str, Json] = {_SERVERS_FILE: {"mcpServers": {title: server}}}
    if client == "other":
        call.answer(files[_SERVERS_FILE], _printed(files[_SERVERS_FILE]))
        return

    files[_HOOKS_FILE] = {"hooks": _hooks(environment, identity)}
    if write:
        changed = _write(project, files, identity, overwrite=overwrite)
        lines = [f"Wrote {path}" for path in changed] or ["The settings are there already."]
        call.answer({"written": changed}, [*lines, "Start Claude Code again to use them."])
    else:
        lines = [line for file, ours in files.items() for line in (f"{file}:", *_printed(ours))]
        call.answer(files, [*lines, "Add --write to merge these into this project's settings."])


def _printed(settings: Json) -> list[str]:
    return json.dumps(settings, indent=2).splitlines()


def _hooks(environment: dict[str, str], identity: list[str]) -> Json:
    program = ["env", *map("=".join, environment.items()), sys.executable, *_MODULE, "hook"]
    return {
        event: [
            matcher
            | {"hooks": [{"type": "command", "command": shlex.join([*program, name, *identity])}]}
        ]
        for event, (name, matcher) in _HOOKS.items()
    }


def _write(
    project: Path, files: dict[str, Json], identity: list[str], *, overwrite: bool
) -> list[str]:
    """Both files are read and checked before either is written."""
    before = {project / file: read_settings(project / file) for file in files}
    after = deepcopy(before)

    path = project / _SERVERS_FILE
    servers = _section(path, after[path], "mcpServers", {})
    for title, server in files[_SERVERS_FILE]["mcpServers"].items():
        entry = _section(path, servers, title, {})
        ours = server["args"]
        if _section(path, dict(entry), "args", [])[: len(ours)] == ours:
            server = server | {"args": entry["args"]}  # Options that its user has added stay.
        elif overwrite:
            entry.clear()
        elif entry.keys() & {"command", "url"}:
            raise Failure(
                f"{path} already has a server named {title}, with another command or workspace.",
                "Nothing was changed. Add --overwrite to replace it.",
            )
        entry |= server | {"env": _section(path, entry, "env", {}) | server["env"]}

    path = project / _HOOKS_FILE
    hooks = _section(path, after[path], "hooks", {})
    for event, [group] in files[_HOOKS_FILE]["hooks"].items():
        ending = shlex.join([*_MODULE, "hook", _HOOKS[event][0], *identity])
        _put(_section(path, hooks, event, []), group, ending)

    changed = [path for path in after if after[path] != before[path]]
    for path in changed:
        write_settings(path, after[path])
    return [str(path) for path in changed]


def _section(path: Path, settings: Json, key: str, empty: Json | list[Any]) -> Any:
    if not isinstance(settings.setdefault(key, empty), type(empty)):
        raise malformed(path, f"{key} is not {'a list' if empty == [] else 'an object'}")
    return settings[key]


def _put(groups: list[Any], ours: Json, ending: str) -> None:
    """A hook from an earlier run is brought up to date where it stands."""
    for group in groups:
        listed = group.get("hooks") if isinstance(group, dict) else None
        for hook in listed if isinstance(listed, list) else ():
            if isinstance(hook, dict) and str(hook.get("command")).endswith(ending):
                hook |= ours["hooks"][0]
                return
    groups.append(ours)
