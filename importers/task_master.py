"""Task Master's tasks.json: its tags, ids and dependencies. `task_master_items` reads a task."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from workseal.importers import documents, task_master_items, text
from workseal.importers.checks import check_item, is_id
from workseal.importers.documents import Written
from workseal.importers.errors import BadRecord, UnreadableFile
from workseal.importers.files import File
from workseal.importers.reading import Omissions
from workseal.importers.records import Record
from workseal.importers.versions import Latest
from workseal.rules.backlog import Backlog, ImportedDependency, ImportedItem

_DEFAULT_TAG = "master"
# At the start of the file or of a line, where no Beads issue would have it.
_TASKS_KEY = re.compile(r'(\A\W*\{\s*("[^"]*"\s*:\s*\{\s*)?|^[ \t]*)"tasks"\s*:', re.MULTILINE)


def recognises(data: bytes) -> bool:
    try:
        document = documents.parse(data)
    except UnreadableFile:  # A likeness is enough, so that the error can name the damage.
        return _TASKS_KEY.search(text.decode(data)) is not None
    if not isinstance(document, dict) or isinstance(document.get("title"), str):
        return False
    return any(_is_tag(value) for value in (document, *document.values()))


def read(file: File, omissions: Omissions) -> Backlog:
    document = documents.parse(file.data)
    if not isinstance(document, dict):
        raise UnreadableFile("it is not a JSON object")
    items: list[ImportedItem] = []
    dependencies: list[ImportedDependency] = []
    for name, record in _tags(document, omissions):
        tag = _Tag(name, omissions)
        with omissions.if_bad():
            tag.add(record.entries("tasks"), f"{record.where}.tasks", parent=None)
        if rest := record.unasked():
            omissions.warn(record.where, f"a task list's {', '.join(rest)} is not kept")
        items += tag.items
        dependencies += tag.dependencies
    return Backlog("task-master", tuple(items), tuple(dependencies))


def _is_tag(value: Any) -> bool:
    return isinstance(value, dict) and "tasks" in value


def _tags(document: dict[str, Any], omissions: Omissions) -> Iterator[tuple[str, Record]]:
    """The legacy form is one tag, with no name."""
    if "tasks" in document and not _is_tag(document["tasks"]):
        yield _DEFAULT_TAG, Record(_DEFAULT_TAG, document)
        return
    for name, value in document.items():
        if _is_tag(value):
            yield name, Record(name, value)
        else:
            omissions.skip(name, "not a tag: it has no tasks")


@dataclass(slots=True)
class _Tag:
    """One list of tasks. Ids repeat between tags, and dependencies stay within one."""

    name: str
    omissions: Omissions
    items: list[ImportedItem] = field(default_factory=list)
    dependencies: list[ImportedDependency] = field(default_factory=list)

    def add(self, tasks: list[Any], path: str, parent: ImportedItem | None) -> None:
        tags = () if self.name == _DEFAULT_TAG else (self.name,)
        for item_id, record in self._by_id(tasks, path, parent).items():
            with self.omissions.if_bad():
                # These first: whatever is unread when the item is made becomes its metadata.
                blockers = self._blockers(record, parent)
                subtasks = [] if parent else record.entries("subtasks")
                item = task_master_items.read(item_id, record, parent, tags, self.omissions)
                self.items.append(check_item(item))
                self.dependencies += (ImportedDependency(item.where, b, item_id) for b in blockers)
                self.add(subtasks, f"{item.where}, subtasks", item)

    def _by_id(self, tasks: list[Any], path: str, parent: ImportedItem | None) -> dict[str, Record]:
        latest = Latest("updatedAt", self.omissions)
        for index, task in enumerate(tasks):
            with self.omissions.if_bad():
                if not isinstance(task, dict):
                    raise BadRecord(f"{path}[{index}]", "not a JSON object")
                record = Record(f"{path}[{index}]", task)
                own = _id_text(record.value("id"))
                if own is None:
                    raise record.wrong("id", "a number or text")
                # Some files give a subtask its full id already.
                item_id = f"{parent.id}.{own.rpartition('.')[2]}" if parent else self._scoped(own)
                record.where = f"task {item_id:.130}"
                latest.offer(item_id, record)
        return latest.records

    def _blockers(self, record: Record, parent: ImportedItem | None) -> list[str]:
        blockers = []
        for value in record.entries("dependencies"):
            if (name := _id_text(value)) is None:
                raise record.wrong("dependencies", "a list of ids")
            blocker = f"{parent.id}.{name}" if parent and "." not in name else self._scoped(name)
            if is_id(blocker):
                blockers.append(blocker)
            else:
                self.omissions.skip(record.where, f"it depends on {name!r}, which can't be an id")
        return blockers

    def _scoped(self, own: str) -> str:
        return own if self.name == _DEFAULT_TAG else f"{self.name}:{own}"


def _id_text(value: Any) -> str | None:
    if isinstance(value, Written):
        return value.text.removesuffix(".0")  # Subtasks count from 1, so 7.0 is the task 7.
    if isinstance(value, bool) or not isinstance(value, str | int):
        return None
    return str(value).strip() or None
