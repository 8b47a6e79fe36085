"""`demo`. `serve --demo` loads a different project, from `serve_demo.py`."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.output import print_lines
from workseal.cli.runs import stopping_on_signals
from workseal.client import Client, Need
from workseal.client.home import OPERATOR, RUNNER
from workseal.client.local_server import LocalServer
from workseal.client.projects import Project
from workseal.client.sign_ins import sign_in_link
from workseal.demo import project as shop
from workseal.demo.narration import Narrator
from workseal.identity.proofs import sign_token
from workseal.render.errors import Failure
from workseal.render.words import counted
from workseal.repository.errors import RepositoryError
from workseal.repository.sandbox import Sandbox

Show = Callable[[Iterable[str]], None]

_SIGNED_IN_SECONDS = 3_600
_SCRIPTED = """\
The agents are scripted, so there is no model and no cost. Some misbehave, and the reviewer approves
everything. The rest is real: this is `workseal run`, with its checks and its merge queue."""


@click.command()
@with_invocation
def demo(call: Invocation) -> None:
    """Watch the runner stop bad work and land the rest, with scripted agents.

    It needs no model and no account. Each run makes a new repository, under demos in WORKSEAL_HOME,
    and a new workspace on the local server, which it starts if need be and leaves running.
    """

    def show(lines: Iterable[str]) -> None:
        print_lines(lines, err=call.as_json)

    home, server = call.home, LocalServer(call.home)
    key = home.ensure_key(OPERATOR)
    server.start_if_down(call.progress)
    project = shop.make_repository(home)
    shop.output_of(project, home, "init")
    with Client(server.url(), workspace=project.workspace, key=key) as operator:
        items, sandboxed = counted(shop.add_backlog(operator), "item"), _has_sandbox(call, project)
        token = sign_token(key, operator.address.url, _SIGNED_IN_SECONDS)
        show(
            [
                f"Made a small bookshop with a backlog of {items}, in {_typed(project.root)}.",
                "Watch it in the explorer. This link signs you in once, within five minutes:",
                f"  {sign_in_link(operator.address, token)}",
                *["There is no sandbox here. The demo runs only its own code."] * (not sandboxed),
                "",
                *_SCRIPTED.splitlines(),
                "",
            ]
        )
        landed, was_stopped = _run(call, project, operator, sandboxed, show)
        needs = list(operator.needs())
    run = f"workseal run --until-idle{' --no-sandbox' * (not sandboxed)}"
    if was_stopped:
        raise Failure(
            "The demo was stopped. `workseal stop` stops the server too.",
            f"To go on: cd {_typed(project.root)} && {run}",
        )
    waiting = f"{counted(len(needs), 'thing')} for you to decide"
    show(["", f"Landed {counted(len(landed), 'item')}, and left {waiting}."])
    if not landed:
        raise Failure("That is a fault.", f"See `workseal status` in {_typed(project.root)}.")
    place = f"{shop.TRACED_FILE}:{shop.TRACED_LINE}"
    for question, command in (
        ("Why is this line on main?", ("trace", place)),
        ("Did anything reach main in another way?", ("verify", "--repo", ".")),
        ("What needs you?", ("status",)),
    ):
        printed = shop.output_of(project, home, *command)
        show(["", question, f"$ workseal {shlex.join(command)}", *printed])
    value = {"workspace": project.workspace, "folder": str(project.root), "landed": landed}
    call.answer(value | {"needs": needs}, ["", *_next_steps(project, needs, run)])


def _has_sandbox(call: Invocation, project: Project) -> bool:
    try:
        Sandbox([project.root], call.secrets())
    except RepositoryError:
        return False
    return True


def _run(
    call: Invocation, project: Project, operator: Client, sandboxed: bool, show: Show
) -> tuple[list[str], bool]:
    """Run until it is idle. Return what landed, and whether a signal stopped it."""
    # Imported here, so that `workseal --help` doesn't load the runner.
    from workseal.runner.settings import RunSettings
    from workseal.runner.starting import open_runner

    narrator, stops = Narrator(operator, show), []

    def say_stopping(line: str) -> None:
        stops.append(line)
        show([line])

    with (
        Client(operator.address.url, key=call.home.key(RUNNER)) as host,
        open_runner(
            host,
            project,
            RunSettings.of(project),
            call.home,
            secrets=call.secrets(),
            sandboxed=sandboxed,
            under=None,
            say=lambda _: narrator.catch_up(),  # The runner speaks whenever there is news.
        ) as supervisor,
        stopping_on_signals(supervisor, say_stopping),
    ):
        supervisor.run(
            until_idle=True, on_outage=lambda: LocalServer(call.home).start_if_down(call.progress)
        )
    narrator.catch_up()
    return supervisor.landed, bool(stops)


def _next_steps(project: Project, needs: list[Need], run: str) -> Iterator[str]:
    yield "The server is still running. Try this next:"
    if shutil.which("workseal") is None:
        yield f'  PATH={_typed(Path(sys.executable).parent)}:"$PATH"'
    if others := [name for name in shop.VARIABLES if os.environ.get(name)]:
        yield f"  unset {' '.join(others)}"
    yield f"  cd {_typed(project.root)}"
    yield "  workseal open"
    yield from (f"  workseal answer {n.item_id} Yes" for n in needs if n.kind == "QUESTION")
    yield f"  {run}"
    yield "  workseal digest"
    yield "In a repository of your own, begin with `workseal init`."
    yield "`workseal stop` stops the server."


def _typed(path: Path) -> str:
    """Spell a path as it is typed in a shell."""
    if path.is_relative_to(Path.home()):
        return f"~/{shlex.quote(str(path.relative_to(Path.home())))}"
    return shlex.quote(str(path))
