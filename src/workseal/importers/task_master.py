"""Reads Task Master's tasks.json: its tags, ids and dependencies.

`task_master_items` reads each task.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from workseal.importers import beads, json_text, task_master_items
from workseal.importers.checks import check_item, is_id
from workseal.importers.errors import BadRecord, UnreadableFile
from workseal.importers.files import File
from workseal.importers.json_text import WrittenNumber
from workseal.importers.reading import Diagnostics
from workseal.importers.records import Record, Spellings
from workseal.importers.repeated_ids import LatestVersions, UniqueIds, have_same_title
from workseal.rules.imports.backlog import Backlog, ImportedDependency, ImportedItem

_DEFAULT_TAG = "master"
# At the start of the file or of a line, where no Beads issue would have it.
_TASKS_KEY = re.compile(r'(\A\W*\{\s*("[^"]*"\s*:\s*\{\s*)?|^[ \t]*)"tasks"\s*:', re.MULTILINE)
_SPELLINGS = Spellings(
    id=(),
    title=("name",),
    description=("body", "desc"),
    status=("state",),
    priority=(),
    complexity=("complexityScore",),
    tags=("labels",),
    details=("implementationDetails",),
    testStrategy=(),
    acceptanceCriteria=("acceptance",),
    notes=(),
    createdAt=(),
    updatedAt=(),
    completedAt=(),
    subtasks=(),
    dependencies=("deps", "dependsOn", "blockedBy", "blockers"),
    blocks=(),
)


def recognises(file: File) -> bool:
    try:
        document = json_text.parse(file.text)
    except UnreadableFile:  # Looking like one is enough, so that the error can name the damage.
        return _TASKS_KEY.search(file.text) is not None
    if isinstance(document, list):
        return any(map(_is_task_rather_than_issue, document))
    if not isinstance(document, dict) or isinstance(document.get("title"), str):
        return False
    tags = (value for name, value in document.items() if name not in beads.LIST_KEYS)
    return "tasks" in document or any(map(_is_tag, tags)) or any(map(_has_tasks, document.values()))


def read(file: File, diagnostics: Diagnostics) -> Backlog:
    document = json_text.parse(file.text)
    if isinstance(document, list):
        document = {"tasks": document}
    if not isinstance(document, dict):
        raise UnreadableFile("it is not a JSON object")
    items: list[ImportedItem] = []
    dependencies: list[ImportedDependency] = []
    ids = UniqueIds(diagnostics)
    for name, record in _tags(document, diagnostics):
        tag = _Tag(name, ids, diagnostics)
        with diagnostics.catching_bad_record():
            tag.add(record.entries("tasks"), f"{record.where}.tasks", parent=None)
        if rest := record.unread():
            diagnostics.warn(record.where, f"a task list's {', '.join(rest)} is not kept")
        items += tag.items
        dependencies += tag.dependencies
    return Backlog(
        "task-master", tuple(items), tuple(diagnostics.with_renamed_blockers(dependencies))
    )


def _is_task_rather_than_issue(value: Any) -> bool:
    """Tell a task from a Beads issue. Both have titles, but an issue's id is never a number."""
    if not isinstance(value, dict) or "issue_type" in value:
        return False
    has_our_fields = not value.keys().isdisjoint(("subtasks", "testStrategy", "details"))
    return has_our_fields or str(value.get("id")).isdigit()


def _has_tasks(value: Any) -> bool:
    return isinstance(value, dict) and "tasks" in value


def _is_tag(value: Any) -> bool:
    """Whether this is a tag: an object that has `tasks`, or just a list of tasks."""
    if isinstance(value, list):
        return any(isinstance(task, dict) and "title" in task for task in value)
    return _has_tasks(value)


