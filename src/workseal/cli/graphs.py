"""`graph`: items and their edges, as a diagram or as a file for a graph tool."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import get_args

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import choices_option, names_option, past_time, trust_option
from workseal.cli.output import print_json, print_lines
from workseal.client import Client, Edge, ItemFilter, Outline, PlainItem, Subgraph
from workseal.client.enums import Trust, Way
from workseal.render.diagrams import dot_lines, mermaid_lines
from workseal.render.graph_files import Parts, graphml_lines, json_lines
from workseal.render.words import counted

_DIAGRAMS = {"mermaid": mermaid_lines, "dot": dot_lines}
_FILES = {"graphml": graphml_lines, "json": json_lines}
_DIAGRAM_LIMIT = 200


@dataclass(frozen=True, slots=True)
class _Chosen:
    parts: Parts
    total: int  # How many items there are, whatever the limit.
    depths: Mapping[str, int] = field(default_factory=dict)
    withheld: int = 0


@click.command()
@click.argument("under", metavar="[ID]", required=False)
@click.option(
    "--format",
    "language",
    type=click.Choice((*_DIAGRAMS, *_FILES), case_sensitive=False),
    default="mermaid",
    show_default=True,
)
@names_option("--around", metavar="ID", help="This item and its neighbours. Repeatable.")
@choices_option("--along", enum=Way, help="With --around: follow these ways.  [default: all]")
@click.option(
    "--depth",
    type=click.IntRange(0),
    help="With --around: at most this many steps.  [default: 1, or with --along no limit]",
)
@click.option("--as-of", type=past_time, metavar="TIME", help="ID or --around, as it was then.")
@click.option("--all", "finished", is_flag=True, help="Finished items too.")
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(1),
    help=f"At most this many items.  [default: {_DIAGRAM_LIMIT} in a diagram, all in a file]",
)
@trust_option
@with_invocation
def graph(
    call: Invocation,
    under: str | None,
    language: str,
    around: tuple[str, ...],
    along: tuple[Way, ...],
    depth: int | None,
    as_of: datetime | None,
    finished: bool,
    limit: int | None,
    trust: Trust | None,
) -> None:
    """Print all work, or that below ID, as a diagram or a graph file.

    In a Mermaid or DOT diagram, a solid arrow leads from a blocker to what waits, and a dotted one
    from a child to its parent. GraphML and JSON are for Gephi, Cytoscape and NetworkX.

    A file, --around and --as-of always have finished items, and every kind of edge.
    """
    if around and under is not None:
        raise click.UsageError("Give either ID or --around.")
    if not around and (along or depth is not None):
        raise click.UsageError("--along and --depth go with --around.")
    if as_of and not around and under is None:
        raise click.UsageError("--as-of needs an ID, or --around.")
    if around and not along:
        along, depth = get_args(Way), 1 if depth is None else depth
    if as_of and under is not None:
        around, along = (under,), ("DESCENDANTS",)
    if language in _DIAGRAMS:
        limit = limit or _DIAGRAM_LIMIT

    client = call.client()
    if around and as_of:
        chosen = _walked(
            client.subgraph_as_of(around, along, as_of, depth=depth, trust=trust), limit
        )
    elif around:
        chosen = _walked(client.subgraph(around, along, depth=depth, trust=trust), limit)
    else:
        if under is not None:
            client.item(under, trust=trust)  # One that is withheld is refused.
        if language in _FILES:
            chosen = _whole(client, under, limit, trust)
        else:
            wanted = limit or _DIAGRAM_LIMIT
            outlines, total = client.outlines(under, finished=finished, limit=wanted, trust=trust)
            chosen = _Chosen(_outlined(outlines), total)
    _print(call, language, chosen)
    if limit and chosen.total > limit:
        call.progress(f"It shows {limit:,} of {chosen.total:,} items: see --limit.")
    if as_of and not chosen.total:
        call.progress("There is nothing to show at that time: the items may not have existed yet.")
    if chosen.withheld:
        call.progress(f"{counted(chosen.withheld, 'item')} withheld: see them with --trust any")


def _walked(found: Subgraph[PlainItem], limit: int | None) -> _Chosen:
    items = found.items[:limit]
    ids = {item.id for item in items}
    edges = [edge for edge in found.edges if edge.from_id in ids and edge.to_id in ids]
    return _Chosen([*items, *edges], len(found.items), found.depths)


def _whole(client: Client, under: str | None, limit: int | None, trust: Trust | None) -> _Chosen:
    """Choose the workspace, or an item with all below it."""
    wanted = None if under is None else ItemFilter(or_=[{"ids": [under]}, {"under": under}])
    counts = client.items(wanted, first=0, count_total=True, count_withheld=True, trust=trust)
    parts = client.whole_graph(wanted, limit=limit, trust=trust)
    return _Chosen(parts, counts.total_count or 0, withheld=counts.withheld_count or 0)


def _outlined(outlines: list[Outline]) -> Iterator[PlainItem | Edge]:
    ids = {outline.item.id for outline in outlines}
    yield from (outline.item for outline in outlines)
    for outline in outlines:
        item = outline.item
        yield from (Edge(each, "BLOCKS", item.id) for each in outline.blocker_ids if each in ids)
        if item.parent_id and item.parent_id in ids:
            yield Edge(item.id, "CHILD_OF", item.parent_id)


def _print(call: Invocation, language: str, chosen: _Chosen) -> None:
    if language in _FILES:
        lines = _FILES[language](chosen.parts, chosen.depths)
    else:
        parts = list(chosen.parts)
        items = [part for part in parts if isinstance(part, PlainItem)]
        lines = _DIAGRAMS[language](items, [part for part in parts if isinstance(part, Edge)])
    if call.as_json:
        print_json({"format": language, "text": "\n".join(lines), "totalCount": chosen.total})
        return
    while some := list(islice(lines, 1000)):  # A whole workspace may not fit in memory.
        print_lines(some)
