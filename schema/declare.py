"""Shorthand for declaring types and fields, with docstrings as their descriptions.

The GraphQL types hold no data. Resolvers give the domain's own values, and a plain field reads
the attribute of the same name.
"""

from collections.abc import Callable
from inspect import cleandoc
from typing import Any, TypeVar

import strawberry

T = TypeVar("T", bound=type)


def output(cls: T) -> T:
    return strawberry.type(cls, description=described(cls))


def given(cls: T) -> T:
    return strawberry.input(cls, description=described(cls))


def doc(description: str, **options: Any) -> Any:
    return strawberry.field(description=description, **options)


def field(
    graphql_type: Any, *, cost: int = 1, nodes: int = 0, **options: Any
) -> Callable[[Any], Any]:
    """`cost` is for a field that reads many records and is not paged: a guess at how many.

    `nodes` is such a guess for a field that has `nodes` below it, but takes no `first`.
    """

    def declare(resolver: Any) -> Any:
        settings = {"description": described(resolver), "graphql_type": graphql_type} | options
        return strawberry.field(
            resolver=resolver, metadata={"cost": cost, "nodes": nodes}, **settings
        )

    return declare


def described(thing: Any) -> str:
    return " ".join(cleandoc(thing.__doc__).split())


def patched(patch: object) -> dict[str, Any]:
    """The `Maybe` fields that were given, null ones too."""
    return {name: maybe.value for name, maybe in vars(patch).items() if maybe}
