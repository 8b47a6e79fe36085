"""The only place that prints, so that no command can forget to make text harmless."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from datetime import datetime
from typing import Any

import click

from workseal.client import (
    Obstacle,
    Page,
    Refused,
    Unavailable,
    Unreachable,
    WorksealError,
)
from workseal.client.wire import api_name
from workseal.render.errors import explanation
from workseal.render.words import counted
from workseal.text.quoting import harmless


def print_lines(lines: Iterable[str], *, err: bool = False) -> None:
    click.echo("".join(f"{harmless(line)}\n" for line in lines), nl=False, err=err)


def print_json(value: object) -> None:
    """Print a value on one line, with the API's names. Its ASCII escapes make it harmless."""
    click.echo(json.dumps(value, separators=(",", ":"), default=_plain))


def json_fields(record: Any) -> dict[str, Any]:
    """Return a dataclass's fields as `print_json` shows them, for a command that adds more."""
    public = (field.name for field in fields(record) if not field.name.startswith("_"))
    return {api_name(name): getattr(record, name) for name in public}


def report(error: WorksealError, *, as_json: bool) -> int:
    """Explain an error, and return the exit status for it."""
    if as_json:
        obstacles = error.obstacles if isinstance(error, Refused) else ()
        _print_error(_code(error), str(error), obstacles)
    print_lines(explanation(error), err=True)
    return 3 if isinstance(error, Unreachable | Unavailable) else 1


def report_usage(error: click.UsageError, *, as_json: bool) -> int:
    """Explain a mistake in the command line, and return the exit status for it."""
    if as_json:
        _print_error("USAGE", error.format_message(), ())
    error.show()
    return error.exit_code


def _print_error(code: str, message: str, obstacles: tuple[Obstacle, ...]) -> None:
    print_json({"error": {"code": code, "message": message, "obstacles": obstacles}})


def _code(error: WorksealError) -> str:
    if isinstance(error, Refused):
        return error.code
    return "UNREACHABLE" if isinstance(error, Unreachable) else "LOCAL"


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.isoformat()
    if is_dataclass(value):
        return json_fields(value)
    raise TypeError(f"No JSON form for {type(value).__name__}")


def withheld_lines(page: Page[Any], one: str, many: str = "") -> Iterator[str]:
    if page.withheld_count:
        yield f"{counted(page.withheld_count, one, many)} withheld: see them with --trust any"


def footer_lines(page: Page[Any], noun: str, *, if_empty: str) -> Iterator[str]:
    """Say what a list leaves out, and how to see it."""
    if not page.nodes:
        yield if_empty
    if page.has_next_page:
        yield f"More: add --after {page.end_cursor}"
    yield from withheld_lines(page, noun)
