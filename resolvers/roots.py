"""The decorators that declare root fields. A resolver's docstring becomes its description."""

from collections.abc import Callable
from typing import Any

from strawberry.utils.str_converters import to_camel_case

from workseal.engine.command import Command
from workseal.schema.declare import described, field

QUERIES: list[Any] = []
SUBSCRIPTIONS: list[Any] = []
MUTATIONS: list[Any] = []


def query(graphql_type: Any, **prices: int) -> Callable[[Any], None]:
    return lambda resolver: QUERIES.append(field(graphql_type, **prices)(resolver))


def subscription(graphql_type: Any) -> Callable[[Any], None]:
    return lambda resolver: SUBSCRIPTIONS.append(
        field(graphql_type, is_subscription=True)(resolver)
    )


def mutation(graphql_type: Any, command: type[Command[Any]]) -> Callable[[Any], None]:
    """The description takes the access that is needed from the command, so that the two agree."""

    def declare(resolver: Any) -> None:
        if to_camel_case(resolver.__name__) != command.command_name():
            raise TypeError(
                f"{resolver.__name__} must be named for its command, {command.__name__}."
            )
        description = f"{described(resolver)} Needs {command.access} access."
        if command.is_for_newcomers:
            description = described(resolver)
        if command.is_open_to_quarantine:
            description += " Where the workspace has a quarantine, anyone may."
        MUTATIONS.append(field(graphql_type, description=description)(resolver))

    return declare
