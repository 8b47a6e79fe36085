"""`graph`: the items and what they wait for, as Mermaid or DOT."""

import re
from collections.abc import Iterator, Sequence

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import trust_option
from workseal.client import Outline
from workseal.client.enums import Trust
from workseal.render.trust import trust_prefix
from workseal.render.work import item_state
from workseal.text.quoting import harmless

_MAX_TITLE_LENGTH = 60
_FILLS = {
    "QUEUE": "#f1f2f4",
    "WORK": "#fdf0cf",
    "REVIEW": "#e4e0fb",
    "BLOCKED": "#fbdfdd",
    "TERMINAL": "#d9f2e2",
}
_MERMAID_SYNTAX = re.compile(r"[^\w .,/-]")


@click.command()
@click.argument("under", metavar="[ID]", required=False)
@click.option(
    "--format",
    "language",
    type=click.Choice(("mermaid", "dot"), case_sensitive=False),
    default="mermaid",
    show_default=True,
)
@click.option("--all", "finished", is_flag=True, help="Finished items too.")
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(1),
    default=200,
    show_default=True,
    help="At most this many items, oldest first.",
)
@trust_option
@with_invocation
def graph(
    call: Invocation,
    under: str | None,
    language: str,
    finished: bool,
    limit: int,
    trust: Trust | None,
) -> None:
    """Print all work, or that below ID, as a Mermaid or DOT diagram.

    A solid arrow leads from a blocker to what waits, and a dotted one from a child to its parent.
    """
    client = call.client()
    if under is not None:
        client.item(under, trust=trust)  # One that is withheld is refused.
    outlines, total = client.outlines(under, finished=finished, limit=limit, trust=trust)
    lines = list((_dot if language == "dot" else _mermaid)(outlines))
    call.answer({"format": language, "text": "\n".join(lines), "totalCount": total}, lines)
    if total > len(outlines):
        call.progress(f"It shows {len(outlines):,} of {total:,} items: see --limit.")


def _mermaid(outlines: Sequence[Outline]) -> Iterator[str]:
    yield "flowchart LR"
    for n, outline in enumerate(outlines):
        lines = (_MERMAID_SYNTAX.sub(lambda c: f"#{ord(c[0])};", line) for line in _label(outline))
        yield f'  n{n}["{"<br>".join(lines)}"]:::{outline.item.role.lower()}'
    for first, then, blocks in _edges(outlines):
        yield f"  n{first} {'-->' if blocks else '-.->'} n{then}"
    for role in dict.fromkeys(outline.item.role for outline in outlines):
        yield f"  classDef {role.lower()} fill:{_FILLS[role]},color:#1c1d21"


def _dot(outlines: Sequence[Outline]) -> Iterator[str]:
    yield "digraph work {"
    yield '  rankdir=LR; node [shape=box, style="rounded,filled"];'
    for n, outline in enumerate(outlines):
        lines = (re.sub(r'["\\]', r"\\\g<0>", line) for line in _label(outline))
        label = "\\n".join(lines).replace("&", "&amp;")
        yield f'  n{n} [label="{label}", fillcolor="{_FILLS[outline.item.role]}"];'
    for first, then, blocks in _edges(outlines):
        yield f"  n{first} -> n{then}{'' if blocks else ' [style=dotted]'};"
    yield "}"


def _label(outline: Outline) -> tuple[str, str]:
    item = outline.item
    title = item.title[:_MAX_TITLE_LENGTH] + "..." * (len(item.title) > _MAX_TITLE_LENGTH)
    state = "ready" if item.is_ready else item_state(item)
    return f"{item.id}, {state}", trust_prefix(item.attribution) + harmless(title)


def _edges(outlines: Sequence[Outline]) -> Iterator[tuple[int, int, bool]]:
    """Yield each edge's ends and whether it blocks.

    Ends are indexes, since not every id is a name.
    """
    places = {outline.item.id: n for n, outline in enumerate(outlines)}
    for n, outline in enumerate(outlines):
        yield from ((places[b], n, True) for b in outline.blocker_ids if b in places)
        if (parent := outline.item.parent_id) and parent in places:
            yield n, places[parent], False
