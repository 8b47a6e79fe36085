"""The entry point: finds the subcommand, and turns every failure into a message and a status."""

import gc
import io
import sys
from collections.abc import Iterable, Mapping
from importlib import import_module
from itertools import takewhile
from typing import get_args

import click

from workseal.cli.ambiguities import refuse_ambiguities
from workseal.cli.dashed_texts import protected
from workseal.cli.invocation import Invocation, common_options
from workseal.cli.output import print_lines, report, report_usage
from workseal.client import Refused, WorksealError
from workseal.client.enums import Trigger
from workseal.render.errors import Failure

# Each is `module:function` under workseal.cli. Only the module of the command that is run gets
# imported, since agents start this program thousands of times.
_SECTIONS = {
    "Setting up": {
        "init": "setup.init:init",
        "invite": "invitations:invite",
        "join": "invitations:join",
    },
    "Unattended": {"demo": "run_demo:demo", "run": "runs:run", "digest": "digest:digest"},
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
        "ask": "questions:ask",
        "brief": "show:brief",
        "send": "inboxes:send",
        "inbox": "inboxes:inbox",
        "ack": "inboxes:ack",
    },
    "When it needs a person": {"status": "status:status", "answer": "questions:answer"},
    "Memory": {
        "remember": "memories:remember",
        "recall": "memories:recall",
        "forget": "memories:forget",
        "memories": "memories:memories",
        "pin": "memories:pin",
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
        "search": "search:search",
        "similar": "search:similar",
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
        "help": "main:help_command",
        "actor": "actors:actor",
        "workspace": "workspaces:workspace",
        "config": "workspaces:config",
    },
    "Exports": {
        "export": "archives:export",
        "restore": "archives:restore",
        "verify": "archives:verify",
    },
    "As in Beads": {
        "create": "beads.items:create",
        "update": "beads.items:update",
        "close": "beads.items:close",
        "reopen": "beads.items:reopen",
        "comment": "beads.others:comment",
        "label": "beads.others:label",
        "stats": "beads.others:stats",
        "prime": "beads.others:prime",
    },
    "The API": {"gql": "api:gql", "token": "credentials:token", "schema": "api:schema"},
}
# What the main help shows.
_FIRST = {
    "Set up": ("demo", "init"),
    "Plan": ("add", "ready", "list", "show", "open"),
    "Leave it to agents": ("run", "status"),
    "Work": ("claim", "note", "done", "submit"),
    "Review and land": ("check", "review", "land"),
}
_COMMANDS = {name: path for section in _SECTIONS.values() for name, path in section.items()}

_CONVENTIONS = """\
Wherever a command takes text, `-` reads it from standard input.
Each exits 0 on success, 1 on a refusal or an unreadable file, 2 on wrong usage,
and 3 when the server can't be reached."""


def _load(name: str) -> click.Command:
    module, _, function = _COMMANDS[name].partition(":")
    command: click.Command = getattr(import_module(f"workseal.cli.{module}"), function)
    return command


class _LazyGroup(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:  # It is set during a shell's completion.
            args = protected(ctx, args)
            refuse_ambiguities(ctx, args)
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        _write_sections(formatter, _FIRST)
        formatter.write_paragraph()
        formatter.write_text(
            "`workseal help` lists all the commands, and `workseal help NAME` explains one."
        )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            raise _no_such_command(args[0], ctx)
        return super().resolve_command(ctx, args)


def _write_sections(formatter: click.HelpFormatter, sections: Mapping[str, Iterable[str]]) -> None:
    for title, names in sections.items():
        with formatter.section(title):
            formatter.write_dl([(name, _load(name).get_short_help_str(66)) for name in names])


def _no_such_command(name: str, ctx: click.Context | None) -> click.UsageError:
    from difflib import get_close_matches

    near = " or ".join(get_close_matches(name.lower(), _COMMANDS, n=2))
    advice = f"Did you mean {near}?" if near else "`workseal help` lists them all."
    if name.upper() in get_args(Trigger):
        advice = f"For that move, use `workseal advance ID {name.lower()}`."
    return click.UsageError(f"No such command {name!r}. {advice}", ctx)


@click.command("help")
@click.argument("words", metavar="[NAME]", nargs=-1)
@common_options
@click.pass_context
def help_command(ctx: click.Context, words: tuple[str, ...]) -> None:
    """List all the commands, or explain one."""
    ctx = ctx.find_root()
    for word in words:
        group = ctx.command
        if not (isinstance(group, click.Group) and (below := group.get_command(ctx, word))):
            raise _no_such_command(word, ctx)
        ctx = click.Context(below, ctx, word)
    if words:
        print_lines(ctx.get_help().splitlines())
    else:
        formatter = ctx.make_formatter()
        _write_sections(formatter, _SECTIONS)
        print_lines([*formatter.getvalue().splitlines(), "", *_CONVENTIONS.splitlines()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="workseal", message="workseal %(version)s")
@common_options
def workseal() -> None:
    """A gated, verified work graph for fleets of AI agents.

    In a git repository, begin with `workseal init`.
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
        if isinstance(error, Refused) and error.code == "NOT_FOUND" and invocation.last_client:
            from workseal.cli.suggestions import suggest_ids

            suggest_ids(error, invocation.last_client)
        sys.exit(report(error, as_json=invocation.as_json))
    except OSError as error:  # Such as a full disk under standard output.
        sys.exit(report(Failure(f"{error}."), as_json=False))
