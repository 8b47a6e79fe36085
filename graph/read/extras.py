"""The text and the authors of items, where a query has brought them along with those items."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from workseal.graph.read.views import View
from workseal.records import decoding
from workseal.records.rows import Row
from workseal.rules.trust.actors import Actor
from workseal.rules.work.items import Item, ItemText


@dataclass(frozen=True, slots=True)
class Extras:
    texts: dict[str, ItemText] = field(default_factory=dict)
    authors: dict[str, Actor] = field(default_factory=dict)

    @classmethod
    def of(cls, rows: Iterable[Row]) -> Self:
        found = [extras for row in rows if (extras := row.get("extras"))]
        authors = {author["id"]: author for each in found if (author := each["author"])}
        return cls(
            {each["text"]["id"]: decoding.item_text(each["text"]) for each in found},
            {actor_id: decoding.actor(author) for actor_id, author in authors.items()},
        )


async def item_with_extras(view: View, item_id: str) -> tuple[Item, Extras] | None:
    """None unless the view shows it."""
    rows = await view.rows("items/with_extras", id=item_id)
    return (decoding.item(rows[0]["record"]), Extras.of(rows)) if rows else None
