"""What must be decided about a kind of record. The kinds themselves are in `kinds`.

Loading, saving, deleting, export, restore, `verify`, withdrawal and redaction all loop over
`DECLARED`.
"""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from workseal.records.codecs import Codec, codec_for
from workseal.rules.events import Event, NewEvent, PartyOf
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.items import Item

R = TypeVar("R")

DECLARED: list["RecordKind[Any]"] = []  # In the order of saving and of export.

# The kinds that are written by hand, for speed. An export has them first, in this order.
CORE = ("event", "workspace", "actor", "item", "dependency", "note")

_IDENTIFIER = re.compile(r"[A-Za-z]\w*", re.ASCII)


@dataclass(frozen=True, slots=True)
class Keep:
    """Leave the record as it is."""


@dataclass(frozen=True, slots=True)
class Refold(Generic[R]):
    """Fold the record again from its events. Only a record that belongs to an item can be.

    `correction` is given the record, its item and its events, and may return an event to log first.
    """

    correction: Callable[[R, Item, Sequence[Event]], NewEvent | None] | None = None


@dataclass(frozen=True, slots=True)
class Amend(Generic[R]):
    """Change the stored record, by calling `amended` with it and each changed event.

    The events may come in any order. It can't remove a record, or bring one back.
    """

    amended: Callable[[R, Event], R]


# What happens to a record when one of its events is withdrawn, or loses text to a redaction.
# Whichever it is, the record must then equal the fold of its events, or `verify` fails.
Reaction = Keep | Refold[R] | Amend[R]

KEEP = Keep()
REFOLD: Refold[Any] = Refold()


class Edge(NamedTuple):
    """An edge from a record's node to the node with `label` whose id is in the record's `field`."""

    type: str
    label: str
    field: str


class CodeEdge(NamedTuple):
    """Edges to the commit or the files in a record's `field`, in the record's `repository`.

    Those nodes are no records. Each is made with its first edge, and deleted with its last.
    """

    type: str
    label: Literal["Commit", "File"]
    field: str


@dataclass(frozen=True, kw_only=True, eq=False)
class RecordKind(Generic[R]):
    """Making one declares it. A declaration that is incomplete raises `TypeError`."""

    name: str  # Its name in an export, and that of its fragment in Cypher.
    type: type[R]  # A frozen dataclass.
    label: str  # Of its nodes.
    key: str  # The field that identifies a record within its workspace.
    events: Collection[str]  # The kinds of event that write it.
    key_in: Callable[[Event], Hashable]  # The key of the record that such an event is about.
    fold: Callable[[Sequence[Event], PartyOf], R | None]  # The record that its events make.
    # If it belongs to the item in its `item_id`, the type of its edge to that item. It is then
    # deleted and undeleted with the item, and each of its events must name the item.
    item_edge: str | None
    on_withdrawal: Reaction[R]
    on_redaction: Reaction[R]
    edges: Sequence[Edge] = ()  # Besides the one to its item.
    code_edges: Sequence[CodeEdge] = ()
    indexes: Sequence[str] = ()  # The other fields that records are found by.
    exported_by: str | None = None  # A number that orders an export, if the key doesn't.
    copy_to_item: Callable[[Item, R], Item] | None = None  # If the item keeps some of its fields.
    own_codec: Codec[R] | None = None  # If the dataclass's type hints don't say how to store it.

    def __post_init__(self) -> None:
        if faults := [fault for fault, applies in self._faults().items() if applies]:
            raise TypeError(f"The kind of record {self.name!r} {', and '.join(faults)}.")
        DECLARED.append(self)

    def _faults(self) -> dict[str, bool]:
        reactions, columns = (self.on_withdrawal, self.on_redaction), self.codec.columns
        edges: list[Edge | CodeEdge] = [*self.all_edges, *self.code_edges]
        names = [
            self.name,
            self.label,
            self.order,
            *self.indexed,
            *columns,
            *chain.from_iterable(edges),
        ]
        from_attribution = set(Attribution._fields if "attribution" in columns else ())
        stored = {*columns, *from_attribution, *vars(self.type)}  # The last has its properties.
        return {
            "needs KEEP, REFOLD or Amend for on_withdrawal and on_redaction": not all(
                isinstance(reaction, Keep | Refold | Amend) for reaction in reactions
            ),
            "can't be refolded, since it belongs to no item": self.item_edge is None
            and any(isinstance(reaction, Refold) for reaction in reactions),
            "needs events, key_in and fold": not (
                self.events and callable(self.key_in) and callable(self.fold)
            ),
            "needs a key that is a field of text or a number": columns.get(self.key)
            not in (str, int),
            "has an edge from a field that it lacks": any(e.field not in stored for e in edges)
            or bool(self.code_edges and "repository" not in columns),
            "is indexed or ordered by a field that it lacks": not stored.issuperset(
                (self.order, *self.indexes)
            ),
            "has a field that its attribution would overwrite": bool(from_attribution & {*columns}),
            "has an edge to a kind with no id": any(
                other.label == edge.label and other.key != "id"
                for edge in self.edges
                for other in DECLARED
            ),
            "uses a name that is not a plain identifier": not all(
                map(_IDENTIFIER.fullmatch, names)
            ),
            "has a name, a label or an event that another kind has": not {
                self.name,
                self.label.lower(),
            }.isdisjoint(CORE)
            or any(self._clashes_with(other) for other in DECLARED),
        }

    def _clashes_with(self, other: "RecordKind[Any]") -> bool:
        shares_events = not set(other.events).isdisjoint(self.events or ())
        return other.name == self.name or other.label == self.label or shares_events

    @cached_property
    def codec(self) -> Codec[R]:
        return self.own_codec or codec_for(self.type)

    @cached_property
    def all_edges(self) -> list[Edge]:
        to_item = [Edge(self.item_edge, "Item", "item_id")] if self.item_edge else []
        return [*to_item, *self.edges]

    @cached_property
    def indexed(self) -> list[str]:
        """The fields that records can be loaded by, the key first."""
        of_item = ["item_id"] if self.item_edge else []
        return list(dict.fromkeys((self.key, *of_item, *self.indexes)))

    @property
    def order(self) -> str:
        return self.exported_by or self.key

    def by(self, field: str) -> "Index[R]":
        if field not in self.indexed:
            raise TypeError(f"The kind of record {self.name!r} has no index on {field}.")
        return Index(self, field)

    def key_of(self, record: R) -> Hashable:
        key: Hashable = getattr(record, self.key)
        return key

    def events_by_key(self, events: Iterable[Event]) -> dict[Hashable, list[Event]]:
        """Those of the events that are this kind's, under the record that each is about."""
        found: dict[Hashable, list[Event]] = {}
        for event in events:
            if event.kind in self.events:
                found.setdefault(self.key_in(event), []).append(event)
        return found


class Index(NamedTuple, Generic[R]):
    """The records of one kind, as found by one field."""

    kind: RecordKind[R]
    field: str
