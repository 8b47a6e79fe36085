"""Merges our settings into a coding agent's files.

The files belong to the user, so they are read strictly, and whatever else they hold is kept.
"""

import codecs
import os
import re
import shlex
import tomllib
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from workseal.atomic_files import atomic_write
from workseal.cli import json_files, toml_files
from workseal.cli.agent_settings import (
    CODING_AGENTS,
    HOOKS,
    MODULE,
    TITLE,
    CodingAgent,
    Launch,
    hooks_file,
    settings_for,
)
from workseal.client.home import AGENT
from workseal.client.projects import FILE, Project
from workseal.client.wire import Json
from workseal.render.errors import Failure

_OUR_OPTIONS = ("--as", "--workspace", "--project")
_OUR_VARIABLES = ("WORKSEAL_HOME", "WORKSEAL_URL")
_UNTOUCHED = "Nothing was changed. Mend it, or copy by hand what `connect` prints without --write."


def connect(name: str, folder: Path) -> list[Path]:
    """Connect a coding agent to the project at `folder`, and return the files that changed.

    It writes nothing outside that folder.
    """
    if (project := Project.find(folder)) is None:
        raise Failure(f"{folder} has no {FILE}, so it is not a project.")
    return merge_into(folder, name, Launch.in_project(project.workspace), only_inside=True)


def merge_into(
    folder: Path, kind: str, launch: Launch, *, overwrite: bool = False, only_inside: bool = False
) -> list[Path]:
    """Add the settings to a folder's files, and return those that changed.

    Every file is read and checked before any is written.
    """
    agent, ours = CODING_AGENTS[kind], settings_for(kind, launch)
    names = filter(None, (agent.servers_file, agent.hooks_file, agent.own_hooks_file))
    files = {name: _File.read(folder / name, agent) for name in names}

    servers = files[agent.servers_file]
    server = ours[agent.servers_file][agent.servers_key][TITLE]
    _merge_server(servers, servers.section(agent.servers_key), server, launch, overwrite)
    for key, value in agent.defaults.items():
        servers.settings.setdefault(key, value)
    for event in agent.events:
        for name in filter(None, (agent.hooks_file, agent.own_hooks_file)):
            [group] = ours[name]["hooks"][event] if name == hooks_file(agent, launch) else [None]
            _merge_hook(files[name], event, group, launch)

    texts = {file.path: file.new_text(agent) for file in files.values() if file.is_changed}
    for path in texts if only_inside else ():
        if not path.resolve().is_relative_to(folder.resolve()):
            raise Failure(f"{path} leads out of the repository, so it was left alone.")
    for path, text in texts.items():
        _write(path, text)
    return list(texts)


@dataclass(frozen=True, slots=True)
class _File:
    path: Path
    mark: str  # The byte order mark that it begins with, if any.
    text: str
    before: Json
    settings: Json

    @classmethod
    def read(cls, path: Path, agent: CodingAgent) -> "_File":
        is_toml = path.suffix == ".toml"
        if os.path.exists(path) and not path.is_file():  # noqa: PTH110 - Path's can raise.
            raise _malformed(path, "it is not a file")
        try:
            data = path.read_bytes() if path.is_file() else b""
            text = data.decode("utf-8-sig")
            comments = agent.takes_comments
            found = (
                tomllib.loads(text) if is_toml else json_files.parsed(text, with_comments=comments)
            )
        except OSError as error:
            raise _malformed(path, f"it can't be read ({error.strerror})") from None
        except (ValueError, RecursionError) as error:
            raise _malformed(path, f"it is not {'TOML' if is_toml else 'JSON'} ({error})") from None
        if not isinstance(found, dict):
            raise _malformed(path, "it is not a JSON object")
        return cls(path, "\ufeff" * data.startswith(codecs.BOM_UTF8), text, found, deepcopy(found))

    @property
    def is_changed(self) -> bool:
        return self.settings != self.before

    def section(self, key: str, within: Json | None = None, kind: type = dict) -> Any:
        """Return the value at a key, adding it if it is missing. Refuse one of another type."""
        value = (self.settings if within is None else within).setdefault(key, kind())
        if not isinstance(value, kind):
            raise _malformed(self.path, f"{key} is not {'a list' if kind is list else 'an object'}")
        return value

    def new_text(self, agent: CodingAgent) -> str:
        try:
            if self.path.suffix == ".toml":
                return self.mark + toml_files.edited(self.text, self.settings, agent.servers_key)
            return self.mark + json_files.edited(self.text, self.settings)
        except (ValueError, RecursionError) as error:
            raise _malformed(self.path, str(error)) from None


