"""Records of one kind, held in memory for one batch, with what has changed about them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Generic, TypeVar

from workseal.engine.prefetch import Loadable, Loaded

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

Groups = Mapping[Loadable, Callable[[V], Hashable]]


class NotLoaded(LookupError):
    """A command read something that it never loaded. That is a fault in the command."""


class Table(Generic[K, V]):
    """A change starts as the running command's draft, and is then accepted or discarded.

    Neo4j has no savepoints, so this is what lets one command of a batch be refused while the others
    are saved. None is a record that doesn't exist, or no longer does.

    `by_key` is the load that fetches one record, or a function that says whether a key is loaded.
    `groups` has, for each load of several records, the key that finds a given record.
    """

    def __init__(
        self,
        loaded: Loaded,
        by_key: Loadable | Callable[[K], bool],
        groups: Groups[V] | None = None,
    ) -> None:
        self._loaded = loaded
        self._by_key = by_key
        self._rows: dict[K, V | None] = {}
        self._groups = groups or {}
        self._members: dict[Callable[[V], Hashable], dict[Hashable, dict[K, None]]] = {
            group_of: defaultdict(dict) for group_of in self._groups.values()
        }
        self.on_change: Callable[[K, V | None, V | None], None] | None = None
        # Each maps a changed key to its earlier value: as the command found it, as the derived
        # fields last saw it, and as the database has it.
        self._draft: dict[K, V | None] = {}
        self._recent: dict[K, V | None] = {}
        self._unsaved: dict[K, V | None] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def get(self, key: K) -> V | None:
        """The record, or None if there is none. Raises `NotLoaded` if that isn't known."""
        row = self._rows.get(key)
        if row is None and key not in self._rows and not self._is_loaded(key):
            raise NotLoaded(self._by_key, key)
        return row

    def __getitem__(self, key: K) -> V:
        if (row := self.get(key)) is None:
            raise KeyError(key)
        return row

    def where(self, load: Loadable, key: Hashable) -> list[V]:
        """The records that this load finds, as they are now. It raises unless that has run."""
        if not self._loaded.has(load, key):
            raise NotLoaded(load, key)
        return self.peek_where(load, key)

    def peek(self, key: K) -> V | None:
        """The record if it happens to be in memory. None doesn't mean that there is none."""
        return self._rows.get(key)

    def peek_where(self, load: Loadable, key: Hashable) -> list[V]:
        """As `where`, but only those that happen to be in memory."""
        group_of = self._groups[load]
        rows = (self._rows.get(member) for member in self._members[group_of].get(key, ()))
        return [row for row in rows if row is not None and group_of(row) == key]

    def peek_all(self) -> list[V]:
        return [row for row in self._rows.values() if row is not None]

    def fill(self, rows: Iterable[tuple[K, V]]) -> None:
        """Add records from the database. One that is in memory already is newer, and stays."""
        for key, row in rows:
            if key not in self._rows:
                self._set(key, row)

    def reset(self, rows: Iterable[tuple[K, V]]) -> None:
        """Have only these records. It must have no unsaved change that matters."""
        self._rows, self._unsaved = {}, {}
        self.fill(rows)

    def put(self, key: K, row: V | None) -> None:
        before = self._rows.get(key)
        self._draft.setdefault(key, before)
        self._recent.setdefault(key, before)
        self._set(key, row)

    def drafted(self) -> dict[K, V]:
        """The records that the running command has made or changed."""
        if not self._draft:
            return {}
        return {key: row for key in self._draft if (row := self._rows[key]) is not None}

    def take_recent_changes(self) -> dict[K, V | None]:
        """The keys changed since the last call, each with its earlier value."""
        taken, self._recent = self._recent, {}
        return taken

    def accept(self) -> None:
        if not self._draft:
            return
        for key, before in self._draft.items():
            self._unsaved.setdefault(key, before)
        self._draft, self._recent = {}, {}

    def discard(self) -> None:
        if not self._draft:
            return
        for key, before in self._draft.items():
            self._set(key, before)
            if before is None and key not in self._unsaved and not self._is_loaded(key):
                del self._rows[key]  # The database may have one, and a later load must bring it.
        self._draft, self._recent = {}, {}

    def before_draft(self, key: K) -> V | None:
        """As `peek`, but without the running command's changes."""
        return self._draft[key] if key in self._draft else self._rows.get(key)

    def unsaved(self) -> list[tuple[K, V | None, V | None]]:
        """The accepted changes that are not yet saved, each as key, before and after."""
        changes = ((key, before, self.before_draft(key)) for key, before in self._unsaved.items())
        return [change for change in changes if change[1] is not change[2]]

    def take_unsaved(self) -> list[tuple[K, V | None, V | None]]:
        """As `unsaved`. From now on they count as saved."""
        if not self._unsaved:
            return []
        taken, self._unsaved = self.unsaved(), {}
        return taken

    def _is_loaded(self, key: K) -> bool:
        by_key = self._by_key
        return by_key(key) if callable(by_key) else self._loaded.has(by_key, key)

    def _set(self, key: K, row: V | None) -> None:
        if self.on_change:
            self.on_change(key, self._rows.get(key), row)
        self._rows[key] = row
        if row is not None:
            for group_of, members in self._members.items():
                members[group_of(row)][key] = None
