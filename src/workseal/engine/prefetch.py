"""Names records to load, so that a whole batch of commands can share the queries."""

from collections.abc import Collection, Hashable, Iterable
from enum import StrEnum
from functools import cache
from itertools import chain
from typing import Any

from workseal.records.declaration import Index, RecordKind
from workseal.records.kinds import kinds_of_items
from workseal.rules.events import EventKind, kinds_about
from workseal.rules.work.item_history import FIELD_WRITES


class Load(StrEnum):
    """A way to find core records by a key. A declared kind is found by an `Index` instead."""

    ITEM = "item"  # By id, with its ancestors.
    TEXT = "text"  # An item's long fields.
    USED_ID = "used_id"  # Whether an item has, or ever had, this id.
    SUBTREE = "subtree"  # All the items below one. Load that ITEM too, for their ancestors.
    OPEN_CHILDREN = "open_children"  # The oldest hundred of an item's unfinished children.
    WORKERS_BELOW = "workers_below"  # The parties that worked on anything below an item.
    LIVE_CLAIMS = "live_claims"  # The items that an actor holds, if it has a limit on them.
    OPEN_CLAIMS = "open_claims"  # The items that have an actor's claim, even a lapsed one.

    OUTGOING = "outgoing"  # The dependencies from an item, and the items at their other end.
    EARLY_OUTGOING = "early_outgoing"  # Those of them that can be met before it finishes.
    INCOMING = "incoming"  # The dependencies to an item.
    BETWEEN = "between"  # The dependencies from one item to another.

    NOTE = "note"  # The current verified note, by item id and key.
    NOTE_BY_ID = "note_by_id"
    VERSIONS = "versions"  # Every note under an item id and key.
    TOMBSTONE = "tombstone"  # Rejected notes, by item id and tombstone.

    ACTOR = "actor"
    ACTOR_NAME = "actor_name"  # The actors that have, or had, a name.
    SPONSORED = "sponsored"  # The actors that an actor enrolled or delegated to.
    LIVE_SPONSORED = "live_sponsored"  # Of those, the ones whose expiry is still to come.
    FLEET = "fleet"  # The agents of a role, with their actors. Revoked ones are left out.

    EVENT = "event"
    HISTORY = "history"  # An item's events of the kinds in `history_kinds`.
    REMOVALS = "removals"  # The events that removed a dependency from an item.
    MAIL = "mail"  # An event, with those that acknowledge it.
    RECEIPT = "receipt"

    ITEM_AND_NOTES = "item_and_notes"  # An ITEM, and its NOTE under each key that a gate might use.


Loadable = Load | Index[Any]
Wanted = set[tuple[Loadable, Hashable]]
Keys = dict[Loadable, list[Hashable]]

# Each finds records that depend on the item whose id is its key, or the first part of its key.
_BY_ITEM = frozenset(
    (
        *(Load.TEXT, Load.SUBTREE, Load.OPEN_CHILDREN, Load.WORKERS_BELOW),
        *(Load.OUTGOING, Load.EARLY_OUTGOING, Load.INCOMING),
        *(Load.NOTE, Load.VERSIONS, Load.TOMBSTONE),
    )
)


# These stay loaded while a working set is kept between batches. The other loads must run again,
# since they depend on the time, give only some of the records, or compute their answer.
_LASTING = frozenset(
    (
        *(Load.ITEM, Load.TEXT, Load.NOTE, Load.OUTGOING, Load.EARLY_OUTGOING),
        *(Load.ACTOR, Load.RECEIPT),
    )
)


def want(what: Loadable | RecordKind[Any], *keys: Hashable) -> Wanted:
    return want_all(what, keys)


def want_all(what: Loadable | RecordKind[Any], keys: Iterable[Hashable]) -> Wanted:
    """Given a kind, it loads records by their key. A key of None is skipped."""
    load = Index(what, what.key) if isinstance(what, RecordKind) else what
    return {(load, key) for key in keys if key is not None}


def want_each(loads: Iterable[Loadable | RecordKind[Any]], keys: Collection[Hashable]) -> Wanted:
    return set().union(*(want_all(load, keys) for load in loads))


def want_actors(*ids_or_names: str | None) -> Wanted:
    return want_each((Load.ACTOR, Load.ACTOR_NAME), ids_or_names)


@cache
def history_kinds() -> frozenset[str]:
    """The kinds of event from which an item, and all that belongs to it, can be rebuilt."""
    lifetime = (EventKind.ITEM_DELETED, EventKind.ITEM_UNDELETED)
    core = (*FIELD_WRITES, *lifetime, EventKind.NOTE_REVIEWED, *kinds_about("dependency"))
    return frozenset(chain(core, *(kind.events for kind in kinds_of_items())))


class Loaded:
    """Keeps track of what a working set has loaded."""

    def __init__(self) -> None:
        self.done: Wanted = set()
        self.new_item_ids: set[Hashable] = set()
        self._passing: Wanted = set()  # Those of `done` that hold for one batch only.

    def add(self, load: Loadable, key: Hashable) -> None:
        self.done.add((load, key))
        if not (load in _LASTING or isinstance(load, Index)):
            self._passing.add((load, key))

    def forget_passing(self) -> None:
        self.done -= self._passing
        self._passing = set()

    def has(self, load: Loadable, key: Hashable) -> bool:
        """Everything about a new item counts as loaded, since the database has nothing on it."""
        if (load, key) in self.done:
            return True
        if load is Load.EARLY_OUTGOING and (Load.OUTGOING, key) in self.done:
            return True
        return bool(self.new_item_ids) and not self.new_item_ids.isdisjoint(_items_in(load, key))


def _items_in(load: Loadable, key: Hashable) -> tuple[Hashable, ...]:
    parts = key if isinstance(key, tuple) else (key,)
    if isinstance(load, Index):
        return parts if load.field == "item_id" else ()
    return parts if load is Load.BETWEEN else parts[:1] if load in _BY_ITEM else ()
