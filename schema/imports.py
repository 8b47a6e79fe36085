"""The neutral form that other tools' files are imported in, and the report."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from strawberry import ID
from strawberry.scalars import JSON

from workseal.rules.imports.backlog import (
    Backlog,
    ImportedDependency,
    ImportedEvent,
    ImportedItem,
    ImportedMemory,
    ImportedNote,
    ImportedPlan,
)
from workseal.rules.work.dependencies import DependencyKind
from workseal.rules.work.roles import Outcome, Role
from workseal.schema.declare import doc, given, output

_WHERE = "Its place in the file, such as `line 12`, for the report."
_REMARK = "What the other tool made of the author. It is kept in the attribution's reason."


def _present(fields: object) -> dict[str, Any]:
    given = vars(fields).items()
    return {name: value for name, value in given if value is not None}


@given
class ImportedNoteInput:
    """A note or comment from a file."""

    body: str = doc("Its text.")
    key: str | None = doc("Null for a comment.", default=None)
    claimed_name: str | None = doc(
        "The author that the file names, which makes the note UNCHECKED. Null: the importer's own.",
        default=None,
    )
    created_at: datetime | None = doc("As the file says.", default=None)
    remark: str | None = doc(_REMARK, default=None)


@given
class ImportedItemInput:
    """An item from a file. Fields that ItemInput has too mean the same."""

    where: str = doc(_WHERE)
    id: ID = doc("Its id here.")
    title: str = doc("At most 500 characters.")
    description: str | None = doc("At most 256 KiB.", default=None)
    type: str | None = doc("Picks its schema in the configuration.", default=None)
    priority: int | None = doc("0 (most urgent) to 4.", default=2)
    tags: list[str] | None = doc("At most 100.", default=None)
    metadata: JSON | None = doc("The file's fields that have no home here.", default=None)
    role: Role | None = doc(
        "Any role: an import is history, and passes no gate.", default=Role.QUEUE
    )
    outcome: Outcome | None = doc("For a TERMINAL item; by default DONE.", default=None)
    parent_id: ID | None = doc("In the file or in the workspace.", default=None)
    not_before: datetime | None = doc("It can't start until then.", default=None)
    created_at: datetime | None = doc(
        "As the file says. It also tells this item from another that has the same id.", default=None
    )
    updated_at: datetime | None = doc("As the file says.", default=None)
    finished_at: datetime | None = doc("As the file says.", default=None)
    notes: list[ImportedNoteInput] | None = doc("Oldest first.", default=None)
    summary: str | None = doc("At most 2,000 characters.", default=None)
    complexity: int | None = doc("1 to 10.", default=None)
    traits: list[str] | None = doc("One that isn't configured goes to the metadata.", default=None)
    links: list[str] | None = doc("URLs or outside ids, with no spaces.", default=None)
    status_label: str | None = doc("As the file says.", default=None)
    paused_from: Role | None = doc("Where a BLOCKED item resumes; by default QUEUE.", default=None)

    def value(self) -> ImportedItem:
        notes = tuple(ImportedNote(**_present(note)) for note in self.notes or ())
        lists: dict[str, Any] = {
            name: tuple(getattr(self, name) or ()) for name in ("tags", "traits", "links")
        }
        return replace(ImportedItem(**_present(self)), notes=notes, **lists)


@given
class ImportedDependencyInput:
    """A dependency from a file. Either end may be an item that is already in the workspace."""

    where: str = doc(_WHERE)
    from_id: ID = doc("For BLOCKS, the blocker.", name="from")
    to_id: ID = doc("For BLOCKS, the item that waits.", name="to")
    kind: DependencyKind | None = doc("Only BLOCKS holds work back.", default=DependencyKind.BLOCKS)
    unblock_at: Role | None = doc("The role that the blocker must reach.", default=None)


@given
class ImportedEventInput:
    """A piece of the other tool's history. It is logged once, when its item is first seen."""

    where: str = doc(_WHERE)
    kind: str = doc("Such as `transition`, which is logged as `imported.transition`.")
    item_id: ID = doc("The item that it is about, which the file may no longer have.")
    detail: JSON = doc("An object, with the time as the file gives it.")
    claimed_name: str | None = doc("The actor named, which makes it UNCHECKED.", default=None)
    remark: str | None = doc(_REMARK, default=None)


@given
class ImportedPlanInput:
    """A plan from a file."""

    where: str = doc(_WHERE)
    slug: str = doc("Its name here.")
    markdown: str = doc("Its text.")
    adopted_by: ID | None = doc("The item that adopted it.", default=None)


@given
class ImportedMemoryInput:
    """A memory from a file. It is kept for `under`, or else for the whole workspace."""

    where: str = doc(_WHERE)
    key: str = doc("By which a later import knows it.")
    body: str = doc("Its text.")


@given
class ImportInput:
    """A whole file. Parents are taken in the order of `items`, then `dependencies` in theirs."""

    origin: str = doc("The format and the file's name, such as `beads:issues.jsonl`.")
    under: ID | None = doc("An item to put the file's top-level items under.", default=None)
    items: list[ImportedItemInput] = doc("Each id once.")
    dependencies: list[ImportedDependencyInput] | None = doc("The file's edges.", default=None)
    events: list[ImportedEventInput] | None = doc("Its history, oldest first.", default=None)
    plans: list[ImportedPlanInput] | None = doc("Its plans.", default=None)
    config: str | None = doc("YAML to apply if the workspace has no configuration.", default=None)
    deleted_ids: list[ID] | None = doc(
        "Items that the file says were deleted, which `update` cancels.", default=None
    )
    memories: list[ImportedMemoryInput] | None = doc("Its memories.", default=None)

    def value(self) -> Backlog:
        return Backlog(
            self.origin,
            tuple(item.value() for item in self.items),
            tuple(ImportedDependency(**_present(edge)) for edge in self.dependencies or ()),
            tuple(ImportedEvent(**vars(event)) for event in self.events or ()),
            tuple(ImportedPlan(**vars(plan)) for plan in self.plans or ()),
            self.config,
            tuple(self.deleted_ids or ()),
            tuple(ImportedMemory(**vars(memory)) for memory in self.memories or ()),
        )


@given
class UploadInput:
    """The parts of a file that `sendImportPart` has stored."""

    id: ID = doc("As it was given for each part.")
    parts: int = doc("How many there are.")


@output
class Skipped:
    """Something in the file that was left out."""

    where: str = doc("Its place in the file.")
    reason: str = doc("Why it was left out.")


@output
class ImportReport:
    """What an import added."""

    items: int = doc("New items.")
    dependencies: int = doc("New dependencies.")
    notes: int = doc("New notes.")
    unchecked_notes: int = doc("Those of the notes that are UNCHECKED, and so need `trust: ANY`.")
    events: int = doc("Pieces of history logged.")
    plans: int = doc("New plans.")
    memories: int = doc("New memories.")
    configured: bool = doc("Whether the file's configuration was applied.")
    unchanged: int = doc("Items that were already here, and were left as they are.")
    updated: int = doc("Items that took the file's changes, under `update`.")
    outdated: int = doc("Items that didn't take the file's changes. `skipped` names each.")
    skipped: list[Skipped] = doc("All that was left out.")