def _tags(document: dict[str, Any], diagnostics: Diagnostics) -> Iterator[tuple[str, Record]]:
    """Yield each tag. The legacy form is one unnamed tag, which may have named tags beside it."""
    if "tasks" in document and not _has_tasks(document["tasks"]):
        named = {name: value for name, value in document.items() if _has_tasks(value)}
        own = {name: value for name, value in document.items() if name not in named}
        yield _DEFAULT_TAG, Record(_DEFAULT_TAG, own)
        document = named
    for name, value in document.items():
        if _is_tag(value):
            yield name, Record(name, value if isinstance(value, dict) else {"tasks": value})
        else:
            diagnostics.skip(name, "not a tag: it has no tasks")


@dataclass(slots=True)
class _Tag:
    """One list of tasks. Ids repeat between tags, and dependencies stay within one."""

    name: str
    ids: UniqueIds
    diagnostics: Diagnostics
    items: list[ImportedItem] = field(default_factory=list)
    dependencies: list[ImportedDependency] = field(default_factory=list)

    def add(self, tasks: list[Any], path: str, parent: ImportedItem | None) -> None:
        tags = () if self.name == _DEFAULT_TAG else (self.name,)
        for written, record in self._latest(tasks, path, parent).records():
            with self.diagnostics.catching_bad_record():
                item_id = self.ids.assign(written, record)
                # Read these first, since any field still unread when the item is made becomes its
                # metadata.
                ends = [(other, item_id) for other in self._named(record, "dependencies", parent)]
                ends += [(item_id, other) for other in self._named(record, "blocks", parent)]
                subtasks = record.entries("subtasks")
                item = task_master_items.read(item_id, record, parent, tags, self.diagnostics)
                self.items.append(check_item(item))
                self.dependencies += (ImportedDependency(item.where, *pair) for pair in ends)
                self.add(subtasks, f"{item.where}, subtasks", item)

    def _latest(self, tasks: list[Any], path: str, parent: ImportedItem | None) -> LatestVersions:
        latest = LatestVersions("updatedAt", _is_same, self.diagnostics)
        for index, task in enumerate(tasks):
            with self.diagnostics.catching_bad_record():
                if not isinstance(task, dict):
                    raise BadRecord(f"{path}[{index}]", "not a JSON object")
                record = _SPELLINGS.record(f"{path}[{index}]", task)
                own = _id_text(record.value("id"))
                if own is None:
                    raise record.invalid("id", "a number or text")
                # Some files give a subtask its full id already.
                item_id = f"{parent.id}.{own.rpartition('.')[2]}" if parent else self._scoped(own)
                record.where = f"task {item_id:.130}"
                latest.add(item_id, record)
        return latest

    def _named(self, record: Record, name: str, parent: ImportedItem | None) -> list[str]:
        """Return the full ids in a list of tasks.

        On a subtask, an id with no dot names a sibling.
        """
        ids = []
        for value in record.entries(name):
            if (own := _id_text(value)) is None:
                raise record.invalid(name, "a list of ids")
            other = f"{parent.id}.{own}" if parent and "." not in own else self._scoped(own)
            if is_id(other):
                ids.append(other)
            else:
                self.diagnostics.skip(
                    record.where, f"its {name} name {own!r}, which can't be an id"
                )
        return ids

    def _scoped(self, own: str) -> str:
        return own if self.name == _DEFAULT_TAG else f"{self.name}:{own}"


def _is_same(first: Record, second: Record) -> bool:
    """Whether two tasks with one id are versions of one task.

    The same title isn't enough, since models repeat stock titles. They must also differ in
    `updatedAt`, or have the same text.
    """
    is_one_later = first.value("updatedAt") != second.value("updatedAt")
    texts = ("description", "details", "subtasks")
    has_same_text = all(first.value(name) == second.value(name) for name in texts)
    return have_same_title(first, second) and (is_one_later or has_same_text)


def _id_text(value: Any) -> str | None:
    if isinstance(value, WrittenNumber):
        return value.text.removesuffix(".0")  # Subtasks count from 1, so 7.0 is the task 7.
    if isinstance(value, bool) or not isinstance(value, str | int):
        return None
    return str(value).strip() or None
