"""Parses, bounds and validates GraphQL documents. Agents repeat a few, so they are cached."""

import asyncio
from dataclasses import dataclass, field
from functools import lru_cache

from graphql import (
    DocumentNode,
    FragmentDefinitionNode,
    GraphQLError,
    OperationDefinitionNode,
    get_operation_ast,
    parse,
    validate,
)
from graphql.execution.values import VariableValues

from workseal.refusals import Refusal, too_large
from workseal.resolvers.api import SCHEMA
from workseal.server.limits import NESTING, Shape
from workseal.server.responses import BadDocument
from workseal.server.selections import Selection, Selector
from workseal.server.wiring import wired

EXECUTABLE = wired(SCHEMA._schema)

MOST_TOKENS = 200_000
_LONGEST_CACHED = 8_000


@dataclass(frozen=True, slots=True)
class Document:
    tree: DocumentNode
    shape: Shape
    fragments: dict[str, FragmentDefinitionNode]
    has_directives: bool  # Then what it selects may depend on its variables.
    _selections: dict[int, Selection] = field(default_factory=dict)

    def selection(self, operation: OperationDefinitionNode, variables: VariableValues) -> Selection:
        if self.has_directives or id(operation) not in self._selections:
            selector = Selector(EXECUTABLE, self.fragments, operation, variables)
            self._selections[id(operation)] = selector.root_fields()
        return self._selections[id(operation)]

    def operation(self, name: str | None) -> OperationDefinitionNode:
        if operation := get_operation_ast(self.tree, name):
            return operation
        fault = "names no operation of the query" if name else "must pick one of the operations"
        raise BadDocument([GraphQLError(f"operationName {fault}.")])


async def prepare(query: str) -> Document:
    if len(query) <= _LONGEST_CACHED:
        return _cached(query)
    return await asyncio.to_thread(_prepare, query)


def _prepare(query: str) -> Document:
    try:
        tree = parse(query, max_tokens=MOST_TOKENS)
        shape = Shape(tree)
        errors = validate(EXECUTABLE, tree, max_errors=20)
    except GraphQLError as error:
        if error.message.endswith("Parsing aborted."):  # It is too long, or too deep.
            raise _unparsable() from error
        raise BadDocument([error]) from error
    except RecursionError as error:
        raise _unparsable() from error
    if errors:
        raise BadDocument(errors)
    fragments = {d.name.value: d for d in tree.definitions if isinstance(d, FragmentDefinitionNode)}
    return Document(tree, shape, fragments, has_directives="@" in query)


def _unparsable() -> Refusal:
    return Refusal(too_large("The query", f"{MOST_TOKENS:,} tokens, or {NESTING}"))


_cached = lru_cache(maxsize=512)(_prepare)
