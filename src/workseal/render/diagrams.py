"""Items and their edges as a Mermaid or DOT diagram."""

import re
from collections.abc import Iterator, Sequence

from workseal.client import Edge, Item, PlainItem
from workseal.render.trust import trust_prefix
from workseal.render.words import enum_word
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
# Any other kind of edge is labelled.
_MERMAID_ARROWS = {"BLOCKS": "-->", "CHILD_OF": "-.->"}
_DOT_STYLES = {"BLOCKS": "", "CHILD_OF": " [style=dotted]"}
_MERMAID_SYNTAX = re.compile(r"[^\w .,/-]")


def mermaid_lines(items: Sequence[PlainItem], edges: Sequence[Edge]) -> Iterator[str]:
    yield "flowchart LR"
    names = _names(items)
    for item in items:
        lines = (_MERMAID_SYNTAX.sub(lambda c: f"#{ord(c[0])};", line) for line in _label(item))
        yield f'  {names[item.id]}["{"<br>".join(lines)}"]:::{item.role.lower()}'
    for edge in edges:
        arrow = _MERMAID_ARROWS.get(edge.kind, f"-.->|{enum_word(edge.kind)}|")
        yield f"  {names[edge.from_id]} {arrow} {names[edge.to_id]}"
    for role in dict.fromkeys(item.role for item in items):
        yield f"  classDef {role.lower()} fill:{_FILLS[role]},color:#1c1d21"


def dot_lines(items: Sequence[PlainItem], edges: Sequence[Edge]) -> Iterator[str]:
    yield "digraph work {"
    yield '  rankdir=LR; node [shape=box, style="rounded,filled"];'
    names = _names(items)
    for item in items:
        lines = (re.sub(r'["\\]', r"\\\g<0>", line) for line in _label(item))
        label = "\\n".join(lines).replace("&", "&amp;")
        yield f'  {names[item.id]} [label="{label}", fillcolor="{_FILLS[item.role]}"];'
    for edge in edges:
        style = _DOT_STYLES.get(edge.kind, f' [style=dashed, label="{enum_word(edge.kind)}"]')
        yield f"  {names[edge.from_id]} -> {names[edge.to_id]}{style};"
    yield "}"


def _names(items: Sequence[PlainItem]) -> dict[str, str]:
    """Number the nodes, since not every id is a name in these languages."""
    return {item.id: f"n{number}" for number, item in enumerate(items)}


def _label(item: PlainItem) -> tuple[str, str]:
    title = item.title[:_MAX_TITLE_LENGTH] + "..." * (len(item.title) > _MAX_TITLE_LENGTH)
    state = "ready" if isinstance(item, Item) and item.is_ready else item_state(item)
    return f"{item.id}, {state}", trust_prefix(item.attribution) + harmless(title)
