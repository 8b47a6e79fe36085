"""The entry point: finds the subcommand, and turns every failure into a message and a status."""

import gc
import io
import sys
from importlib import import_module
from itertools import takewhile

import click

from workseal.cli.ambiguities import refuse_ambiguities
from workseal.cli.invocation import Invocation, common_options
from workseal.cli.output import report, report_usage
from workseal.client import WorksealError
from workseal.render.errors import Failure

# Each is `module:function` under workseal.cli. Only the module of the command that is run gets
# imported, since agents start this program thousands of times.
_SECTIONS = {
    "Setting up": {
        "init": "setup.init:init",
        "invite": "invitations:invite",
        "join": "invitations:join",
    },
    "The daily loop": {
        "ready": "lists:ready",
        "show": "show:show",
        "claim": "claims:claim",
        "note": "notes:note",
        "done": "moves:done",
        "advance": "moves:advance",
        "finish": "moves:finish",
        "why": "moves:why",
        "release": "claims:release",
        "brief": "show:brief",
        "send": "inboxes:send",
        "inbox": "inboxes:inbox",
        "ack": "inboxes:ack",
    },
    "Code": {
        "submit": "submissions:submit",
        "check": "checks:check",
        "review": "submissions:review",
        "land": "checks:land",
        "report": "checks:report",
        "waive": "submissions:waive",
        "trace": "submissions:trace",
        "envelopes": "submissions:envelopes",
    },
    "Planning": {
        "add": "items:add",
        "edit": "items:edit",
        "delete": "items:delete",
        "undelete": "items:undelete",
        "dep": "dependencies:dep",
        "plan": "plans:plan",
        "gate": "gates:gate",
        "import": "imports:import_file",
    },
    "Looking around": {
        "list": "lists:list_items",
        "count": "lists:count",
        "tree": "trees:tree",
        "blocked": "lists:blocked",
        "stalled": "lists:stalled",
        "lease": "leases:lease",
        "search": "lists:search",
        "notes": "notes:notes",
        "log": "events:log",
        "watch": "events:watch",
        "whoami": "actors:whoami",
    },
    "Analysis": {
        "open": "credentials:open_explorer",
        "insight": "insight:insight",
        "graph": "graphs:graph",
        "cypher": "analytics:cypher",
        "neo4j": "credentials:neo4j",
    },
    "A team": {
        "agent": "agents:agent",
        "channel": "channels:channel",
        "assign": "orchestration:assign",
        "dispatch": "orchestration:dispatch",
        "handoff": "orchestration:handoff",
        "orchestrate": "orchestration:orchestrate",
        "tested": "orchestration:tested",
        "merge": "orchestration:merge",
        "state": "task_states:state",
    },
    "Coding agents": {
        "connect": "coding_agents:connect",
        "mcp": "coding_agents:mcp",
        "hook": "coding_agents:hook",
    },
    "Trust": {
        "reviews": "trust:reviews",
        "approve": "trust:approve",
        "reject": "trust:reject",
        "endorse": "trust:endorse",
        "redact": "trust:redact",
        "impact": "trust:impact",
    },
    "Running a server": {
        "serve": "serve:serve",
        "stop": "serve:stop",
        "doctor": "doctor:doctor",
        "actor": "actors:actor",
        "workspace": "workspaces:workspace",
        "config": "workspaces:config",
    },
    "Exports": {
        "export": "archives:export",
        "restore": "archives:restore",
        "verify": "archives:verify",
    },
    "The API": {"gql": "api:gql", "token": "credentials:token", "schema": "api:schema"},
}
_COMMANDS = {name: path for section in _SECTIONS.values() for name, path in section.items()}


def _load(name: str) -> click.Command:
    module, _, function = _COMMANDS[name].partition(":")
    command: click.Command = getattr(import_module(f"workseal.cli.{module}"), function)
    return command


class _LazyGroup(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:  # It is set during a shell's completion.
            refuse_ambiguities(ctx, args)
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name, _load(name).get_short_help_str(66)) for name in names])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="workseal", message="workseal %(version)s")
@common_options
def workseal() -> None:
    """A gated, verified work graph for fleets of AI agents.

    Wherever a command takes text, `-` reads it from standard input.

    Exits 0 on success, 1 on a refusal or an unreadable file, 2 on wrong usage, and 3 when the
    server can't be reached.
    """


def main() -> None:
    gc.freeze()  # Skips garbage collection of the imports at exit, which takes a sixth of a run.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Not every locale can show every title.
            stream.reconfigure(errors="backslashreplace")
    invocation = Invocation()
    try:
        sys.exit(workseal.main(prog_name="workseal", obj=invocation, standalone_mode=False) or 0)
    except click.UsageError as error:
        # The parse may have stopped before it came to --json.
        options = takewhile(lambda argument: argument != "--", sys.argv[1:])
        sys.exit(report_usage(error, as_json="--json" in options))
    except click.Abort:
        sys.exit(report(Failure("Interrupted."), as_json=invocation.as_json))
    except WorksealError as error:
        sys.exit(report(error, as_json=invocation.as_json))
    except OSError as error:  # Such as a full disk under standard output.
        sys.exit(report(Failure(f"{error}."), as_json=False))
