"""`tree`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.lookups import existing_item
from workseal.cli.options import trust_option
from workseal.cli.output import json_fields, withheld_lines
from workseal.client import Item
from workseal.client.enums import Trust
from workseal.render.trust import trust_prefix
from workseal.render.work import item_state
from workseal.text.quoting import QUOTE

_MAX_INDENT = 30  # Without this, a chain of thousands would print megabytes of spaces.


@dataclass(slots=True)
class Row:
    item: Item
    depth: int
    descendants: int = 0
    finished: int = 0  # Of those descendants.

    @property
    def has_work_left(self) -> bool:
        return self.item.role != "TERMINAL" or self.finished < self.descendants


@click.command()
@click.argument("item_id", metavar="[ID]", required=False)
@click.option("--depth", type=click.IntRange(0), help="At most this many levels down.")
@click.option("--unfinished", is_flag=True, help="Leave out what is wholly finished.")
@trust_option
@with_invocation
def tree(
    call: Invocation, item_id: str | None, depth: int | None, unfinished: bool, trust: Trust | None
) -> None:
    """Show an item and all below it, or the whole workspace."""
    client = call.client()
    root = None if item_id is None else existing_item(client, item_id, trust)
    below = client.items(
        {"under": root.id} if root else None, first=500, trust=trust, count_withheld=True
    )
    rows = [
        row
        for row in outline([root, *below] if root else list(below))
        if (depth is None or row.depth <= depth) and (row.has_work_left or not unfinished)
    ]
    nodes = [
        json_fields(row.item)
        | {"depth": row.depth, "descendants": row.descendants, "finishedDescendants": row.finished}
        for row in rows
    ]
    lines = [*(outline_lines(rows) if rows else ["No items."]), *withheld_lines(below, "item")]
    call.answer({"nodes": nodes, "withheldCount": below.withheld_count}, lines)


def outline(items: Sequence[Item]) -> list[Row]:
    """Order the items with each before its children. It doesn't recurse, as trees may be deep."""
    ids = {item.id for item in items}
    children: dict[str | None, list[Item]] = defaultdict(list)
    for item in reversed(items):
        children[item.parent_id if item.parent_id in ids else None].append(item)

    rows: dict[str | None, Row] = {}
    stack = [Row(item, 0) for item in children[None]]
    while stack:
        row = stack.pop()
        rows[row.item.id] = row
        stack += (Row(child, row.depth + 1) for child in children[row.item.id])
    for row in reversed(rows.values()):
        if parent := rows.get(row.item.parent_id):
            parent.descendants += row.descendants + 1
            parent.finished += row.finished + (row.item.role == "TERMINAL")
    return list(rows.values())


def outline_lines(rows: Sequence[Row]) -> Iterator[str]:
    names = ["  " * min(row.depth, _MAX_INDENT) + row.item.id for row in rows]
    table = [
        (name, f"P{row.item.priority}", item_state(row.item), _progress(row))
        for name, row in zip(names, rows, strict=True)
    ]
    widths = [min(max(map(len, column)), 48) for column in zip(*table, strict=True)]
    for cells, row in zip(table, rows, strict=True):
        columns = "".join(f"{cell:{n}}  " for cell, n in zip(cells, widths, strict=True) if n)
        yield f"{columns}{trust_prefix(row.item.attribution)}{QUOTE}{row.item.title}"


def _progress(row: Row) -> str:
    if row.item.is_ready:
        return "ready"
    return f"{row.finished}/{row.descendants}" if row.descendants else ""
