"""Works out an item's fields and its author from the events that created and edited it."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from pydantic.alias_generators import to_camel

from workseal.rules.events import Event, EventKind, merged_detail
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work import amendments
from workseal.rules.work.edits import AUTHORED
from workseal.rules.work.items import EDITABLE

FIELD_WRITES = (EventKind.ITEM_CREATED, EventKind.ITEM_UPDATED)

_BY_LOGGED_NAME = {to_camel(name): name for name in (*EDITABLE, *amendments.AMENDMENTS)}


def fields_from(events: Iterable[Event]) -> dict[str, Any]:
    """An item's editable fields, as these of its events leave them."""
    fields = dict(EDITABLE)
    for event in events:
        if event.kind in FIELD_WRITES:
            logged = event.detail.items()
            patch = {_BY_LOGGED_NAME[key]: new for key, new in logged if key in _BY_LOGGED_NAME}
            fields |= amendments.as_replacements(fields, patch)
    if isinstance(fields["not_before"], str):
        fields["not_before"] = datetime.fromisoformat(fields["not_before"])
    return fields


def writes_that_count(events: Sequence[Event]) -> list[Event]:
    """Of an item's events, the trusted ones that set its fields.

    If the item itself is withheld, all of them count, since only a read under ANY shows it.
    """
    writes = [event for event in events if event.kind in FIELD_WRITES]
    return [e for e in writes if e.attribution.trusted or not writes[0].attribution.trusted]


def author_of(writes: Sequence[Event]) -> Attribution:
    """The last author of the item's text. If its creation is not trusted, its creator."""
    authored = [write for write in writes if not AUTHORED.isdisjoint(write.detail)]
    return (authored[-1] if writes[0].attribution.trusted else writes[0]).attribution


def parent_in(events: Sequence[Event]) -> str | None:
    parent_id: str | None = merged_detail(events, *FIELD_WRITES).get("parentId")
    return parent_id
