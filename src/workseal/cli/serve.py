"""`serve` and `stop`."""

import os
from collections.abc import Iterator
from pathlib import Path

import click
from click.core import ParameterSource

from workseal.cli import serve_demo, serve_demo_team
from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.lookups import workspace_exists
from workseal.cli.options import data_option
from workseal.client import Client, Home, Key, WorksealError
from workseal.client.addresses import DEFAULT_WORKSPACE
from workseal.client.home import OPERATOR
from workseal.client.local_server import LocalServer
from workseal.render.errors import Failure

_FIRST_STEPS = {
    "Add work, or import it": ('workseal add "My first item"', "workseal import FILE"),
    "Give it to an agent": ("workseal actor add builder", "workseal claim --as builder"),
}


@click.command()
@data_option
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=7411, show_default=True, help="0 picks one."
)
@click.option(
    "--processes",
    type=click.IntRange(1, 64),
    help="How many answer requests. More than 1 needs spare cores.  [default: 1]",
)
@click.option("--demo", "with_demo", is_flag=True, help="Load a small made-up project, once.")
@click.option(
    "--detach",
    is_flag=True,
    help="Run it in the background until `workseal stop`, by default with its last port and data.",
)
@with_invocation
def serve(
    call: Invocation,
    data: Path | None,
    host: str,
    port: int,
    processes: int | None,
    with_demo: bool,
    detach: bool,
) -> None:
    """Run the server. It starts its own Neo4j, unless WORKSEAL_NEO4J_URI names one."""
    local = LocalServer(call.home)
    if detach:
        source = click.get_current_context().get_parameter_source("port")
        named_port = None if source is ParameterSource.DEFAULT else port
        others = ["--host", host, *["--demo"] * with_demo]
        others += ["--processes", str(processes)] if processes else []
        has_started = local.start(named_port, data, others, call.progress)
        state = "is serving" if has_started else "was already serving"
        line = f"Workseal {state} {local.url()}/graphql. Stop it with `workseal stop`."
        call.answer({"url": local.url(), "started": has_started, "log": str(local.log)}, [line])
        return

    # Imported here, so that `workseal --help` doesn't load the whole server.
    from workseal.server.launching import StartupError, run
    from workseal.server.settings import KEPT_VARIABLES

    operator = call.home.ensure_key(OPERATOR)
    if processes:  # As a variable, it is remembered for when a command starts this server again.
        os.environ["WORKSEAL_PROCESSES"] = str(processes)

    def on_ready(url: str) -> None:
        demo_workspace = None
        try:
            call.home.save_url(url)
            local.remember(url, call.data_folder(data), KEPT_VARIABLES)
            if with_demo:
                demo_workspace = _load_demo(url, operator, call.home)
        except (WorksealError, OSError) as error:  # Neither is a reason to stop serving.
            call.progress(f"Warning: {error}")
        value = {"url": url, "operator": operator.did, "demoWorkspace": demo_workspace}
        call.answer(value, _welcome(url, demo_workspace))

    try:
        run(
            data=call.data_folder(data),
            host=host,
            port=port,
            operator=operator,
            progress=call.progress,
            on_ready=on_ready,
        )
    except StartupError as error:
        raise Failure(*str(error).split("\n")) from None


@click.command()
@with_invocation
def stop(call: Invocation) -> None:
    """Stop this home's server, once it has finished the writes under way."""
    was_running = LocalServer(call.home).stop()
    call.answer({"stopped": was_running}, ["Stopped." if was_running else "No server is running."])


def _load_demo(url: str, operator: Key, home: Home) -> str:
    """Load the demo where it can't mix with real work, and return that workspace's name."""
    for workspace in (DEFAULT_WORKSPACE, serve_demo.SPARE_WORKSPACE):
        with Client(url, workspace=workspace, key=operator) as client:
            _ensure_workspace(client, operator)
            if serve_demo.has_room(client):
                serve_demo.load(client, home)
                serve_demo_team.load(client, home)
                return workspace
    raise Failure(
        f"The demo was not loaded, as {DEFAULT_WORKSPACE} and {serve_demo.SPARE_WORKSPACE} both"
        " have work of their own. Serve it from another --data."
    )


def _ensure_workspace(client: Client, operator: Key) -> None:
    if not workspace_exists(client):
        with Client(client.address.server, key=operator) as default:
            default.create_workspace(client.address.workspace)


def _welcome(url: str, demo_workspace: str | None) -> Iterator[str]:
    is_aside = demo_workspace == serve_demo.SPARE_WORKSPACE
    there = f" --workspace {demo_workspace}" if is_aside else ""
    yield f"Workseal is serving {url}/graphql. Stop it with Ctrl-C."
    yield f"The explorer is at {url}/. `workseal open{there}` signs you in to it."
    yield "`workseal neo4j` says how to connect a notebook or Neo4j's own tools."
    if is_aside:
        yield f"The demo is in the workspace {demo_workspace}, since default has real work."
    yield "Try this in another terminal."
    for step, commands in (serve_demo.TOUR if demo_workspace else _FIRST_STEPS).items():
        yield f"  {step}:"
        yield from (f"    {command}{there}" for command in commands)
