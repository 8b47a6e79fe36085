"""The only place that prints, so that no command can forget to make text harmless."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from datetime import datetime
from typing import Any

import click

from workseal.client import Obstacle, Refused, Unavailable, Unreachable, Unverified, WorksealError
from workseal.client.wire import api_name
from workseal.text.quoting import harmless


class Failure(WorksealError):
    """A command can't go on, for a cause on this machine such as an unreadable file."""

    def __init__(self, message: str, *advice: str) -> None:
        super().__init__(message)
        self.advice = advice


def print_lines(lines: Iterable[str], *, err: bool = False) -> None:
    click.echo("".join(f"{harmless(line)}\n" for line in lines), nl=False, err=err)


def print_json(value: object) -> None:
    """On one line, with the API's names. Its ASCII escapes make it harmless."""
    click.echo(json.dumps(value, separators=(",", ":"), default=_plain))


def json_fields(record: Any) -> dict[str, Any]:
    """A dataclass as `print_json` shows it, for a command that has more to add."""
    public = (field.name for field in fields(record) if not field.name.startswith("_"))
    return {api_name(name): getattr(record, name) for name in public}


def report(error: WorksealError, *, as_json: bool) -> int:
    """Explain an error, and give the exit status for it."""
    if as_json:
        obstacles = error.obstacles if isinstance(error, Refused) else ()
        _print_error(_code(error), str(error), obstacles)
    print_lines(explanation(error), err=True)
    return 3 if isinstance(error, Unreachable | Unavailable) else 1


def report_usage(error: click.UsageError, *, as_json: bool) -> int:
    """As `report`, for a command line that is wrong."""
    if as_json:
        _print_error("USAGE", error.format_message(), ())
    error.show()
    return error.exit_code


def _print_error(code: str, message: str, obstacles: tuple[Obstacle, ...]) -> None:
    print_json({"error": {"code": code, "message": message, "obstacles": obstacles}})


def obstacle_lines(obstacles: Iterable[Obstacle], indent: str = "") -> Iterator[str]:
    for obstacle in obstacles:
        yield f"{indent}{obstacle.code}: {obstacle.message}"
        if obstacle.remedy:
            yield f"{indent}  {obstacle.remedy}"


def _code(error: WorksealError) -> str:
    if isinstance(error, Refused):
        return error.code
    return "UNREACHABLE" if isinstance(error, Unreachable) else "LOCAL"


def explanation(error: WorksealError) -> Iterator[str]:
    if isinstance(error, Refused):
        yield from obstacle_lines(error.obstacles)
        yield from _mutation_lines(error)
    else:
        yield f"Error: {error}"
    if isinstance(error, Failure):
        yield from (f"  {line}" for line in error.advice)
    if isinstance(error, Unverified) and error.verdict == "ABSENT":
        yield "  No key was found: add --as NAME, or set WORKSEAL_HOME to the folder that has it."
    if isinstance(error, Unreachable):
        yield "  Start a server with `workseal serve`, or name one in WORKSEAL_URL."


def _mutation_lines(refused: Refused) -> Iterator[str]:
    """A refusal suggests that nothing was written, so say when something was."""
    for status, label in (("COMMITTED", "Committed all the same"), ("NOT_RUN", "Never ran")):
        if names := [each.field for each in refused.mutations if each.status == status]:
            yield f"{label}: {', '.join(names)}."


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.isoformat()
    if is_dataclass(value):
        return json_fields(value)
    raise TypeError(f"No JSON form for {type(value).__name__}")
