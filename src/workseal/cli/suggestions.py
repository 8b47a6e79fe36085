"""Adds the ids that were probably meant to a refusal of an unknown item. Ids still match whole."""

from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches

from workseal.client import Client, Obstacle, Refused, WorksealError

_PAGES = 4  # Of 500 ids each, the last changed first.
_IDS = """query($after: String) {
    items(order: RECENTLY_UPDATED, first: 500, after: $after) {
        nodes { id } pageInfo { hasNextPage endCursor }
    }
}"""


def suggest_ids(refused: Refused, client: Client) -> None:
    """Add suggestions to `refused`, in place. They name only items that this client can read."""
    if any(map(_missing_id, refused.obstacles)):
        with suppress(WorksealError), client:
            ids = _recent_ids(client)
            refused.obstacles = tuple(_with_suggestion(each, ids) for each in refused.obstacles)


def _missing_id(obstacle: Obstacle) -> str | None:
    is_of_item = obstacle.ids and obstacle.message == f"There is no item {obstacle.ids[0]}."
    return obstacle.ids[0] if is_of_item else None


def _recent_ids(client: Client) -> list[str]:
    ids, after = list[str](), None
    for _ in range(_PAGES):
        page = client.execute(_IDS, {"after": after})["items"]
        ids += (node["id"] for node in page["nodes"])
        if not page["pageInfo"]["hasNextPage"]:
            break
        after = page["pageInfo"]["endCursor"]
    return ids


def _with_suggestion(obstacle: Obstacle, ids: list[str]) -> Obstacle:
    if not (typed := (_missing_id(obstacle) or "").lower().lstrip("#")):
        return obstacle
    by_lower = {each.lower(): each for each in ids}
    # Beads takes the end of an id for the whole, and people type its beginning.
    parts = [each for each in by_lower if each.endswith(f"-{typed}") or each.startswith(typed)]
    near = [*sorted(parts, key=len), *get_close_matches(typed, by_lower, cutoff=0.7)]
    if not (meant := [by_lower[each] for each in dict.fromkeys(near)][:3]):
        return obstacle
    return replace(obstacle, remedy=f"Did you mean {' or '.join(meant)}? {obstacle.remedy}")
