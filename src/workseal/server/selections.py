"""Works out, once for each operation, which fields it selects and how each gets its value.

graphql-core does that again for every object of every answer. The schema has no interface or
union, so the type of each field is known before anything runs.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from graphql import (
    FieldNode,
    FragmentDefinitionNode,
    GraphQLField,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLSchema,
    OperationDefinitionNode,
    assert_leaf_type,
)
from graphql.execution.collect_fields import (
    FragmentDetails,
    GroupedFieldSet,
    collect_fields,
    collect_subfields,
)
from graphql.execution.values import VariableValues
from graphql.pyutils import Path

from workseal.graph.read import long_text
from workseal.server.wiring import ATTRIBUTE


@dataclass(frozen=True, slots=True)
class Output:
    """What becomes of a value. One of the last three is set: for a leaf, a list or an object."""

    is_nullable: bool
    serialize: Callable[[Any], Any] | None = None
    element: "Output | None" = None
    fields: "Selection | None" = None


@dataclass(frozen=True, slots=True, eq=False)
class SelectedField:
    key: str  # Its name in the answer.
    attribute: str | None  # Set if it has no resolver, and only reads this attribute.
    output: Output
    definition: GraphQLField
    owner: GraphQLObjectType
    nodes: list[FieldNode]
    path: Path  # Without the positions in lists.
    is_text: bool  # Whether its values can be long, and so count towards the answer's size.


Selection: TypeAlias = tuple[SelectedField, ...]


class Selector:
    """`variables` matter only to `@skip` and `@include`."""

    def __init__(
        self,
        schema: GraphQLSchema,
        fragments: Mapping[str, FragmentDefinitionNode],
        operation: OperationDefinitionNode,
        variables: VariableValues,
    ) -> None:
        self._schema, self._operation, self._variables = schema, operation, variables
        self._fragments = {name: FragmentDetails(node) for name, node in fragments.items()}

    def root_fields(self) -> Selection:
        owner = self._schema.get_root_type(self._operation.operation)
        assert owner is not None
        given = self._schema, self._fragments, self._variables
        return self._fields(owner, collect_fields(*given, owner, self._operation)[0], None)

    def _fields(
        self, owner: GraphQLObjectType, grouped: GroupedFieldSet, above: Path | None
    ) -> Selection:
        fields = []
        for key, uses in grouped.items():
            nodes, path = [use.node for use in uses], Path(above, key, owner.name)
            definition = self._schema.get_field(owner, nodes[0].name.value)
            assert definition is not None
            output = self._output(definition.type, uses, path)
            attribute = definition.extensions.get(ATTRIBUTE)
            is_text = output.serialize is not None and nodes[0].name.value in long_text.FIELDS
            fields.append(
                SelectedField(key, attribute, output, definition, owner, nodes, path, is_text)
            )
        return tuple(fields)

    def _output(self, kind: Any, uses: Any, path: Path) -> Output:
        is_nullable = not isinstance(kind, GraphQLNonNull)
        kind = kind if is_nullable else kind.of_type
        if isinstance(kind, GraphQLList):
            return Output(is_nullable, element=self._output(kind.of_type, uses, path))
        if isinstance(kind, GraphQLObjectType):
            given = self._schema, self._fragments, self._variables, self._operation
            grouped = collect_subfields(*given, kind, uses)[0]
            return Output(is_nullable, fields=self._fields(kind, grouped, path))
        return Output(is_nullable, serialize=assert_leaf_type(kind).coerce_output_value)