def _merge_server(file: _File, servers: Json, ours: Json, launch: Launch, overwrite: bool) -> None:
    started = {t: options for t in servers if (options := _options_of(servers[t])) is not None}
    for title, options in list(started.items()):
        if (name := _value_of("--as", options) or AGENT) != launch.name:
            if not overwrite:
                raise Failure(
                    f"{file.path} already connects as {name}. A session has one identity, or one"
                    " model could review its own work.",
                    f"Nothing was changed. A person starts a separate session for {launch.name}.",
                )
            del servers[title], started[title]
    title = next(iter(started), TITLE)
    entry, options = file.section(title, servers), started.get(title)
    if options is None or _value_of("--workspace", options) not in (None, launch.workspace):
        if overwrite:
            entry.clear()
        elif entry.keys() & {"command", "url", "httpUrl"}:
            raise Failure(
                f"{file.path} already has a server named {title}, with another command or"
                " workspace.",
                "Nothing was changed. Add --overwrite to replace it.",
            )
    elif entry["args"][: len(MODULE)] == MODULE:
        # It has one machine's paths, so replace those. Keep the user's own options and variables.
        entry |= {"command": ours["command"], "args": [*ours["args"], *_added(options)]}
        theirs = file.section("env", entry)
        entry["env"] = {k: v for k, v in theirs.items() if k not in _OUR_VARIABLES}
        if not entry["env"]:
            del entry["env"]
    else:
        return  # It suits any machine already, perhaps through a launcher of the user's choice.
    entry |= {key: value for key, value in ours.items() if key not in entry}
    if "env" in ours:
        file.section("env", entry).update(ours["env"])


def _options_of(entry: Any) -> list[str] | None:
    """Return what follows `workseal mcp` in a server's command, or None if it is another server."""
    if not (isinstance(entry, dict) and isinstance(entry.get("args"), list)):
        return None
    words = [str(word) for word in (entry.get("command"), *entry["args"])]
    for index, word in enumerate(words):
        if Path(word).name in ("workseal", MODULE[-1]) and "mcp" in words[index:]:
            return [each for each in words[index + 1 :] if each != "mcp"]
    return None


def _value_of(option: str, words: list[str]) -> str | None:
    words = [part for word in words for part in word.split("=", 1)]
    return next((value for word, value in pairwise(words) if word == option), None)


def _added(options: list[str]) -> list[str]:
    """Return the options that `connect` didn't write."""
    pairs = pairwise(["", *options])
    return [word for last, word in pairs if word not in _OUR_OPTIONS and last not in _OUR_OPTIONS]


def _merge_hook(file: _File, event: str, ours: Json | None, launch: Launch) -> None:
    """Leave one hook of ours for the event, or none if `ours` is None."""
    if ours is None and not isinstance(file.settings.get("hooks"), dict):
        return
    hooks = file.section("hooks")
    if ours is None and not isinstance(hooks.get(event), list):
        return
    groups, pattern = (
        file.section(event, hooks, list),
        rf"workseal(\.cli)? hook {HOOKS[event][0]}\b",
    )
    for group in list(groups):
        listed = group.get("hooks") if isinstance(group, dict) else None
        for hook in list(listed) if isinstance(listed, list) else ():
            if not (isinstance(hook, dict) and re.search(pattern, str(hook.get("command")))):
                continue
            if ours is None:
                group["hooks"].remove(hook)
            elif _is_outdated(str(hook["command"]), launch):
                hook |= ours["hooks"][0]
            ours = None
            if not listed:
                groups.remove(group)
    if ours:
        groups.append(ours)


def _is_outdated(command: str, launch: Launch) -> bool:
    """Whether a hook has one machine's paths, or names another actor or workspace."""
    words = command.split()
    name, workspace = _value_of("--as", words) or AGENT, _value_of("--workspace", words)
    is_same = name == launch.name and workspace in (None, launch.workspace)
    return shlex.join(MODULE) in command or not is_same


def _malformed(path: Path, why: str) -> Failure:
    return Failure(f"{path} can't be used: {why}.", _UNTOUCHED)


def _write(path: Path, text: str) -> None:
    """Replace a file in one step. A link stays a link, and a file keeps its permissions."""
    target = Path(os.path.realpath(path))
    try:
        target.parent.mkdir(exist_ok=True)
        with atomic_write(target, mode=None) as file:
            file.write(text.encode())
    except OSError as error:
        raise Failure(f"{path} can't be written: {error.strerror}.") from None
