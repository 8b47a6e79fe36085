"""The settings that make a coding agent start `workseal mcp` and run the hooks.

The files belong to the user, so they are read strictly, and whatever else they hold is kept.
"""

import json
import os
import shlex
import sys
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workseal.atomic_files import atomic_write
from workseal.cli.texts import read_text
from workseal.client import Home
from workseal.client.addresses import Address
from workseal.client.wire import Json
from workseal.render.errors import Failure

SERVERS_FILE, HOOKS_FILE = ".mcp.json", ".claude/settings.local.json"
# By event: the name of our hook, and its matcher. With no matcher, SessionStart also runs after a
# resume, a clear and a compaction.
_HOOKS = {
    "SessionStart": ("session-start", {}),
    "PostToolUse": ("plan", {"matcher": "ExitPlanMode"}),
    "Stop": ("stop", {}),
}
# -P keeps the project's own folder off the import path, where it could stand in for a library.
_MODULE = ["-P", "-m", "workseal.cli"]

_UNTOUCHED = "Nothing was changed. Mend it, or leave out --write and copy the settings by hand."


@dataclass(frozen=True, slots=True)
class AgentSettings:
    files: dict[str, Json]  # What each file should hold, by its path in the project.
    identity: list[str]  # The options that name the agent and its workspace.


def agent_settings(home: Home, name: str, workspace: str | None, title: str) -> AgentSettings:
    """Build the settings for the agent `name`. `title` is the server's name in them."""
    home.key_path(name)  # This refuses a name that could never have a key.
    address = Address.parse(home.url(), workspace)
    identity = ["--as", name, "--workspace", address.workspace]
    environment = {"WORKSEAL_HOME": str(home.path.absolute())}
    if os.environ.get("WORKSEAL_URL"):  # Otherwise it follows the last server started.
        environment["WORKSEAL_URL"] = address.server
    server = {"command": sys.executable, "args": [*_MODULE, "mcp", *identity], "env": environment}
    files: dict[str, Json] = {
        SERVERS_FILE: {"mcpServers": {title: server}},
        HOOKS_FILE: {"hooks": _hooks(environment, identity)},
    }
    return AgentSettings(files, identity)


def _hooks(environment: dict[str, str], identity: list[str]) -> Json:
    program = ["env", *map("=".join, environment.items()), sys.executable, *_MODULE, "hook"]
    return {
        event: [
            matcher
            | {"hooks": [{"type": "command", "command": shlex.join([*program, name, *identity])}]}
        ]
        for event, (name, matcher) in _HOOKS.items()
    }


def merge_into_project(project: Path, settings: AgentSettings, *, overwrite: bool) -> list[str]:
    """Add the settings to a project's files, and return the paths that changed.

    Both files are read and checked before either is written.
    """
    files, identity = settings.files, settings.identity
    before = {project / file: _read_settings(project / file) for file in files}
    after = deepcopy(before)

    path = project / SERVERS_FILE
    servers = _section(path, after[path], "mcpServers", {})
    for title, server in files[SERVERS_FILE]["mcpServers"].items():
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

    path = project / HOOKS_FILE
    hooks = _section(path, after[path], "hooks", {})
    for event, [group] in files[HOOKS_FILE]["hooks"].items():
        ending = shlex.join([*_MODULE, "hook", _HOOKS[event][0], *identity])
        _add_or_update_hook(_section(path, hooks, event, []), group, ending)

    changed = [path for path in after if after[path] != before[path]]
    for path in changed:
        _write_settings(path, after[path])
    return [str(path) for path in changed]


def _section(path: Path, settings: Json, key: str, empty: Json | list[Any]) -> Any:
    """Return `settings[key]`, adding `empty` if it is missing. Refuse a value of another type."""
    if not isinstance(settings.setdefault(key, empty), type(empty)):
        raise _malformed(path, f"{key} is not {'a list' if empty == [] else 'an object'}")
    return settings[key]


def _add_or_update_hook(groups: list[Any], ours: Json, ending: str) -> None:
    """Update in place the hook whose command has this ending, or else add ours."""
    for group in groups:
        listed = group.get("hooks") if isinstance(group, dict) else None
        for hook in listed if isinstance(listed, list) else ():
            if isinstance(hook, dict) and str(hook.get("command")).endswith(ending):
                hook |= ours["hooks"][0]
                return
    groups.append(ours)


def _read_settings(path: Path) -> Json:
    if not os.path.exists(path):  # noqa: PTH110 - Unlike Path's, it never raises.
        return {}
    if not path.is_file():
        raise _malformed(path, "it is not a file")
    try:
        text = read_text(str(path), may_be_empty=True)
        settings = json.loads(text.strip() or "{}", object_pairs_hook=_without_repeated_keys)
        # Check that it can be saved.
        json.dumps(settings, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise _malformed(path, f"it is not plain JSON ({error})") from None
    if not isinstance(settings, dict):
        raise _malformed(path, "it is not a JSON object")
    return settings


def _malformed(path: Path, why: str) -> Failure:
    return Failure(f"{path} can't be used: {why}.", _UNTOUCHED)


def _write_settings(path: Path, settings: Json) -> None:
    """Replace a file in one step. A link stays a link, and a file keeps its permissions."""
    target = Path(os.path.realpath(path))
    text = json.dumps(settings, indent=2, ensure_ascii=False) + "\n"
    try:
        target.parent.mkdir(exist_ok=True)
        with atomic_write(target, mode=None) as file:
            file.write(text.encode())
    except OSError as error:
        raise Failure(f"{path} can't be written: {error.strerror}.") from None


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> Json:
    """Writing back an object with a repeated key would lose one of its values."""
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return found
