"""`serve`."""

from collections.abc import Iterator
from pathlib import Path

import click

from workseal.cli import demo, demo_team
from workseal.cli.invocation import Invocation, invoked
from workseal.cli.output import Failure
from workseal.client import Client, WorksealError
from workseal.client.home import OPERATOR

_FIRST_STEPS = {
    "Add work, or import it": ('workseal add "My first item"', "workseal import FILE"),
    "Give it to an agent": ("workseal actor add builder", "workseal claim --as builder"),
}


@click.command()
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    help="Where its Neo4j keeps the graph.  [default: data, in WORKSEAL_HOME]",
)
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=7411, show_default=True, help="0 picks one."
)
@click.option("--demo", "with_demo", is_flag=True, help="Load a small made-up project, once.")
@invoked
def serve(call: Invocation, data: Path | None, host: str, port: int, with_demo: bool) -> None:
    """Run the server. It starts its own Neo4j, unless WORKSEAL_NEO4J_URI names one."""
    # Here rather than above, so that `workseal --help` doesn't load the whole server.
    from workseal.server.running import StartupError, run

    operator = call.home.ensure_key(OPERATOR)

    def on_ready(url: str) -> None:
        has_demo = False
        try:
            call.home.save_url(url)
            if with_demo:
                with Client(url, key=operator) as client:
                    demo.load(client, call.home)
                    demo_team.load(client, call.home)
                has_demo = True
        except WorksealError as error:  # Neither is a reason to stop serving.
            call.progress(f"Warning: {error}")
        call.answer({"url": url, "operator": operator.did}, _welcome(url, has_demo))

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


def _welcome(url: str, has_demo: bool) -> Iterator[str]:
    yield f"Workseal is serving {url}/graphql. Stop it with Ctrl-C."
    yield f"The explorer is at {url}/. `workseal open` signs you in to it."
    yield "Try this in another terminal."
    for step, commands in (demo.TOUR if has_demo else _FIRST_STEPS).items():
        yield f"  {step}:"
        yield from (f"    {command}" for command in commands)
