"""The filter that every list of items takes."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from strawberry import ID

from workseal.rules.work import items
from workseal.rules.work.items import MergeStatus
from workseal.rules.work.roles import Role
from workseal.schema import names
from workseal.schema.declare import doc, given
from workseal.schema.readers import Reader


@given
class ItemFilter:
    """Fields are ANDed; the values of a list are ORed, so an empty list matches nothing. An unknown
    `parentId`, `under` or `claimedBy` is refused as NOT_FOUND."""

    ids: list[ID] | None = doc("Only these items.", default=None)
    roles: list[Role] | None = doc("In any of these roles.", default=None)
    types: list[str] | None = doc("Of any of these types.", default=None)
    tags: list[str] | None = doc("With any of these tags.", default=None)
    priorities: list[int] | None = doc("With any of these priorities.", default=None)
    parent_id: ID | None = doc("The children of this item.", default=None)
    under: ID | None = doc("The descendants of this item, at any depth.", default=None)
    claimed_by: ID | None = doc("With a live claim by this actor, by DID or name.", default=None)
    updated_since: datetime | None = doc("Edited or moved at or after this time.", default=None)
    complexity_max: int | None = doc("Rated, and no more complex than this.", default=None)
    merge_statuses: list[MergeStatus] | None = doc(
        "With any of these merge statuses.", default=None
    )

    def value(self) -> items.ItemFilter:
        fields: dict[str, Any] = dict(vars(self))
        fields |= {name: tuple(v) for name, v in fields.items() if isinstance(v, list)}
        return items.ItemFilter(**fields)


async def resolved(wanted: ItemFilter | None, reader: Reader) -> items.ItemFilter | None:
    """The filter, with an actor's name replaced by its id. An unknown item or actor is refused."""
    if wanted is None:
        return None
    await names.require_item(reader, wanted.under)
    await names.require_item(reader, wanted.parent_id)
    return replace(wanted.value(), claimed_by=await names.actor_id_of(reader, wanted.claimed_by))
