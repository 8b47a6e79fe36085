"""The properties by which items and notes are searched. All are derived from their text."""

import hashlib
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache

from workseal.records.rows import Row
from workseal.rules.work.items import ItemText
from workseal.text import search


class Kind(StrEnum):
    """What a search can find."""

    ITEM = "ITEM"
    NOTE = "NOTE"
    MEMORY = "MEMORY"


def of_item(workspace: str, item_id: str, title: str, tags: Sequence[str], text: ItemText) -> Row:
    # The title goes in twice, so that a match there outranks one in the description.
    texts = (title, title, text.summary, text.description, *text.links, *tags)
    return search.indexed(*texts, name=item_id) | {
        "realm": f"{realm(workspace)} {Kind.ITEM} id={item_id}",
        "wording": wording(prose(title, text.summary, text.description)),
    }


def of_note(workspace: str, body: str | None, kind: Kind = Kind.NOTE) -> Row:
    return search.indexed(body) | {
        "realm": f"{realm(workspace)} {kind}",
        "wording": wording(prose(body)),
    }


@lru_cache(maxsize=1024)
def realm(workspace: str) -> str:
    """The token that confines a search of the shared index to one workspace.

    The property of that name holds it, and then the record's kind and an item's exact id.
    """
    return hashlib.sha256(workspace.encode()).hexdigest()[:16]


def prose(*texts: str | None) -> str:
    """A record's texts as one, which is what an embedding is made from."""
    return "\n".join(filter(None, texts))


def wording(text: str) -> str | None:
    """A digest of a record's prose. An embedding counts only while it has the same."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12] if text else None
