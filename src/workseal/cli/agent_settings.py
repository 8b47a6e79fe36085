"""The settings that make each coding agent start `workseal mcp` and run the hooks."""

import os
import shlex
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

from workseal.client import Home
from workseal.client.addresses import Address
from workseal.client.claims import MAX_WAIT_SECONDS
from workseal.client.home import AGENT
from workseal.client.wire import Json

TITLE = "workseal"  # The server's name in the settings.
# -P keeps the project's own folder off the import path, where it could stand in for a library.
MODULE = ["-P", "-m", "workseal.cli"]
# By event: the name of our hook, and its matcher. With no matcher, SessionStart also runs after a
# resume, a clear and a compaction.
HOOKS: dict[str, tuple[str, Json]] = {
    "SessionStart": ("session-start", {}),
    "PostToolUse": ("plan", {"matcher": "ExitPlanMode"}),
    "Stop": ("stop", {}),
}


@dataclass(frozen=True, slots=True)
class CodingAgent:
    title: str
    signs: tuple[str, ...]  # Files that show that a repository is used with it.
    programs: tuple[str, ...]
    servers_file: str
    servers_key: str = "mcpServers"
    server: Json = field(default_factory=dict)  # What its entry needs besides the command.
    defaults: Json = field(default_factory=dict)  # Keys for the top of that file, if it lacks them.
    arguments: tuple[str, ...] = ()
    events: tuple[str, ...] = ()
    hooks_file: str = ""
    own_hooks_file: str = ""  # For hooks with this machine's paths, if it has such a file.
    takes_comments: bool = True
    then: str = ""  # What a person must do before it uses the settings.


CODING_AGENTS = {
    "claude-code": CodingAgent(
        "Claude Code",
        signs=(".claude", "CLAUDE.md"),
        programs=("claude",),
        servers_file=".mcp.json",
        events=tuple(HOOKS),
        hooks_file=".claude/settings.json",
        own_hooks_file=".claude/settings.local.json",
        takes_comments=False,
    ),
    "codex": CodingAgent(
        "Codex",
        signs=(".codex",),
        programs=("codex",),
        servers_file=".codex/config.toml",
        servers_key="mcp_servers",
        server={
            # Codex passes a server only the variables that are listed here.
            "env_vars": [f"WORKSEAL_{name}" for name in ("HOME", "URL", "ACTOR", "WORKSPACE")],
            "startup_timeout_sec": 30,
            "tool_timeout_sec": MAX_WAIT_SECONDS + 30,
            # Otherwise `codex exec` cancels each call that can overwrite something.
            "default_tools_approval_mode": "approve",
        },
        # By default Codex waits a second for a server, and then starts without its tools. Making
        # ours `required` instead would stop Codex for a teammate who hasn't installed Workseal.
        defaults={"mcp_optional_startup_grace_ms": 30_000},
        events=("SessionStart", "Stop"),
        hooks_file=".codex/hooks.json",
        takes_comments=False,
        then="It reads them once you trust this project, and runs the hooks once you do in /hooks.",
    ),
    "cursor": CodingAgent(
        "Cursor",
        signs=(".cursor", ".cursorrules"),
        programs=("cursor", "cursor-agent"),
        servers_file=".cursor/mcp.json",
        server={"type": "stdio"},
        arguments=("--project", "${workspaceFolder}"),  # It may start a server in any folder.
    ),
    "gemini": CodingAgent(
        "Gemini CLI",
        signs=(".gemini", "GEMINI.md"),
        programs=("gemini",),
        servers_file=".gemini/settings.json",
        events=("SessionStart",),
        hooks_file=".gemini/settings.json",
    ),
    "vscode": CodingAgent(
        "VS Code",
        signs=(".vscode", ".github/copilot-instructions.md"),
        programs=("code",),
        servers_file=".vscode/mcp.json",
        servers_key="servers",
        server={"type": "stdio", "cwd": "${workspaceFolder}"},
    ),
}


@dataclass(frozen=True, slots=True)
class Launch:
    """How a coding agent runs `workseal`, and as whom."""

    name: str
    workspace: str
    program: tuple[str, ...]
    options: tuple[str, ...]
    environment: dict[str, str] = field(default_factory=dict)

    @property
    def is_portable(self) -> bool:
        return not self.environment

    @classmethod
    def in_project(
        cls, projects_workspace: str, name: str = AGENT, workspace: str = ""
    ) -> "Launch":
        """Name only what `workseal.toml` doesn't, so that the settings suit any machine."""
        options = ["--as", name] if name != AGENT else []
        options += ["--workspace", workspace] if workspace not in ("", projects_workspace) else []
        return cls(name, workspace or projects_workspace, ("workseal",), tuple(options))

    @classmethod
    def on_this_machine(cls, home: Home, name: str, address: Address, is_named: bool) -> "Launch":
        """Use this machine's paths.

        The server's URL is fixed only if `is_named`. Otherwise the last server started is used.
        """
        environment = {"WORKSEAL_HOME": str(home.path.absolute())}
        environment |= {"WORKSEAL_URL": address.server} if is_named else {}
        options = ("--as", name, "--workspace", address.workspace)
        return cls(name, address.workspace, (sys.executable, *MODULE), options, environment)

    def server(self, *arguments: str) -> Json:
        command, *before = self.program
        entry: Json = {"command": command, "args": [*before, "mcp", *self.options, *arguments]}
        return entry | ({"env": self.environment} if self.environment else {})

    def hook(self, name: str, kind: str) -> str:
        variables = ["env", *map("=".join, self.environment.items())] if self.environment else []
        client = ["--client", kind] if kind != "claude-code" else []
        return shlex.join([*variables, *self.program, "hook", name, *client, *self.options])


def settings_for(kind: str, launch: Launch) -> dict[str, Json]:
    """Return what each file should hold, by its path in the project."""
    agent = CODING_AGENTS[kind]
    server = launch.server(*agent.arguments) | agent.server
    files: dict[str, Json] = {
        agent.servers_file: agent.defaults | {agent.servers_key: {TITLE: server}}
    }
    for event in agent.events:
        name, matcher = HOOKS[event]
        group = matcher | {"hooks": [{"type": "command", "command": launch.hook(name, kind)}]}
        files.setdefault(hooks_file(agent, launch), {}).setdefault("hooks", {})[event] = [group]
    return files


def hooks_file(agent: CodingAgent, launch: Launch) -> str:
    return agent.hooks_file if launch.is_portable else agent.own_hooks_file or agent.hooks_file


def found_in(folder: Path) -> list[str]:
    """Return the coding agents that this repository or the PATH shows signs of. It runs none."""
    return [
        kind
        for kind, agent in CODING_AGENTS.items()
        if any(os.path.lexists(folder / sign) for sign in agent.signs)
        or any(map(shutil.which, agent.programs))
    ]
