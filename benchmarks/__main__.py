"""Runs the benchmarks and prints their figures. It exits 1 if an audit finds a fault."""

import time

import click

from benchmarks import workload
from benchmarks.drain import Result, drain
from benchmarks.service import Service, serving

# So that every completion passes a gate.
CONFIG = "work_item_schemas: {default: {notes: [{key: result, role: work, required: true}]}}"


@click.command()
@click.option("--items", default=10_000, show_default=True, help="The size of the graph.")
@click.option(
    "--agents", "-k", multiple=True, default=(1, 32), show_default=True, help="Repeatable."
)
@click.option("--seconds", default=20.0, show_default=True, help="How long each drain may run.")
@click.option("--warm-up", default=30.0, show_default=True, help="Seconds to warm the JVM.")
def main(items: int, agents: tuple[int, ...], seconds: float, warm_up: float) -> None:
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
