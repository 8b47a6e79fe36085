"""What every command shares: who acts, in which workspace, and in what form the answer comes."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from workseal.cli.output import print_json, print_lines
from workseal.cli.texts import read_dashes
from workseal.client import Client, Home, Key, Unverified
from workseal.client.addresses import DEFAULT_WORKSPACE, workspace_in
from workseal.client.errors import SetupError
from workseal.client.home import AGENT, OPERATOR, RUNNER
from workseal.client.projects import Project
from workseal.render.errors import Failure

Function = TypeVar("Function", bound=Callable[..., Any])

# Long enough to retry a lost answer, and short enough to report a dead server soon.
_RETRY_SECONDS = 2


@dataclass
class Invocation:
    """Flags win over variables, and those over the project's file."""

    as_json: bool = False
    actor: str | None = field(default_factory=lambda: os.environ.get("WORKSEAL_ACTOR") or None)
    named_workspace: str | None = field(
        default_factory=lambda: os.environ.get("WORKSEAL_WORKSPACE") or None
    )
    last_client: Client | None = None

    @property
    def home(self) -> Home:
        return Home()

    @cached_property
    def project(self) -> Project | None:
        return Project.find(Path())

    @property
    def workspace(self) -> str | None:
        named = self.named_workspace or workspace_in(os.environ.get("WORKSEAL_URL", ""))
        return named or (self.project.workspace if self.project else None)

    @property
    def is_person(self) -> bool:
        return _why_not_a_person() is None

    def data_folder(self, given: Path | None) -> Path:
        return given or self.home.path / "data"

    def url(self) -> str:
        return self.named_url() or self.home.url()

    def named_url(self) -> str | None:
        """The server that a variable, the project or an invitation names."""
        joined = self.home.joined(self.workspace or DEFAULT_WORKSPACE)
        urls = (os.environ.get("WORKSEAL_URL"), self.project.url if self.project else None)
        return next(filter(None, urls), joined.url if joined else None)

    def start_server_if_down(self) -> None:
        """Start the local server if it is down, but only in a project that uses it."""
        if self.project and not self.named_url():
            from workseal.client.local_server import LocalServer  # Only a project needs it.

            if not self.home.key_path(OPERATOR).exists():
                raise _not_set_up(self.project, self.home)
            LocalServer(self.home).start_if_down(self.progress)

    def key(self) -> Key | None:
        """Return the named actor's key. By default a program in a project gets the agent's, and
        anyone else the person's.

        With no key at all a client is anonymous, since reads may be public.
        """
        if self.actor is not None:
            return self.home.key(self.actor)
        if self._is_projects_agent:
            return self.home.find_key(AGENT)
        joined = self.home.joined(self.workspace or DEFAULT_WORKSPACE)
        return self.home.find_key(joined.person if joined else OPERATOR)

    def client(self, workspace: str | None = None) -> Client:
        """Return a client for reads that any worker may make."""
        return self._holder(self.client_with(self.key(), workspace), enrol=False)

    def named_client(self, workspace: str | None = None) -> Client:
        """Return a client for a command that writes, or needs more than WORK.

        Unlike `client`, it never lets a program act as the person by default.
        """
        return self._holder(self.author_client(workspace), enrol=True)

    def author_client(self, workspace: str | None = None) -> Client:
        """As `named_client`, but as the project's agent itself rather than as one of its holders.

        It is for plans and credentials, which each of that agent's holders may treat as its own.
        """
        if not self.project:
            self.require_named_actor()
        return self.client_with(self.key(), workspace)

    def secrets(self) -> list[Path]:
        """The folders that no sandbox may show."""
        return [self.home.path, self.data_folder(None), Path.home() / ".workseal"]

    def host_client(self, *, sandboxed: bool) -> Client:
        """Return a client for a HOST's command, which in a project is by default the runner's."""
        if not sandboxed and self._is_projects_agent:
            raise Failure(
                "Without the sandbox, the code under test could read the runner's key.",
                "Leave --no-sandbox to the person who runs this project.",
            )
        if self.project is None or self.actor is not None:
            return self.named_client()
        if key := self.home.find_key(RUNNER):
            return self.client_with(key)
        raise Failure(
            f"{self.home.path} has no runner, and only a HOST checks and lands code.",
            "Leave that to the machine that has one.",
        )

    def token_client(self, token: str) -> Client:
        """Return a client that proves itself with a bearer token, and needs no key."""
        return self.client_with(None, token=token)

    def client_with(
        self, key: Key | None, workspace: str | None = None, token: str | None = None
    ) -> Client:
        self.start_server_if_down()
        self._remember_joined_repository()
        client = Client(
            self.url(),
            workspace=self.workspace if workspace is None else workspace,
            key=key,
            token=token,
            retry_seconds=_RETRY_SECONDS,
        )
        self.last_client = client
        return click.get_current_context().with_resource(client)

    def require_named_actor(self) -> None:
        """Refuse to default to the operator, unless the caller is a person at a terminal."""
        if self.actor is None and (reason := _why_not_a_person()):
            raise click.UsageError(
                f"{reason}, so say who acts: add --as NAME or set WORKSEAL_ACTOR. Use the name that"
                " you were given. If you have none, ask the person who runs this workspace."
            )

    def _remember_joined_repository(self) -> None:
        """Record a joined project as set up on its first use, so that no program can `init` it."""
        if self.project and self.home.joined(self.project.workspace):
            repository = self.project.repository
            if not self.home.has_set_up(repository):
                with suppress(SetupError):  # A coding agent's sandbox may not write there.
                    self.home.save_set_up(repository)

    @property
    def _is_projects_agent(self) -> bool:
        return self.actor is None and self.project is not None and not self.is_person

    def _holder(self, client: Client, *, enrol: bool) -> Client:
        """Return the client of this program's own holder, where several programs share one agent.

        A project's `agent` is shared, and so is any agent that the calling coding agent's MCP
        session acts as. For other actors, return `client` itself.
        """
        is_named_by_program = self.actor is not None and not self.is_person
        if client.key is None or not (self._is_projects_agent or is_named_by_program):
            return client
        from workseal.client import holders  # A person's command doesn't need it.

        if is_named_by_program and not holders.has_session(client, self.home, Path()):
            return client
        try:
            key = holders.holder_key(client, self.home, Path(), enrol=enrol)
        except Unverified:  # The command's own request reports that.
            return client
        return self.client_with(key, client.address.workspace) if key else client

    def answer(self, value: object, lines: Iterable[str]) -> None:
        """Print `value` under --json, and otherwise `lines`."""
        if self.as_json:
            print_json(value)
        else:
            print_lines(lines)

    def progress(self, message: str) -> None:
        print_lines([message], err=True)


def _not_set_up(project: Project, home: Home) -> Failure:
    return Failure(
        f"{project.root} uses the workspace {project.workspace}, which {home.path} has no part in.",
        "To work with its team, ask them for an invitation, and run `workseal join CODE`.",
        "To run it on this machine alone, a person runs `workseal init`.",
    )


def _why_not_a_person() -> str | None:
    # Standard error is the best sign: a person's pipes leave it alone, and a harness captures it.
    if not (sys.stderr and sys.stderr.isatty()):
        return "There is no terminal"
    from workseal.client.programs import AGENT_VARIABLES  # A program's start is spared it.

    variable = next(filter(os.environ.get, AGENT_VARIABLES), None)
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
    _common(
        "--workspace",
        "named_workspace",
        metavar="NAME",
        help="Use this workspace.  [env: WORKSEAL_WORKSPACE]",
    ),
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
