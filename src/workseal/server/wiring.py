"""Wires the schema's resolvers straight to graphql-core.

Strawberry declares the types. At run time it would inspect each one again for every field and
every input object, which costs a third of the time of a large plan. Here that is done once.
So Strawberry's extensions and permission classes don't run.
"""

from collections.abc import Callable
from typing import Any

from graphql import (
    GraphQLField,
    GraphQLInputObjectType,
    GraphQLObjectType,
    GraphQLResolveInfo,
    GraphQLSchema,
    is_introspection_type,
)
from strawberry import Info, Some
from strawberry.types.base import StrawberryMaybe

from workseal.server.mutations import recorded

_DECLARATION = "strawberry-definition"
ATTRIBUTE = "attribute"  # In the extensions of a field that only reads one.


def wired(schema: GraphQLSchema) -> GraphQLSchema:
    """It changes the schema that it is given."""
    for kind in schema.type_map.values():
        if isinstance(kind, GraphQLInputObjectType):
            _wire_input(kind)
        elif isinstance(kind, GraphQLObjectType) and not is_introspection_type(kind):
            for field in kind.fields.values():
                setattr(field, "subscribe" if field.subscribe else "resolve", _resolver(field))
    for field in schema.mutation_type.fields.values() if schema.mutation_type else ():
        field.resolve = recorded(_resolver(field))
    return schema


def _wire_input(kind: GraphQLInputObjectType) -> None:
    declared = [field.extensions[_DECLARATION] for field in kind.fields.values()]
    for field, declaration in zip(kind.fields.values(), declared, strict=True):
        field.out_name = declaration.python_name
    maybes = [field.python_name for field in declared if isinstance(field.type, StrawberryMaybe)]
    make = kind.extensions[_DECLARATION].origin

    def built(given: dict[str, Any]) -> Any:
        return make(
            **given | {name: Some(given[name]) if name in given else None for name in maybes}
        )

    kind.out_type = built  # type: ignore[assignment, method-assign]


def _resolver(field: GraphQLField) -> Callable[..., Any]:
    declared = field.extensions[_DECLARATION]
    if declared.base_resolver is None:
        name = field.extensions[ATTRIBUTE] = declared.python_name
        return lambda root, _: getattr(root, name)
    for argument in field.args.values():
        argument.out_name = argument.extensions[_DECLARATION].python_name
    function, takes_root = (
        declared.base_resolver.wrapped_func,
        declared.base_resolver.root_parameter,
    )
    takes_info = declared.base_resolver.info_parameter

    def resolve(root: Any, info: GraphQLResolveInfo[Any], /, **arguments: Any) -> Any:
        if takes_root:
            arguments["root"] = root
        if takes_info:
            arguments["info"] = Info(info, declared)
        return function(**arguments)

    return resolve
