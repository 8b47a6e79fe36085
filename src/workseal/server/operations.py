"""One GraphQL operation, checked and ready to run, however it arrived."""

from collections.abc import AsyncIterator, Container
from dataclasses import dataclass
from inspect import isawaitable
from typing import Any, Self

from graphql import (
    DocumentNode,
    ExecutionResult,
    FieldNode,
    OperationDefinitionNode,
    OperationType,
    execute,
    subscribe,
)

from workseal.schema.context import Context
from workseal.server import documents
from workseal.server.limits import check_filters
from workseal.server.messages import Message
from workseal.server.mutations import Outcomes, with_errors_contained


@dataclass(frozen=True, slots=True)
class Operation:
    message: Message
    tree: DocumentNode
    definition: OperationDefinitionNode

    @classmethod
    async def of(cls, message: Message) -> Self:
        document = await documents.prepare(message.query)
        definition = document.operation(message.operation_name)
        document.shape.check_cost(definition, message.variables)
        check_filters(definition, message.variables)
        return cls(message, document.tree, definition)

    @property
    def kind(self) -> OperationType:
        return self.definition.operation

    def only_selects(self, names: Container[str]) -> bool:
        fields = self.definition.selection_set.selections
        return all(isinstance(node, FieldNode) and node.name.value in names for node in fields)

    async def execute(self, context: Context) -> ExecutionResult:
        outcomes = Outcomes() if self.kind is OperationType.MUTATION else None
        result: ExecutionResult = await self._run(execute, self.tree, context, outcomes)
        if outcomes and any(error.path for error in result.errors or ()):
            # The errors may have wiped out results. This reads them again, and writes nothing.
            outcomes.is_closed = True
            again = await self._run(execute, with_errors_contained(self.tree), context, outcomes)
            result.extensions = {"mutations": outcomes.report(again.data)}
        return result

    async def subscribe(self, context: Context) -> AsyncIterator[ExecutionResult] | ExecutionResult:
        """A single result holds the errors that kept it from starting."""
        results: AsyncIterator[ExecutionResult] = await self._run(subscribe, self.tree, context)
        return results

    async def _run(self, run: Any, tree: DocumentNode, context: Context, root: Any = None) -> Any:
        pending = run(
            documents.EXECUTABLE,
            tree,
            root_value=root,
            context_value=context,
            variable_values=self.message.variables,
            operation_name=self.message.operation_name,
        )
        return await pending if isawaitable(pending) else pending
