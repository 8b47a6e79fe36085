"""The items and dependencies of one `createItems`, which may name each other."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from workseal.refusals import Obstacle, invalid
from workseal.rules import values
from workseal.rules.work import items, notes
from workseal.rules.work.dependencies import Link, check_link


@dataclass(frozen=True, slots=True)
class InitialNote:
    """It has a body, or else names a section of a stashed plan."""

    key: str
    body: str | None = None
    plan: str | None = None
    heading: str | None = None


@dataclass(frozen=True, slots=True)
class NewItem:
    fields: Mapping[str, Any]  # The title, and whatever else `items.check_fields` knows.
    id: str | None = None
    ref: str | None = None
    parent_id: str | None = None
    blocked_by: tuple[str, ...] = ()
    notes: tuple[InitialNote, ...] = ()


def check_item(at: str, new: NewItem) -> list[Obstacle | None]:
    return [
        items.check_id(f"{at}id", new.id),
        values.short_text(f"{at}ref", new.ref),
        *items.check_fields(at, new.fields),
        *(fault for n, note in enumerate(new.notes) for fault in _check(f"{at}notes[{n}]", note)),
    ]


def _check(at: str, note: InitialNote) -> list[Obstacle | None]:
    given = tuple(part is not None for part in (note.body, note.plan, note.heading))
    is_whole = given in ((True, False, False), (False, True, True))
    shape = None if is_whole else invalid(at, "needs a body, or else a plan and a heading")
    return [shape, *notes.check_note(f"{at}.", note.key, note.body or "")]


def check_items(new_items: Sequence[NewItem], links: Sequence[Link]) -> list[Obstacle | None]:
    if fault := items.too_many("items", len(new_items)):
        return [fault]
    uses = Counter(name for new in new_items for name in {new.id, new.ref} if name is not None)
    return [
        *(fault for n, new in enumerate(new_items) for fault in check_item(f"items[{n}].", new)),
        *(check_link(f"dependencies[{n}].", link) for n, link in enumerate(links)),
        *(
            invalid("items", f"uses {name} as the id or ref of {count} items", "Name each once.")
            for name, count in uses.items()
            if count > 1
        ),
    ]


def existing_ids(new_items: Sequence[NewItem], links: Sequence[Link]) -> list[str]:
    """The names that the call uses but doesn't define. They must be items in the workspace."""
    defined = {name for new in new_items for name in (new.id, new.ref)} | {None}
    used = [name for new in new_items for name in (new.parent_id, *new.blocked_by)]
    used += [name for link in links for name in (link.from_id, link.to_id)]
    return [name for name in dict.fromkeys(used) if name is not None and name not in defined]


def with_ids(
    new_items: Sequence[NewItem], links: Sequence[Link], ids: Sequence[str]
) -> tuple[dict[str, NewItem], list[Link]]:
    """The new items by id, with each ref replaced by its id and each `blocked_by` made a link."""
    by_ref = {new.ref: item_id for new, item_id in zip(new_items, ids, strict=True) if new.ref}
    placed, every = {}, []
    for new, item_id in zip(new_items, ids, strict=True):
        parent_id = new.parent_id and by_ref.get(new.parent_id, new.parent_id)
        placed[item_id] = replace(new, parent_id=parent_id)
        every += [Link(by_ref.get(name, name), item_id) for name in new.blocked_by]
    for link in links:
        ends = by_ref.get(link.from_id, link.from_id), by_ref.get(link.to_id, link.to_id)
        every.append(Link(*ends, link.kind, link.unblock_at))
    return placed, every


def top_of(item_id: str, new_items: Mapping[str, NewItem]) -> str:
    """Its highest ancestor among the new items, or itself."""
    while (parent_id := new_items[item_id].parent_id) and parent_id in new_items:
        item_id = parent_id
    return item_id
