"""`cypher`."""

import csv
import io
import json
import math
from collections.abc import Iterator
from typing import Any

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import json_object
from workseal.cli.texts import LONG_TEXT
from workseal.client import Client, CypherResult
from workseal.render.errors import Failure
from workseal.render.words import counted
from workseal.text.quoting import QUOTE, harmless
from workseal.text.spreadsheets import without_formula

_MAX_COLUMN_WIDTH = 48


@click.command()
@click.argument("query", type=LONG_TEXT, required=False)
@click.option("--saved", metavar="NAME", help="Run a saved query instead.")
@click.option("--parameters", type=json_object, metavar="JSON", help="Their values, as an object.")
@click.option("-n", "--limit", type=click.IntRange(1, 10_000), help="At most this many rows.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@with_invocation
def cypher(
    call: Invocation,
    query: str | None,
    saved: str | None,
    parameters: Any,
    limit: int | None,
    as_csv: bool,
) -> None:
    """Run read-only Cypher. With no QUERY, list the saved ones.

    It sees every workspace and ignores trust; $workspace is this workspace's name. A QUERY of `-`
    is read from standard input.
    """
    if query is not None and saved is not None:
        raise click.UsageError("Give either a QUERY or --saved.")
    if as_csv and call.as_json:
        raise click.UsageError("Give either --csv or --json.")
    if query is None and saved is None and (parameters or limit or as_csv):
        raise click.UsageError("--parameters, --limit and --csv go with a QUERY or --saved.")
    client = call.client() if query is None and saved is None else call.named_client()
    if saved is not None:
        query = _saved(client, saved)
    if query is None:
        analyses = client.analyses()
        call.answer(analyses, (f"{each.name:21}{each.description}" for each in analyses))
        return
    result = client.cypher(query, parameters, max_rows=limit)
    call.answer(result, _csv(result) if as_csv else _table(result))
    if result.truncated:
        call.progress(f"Cut short after {counted(len(result.rows), 'row')}: see --limit.")


def _saved(client: Client, name: str) -> str:
    for analysis in client.analyses():
        if analysis.name == name:
            return analysis.query
    raise Failure(f"There is no saved query {name}.", "`workseal cypher` lists them.")


def _text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _table(result: CypherResult) -> Iterator[str]:
    """Yield aligned rows. Any cell may hold a user's text, so each row is quoted as a whole."""
    table = [[harmless(_text(cell)) for cell in row] for row in (result.columns, *result.rows)]
    widths = [min(max(map(len, column)), _MAX_COLUMN_WIDTH) for column in zip(*table, strict=True)]
    for n, row in enumerate(table):
        cells = "  ".join(f"{cell:{width}}" for cell, width in zip(row, widths, strict=True))
        yield f"{QUOTE if n else ' ' * len(QUOTE)}{cells}".rstrip()
    yield counted(len(result.rows), "row")


def _csv(result: CypherResult) -> Iterator[str]:
    """Quote every text, so that it differs from a number and an empty one differs from null."""
    for row in (result.columns, *result.rows):
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC, lineterminator="").writerow(map(_cell, row))
        yield line.getvalue()


class _Unquoted(str):
    """Text that `csv` leaves unquoted, because it takes whatever has `__float__` for a number."""

    def __float__(self) -> float:
        return math.nan


def _cell(value: Any) -> str:
    text = _text(value)
    if value is None or isinstance(value, int | float):
        return _Unquoted(text)
    return without_formula(text)
