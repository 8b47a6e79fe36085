"""The filter that every list of items takes."""

import asyncio
from datetime import datetime
from typing import Any

from strawberry import ID, Maybe
from strawberry.scalars import JSON

from workseal.refusals import Refusal, invalid, require, too_large
from workseal.rules import values
from workseal.rules.work import filters, metadata
from workseal.rules.work.items import MergeStatus
from workseal.rules.work.roles import Outcome, Role
from workseal.schema import names
from workseal.schema.declare import doc, given
from workseal.schema.readers import Reader


def _optional(description: str, **options: Any) -> Any:
    return doc(description, default=None, **options)


@given
class MetadataFilter:
    """A test of one value in an item's `metadata`."""

    key: str = doc("Dots lead into nested objects, as in `owner.team`.")
    equals: Maybe[JSON | None] = doc(
        'The whole value, and of the same type: 3 is not "3". Left out, any value will do.'
    )

    def fields(self) -> dict[str, Any]:
        if not self.equals:
            return {"metadata_beginnings": metadata.beginnings(self.key)}
        value: Any = self.equals.value
        require(values.metadata("metadata.equals", value))
        if value and isinstance(value, dict):
            remedy = "Test each of its values, under a key such as `owner.team`."
            raise Refusal(invalid("metadata.equals", "can't be an object", remedy))
        return {"metadata_pair": metadata.pair(self.key, value)}


@given
class ItemFilter:
    """Fields are ANDed; the values of a list are ORed, so an empty list matches nothing. An actor
    is given by its id or its name. An unknown actor, `parentId` or `under` is refused as
    NOT_FOUND."""

    ids: list[ID] | None = _optional("Only these items.")
    roles: list[Role] | None = _optional("In any of these roles.")
    outcomes: list[Outcome] | None = _optional("Finished, in any of these ways.")
    types: list[str] | None = _optional("Of any of these types.")
    tags: list[str] | None = _optional("With any of these tags.")
    links: list[str] | None = _optional("With any of these links, each matched whole.")
    priorities: list[int] | None = _optional("With any of these priorities.")
    complexity_max: int | None = _optional("Rated, and no more complex than this.")
    merge_statuses: list[MergeStatus] | None = _optional("With any of these merge statuses.")
    metadata: MetadataFilter | None = _optional("With this in its metadata.")
    parent_id: ID | None = _optional("The children of this item.")
    under: ID | None = _optional("The descendants of this item, at any depth.")
    top_level: bool | None = _optional("True: those with no parent. False: those with one.")
    claimed_by: ID | None = _optional("With a live claim by this actor.")
    created_by: ID | None = _optional("Created, or imported, by this actor.")
    worked_by: ID | None = _optional(
        "With this actor, or the one it acts for, among its `workers`."
    )
    created_since: datetime | None = _optional("Created at or after this time.")
    created_before: datetime | None = _optional("Created before this time.")
    updated_since: datetime | None = _optional("Edited or moved at or after this time.")
    finished_since: datetime | None = _optional("Finished at or after this time.")
    finished_before: datetime | None = _optional("Finished before this time.")
    all_of: list["ItemFilter"] | None = _optional("Passing all of these too.", name="and")
    any_of: list["ItemFilter"] | None = _optional("Passing at least one of these.", name="or")
    negated: "ItemFilter | None" = _optional("Not passing this.", name="not")

    def value(self) -> filters.ItemFilter:
        wanted = self._value(1)
        if sum(1 for _ in filters.parts_of(wanted)) > filters.MOST_PARTS:
            remedy = "A list of values, as in `tags`, needs no `or`."
            raise Refusal(too_large("The filter", f"{filters.MOST_PARTS} parts", remedy))
        return wanted

    def _value(self, depth: int) -> filters.ItemFilter:
        if depth > filters.DEEPEST:
            raise Refusal(too_large("The filter", f"{filters.DEEPEST} levels", "Flatten it."))

        def plain(value: Any) -> Any:
            if isinstance(value, list):
                return tuple(map(plain, value))
            return value._value(depth + 1) if isinstance(value, ItemFilter) else value

        fields = {name: plain(value) for name, value in vars(self).items() if name != "metadata"}
        return filters.ItemFilter(**fields, **self.metadata.fields() if self.metadata else {})


async def resolved(given: ItemFilter | None, reader: Reader) -> filters.ItemFilter | None:
    """The filter with ids for its actors' names. An unknown item or actor is refused."""
    if given is None:
        return None
    wanted = given.value()
    await asyncio.gather(*(names.require_item(reader, i) for i in filters.items_named_in(wanted)))
    called = filters.actors_named_in(wanted)
    actors = await asyncio.gather(*(names.actor_called(reader, name) for name in called))
    return filters.with_actor_ids(wanted, dict(zip(called, actors, strict=True)))
