"""Runs a query or a mutation whose selection is already worked out.

It fills in the answer as far as it can without waiting. Then it awaits together all that the
resolvers gave it to await, and goes on. So the loaders are asked for a whole level at once, and a
field that needs no read costs no task.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias

import orjson
from graphql import (
    ExecutionResult,
    GraphQLError,
    GraphQLResolveInfo,
    OperationType,
    default_field_resolver,
    get_argument_values,
    located_error,
)

from workseal.graph.read import long_text
from workseal.server.selections import Output, SelectedField, Selection

# Where a value goes: its object or list, its key there, whether it may be null, and the place of
# that object or list. It is a plain tuple, since an answer has so many.
_Place: TypeAlias = tuple[Any, str | int, bool, "_Place | None"]


class Execution:
    """One run of an operation. `info` has the parts of a resolver's info that all fields share.

    With `contains_errors`, an error nulls its own field and nothing around it.
    """

    def __init__(self, info: GraphQLResolveInfo[Any], *, contains_errors: bool = False) -> None:
        self._info = info
        self._contains_errors = contains_errors
        # The size of the answer's text. A text that was loaded once can be in it many times.
        self._text = 0
        self._errors: list[GraphQLError] = []
        self._pending: list[tuple[Awaitable[Any], SelectedField, _Place]] = []
        self._calls: dict[SelectedField, tuple[Callable[..., Any], Any, dict[str, Any]]] = {}

    async def run(self, fields: Selection) -> ExecutionResult:
        data: dict[str, Any] = {}
        result: dict[str, Any] = {"data": data}
        is_serial = self._info.operation.operation is OperationType.MUTATION
        for together in [(field,) for field in fields] if is_serial else [fields]:
            if result["data"] is not None:
                self._fill(together, self._info.root_value, data, (result, "data", True, None))
                while self._pending:
                    await self._await_level()
        if self._text > long_text.ANSWER and not is_serial:
            field = fields[0]
            error = located_error(long_text.too_much(), field.nodes, [field.key])
            return ExecutionResult(None, [error])
        return ExecutionResult(result["data"], self._errors or None)

    async def _await_level(self) -> None:
        level, self._pending = self._pending, []
        values: list[Any]
        if len(level) > 1:
            values = await asyncio.gather(*(each[0] for each in level), return_exceptions=True)
        else:
            try:
                values = [await level[0][0]]
            except Exception as error:
                values = [error]
        for (_, field, place), value in zip(level, values, strict=True):
            if isinstance(value, Exception):
                self._fail(value, field, place)
            elif isinstance(value, BaseException):
                raise value
            elif not (self._errors and _is_dropped(place)):
                self._complete(value, field.output, field, place)

    def _fill(self, fields: Selection, source: Any, answer: dict[str, Any], above: _Place) -> None:
        for field in fields:
            key, output = field.key, field.output
            answer[key] = None
            try:
                if field.attribute:
                    value = getattr(source, field.attribute)
                else:
                    resolve, info, arguments = self._calls.get(field) or self._call_of(field)
                    value = resolve(source, info, **arguments)
                    if hasattr(value, "__await__"):
                        place = answer, key, output.is_nullable, above
                        self._pending.append((value, field, place))
                        continue
                if value is None and output.is_nullable:
                    continue
                if output.serialize and value is not None and not field.is_text:  # Spares a call.
                    answer[key] = output.serialize(value)
                else:
                    self._complete(value, output, field, (answer, key, output.is_nullable, above))
            except Exception as error:
                self._fail(error, field, (answer, key, output.is_nullable, above))

    def _call_of(self, field: SelectedField) -> tuple[Callable[..., Any], Any, dict[str, Any]]:
        """A field has the same arguments for every object of a list."""
        definition, node = field.definition, field.nodes[0]
        own = node.name.value, field.nodes, definition.type, field.owner, field.path
        info: Any = GraphQLResolveInfo._make(own + self._info[len(own) :])
        arguments = get_argument_values(definition, node, info.variable_values)
        self._calls[field] = definition.resolve or default_field_resolver, info, arguments
        return self._calls[field]

    def _complete(self, value: Any, output: Output, field: SelectedField, place: _Place) -> None:
        container, key = place[0], place[1]
        try:
            if value is None:
                if not output.is_nullable:
                    name = f"{field.owner}.{field.nodes[0].name.value}"
                    raise TypeError(f"Cannot return null for non-nullable field {name}.")
            elif output.serialize:
                container[key] = value = output.serialize(value)
                if field.is_text:
                    self._text += len(value if isinstance(value, str) else orjson.dumps(value))
            elif element := output.element:
                values = list(value)
                container[key] = answers = [None] * len(values)
                for n, each in enumerate(values):
                    self._complete(each, element, field, (answers, n, element.is_nullable, place))
            else:
                container[key] = answer = dict[str, Any]()
                self._fill(output.fields or (), value, answer, place)
        except Exception as error:
            self._fail(error, field, place)

    def _fail(self, error: Exception, field: SelectedField, place: _Place) -> None:
        """Report the error, and null the nearest place that may be null."""
        if _is_dropped(place):
            return
        places = _up_from(place)
        path = [key for _, key, _, _ in reversed(places[:-1])]
        self._errors.append(located_error(error, field.nodes, path))
        container, key, _, _ = next(each for each in places if each[2] or self._contains_errors)
        container[key] = None


def _up_from(place: _Place) -> list[_Place]:
    places = [place]
    while above := places[-1][3]:
        places.append(above)
    return places


def _is_dropped(place: _Place) -> bool:
    """Whether an error has nulled something that this place is in."""
    return any(container[key] is None for container, key, _, _ in _up_from(place)[1:])
