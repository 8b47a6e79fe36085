"""Text from a file or from standard input. Wherever a command takes text, `-` reads the latter."""

import sys
from typing import Any

import click

from workseal.importers import text
from workseal.importers.errors import UnreadableFile
from workseal.render.errors import Failure

STANDARD_INPUT = "-"

_MAX_FILE_BYTES = 8 * 2**20  # More than any request but an import may hold.


def read_text(name: str, *, may_be_empty: bool = False) -> str:
    """Return a file's text, or that of standard input for `-`.

    Empty input is refused, since it usually comes from a command that failed, and would erase
    something.
    """
    source = "Standard input" if name == STANDARD_INPUT else name
    try:
        if name == STANDARD_INPUT and sys.stdin is None:
            raise UnreadableFile("it is closed")
        with click.open_file(name, "rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
        if len(data) > _MAX_FILE_BYTES:
            raise UnreadableFile("it is larger than a request may be")
        content = text.decode(data)
    except OSError as error:
        raise Failure(f"{source} can't be read: {error.strerror}.") from None
    except UnreadableFile as error:
        raise Failure(f"{source} can't be read: {error}.") from None
    if not (content.strip() or may_be_empty):
        raise Failure(f"{source} is empty, so nothing was done.", "Check what should have made it.")
    return content


def text_of(argument: str) -> str:
    """Return the argument itself or, for `-`, standard input exactly as it came."""
    return read_text(argument) if argument == STANDARD_INPUT else argument


def line_of(argument: str) -> str:
    """Like `text_of`, but drop the final line ending, which is no part of a title or a name."""
    return read_text(argument).rstrip("\r\n") if argument == STANDARD_INPUT else argument


def read_dashes(value: Any) -> Any:
    """Apply `line_of` to a parameter's value, or to each of its values."""
    if isinstance(value, tuple):
        return tuple(map(read_dashes, value))
    return line_of(value) if isinstance(value, str) else value


class _LongText(click.types.StringParamType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return text_of(value)


# `with_invocation` applies `line_of` to every parameter that has no type. Use these two types for
# text that must stay exact.
LONG_TEXT = _LongText()
TEXT_FILE = click.Path(allow_dash=True, readable=False)  # For `read_text`.
