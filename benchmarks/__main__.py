"""Runs the benchmarks and prints their figures. It exits 1 if an audit finds a fault."""

import time
from contextlib import ExitStack

import click

from benchmarks import seeing, shapes, workload
from benchmarks.archives import cost_of
from benchmarks.drain import Result, drain
from benchmarks.service import Service, serving
from workseal.client import Client, Home

# So that every completion passes a gate.
CONFIG = "work_item_schemas: {default: {notes: [{key: result, role: work, required: true}]}}"


@click.group()
def main() -> None:
    """Each benchmark starts a server of its own."""


@main.command("drain")
@click.option("--items", default=10_000, show_default=True, help="The size of the graph.")
@click.option(
    "--agents", "-k", multiple=True, default=(1, 32), show_default=True, help="Repeatable."
)
@click.option("--seconds", default=20.0, show_default=True, help="How long each drain may run.")
@click.option("--warm-up", default=30.0, show_default=True, help="Seconds to warm the JVM.")
def run_drain(items: int, agents: tuple[int, ...], seconds: float, warm_up: float) -> None:
    """Drain a seeded graph with signed agents, and audit each run."""
    graph = workload.make_graph(items)
    with serving() as service:
        for count in (4, 1):
            _drain(service, graph, count, warm_up / 2)
        click.echo("agents  cycles/s  ratio  median ms  p99 ms  load s  audit")
        results: list[Result] = []
        for count in agents:
            result, load_seconds = _drain(service, graph, count, seconds)
            results.append(result)
            click.echo(
                f"{count:6}  {result.cycles_a_second:8.1f}"
                f"  {result.cycles_a_second / results[0].cycles_a_second:5.1f}"
                f"  {result.median_ms:9.1f}  {result.p99_ms:6.1f}  {load_seconds:6.1f}"
                f"  {result.faults[0] if result.faults else 'clean'}"
            )
    raise SystemExit(any(result.faults for result in results))


@main.command("shapes")
def run_shapes() -> None:
    """Add edges to stacked diamonds and to a long chain."""
    with serving() as service, service.new_workspace() as owner:
        for edge, seconds, answer in shapes.edge_times(owner):
            click.echo(f"{edge:34}{seconds * 1000:6.0f} ms  {answer}")


@main.command("archives")
@click.option("--events", "-n", multiple=True, default=(25_000, 100_000), show_default=True)
def run_archives(events: tuple[int, ...]) -> None:
    """Export and verify logs of several lengths."""
    with serving() as service:
        click.echo("command   events  seconds  µs/event  command MB  server MB")
        for wanted in events:
            with service.new_workspace() as owner:
                workload.load(owner, workload.make_graph(wanted // 2))  # About an edge an item.
                workspace = owner.workspace()
            for command in ("export", "verify"):
                cost = cost_of(service, workspace.name, command, service.home / "export.jsonl")
                click.echo(
                    f"{command:7}{workspace.seq:9,}{cost.seconds:9.1f}"
                    f"{cost.seconds / workspace.seq * 1e6:10.0f}"
                    f"{cost.command_mb:12.0f}{cost.server_mb:11.0f}"
                )


@main.command("seeing")
@click.option("--items", default=100_000, show_default=True, help="The size of the graph.")
@click.option("--workspace", help="Measure this one, on the server that is running, instead.")
def run_seeing(items: int, workspace: str | None) -> None:
    """Time `insight`, and each view's first useful paint. It needs Chromium."""
    with ExitStack() as stack:
        if workspace:
            owner = Client(Home().url(), key=Home().key("operator"), workspace=workspace)
        else:
            owner = stack.enter_context(serving()).new_workspace()
            workload.load(owner, workload.make_graph(items))
        for name, seconds in seeing.waits(stack.enter_context(owner)):
            click.echo(f"{name:8}{seconds:5.2f} s")


def _drain(
    service: Service, graph: workload.Graph, agents: int, seconds: float
) -> tuple[Result, float]:
    with service.new_workspace(CONFIG) as owner:
        started = time.perf_counter()
        workload.load(owner, graph)
        load_seconds = time.perf_counter() - started
        return drain(owner, graph, agents, seconds), load_seconds


if __name__ == "__main__":
    main()
