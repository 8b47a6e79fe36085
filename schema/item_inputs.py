"""What is given to create and to edit items."""

from datetime import datetime
from typing import Any

from strawberry import ID, Maybe
from strawberry.scalars import JSON

from workseal.rules.work.item_creation import InitialNote, NewItem
from workseal.rules.work.overlaps import with_paths_normalised
from workseal.schema.declare import doc, given, patched


@given
class InitialNoteInput:
    """Give `body`, or `plan` and `heading` to copy a section of a stashed plan."""

    key: str = doc("What it is, such as `plan`.")
    body: str | None = doc("Its text.", default=None)
    plan: str | None = doc("The slug of a stashed plan, which this call then adopts.", default=None)
    heading: str | None = doc("The section's heading, as words or as an anchor.", default=None)


@given
class ItemInput:
    """An item to create. It starts in QUEUE."""

    id: ID | None = doc("Your own id; else the server makes one.", default=None)
    ref: str | None = doc("A name for it within one `createItems`. Not stored.", default=None)
    title: str = doc("At most 500 characters.")
    description: str | None = doc("At most 256 KiB.", default=None)
    type: str | None = doc("Picks its schema in the configuration.", default=None)
    priority: int | None = doc("0 (most urgent) to 4.", default=2)
    tags: list[str] | None = doc("At most 100.", default=None)
    metadata: JSON | None = doc("Any JSON, up to 64 KiB.", default=None)
    links: list[str] | None = doc("At most 100 URLs or outside ids, with no spaces.", default=None)
    not_before: datetime | None = doc("It can't start until then.", default=None)
    parent_id: ID | None = doc("The item to put it under.", default=None)
    blocked_by: list[ID] | None = doc("Items that must finish before it starts.", default=None)
    summary: str | None = doc("At most 2,000 characters.", default=None)
    complexity: int | None = doc("1 to 10.", default=None)
    traits: list[str] | None = doc("Traits that the configuration defines.", default=None)
    notes: list[InitialNoteInput] | None = doc("Notes to write with it.", default=None)
    paths: list[str] | None = doc("At most 100 files, folders or globs to change.", default=None)

    def value(self) -> NewItem:
        fields = {name: value for name, value in vars(self).items() if value is not None}
        fields = with_paths_normalised(fields)
        own = {name: fields.pop(name, None) for name in ("id", "ref", "parent_id")}
        notes = tuple(InitialNote(**vars(note)) for note in fields.pop("notes", ()))
        return NewItem(fields, **own, blocked_by=tuple(fields.pop("blocked_by", ())), notes=notes)


@given
class ItemPatch:
    """Changes to an item. Absent fields stay; null clears. Lists and metadata are first
    replaced, then removed from, and then added to."""

    title: Maybe[str | None] = doc("Can't be cleared.")
    description: Maybe[str | None] = doc("At most 256 KiB.")
    type: Maybe[str | None] = doc("Changing it needs MAINTAIN.")
    priority: Maybe[int | None] = doc("0 (most urgent) to 4. Can't be cleared.")
    tags: Maybe[list[str] | None] = doc("Replaces all its tags.")
    metadata: Maybe[JSON | None] = doc("Replaces its metadata.")
    not_before: Maybe[datetime | None] = doc("Bringing it forward needs MAINTAIN.")
    parent_id: Maybe[ID | None] = doc("Moves it, with all below it. Needs MAINTAIN.")
    summary: Maybe[str | None] = doc("At most 2,000 characters.")
    complexity: Maybe[int | None] = doc("1 to 10.")
    traits: Maybe[list[str] | None] = doc("Replaces all its traits. Needs MAINTAIN.")
    links: Maybe[list[str] | None] = doc("Replaces all its links.")
    add_links: Maybe[list[str] | None] = doc("Adds these links, and keeps the others.")
    remove_links: Maybe[list[str] | None] = doc("Removes these links, if it has them.")
    paths: Maybe[list[str] | None] = doc("Replaces all its paths. For its creator or its holder.")
    add_paths: Maybe[list[str] | None] = doc("Adds these paths, and keeps the others.")
    remove_paths: Maybe[list[str] | None] = doc("Removes these paths, if it has them.")
    add_tags: Maybe[list[str] | None] = doc("Adds these tags, and keeps the others.")
    remove_tags: Maybe[list[str] | None] = doc("Removes these tags, if it has them.")
    add_traits: Maybe[list[str] | None] = doc("Adds these traits. Needs MAINTAIN.")
    remove_traits: Maybe[list[str] | None] = doc("Removes these traits. Needs MAINTAIN.")
    add_metadata: Maybe[JSON | None] = doc(
        "An object whose keys are set in its metadata. Objects within are merged likewise."
    )
    remove_metadata: Maybe[list[str] | None] = doc("Removes these top-level keys of its metadata.")

    def value(self) -> dict[str, Any]:
        return with_paths_normalised(patched(self))
