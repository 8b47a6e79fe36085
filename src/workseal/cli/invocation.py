"""What every command shares: who acts, in which workspace, and in what form the answer comes."""

import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from workseal.cli.output import print_json, print_lines
from workseal.cli.texts import read_dashes
from workseal.client import Client, Home
from workseal.client.home import OPERATOR

Function = TypeVar("Function", bound=Callable[..., Any])

# Long enough to retry a lost answer, and short enough to report a dead server soon.
_RETRY_SECONDS = 2

# Coding agents set these for the commands that they run, which may well have a terminal.
_AGENT_VARIABLES = ("CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI", "CURSOR_AGENT", "AI_AGENT")


@dataclass
class Invocation:
    as_json: bool = False
    actor: str | None = field(default_factory=lambda: os.environ.get("WORKSEAL_ACTOR") or None)
    workspace: str | None = field(
        default_factory=lambda: os.environ.get("WORKSEAL_WORKSPACE") or None
    )

    @property
    def home(self) -> Home:
        return Home()

    def data_folder(self, given: Path | None) -> Path:
        return given or self.home.path / "data"

    def client(self, workspace: str | None = None) -> Client:
        """Return a client for reads that any worker may make.

        It acts as the named actor, or else as the operator. With no key at all it is anonymous,
        since reads may be public.
        """
        client = Client(
            self.home.url(),
            workspace=self.workspace if workspace is None else workspace,
            key=self.home.find_key(OPERATOR) if self.actor is None else self.home.key(self.actor),
            retry_seconds=_RETRY_SECONDS,
        )
        return click.get_current_context().with_resource(client)

    def named_client(self, workspace: str | None = None) -> Client:
        """Return a client for a command that writes, needs more than WORK or gives a credential.

        Unlike `client`, it makes a program name its actor.
        """
        self.require_named_actor()
        return self.client(workspace)

    def token_client(self, token: str) -> Client:
        """Return a client that proves itself with a bearer token, and needs no key."""
        client = Client(
            self.home.url(), workspace=self.workspace, token=token, retry_seconds=_RETRY_SECONDS
        )
        return click.get_current_context().with_resource(client)

    def require_named_actor(self) -> None:
        """Refuse to default to the operator, unless the caller is a person at a terminal."""
        if self.actor is None and (reason := _why_not_a_person()):
            raise click.UsageError(
                f"{reason}, so say who acts: add --as NAME or set WORKSEAL_ACTOR. Use the name that"
                " you were given. If you have none, ask the person who runs this workspace."
            )

    def answer(self, value: object, lines: Iterable[str]) -> None:
        """Print `value` under --json, and otherwise `lines`."""
        if self.as_json:
            print_json(value)
        else:
            print_lines(lines)

    def progress(self, message: str) -> None:
        print_lines([message], err=True)


def _why_not_a_person() -> str | None:
    # Standard error is the best sign: a person's pipes leave it alone, and a harness captures it.
    if not (sys.stderr and sys.stderr.isatty()):
        return "There is no terminal"
    variable = next(filter(os.environ.get, _AGENT_VARIABLES), None)
    return variable and f"A coding agent has set {variable}"


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[Function], Function]:
    """Combine several of click's decorators into one."""

    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _remember(ctx: click.Context, option: click.Parameter, value: object) -> None:
    # One object serves the whole line, so these options work before the subcommand and after it.
    if value == "" and not ctx.resilient_parsing:
        raise click.BadParameter("It is empty. Give a name, or leave the option out.")
    if option.name and value not in (None, False):
        setattr(ctx.ensure_object(Invocation), option.name, value)


def _common(*names: str, **attributes: Any) -> Callable[[Function], Function]:
    # Eager, so that --json is known by the time that reading another parameter fails.
    return click.option(*names, expose_value=False, is_eager=True, callback=_remember, **attributes)


common_options = stacked(
    _common("--as", "actor", metavar="NAME", help="Act as this actor.  [env: WORKSEAL_ACTOR]"),
    _common("--workspace", metavar="NAME", help="Use this workspace.  [env: WORKSEAL_WORKSPACE]"),
    _common("--json", "as_json", is_flag=True, help="Print JSON."),
)


def _reading_dashes(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(call: Invocation, /, **values: Any) -> None:
        for parameter in click.get_current_context().command.params:
            if parameter.type is click.STRING and parameter.name in values:
                values[parameter.name] = read_dashes(values[parameter.name])
        command(call, **values)

    return run


# Adds the common options, reads standard input for a `-`, and passes the invocation as the
# command's first argument.
with_invocation = stacked(common_options, click.pass_obj, _reading_dashes)
