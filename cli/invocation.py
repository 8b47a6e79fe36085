"""What every command shares: who acts, in which workspace, and in what form the answer comes."""

import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import click

from workseal.cli.output import print_json, print_lines
from workseal.client import Client, Home
from workseal.client.home import OPERATOR

Function = TypeVar("Function", bound=Callable[..., Any])

_RETRY_SECONDS = 2  # Enough to get over a dropped answer, and still tell soon of a dead server.


@dataclass
class Invocation:
    as_json: bool = False
    actor: str | None = field(default_factory=lambda: os.environ.get("WORKSEAL_ACTOR") or None)
    workspace: str | None = field(default_factory=lambda: os.environ.get("WORKSEAL_WORKSPACE"))

    @property
    def home(self) -> Home:
        return Home()

    def data_folder(self, given: Path | None) -> Path:
        return given or self.home.path / "data"

    def client(self, workspace: str | None = None) -> Client:
        """As the named actor, or else the operator. With no key at all, reads may be public."""
        client = Client(
            self.home.url(),
            workspace=workspace or self.workspace,
            key=self.home.find_key(OPERATOR) if self.actor is None else self.home.key(self.actor),
            retry_seconds=_RETRY_SECONDS,
        )
        return click.get_current_context().with_resource(client)

    def writer(self) -> Client:
        """For work's own writes, which an agent must not make as the operator by accident."""
        # Standard error tells best: a person's pipes leave it alone, and a harness captures it.
        if self.actor is None and not sys.stderr.isatty():
            raise click.UsageError(
                "Without a terminal, say who acts: add --as NAME or set WORKSEAL_ACTOR."
                " `workseal actor add NAME` makes an actor."
            )
        return self.client()

    def answer(self, value: object, lines: Iterable[str]) -> None:
        """Print `value` under --json, and otherwise `lines`."""
        if self.as_json:
            print_json(value)
        else:
            print_lines(lines)

    def progress(self, message: str) -> None:
        print_lines([message], err=True)


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[Function], Function]:
    """Several of click's decorators as one."""

    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _remember(ctx: click.Context, option: click.Parameter, value: object) -> None:
    # One object serves the whole line, so these options work before the subcommand and after it.
    if option.name and value not in (None, False):
        setattr(ctx.ensure_object(Invocation), option.name, value)


def _common(*names: str, **attributes: Any) -> Callable[[Function], Function]:
    return click.option(*names, expose_value=False, callback=_remember, **attributes)


common_options = stacked(
    _common("--as", "actor", metavar="NAME", help="Act as this actor.  [env: WORKSEAL_ACTOR]"),
    _common("--workspace", metavar="NAME", help="Use this workspace.  [env: WORKSEAL_WORKSPACE]"),
    _common("--json", "as_json", is_flag=True, help="Print JSON."),
)

# Adds the common options, and passes the invocation as the command's first argument.
invoked = stacked(common_options, click.pass_obj)
