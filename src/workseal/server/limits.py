"""Bounds on what one GraphQL document may ask for, checked before any of it runs."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from graphql import (
    DocumentNode,
    ExecutableDefinitionNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    InlineFragmentNode,
    IntValueNode,
    ListTypeNode,
    NamedTypeNode,
    NonNullTypeNode,
    OperationDefinitionNode,
    SelectionSetNode,
    VariableNode,
)

from workseal.graph.read import long_text
from workseal.refusals import Code, Refusal, too_large
from workseal.resolvers.api import SCHEMA
from workseal.rules import values
from workseal.rules.work import filters
from workseal.schema.connections import LARGEST_PAGE, PAGE_SIZE

DEEPEST = 20  # GraphiQL's introspection goes 15 deep.
MOST_ALIASES = 200
MOST_FIELDS = 2_000
MOST_REPEATS = 50  # Validation compares every pair of fields that answer in one place.
MOST_OBJECTS = 200_000

NESTING = f"{filters.DEEPEST} levels in a filter, and {values.JSON_DEPTH} in JSON"
_REMEDY = "Ask for less at a time."

Place = tuple[int | str, ...]  # A definition, and the path of a field in its answer.


@dataclass(frozen=True, slots=True)
class Selected:
    """A field that has a selection of its own, and so gives objects."""

    name: str
    first: int | str | None  # A number, or the name of a variable.
    below: tuple["Selected", ...]


class Shape:
    """Walks a document with its fragments spread. It stops at a limit, so a bomb costs nothing."""

    def __init__(self, document: DocumentNode) -> None:
        self._fields = self._aliases = 0
        self._places: Counter[Place] = Counter()
        definitions = [d for d in document.definitions if isinstance(d, ExecutableDefinitionNode)]
        self._fragments = {
            d.name.value: d for d in definitions if isinstance(d, FragmentDefinitionNode)
        }
        self._spread: set[str] = set()
        self._is_sized_by_variables = False
        self._affordable: set[int] = set()  # The operations that pass, whatever their variables.
        self._names: set[str] = set()
        self._operations = {
            id(d): self._walk(d.selection_set, (id(d),), ())
            for d in definitions
            if isinstance(d, OperationDefinitionNode)
        }
        # Validation's time grows with the square of the fields, those of unused fragments too.
        for fragment in definitions:
            if isinstance(fragment, FragmentDefinitionNode):
                is_used = self._fragments[fragment.name.value] is fragment
                if not (is_used and fragment.name.value in self._spread):
                    self._walk(fragment.selection_set, (id(fragment),), ())
        # Text is loaded by the names of the fields, so it may be loaded for another type's field.
        self.names = frozenset(self._names)
        self.selects_text = not self.names.isdisjoint(long_text.OF_ITEMS)

    def check_cost(self, operation: OperationDefinitionNode, variables: Mapping[str, Any]) -> None:
        """The cost is how many objects the answer would hold if every page were full."""
        if id(operation) in self._affordable:
            return
        defaults = {
            definition.variable.name.value: int(definition.default_value.value[:10])
            for definition in operation.variable_definitions or ()
            if isinstance(definition.default_value, IntValueNode)
        }
        if _cost(self._operations[id(operation)], {**defaults, **variables}, 1) > MOST_OBJECTS:
            limit = f"{MOST_OBJECTS:,} objects"
            raise Refusal(too_large("The query's cost", limit, "Lower `first` in nested lists."))
        if not self._is_sized_by_variables:
            self._affordable.add(id(operation))

    def _walk(
        self, selections: SelectionSetNode, place: Place, within: tuple[str, ...]
    ) -> tuple[Selected, ...]:
        if len(place) > DEEPEST or len(within) > DEEPEST:
            raise Refusal(too_large("The query's depth", f"{DEEPEST} levels", _REMEDY))
        return tuple(
            found for node in selections.selections for found in self._of(node, place, within)
        )

    def _of(self, node: object, place: Place, within: tuple[str, ...]) -> Iterator[Selected]:
        self._fields += 1
        self._aliases += isinstance(node, FieldNode) and node.alias is not None
        if self._fields > MOST_FIELDS:
            raise Refusal(too_large("The query", f"{MOST_FIELDS:,} fields", _REMEDY))
        if self._aliases > MOST_ALIASES:
            raise Refusal(too_large("The query", f"{MOST_ALIASES} aliases", _REMEDY))
        if isinstance(node, FieldNode):
            self._names.add(node.name.value)
            place = (*place, (node.alias or node.name).value)
            self._places[place] += 1
            if self._places[place] > MOST_REPEATS:
                raise Refusal(too_large("The query", f"{MOST_REPEATS} repeats of a field", _REMEDY))
        if isinstance(node, FieldNode) and node.selection_set:
            below = self._walk(node.selection_set, place, within)
            first = _first(node)
            self._is_sized_by_variables |= isinstance(first, str)
            yield Selected(node.name.value, first, below)
        elif isinstance(node, InlineFragmentNode):
            yield from self._walk(node.selection_set, place, (*within, ""))
        elif isinstance(node, FragmentSpreadNode):
            # Validation names an unknown fragment, or one that spreads itself.
            name = node.name.value
            if name in self._fragments and name not in within:
                self._spread.add(name)
                yield from self._walk(self._fragments[name].selection_set, place, (*within, name))


def check_filters(operation: OperationDefinitionNode, variables: Mapping[str, Any]) -> None:
    """Reading a very deep filter would exhaust the stack, and a very wide one take seconds."""
    for definition in operation.variable_definitions or ():
        kind = definition.type
        while isinstance(kind, ListTypeNode | NonNullTypeNode):
            kind = kind.type
        if isinstance(kind, NamedTypeNode) and kind.name.value == "ItemFilter":
            name = definition.variable.name.value
            fault = values.plain_json(name, variables.get(name), depth=-2 * filters.DEEPEST)
            if fault and fault.code is Code.TOO_LARGE:
                raise Refusal(too_large(f"${name}", NESTING, "Flatten it."))
            if _parts(variables.get(name)) > filters.MOST_PARTS:
                remedy = "A list of values, as in `tags`, needs no `or`."
                raise Refusal(too_large(f"${name}", f"{filters.MOST_PARTS} parts", remedy))


def _parts(given: Any) -> int:
    """How many filters one is made of."""
    parts = [given] if isinstance(given, dict) else []
    for part in parts:  # The list grows as it is read.
        for inner in map(part.get, ("and", "or", "not")):
            listed = inner if isinstance(inner, list) else [inner]
            parts += (each for each in listed if isinstance(each, dict))
    return len(parts)


def _first(node: FieldNode) -> int | str | None:
    for argument in node.arguments or ():
        if argument.name.value == "first" and isinstance(argument.value, VariableNode):
            return argument.value.name.value
        if argument.name.value == "first" and isinstance(argument.value, IntValueNode):
            return int(argument.value.value[:10])
    return None


def _cost(fields: tuple[Selected, ...], variables: Mapping[str, Any], page: int) -> int:
    """`page` is the size that the field above asked for, in case it is a connection."""
    total = 0
    for field in fields:
        first = variables.get(field.first) if isinstance(field.first, str) else field.first
        size = _declared("nodes").get(field.name) or PAGE_SIZE
        if _declared("sized_above").get(field.name):
            size = page
        if isinstance(first, int | float):
            size = int(min(max(first, 0), LARGEST_PAGE))
        is_paged = any(inner.name in ("nodes", "pageInfo") for inner in field.below)
        if field.name == "nodes":
            repeats = page
        else:
            repeats = 1 if is_paged else _declared("cost").get(field.name, 1)
        total += repeats * (1 + _cost(field.below, variables, size))
    return total


@cache
def _declared(price: str) -> dict[str, int]:
    """The prices that fields declare, by name. If two fields share a name, the higher counts."""
    costs: dict[str, int] = {}
    for kind in SCHEMA.schema_converter.type_map.values():
        for field in getattr(kind.definition, "fields", ()):
            name = SCHEMA.config.name_converter.get_graphql_name(field)
            costs[name] = max(costs.get(name, 0), field.metadata.get(price, int(price == "cost")))
    return costs
