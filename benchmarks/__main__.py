"""Runs the benchmarks and prints their figures. It exits 1 if an audit finds a fault."""

import asyncio
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TextIO

import click

from benchmarks import (
    against,
    briefings,
    cycles,
    merge_queue,
    page_loads,
    processes,
    questions,
    runner,
    shapes,
    similar,
    sizes,
    stalls,
    waiting,
    workload,
)
from benchmarks.chart import chart
from benchmarks.comparison import (
    BEADS,
    FLOOR,
    GRAPHQL,
    IDS,
    ORCHESTRATOR,
    OURS,
    Comparison,
    Peers,
    audited_drain,
)
from benchmarks.ours import Workseal, WorksealCheckingFirst
from benchmarks.peers.beads import Beads
from benchmarks.peers.orchestrator import TaskOrchestrator
from benchmarks.reads import time_interleaved, time_reads
from benchmarks.service import WORKSEAL, serving, serving_on
from benchmarks.tables import compared, table
from benchmarks.through_client import ThroughClient
from benchmarks.trackers import ITEM, READY
from workseal.client import Client, Home
from workseal.text.meaning import DEFAULT_MODEL

FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


seconds_option = click.option("--seconds", default=20.0, show_default=True, help="For each drain.")
warm_up_option = click.option("--warm-up", default=90.0, show_default=True, help="In seconds.")


@click.group()
def main() -> None:
    """Each benchmark starts a server of its own."""


@main.command("compare")
@click.option("--items", default=10_000, show_default=True, help="The size of the graph.")
@click.option("--agents", "-k", multiple=True, default=(1, 8, 32, 128), show_default=True)
@seconds_option
@warm_up_option
@click.option("--task-orchestrator", metavar="URL", help="The /mcp address of an empty one.")
@click.option(
    "--claim-order",
    type=click.Choice(["oldest", "priority"]),
    default="oldest",
    show_default=True,
    help="How Task Orchestrator picks. Workseal always picks by priority.",
)
@click.option("--beads", type=FILE, help="The path of `bd`.")
@click.option(
    "--beads-folder", type=FOLDER, help="Where Beads keeps its store. An existing one is reused."
)
@click.option("--neo4j-graphql", type=FOLDER, help="A folder that has its npm packages.")
@click.option("--chart", "chart_file", type=click.File("w"), help="Draw throughput here, as SVG.")
def run_comparison(
    items: int,
    agents: tuple[int, ...],
    seconds: float,
    warm_up: float,
    task_orchestrator: str | None,
    claim_order: str,
    beads: Path | None,
    beads_folder: Path | None,
    neo4j_graphql: Path | None,
    chart_file: TextIO | None,
) -> None:
    """Run the whole workload on Workseal, on bare Bolt and on each peer given, and audit it."""
    with serving() as service, TemporaryDirectory() as scratch:
        run = Comparison(service, workload.make_graph(items), agents, seconds)
        peers = Peers(
            neo4j_graphql,
            TaskOrchestrator(task_orchestrator, claim_order) if task_orchestrator else None,
            Beads(beads, beads_folder or Path(scratch)) if beads else None,
        )
        asyncio.run(run.warm_up(warm_up))
        results = asyncio.run(run.run(peers))
        memory = service.megabytes()
    click.echo(f"{compared(results)}\nWorkseal's memory: {memory}")
    if left_out := [name for name in (GRAPHQL, ORCHESTRATOR, BEADS) if name not in results]:
        click.echo(f"Left out of this run: {', '.join(left_out)}")
    if chart_file:
        chart_file.write(
            chart({n: f for n, f in results.items() if f.drains and n not in (IDS, FLOOR)})
        )
    raise SystemExit(bool(results[OURS].faults))


