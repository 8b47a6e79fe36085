"""Times the cycle check on shapes where trying every path would never end."""

from collections.abc import Iterator

from benchmarks.stopwatch import stopwatch
from workseal.client import Client, NewItem, Refused

DIAMONDS = 30
CHAIN = 5_000


def edge_times(owner: Client) -> Iterator[tuple[str, float, str]]:
    """Add edges, and yield each one's description, its seconds and the server's answer."""
    diamonds: list[NewItem] = [{"id": "d0", "title": "Top"}]
    for n in range(DIAMONDS):
        sides = [f"left{n}", f"right{n}"]
        diamonds += [NewItem(id=side, title="Side", blocked_by=[f"d{n}"]) for side in sides]
        diamonds.append({"id": f"d{n + 1}", "title": "Join", "blocked_by": sides})
    owner.create_items(diamonds)
    owner.create_items(
        NewItem(id=f"c{n}", title="Link", blocked_by=[f"c{n - 1}"] if n else [])
        for n in range(CHAIN)
    )
    for shape, first, last in (
        ("30 diamonds", "d0", f"d{DIAMONDS}"),
        ("chain", "c0", f"c{CHAIN - 1}"),
    ):
        before, after = (owner.create_item(title).id for title in ("Before", "After"))
        edges = {
            "before its start": (before, first),
            "after its end": (last, after),
            "from start to end": (first, last),
            "closing a cycle": (after, before),
        }
        for place, ends in edges.items():
            with stopwatch() as elapsed:
                try:
                    owner.add_dependency(*ends)
                    answer = "added"
                except Refused as refused:
                    answer = refused.code
            yield f"{shape}, {place}", elapsed.seconds, answer
