"""One GraphQL operation, checked and ready to run, however it arrived."""

import asyncio
from collections.abc import AsyncIterator, Container
from dataclasses import dataclass
from functools import partial
from inspect import isawaitable
from typing import Self

from graphql import (
    ExecutionResult,
    FieldNode,
    GraphQLError,
    GraphQLResolveInfo,
    OperationDefinitionNode,
    OperationType,
    get_variable_values,
    subscribe,
)

from workseal.graph.read.long_text import Budget
from workseal.schema.context import Context
from workseal.server import documents
from workseal.server.documents import Document
from workseal.server.execution import Execution
from workseal.server.limits import check_filters
from workseal.server.messages import Message
from workseal.server.mutations import Outcomes

_MOST_ERRORS = 50
IMPORTS = ("importItems", "sendImportPart")  # Their variables can take seconds to check.
_NO_INFO: GraphQLResolveInfo[Context] = GraphQLResolveInfo._make(
    None for _ in GraphQLResolveInfo._fields
)


@dataclass(frozen=True, slots=True)
class Operation:
    message: Message
    document: Document
    definition: OperationDefinitionNode

    @classmethod
    async def of(cls, message: Message) -> Self:
        document = await documents.prepare(message.query)
        definition = document.operation(message.operation_name)
        document.shape.check_cost(definition, message.variables)
        check_filters(definition, message.variables)
        return cls(message, document, definition)

    @property
    def kind(self) -> OperationType:
        return self.definition.operation

    def only_selects(self, names: Container[str]) -> bool:
        fields = self.definition.selection_set.selections
        return all(isinstance(node, FieldNode) and node.name.value in names for node in fields)

    async def execute(self, context: Context) -> ExecutionResult:
        context.selected, context.budget = self.document.shape.names, Budget()
        outcomes = Outcomes() if self.kind is OperationType.MUTATION else None
        result = await self._run(context, outcomes)
        if outcomes is None and context.access and context.readers and result.data:
            await context.store.workspaces.confirm_read(context.access)
        if outcomes and any(error.path for error in result.errors or ()):
            # The errors may have wiped out results. This reads them again, and writes nothing.
            outcomes.is_closed = True
            again = await self._run(context, outcomes, contains_errors=True)
            result.extensions = {"mutations": outcomes.report(again.data or {})}
        return result

    async def subscribe(self, context: Context) -> AsyncIterator[ExecutionResult] | ExecutionResult:
        """A single result holds the errors that kept it from starting."""
        context.selected = self.document.shape.names
        pending = subscribe(
            documents.EXECUTABLE,
            self.document.tree,
            context_value=context,
            variable_values=self.message.variables,
            operation_name=self.message.operation_name,
        )
        return await pending if isawaitable(pending) else pending

    async def _run(
        self, context: Context, root: Outcomes | None, *, contains_errors: bool = False
    ) -> ExecutionResult:
        schema, declared = documents.EXECUTABLE, self.definition.variable_definitions or ()
        coerce = partial(
            get_variable_values, schema, declared, self.message.variables, _MOST_ERRORS
        )
        variables = await asyncio.to_thread(coerce) if self.only_selects(IMPORTS) else coerce()
        if isinstance(variables, list):
            return ExecutionResult(None, variables)
        try:
            selection = self.document.selection(self.definition, variables)
        except GraphQLError as error:  # The condition of a `@skip` or an `@include` is null.
            return ExecutionResult(None, [error])
        info = _NO_INFO._replace(
            schema=schema,
            fragments=self.document.fragments,
            root_value=root,
            operation=self.definition,
            variable_values=variables,
            context=context,
        )
        return await Execution(info, contains_errors=contains_errors).run(selection)
