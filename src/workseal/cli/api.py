"""`gql` and `schema`: direct access to the GraphQL API."""

from importlib.resources import files
from typing import Any

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import json_object
from workseal.cli.output import print_json
from workseal.cli.texts import LONG_TEXT
from workseal.client import Refused


@click.command()
@click.argument("query", type=LONG_TEXT)
@click.option("--variables", type=json_object, metavar="JSON", help="Their values, as an object.")
@click.option("--idempotency-key", metavar="KEY", help="Repeats with this key write only once.")
@with_invocation
def gql(call: Invocation, query: str, variables: Any, idempotency_key: str | None) -> None:
    """Run any GraphQL operation, signed. A QUERY of `-` is read from standard input.

    It prints the server's answer as it came, with `data` and any `errors`. After an error in a
    mutation, `extensions.mutations` says which were committed and which never ran.
    """
    client = call.named_client()
    try:
        print_json({"data": client.execute(query, variables, idempotency_key=idempotency_key)})
    except Refused as refused:
        print_json(refused.answer)
        call.as_json = False  # The errors are in that answer already.
        raise


@click.command()
@with_invocation
def schema(call: Invocation) -> None:
    """Print the GraphQL schema. It needs no server."""
    sdl = files("workseal.schema").joinpath("schema.graphql").read_text(encoding="utf-8")
    call.answer({"schema": sdl}, sdl.splitlines())
