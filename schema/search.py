"""Search results."""

from workseal.graph.read import lookups
from workseal.graph.read.listings import Hit
from workseal.rules.work import items
from workseal.schema import refs
from workseal.schema.connections import connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.readers import Soon


@output
class SearchHit:
    """An item, or a note on one, that holds every word."""

    @field(refs.Item)
    @staticmethod
    def item(root: Hit, info: Info) -> Soon[items.Item]:
        """The item that matched, or that the note is on."""
        return reader(info).known(lookups.ITEM, root.item_id) or reader(info).item(root.item_id)

    note: refs.Note | None = doc("Set when it was a note that matched.")
    snippet: str = doc("Plain text around the first match.")
    score: float = doc("Higher is better. Comparable only within one answer.")


SearchConnection = connection_type("SearchConnection", SearchHit, "A page of search hits.")


@output
class SimilarHit:
    """An item that is like the text, by its own words or by those of one of its notes."""

    item: refs.Item = doc("The item that matched, or that the note is on.")
    note: refs.Note | None = doc("Set when a note was the item's best match.")
    snippet: str = doc("Plain text around the first word in common.")
    score: float = doc("Higher is better. Comparable only within one answer.")
    coverage: float = doc(
        "The share of the text's words that it holds, from 0 to 1. Rare words count for more."
    )
    is_likely_duplicate: bool = doc(
        "Whether the item probably says the same as the text, whose first line is its title."
    )


SimilarConnection = connection_type("SimilarConnection", SimilarHit, "A page of similar items.")
