"""`token`, `open` and `neo4j`: the commands that give out a credential, or say where one is."""

import os
import shlex
import webbrowser
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import click

from workseal.cli.invocation import Function, Invocation, with_invocation
from workseal.cli.options import data_option
from workseal.client import Client
from workseal.client.addresses import Address
from workseal.client.home import OPERATOR
from workseal.client.sign_ins import explorer_page, sign_in_link
from workseal.identity.proofs import MAX_TOKEN_SECONDS, sign_token
from workseal.render.errors import Failure

_MOST_WORKSPACES = 20


def _ttl_option(help_text: str) -> Callable[[Function], Function]:
    return click.option(
        "--ttl",
        type=click.IntRange(1, MAX_TOKEN_SECONDS),
        default=3600,
        show_default=True,
        metavar="SECONDS",
        help=help_text,
    )


@click.command()
@_ttl_option("How long it lasts.")
@with_invocation
def token(call: Invocation, ttl: int) -> None:
    """Print a bearer token, for curl and stock GraphQL clients."""
    address, signed = _token(call, ttl)
    call.answer({"token": signed, "url": address.url, "ttlSeconds": ttl}, [signed])


def _token(call: Invocation, ttl: int) -> tuple[Address, str]:
    client = call.author_client()
    if client.key is None:
        raise Failure(f"{call.home.path} has no key to sign a token with.")
    return client.address, sign_token(client.key, client.address.url, ttl)


def _other_tokens(client: Client, ttl: int) -> list[tuple[Address, str]]:
    assert client.key
    now, here = datetime.now(UTC), client.address
    others = [
        replace(here, workspace=each.workspace)
        for each in client.memberships()
        if each.workspace != here.workspace
        if not (each.revoked_at or (each.expires_at and each.expires_at <= now))
    ]
    if len(others) > _MOST_WORKSPACES:
        many = f"You have {len(others):,} other workspaces, and a link takes {_MOST_WORKSPACES}."
        raise Failure(many, "Open each that you need with --workspace.")
    return [(each, sign_token(client.key, each.url, ttl)) for each in others]


@click.command("open")
@click.argument("item_id", metavar="[ID]", required=False)
@_ttl_option("How long you stay signed in.")
@click.option("--print", "only_print", is_flag=True, help="Print the link, and open nothing.")
@click.option("--all-workspaces", is_flag=True, help="Sign in to your other workspaces too.")
@with_invocation
def open_explorer(
    call: Invocation, item_id: str | None, ttl: int, only_print: bool, all_workspaces: bool
) -> None:
    """Open the explorer in a browser, signed in. The link works once."""
    address, token = _token(call, ttl)
    others = _other_tokens(call.author_client(), ttl) if all_workspaces else []
    link = sign_in_link(address, token, item_id, others)
    is_open = not (only_print or call.as_json) and webbrowser.open(link)
    line = f"Opened {explorer_page(address)}" if is_open else link
    call.answer({"url": link, "ttlSeconds": ttl}, [line])


@click.command()
@data_option
@with_invocation
def neo4j(call: Invocation, data: Path | None) -> None:
    """Say how to connect Neo4j's own tools, or a notebook.

    It says where the password is, and doesn't print it.
    """
    call.require_named_actor()
    if call.actor not in (None, OPERATOR):
        raise Failure(
            f"The database's password is not for {call.actor}: Bolt bypasses every gate.",
            "Ask the person who runs the server.",
        )
    if uri := os.environ.get("WORKSEAL_NEO4J_URI"):
        file = None
        user = os.environ.get("WORKSEAL_NEO4J_USER") or "neo4j"
        database = os.environ.get("WORKSEAL_NEO4J_DATABASE") or "neo4j"
    else:
        uri, file = _local_server(call.data_folder(data))
        user = database = "neo4j"
    found = {"uri": uri, "user": user, "database": database, "passwordFile": file}
    call.answer(found, _connection_lines(uri, user, database, file))


def _local_server(data: Path) -> tuple[str, str]:
    from workseal.local_neo4j.folder import Folder
    from workseal.local_neo4j.settings import HOST

    folder = Folder(data)
    if port := folder.read_port():
        return f"bolt://{HOST}:{port}", str(folder.password)
    raise Failure(
        f"No Neo4j has run in {data}.",
        "Run this where `workseal serve` runs, with the same --data or WORKSEAL_NEO4J_URI.",
    )


def _connection_lines(uri: str, user: str, database: str, file: str | None) -> Iterator[str]:
    in_shell = f"$(cat {shlex.quote(file)})" if file else "$WORKSEAL_NEO4J_PASSWORD"
    in_python = f"open({file!r}).read().strip()" if file else "environ['WORKSEAL_NEO4J_PASSWORD']"
    yield f"Address   {uri}"
    yield f"User      {user}"
    yield f"Password  in {file or 'WORKSEAL_NEO4J_PASSWORD'}"
    yield ""
    yield "In a shell:"
    shell = ["cypher-shell", "-a", uri, "-u", user, "-d", database, "--access-mode", "read"]
    yield f'  NEO4J_PASSWORD="{in_shell}" {shlex.join(shell)}'
    yield "In a notebook:"
    if not file:
        yield "  from os import environ"
    yield "  from neo4j import GraphDatabase"
    yield f"  driver = GraphDatabase.driver({uri!r}, auth=({user!r}, {in_python}))"
    yield f"  driver.execute_query('RETURN 1', database_={database!r}, routing_='r')"
    yield ""
    yield "A write over Bolt bypasses every gate. `workseal cypher` can only read."