@main.command("against")
@click.argument("program", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--rounds", default=3, show_default=True, help="After one to warm up.")
@seconds_option
def run_against(program: Path, rounds: int, seconds: float) -> None:
    """Compare what users get with another installation's `workseal`. Each has its own Neo4j."""
    other, ours = against.Installation(str(program.absolute())), against.Installation(WORKSEAL)
    against.in_turns([other, ours], rounds, seconds)
    click.echo(table(["", "The other", "This one", "Times as fast"], [*against.rows(other, ours)]))
    faults = ours.faults + other.faults
    click.echo(f"Audit: {faults[0] if faults else 'clean'}")
    raise SystemExit(bool(faults))


@main.command("access")
@seconds_option
def run_access(seconds: float) -> None:
    """Compare reads that assume the caller's access with reads that look it up first."""
    graph = workload.make_graph(10_000)
    with serving() as service:
        ways = {
            "Assumed": Workseal(service, graph),
            "Looked up": WorksealCheckingFirst(service, graph),
        }
        times = asyncio.run(time_interleaved(ways, len(graph), seconds / 4))
    rows = [
        [name, *(f"{each.median_ms:.1f} ms" for each in reads.values())]
        for name, reads in times.items()
    ]
    click.echo(table(["Access", *times["Assumed"]], rows))


@main.command("growth")
@click.option(
    "--items", "-n", multiple=True, default=(10_000, 100_000, 1_000_000), show_default=True
)
@seconds_option
@warm_up_option
@click.option("--export", is_flag=True, help="Also export and verify the last graph.")
def run_growth(items: tuple[int, ...], seconds: float, warm_up: float, export: bool) -> None:
    """Load graphs of several sizes into one database, and then read and drain each."""
    graphs, rows, faults = [workload.make_graph(size) for size in items], [], []
    with serving() as service:
        asyncio.run(Comparison(service, graphs[0], (), seconds).warm_up(warm_up))
        loaded = []
        for graph in graphs:
            loaded.append((graph, Workseal(service, graph), service.megabytes()))
            click.echo(f"Loaded {len(graph):,} items", err=True)
        for graph, ours, memory in loaded:
            reads = asyncio.run(time_reads(ThroughClient(ours.owner), len(graph), seconds / 10))
            events = ours.owner.workspace().seq
            drained, found = asyncio.run(audited_drain(ours, graph, 32, seconds))
            faults += found
            times = [f"{reads[name].median_ms:.1f} ms" for name in (READY, ITEM)]
            load = f"{ours.load_seconds / len(graph) * 1000:.2f} ms"
            rate = f"{drained.cycles_a_second:.0f}/s"
            rows.append([f"{len(graph):,}", f"{events:,}", rate, *times, load, memory])
        header = ["Items", "Events", "Drain, 32 at once", READY, ITEM, "Load, an item", "Memory"]
        click.echo(f"{table(header, rows)}\nAudit: {faults[0] if faults else 'clean'}")
        click.echo(f"Memory after the drains: {service.megabytes()}")
        for name, cost in sizes.of_export(service, ours.owner, len(graph)) if export else ():
            click.echo(table(["", *sizes.COLUMNS], [[name, *cost.cells()]]))
    raise SystemExit(bool(faults))


@main.command("questions")
@click.option("--items", nargs=2, default=(10_000, 100_000), show_default=True, help="Two sizes.")
@click.option("--seconds", default=2.0, show_default=True, help="For each question at each size.")
def run_questions(items: tuple[int, int], seconds: float) -> None:
    """Compare what each question of the graph costs in a small workspace and in a large one."""
    rows = []
    with serving() as service:
        owners = [questions.load(service, size) for size in items]
        for name, question in (questions.SMALL_ANSWERS | questions.WHOLE_WORKSPACE).items():
            small, large = (each * 1000 for each in questions.times(owners, question, seconds))
            rows.append([name, f"{small:.1f} ms", f"{large:.1f} ms", f"{large / small:.1f}"])
    click.echo(table(["", *(f"{size:,} items" for size in items), "Ratio"], rows))


@main.command("duplicates")
@click.argument("reports", type=FILE)
@click.option("--every", default=4, show_default=True, help="Try `add` on one report in so many.")
@click.option("--model", default=DEFAULT_MODEL, show_default=True, help="Its name or folder.")
def run_duplicates(reports: Path, every: int, model: str) -> None:
    """Measure how well `similar` and `add` find the duplicates that a project has marked.

    REPORTS has a JSON object a line, oldest first, with `id`, `title`, `description` and
    `duplicates`, which lists the ids of earlier reports.
    """
    with serving() as service, serving_on(service.database, WORKSEAL, model=model) as semantic:
        scores = similar.score(service, semantic, similar.read_reports(reports), every)
    rows = [[name, *each.cells()] for name, each in scores.items()]
    click.echo(table(["", *similar.COLUMNS], rows))


@main.command("similar")
@click.option("--items", default=100_000, show_default=True, help="The size of the graph.")
@click.option("--rounds", default=200, show_default=True, help="After as many to warm up.")
@click.option("--model", default="off", show_default=True, help="Also time it with this model.")
def run_similar(items: int, rounds: int, model: str) -> None:
    """Compare the time of `similar` on a title with that of a plain `search`."""
    with serving() as service, ExitStack() as stack:
        semantic = None
        if model != "off":
            semantic = stack.enter_context(serving_on(service.database, WORKSEAL, model=model))
        times = similar.times(service, semantic, items, rounds)
    plain = next(iter(times.values()))
    rows = [[name, f"{each * 1000:.1f} ms", f"{each / plain:.1f}"] for name, each in times.items()]
    click.echo(table([f"{items:,} items", "Median", "Ratio"], rows))


@main.command("briefings")
@click.option("--items", default=100_000, show_default=True, help="The size of the graph.")
@click.option("--rounds", default=200, show_default=True, help="After as many to warm up.")
def run_briefings(items: int, rounds: int) -> None:
    """Compare a briefing's time with that of one that looks for no memories or earlier notes."""
    with (
        serving() as service,
        serving_on(service.database, briefings.WITHOUT_LESSONS) as other,
        service.new_workspace() as owner,
        Client(other.url, key=owner.key, workspace=owner.address.workspace) as bare,
    ):
        workload.load(owner, workload.make_graph(items))
        briefings.load(owner, items)
        usual, without, brought = briefings.times(owner, bare, items, rounds)
    click.echo(f"With: {usual * 1000:.1f} ms, bringing {brought:.1f} on average")
    click.echo(f"Without: {without * 1000:.1f} ms. Ratio: {usual / without:.2f}")


@main.command("waiting")
@click.option("--agents", default=200, show_default=True, help="How many wait.")
@click.option("--seconds", default=30.0, show_default=True, help="For each measure of load.")
def run_waiting(agents: int, seconds: float) -> None:
    """Measure the load of agents that wait for work, and how soon one gets a new item."""
    with serving() as service, serving_on(service.database, WORKSEAL) as replica:
        found = asyncio.run(waiting.measure(service, replica, agents, seconds))
    click.echo(f"Of one core: {found.idle_load:.1%} idle, {found.waiting_load:.1%} while they wait")
    click.echo(f"Written meanwhile: {'something' if found.has_written else 'nothing'}")
    for place, delays in found.delays.items():
        click.echo(f"{place}, in seconds: {' '.join(f'{delay:.2f}' for delay in delays)}")


@main.command("runner")
@click.option("--items", type=click.IntRange(2), default=20, show_default=True, help="A round.")
@click.option(
    "--rounds", type=click.IntRange(1), default=3, show_default=True, help="After one to warm up."
)
@click.option(
    "--submissions",
    type=click.IntRange(10, 500),
    default=100,
    show_default=True,
    help="For the merge queue.",
)
@click.option("--seed", default=1, show_default=True, help="It chooses the bad submissions.")
def run_runner(items: int, rounds: int, submissions: int, seed: int) -> None:
    """Measure what the runner adds to an item, and the merge queue's runs of the check."""
    with serving() as service:
        runs = merge_queue.measure(service, submissions, seed)
        times, faults = runner.in_turns(service, items, rounds)
    if faults := faults + [fault for each in runs.values() for fault in each.faults]:
        raise SystemExit(f"Audit: {faults[0]}")
    click.echo(table(["", *runner.COLUMNS], [[name, *t.cells()] for name, t in times.items()]))
    click.echo(table(["", *merge_queue.COLUMNS], [[name, *r.cells()] for name, r in runs.items()]))
    click.echo("Audit: clean")


@main.command("shapes")
@warm_up_option
def run_shapes(warm_up: float) -> None:
    """Time single requests on very wide or deep graphs, and the cycle check on hard shapes."""
    with serving() as service, service.new_workspace() as owner:
        asyncio.run(Comparison(service, workload.make_graph(10_000), (), 0).warm_up(warm_up))
        for edge, seconds, answer in cycles.edge_times(owner):
            click.echo(f"{edge:34}{seconds * 1000:6.0f} ms  {answer}")
        for request, times in shapes.request_times(owner, service.database):
            locked = f"locked for {median(times.locked):.2f} s, at most {max(times.locked):.2f}"
            click.echo(f"{request:34}{median(times.answered) * 1000:6.0f} ms  {locked}")


@main.command("processes")
@click.option("--fronts", type=click.IntRange(2, 64), default=2, show_default=True)
@click.option("--items", default=10_000, show_default=True, help="The size of the graph.")
@click.option("--rounds", default=3, show_default=True, help="After one to warm up.")
@seconds_option
def run_processes(fronts: int, items: int, rounds: int, seconds: float) -> None:
    """Drain through the client with one process and with fronts, in turns, on one Neo4j."""
    with (
        serving("--processes", "1") as one,
        serving_on(one.database, WORKSEAL, "--processes", str(fronts)) as several,
    ):
        both = [processes.Arrangement(1, one), processes.Arrangement(fronts, several)]
        processes.in_turns(both, items, rounds, seconds)
        click.echo(table(processes.HEADER, [each.row() for each in both]))
        click.echo(f"Neo4j's memory: {one.jvm().memory_info().rss / 1e6:,.0f} MB")
    faults = [fault for each in both for fault in each.faults]
    click.echo(f"Audit: {faults[0] if faults else 'clean'}")
    raise SystemExit(bool(faults))


@main.command("stalls")
@click.option("--items", default=20_000, show_default=True, help="The length of the ready queue.")
@click.option("--subscribers", default=200, show_default=True)
@click.option("--notes", default=200, show_default=True, help="Each is 256 KiB.")
@click.option("--rounds", default=30, show_default=True, help="For each request.")
def run_stalls(items: int, subscribers: int, notes: int, rounds: int) -> None:
    """Compare filtered, scoped, empty and watched requests with plain ones."""
    with serving() as service:
        rows = list(stalls.queues(service, items, rounds))
        rows += stalls.subscribers(service, subscribers, rounds)
        click.echo(table(stalls.HEADER, rows))
        click.echo(stalls.memory(service, notes))


@main.command("sizes")
@click.option("--items", default=100_000, show_default=True, help="In the largest import.")
@click.option("--tree", default=40_000, show_default=True, help="The items to delete.")
def run_sizes(items: int, tree: int) -> None:
    """Time large imports, deletions and exports, and another workspace's requests meanwhile."""
    click.echo(table(["", *sizes.COLUMNS], []), nl=False)
    with serving() as service:
        for name, cost in sizes.costs(service, items, tree):
            click.echo(f"| {' | '.join([name, *cost.cells()])} |")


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
        for name, seconds in page_loads.waits(stack.enter_context(owner)):
            click.echo(f"{name:8}{seconds:5.2f} s")


if __name__ == "__main__":
    main()
