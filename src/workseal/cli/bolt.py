"""`neo4j`."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

import click

from workseal.cli.invocation import Invocation, invoked
from workseal.cli.options import data_option
from workseal.client.home import OPERATOR
from workseal.render.errors import Failure


@click.command()
@data_option
@invoked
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
        uri, file = _local(call.data_folder(data))
        user = database = "neo4j"
    found = {"uri": uri, "user": user, "database": database, "passwordFile": file}
    call.answer(found, _lines(uri, user, database, file))


def _local(data: Path) -> tuple[str, str]:
    from workseal.local_neo4j.folder import Folder

    folder = Folder(data)
    settings = folder.conf.read_text("utf-8") if folder.conf.exists() else ""
    if listening := re.search(r"^server\.bolt\.listen_address=(.+)", settings, re.MULTILINE):
        return f"bolt://{listening[1]}", str(folder.password)
    raise Failure(
        f"No Neo4j has run in {data}.",
        "Run this where `workseal serve` runs, with the same --data or WORKSEAL_NEO4J_URI.",
    )


def _lines(uri: str, user: str, database: str, file: str | None) -> Iterator[str]:
    in_shell = f"$(cat {shlex.quote(file)})" if file else "$WORKSEAL_NEO4J_PASSWORD"
    in_python = f"open({file!r}).read().strip()" if file else "environ['WORKSEAL_NEO4J_PASSWORD']"
    yield f"Address   {uri}" + (", until the server next starts" if file else "")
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
