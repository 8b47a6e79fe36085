"""Lines for what a search found, and for likely duplicates."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from workseal.client import Client, Item, ItemFilter, Page, SearchHit, SimilarHit, WorksealError
from workseal.client.enums import Trust
from workseal.render.work import item_lines

NEAREST = "Nothing has every word. These are similar:"

_MOST_OFFERED = 5
_MOST_CHECKED = 20  # Each costs a request, and a plan may have thousands of items.


def by_item(hits: Iterable[SearchHit]) -> list[list[SearchHit]]:
    """Group the hits of each item, in the order of their best."""
    groups: dict[str, list[SearchHit]] = {}
    for hit in hits:
        groups.setdefault(hit.item.id, []).append(hit)
    return [*groups.values()]


def nearest(
    client: Client, text: str, wanted: ItemFilter | None, trust: Trust | None = None
) -> Page[SimilarHit]:
    """What to offer when a search has found nothing."""
    return client.similar(text, wanted, first=_MOST_OFFERED, trust=trust)


def duplicate_lines(client: Client, created: Sequence[Item]) -> Iterator[str]:
    """Name the earlier items that these new ones probably repeat.

    It raises no error, since that would suggest that the items had not been created.
    """
    checked = created[:_MOST_CHECKED]
    with suppress(WorksealError):
        for item in checked:
            others = client.likely_duplicates(item, ignoring=[each.id for each in checked])
            # A child often has the same words as its parent.
            unrelated = (other for other in others if other.id != item.parent_id)
            if others := [other for other in unrelated if other not in created]:
                yield f"{item.id} may be a duplicate of:"
                yield from item_lines(others, "  ")
