"""The neutral form of another tool's file: what importers make and `importItems` takes."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from workseal.rules.work.dependencies import DependencyKind
from workseal.rules.work.roles import Outcome, Role


@dataclass(frozen=True, slots=True)
class ImportedNote:
    """With a `claimed_name` it is stored as UNCHECKED; without, as the importer's own."""

    body: str
    key: str | None = None
    claimed_name: str | None = None
    created_at: datetime | None = None
    remark: str | None = None  # What the other tool made of its author. Information only.


@dataclass(frozen=True, slots=True)
class ImportedItem:
    where: str  # Its place in the file, such as "line 12".
    id: str
    title: str
    description: str | None = None
    type: str | None = None
    priority: int = 2
    tags: tuple[str, ...] = ()
    metadata: Any = None
    role: Role = Role.QUEUE
    outcome: Outcome | None = None
    parent_id: str | None = None
    not_before: datetime | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    finished_at: datetime | None = None
    notes: tuple[ImportedNote, ...] = ()
    summary: str | None = None
    complexity: int | None = None
    traits: tuple[str, ...] = ()
    status_label: str | None = None
    paused_from: Role | None = None
    links: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()  # No tool's file has these yet.


@dataclass(frozen=True, slots=True)
class ImportedDependency:
    """Reads `from_id KIND to_id`."""

    where: str
    from_id: str
    to_id: str
    kind: DependencyKind = DependencyKind.BLOCKS
    unblock_at: Role | None = None


@dataclass(frozen=True, slots=True)
class ImportedEvent:
    """A piece of the other tool's history, logged as `imported.KIND`. Its item may be gone."""

    where: str
    kind: str
    item_id: str
    detail: Any
    claimed_name: str | None = None
    remark: str | None = None


@dataclass(frozen=True, slots=True)
class ImportedPlan:
    where: str
    slug: str
    markdown: str
    adopted_by: str | None = None


@dataclass(frozen=True, slots=True)
class ImportedMemory:
    where: str
    key: str
    body: str


@dataclass(frozen=True, slots=True)
class Skipped:
    where: str
    reason: str


@dataclass(frozen=True, slots=True)
class Backlog:
    """Parents are taken in the order of `items`, and then `dependencies` in theirs."""

    origin: str  # The format and the file's name, such as "beads:issues.jsonl".
    items: tuple[ImportedItem, ...]
    dependencies: tuple[ImportedDependency, ...] = ()
    events: tuple[ImportedEvent, ...] = ()
    plans: tuple[ImportedPlan, ...] = ()
    config: str | None = None  # Applied only if the workspace has none.
    deleted_ids: tuple[str, ...] = ()  # Items that the file says were deleted.
    memories: tuple[ImportedMemory, ...] = ()
