"""Works out which coding agent, if any, runs this process."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from workseal.client.frozen import frozen

if TYPE_CHECKING:
    import psutil


class _Signs(NamedTuple):
    variable: str  # What it sets for the commands that it runs.
    session_variable: str  # Where it names the conversation, if it does.
    client_name: str  # Part of the name that it gives an MCP server.


_SIGNS = {
    "codex": _Signs("CODEX_THREAD_ID", "CODEX_THREAD_ID", "codex"),
    "claude-code": _Signs("CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "claude-code"),
    "gemini": _Signs("GEMINI_CLI", "", "gemini"),
    "cursor": _Signs("CURSOR_AGENT", "", "cursor"),
    "vscode": _Signs("COPILOT_AGENT", "", "visual studio code"),
    "other": _Signs("AI_AGENT", "", ""),
}
# Coding agents set these for the commands that they run, which may well have a terminal.
AGENT_VARIABLES = tuple(signs.variable for signs in _SIGNS.values())
_SHELLS = ("sh", "ash", "dash", "bash", "zsh", "fish")
_LAUNCHERS = ("env", "uv", "uvx", "pipx", "poetry")


@frozen
class Program:
    """A coding agent. Each field is empty where it is unknown, and all are for a plain script."""

    kind: str = ""
    conversation: str = ""
    process: str = ""  # Its process id and start time, since ids are used again.


def running_this_command() -> Program:
    """Return the coding agent whose shell this is, by the variables that it has set.

    If one agent runs inside another, both have set theirs, and the nearer one counts.
    """
    found = {kind: signs for kind, signs in _SIGNS.items() if os.environ.get(signs.variable)}
    if not found:
        return Program()
    kind, process = next(iter(found)), ""
    for ancestor in _ancestors():
        if setter := _set_by(ancestor, found):
            # A sandbox's first process hides the real one, and ends with this command.
            kind, process = setter, "" if _is_sandbox(ancestor) else _label(ancestor)
            break
    return Program(kind, _conversation(kind), process)


def starting_this_process(kind: str = "", conversation: str = "") -> Program:
    """Return the coding agent that started this MCP server or hook, past any shell or launcher."""
    starter = next((each for each in _ancestors() if not _is_wrapper(each)), None)
    return Program(kind, conversation or _conversation(kind), _label(starter) if starter else "")


def kind_of_client(name: str) -> str:
    """Return the kind of coding agent that gives an MCP server this name."""
    return next(kind for kind, signs in _SIGNS.items() if signs.client_name in name.lower())


def ancestors() -> list[str]:
    """Return the processes above this one, nearest first."""
    return [_label(each) for each in _ancestors()]


def is_alive(process: str) -> bool:
    import psutil

    with suppress(psutil.Error, ValueError):
        found = psutil.Process(int(process.partition("@")[0]))
        return _label(found) == process and found.status() != psutil.STATUS_ZOMBIE
    return False


def _conversation(kind: str) -> str:
    return os.environ.get(_SIGNS[kind].session_variable, "") if kind in _SIGNS else ""


def _ancestors() -> Iterator["psutil.Process"]:
    import psutil  # Imported here, since a plain command doesn't need it.

    with suppress(psutil.Error):
        process = psutil.Process().parent()
        while process:
            yield process
            process = process.parent()


def _label(process: "psutil.Process") -> str:
    import psutil

    with suppress(psutil.Error):
        # Counted from the boot, so that setting the clock doesn't change it.
        return f"{process.pid}@{process.create_time() - psutil.boot_time():.1f}"
    return f"{process.pid}@"


def _set_by(process: "psutil.Process", found: dict[str, _Signs]) -> str | None:
    """Return the kind of agent whose variables this process lacks, and so must have set."""
    import psutil

    try:
        theirs = process.environ()
    except psutil.Error:
        theirs = {}
    for kind, signs in found.items():
        names = (signs.variable, signs.session_variable)
        if any(theirs.get(name) != os.environ.get(name) for name in names):
            return kind
    return None


def _is_sandbox(process: "psutil.Process") -> bool:
    return process.pid == 1 or _words(process)[0] in ("bwrap", "codex-linux-sandbox")


def _is_wrapper(process: "psutil.Process") -> bool:
    name, *arguments = _words(process)
    return name in _LAUNCHERS or (name in _SHELLS and not {"-c", "-lc"}.isdisjoint(arguments))


def _words(process: "psutil.Process") -> list[str]:
    import psutil

    with suppress(psutil.Error):
        return [process.name(), *process.cmdline()[1:]]
    return [""]
