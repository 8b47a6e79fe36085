"""Records of one kind, held in memory for one transaction, with what has changed about them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Table(Generic[K, V]):
    """A change starts as the running command's draft, and is then accepted or discarded.

    Neo4j has no savepoints, so this is what lets one command of a batch be refused while its
    neighbours stand. None is a record that doesn't exist, or no longer does.
    """

    def __init__(self, **groups: Callable[[V], Hashable]) -> None:
        self._rows: dict[K, V | None] = {}
        self._group_of = groups
        self.on_change: Callable[[K, V | None, V | None], None] | None = None
        self._members: dict[tuple[str, Hashable], dict[K, None]] = defaultdict(dict)
        # Each maps a changed key to its value before: as the command found it, as the last
        # settling left it, and as the database has it.
        self._draft: dict[K, V | None] = {}
        self._unsettled: dict[K, V | None] = {}
        self._unsaved: dict[K, V | None] = {}

    def get(self, key: K) -> V | None:
        return self._rows.get(key)

    def __getitem__(self, key: K) -> V:
        if (row := self._rows.get(key)) is None:
            raise KeyError(key)
        return row

    def where(self, group: str, value: Hashable) -> list[V]:
        """The records in memory that are in this group now."""
        rows = (self._rows[key] for key in self._members.get((group, value), ()))
        return [row for row in rows if row is not None and self._group_of[group](row) == value]

    def load(self, rows: Iterable[tuple[K, V]]) -> None:
        """What is in memory is never older than what the database says."""
        for key, row in rows:
            if key not in self._rows:
                self._set(key, row)

    def put(self, key: K, row: V | None) -> None:
        before = self._rows.get(key)
        self._draft.setdefault(key, before)
        self._unsettled.setdefault(key, before)
        self._set(key, row)

    def drafted(self) -> dict[K, V]:
        """The records that the running command has made or changed."""
        if not self._draft:
            return {}
        return {key: row for key in self._draft if (row := self._rows[key]) is not None}

    def take_unsettled(self) -> dict[K, V | None]:
        taken, self._unsettled = self._unsettled, {}
        return taken

    def accept(self) -> None:
        if not self._draft:
            return
        for key, before in self._draft.items():
            self._unsaved.setdefault(key, before)
        self._draft, self._unsettled = {}, {}

    def discard(self) -> None:
        for key, before in self._draft.items():
            self._set(key, before)
        self._draft, self._unsettled = {}, {}

    def accepted(self, key: K) -> V | None:
        """The record without the running command's draft."""
        return self._draft[key] if key in self._draft else self._rows.get(key)

    def take_unsaved(self) -> list[tuple[K, V | None, V | None]]:
        """The accepted changes that the database has yet to hear of, as key, before and after."""
        if not self._unsaved:
            return []
        taken, self._unsaved = self._unsaved, {}
        changes = ((key, before, self.accepted(key)) for key, before in taken.items())
        return [change for change in changes if change[1] is not change[2]]

    def _set(self, key: K, row: V | None) -> None:
        if self.on_change:
            self.on_change(key, self._rows.get(key), row)
        self._rows[key] = row
        if row is not None:
            for group, group_of in self._group_of.items():
                self._members[group, group_of(row)][key] = None
