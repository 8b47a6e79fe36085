"""A part of the graph, ready to draw."""

from strawberry import ID

from workseal.rules.work.roles import Role
from workseal.rules.work.walks import EdgeKind
from workseal.schema.declare import doc, output
from workseal.schema.items import Item


@output
class SubgraphNode:
    """An item that a walk reached."""

    item: Item = doc("With `asOf`, as it was then.")
    depth: int = doc(
        "The fewest steps to it. A parent that is there only because a blocker is inherited "
        "through it has the depth of that step."
    )


@output
class Edge:
    """A stored edge. Reads `from KIND to`."""

    from_id: ID = doc("For BLOCKS, the blocker. For CHILD_OF, the child.")
    to_id: ID = doc("For BLOCKS, the item that waits. For CHILD_OF, the parent.")
    kind: EdgeKind = doc("What it means.")
    unblock_at: Role | None = doc(
        "For BLOCKS, the role that the blocker must reach. Null: TERMINAL."
    )


@output
class Subgraph:
    """Some items, and the edges among them."""

    nodes: list[SubgraphNode] = doc("Nearest first, and then in the order made.")
    edges: list[Edge] = doc("Every edge between two of the nodes, of whatever kind.")
