"""Adds keys and tables to a person's TOML file, and leaves every other line alone."""

import re
import tomllib
from contextlib import suppress

from workseal.client.wire import Json
from workseal.text.toml_lines import lines_of

_HEADER = re.compile(r"\s*\[")


def edited(text: str, wanted: Json, section: str) -> str:
    """Return the text with each table of `section` that differs from `wanted` written anew.

    Keys that it lacks go at the top.
    Raises ValueError if the file declares them in a way that can't be edited by whole lines.
    """
    found = tomllib.loads(text)
    old, new = found.get(section, {}), wanted[section]
    newline = "\r\n" if "\r\n" in text else "\n"
    if added := {key: wanted[key] for key in wanted if key not in (*found, section)}:
        text = newline.join([*lines_of(added), *([""] if text.strip() else []), text])
    for name in (name for name in old | new if old.get(name) != new.get(name)):
        text = _without_table(text, section, name)
        if name in new:
            gap = "" if not text.strip() else newline * (1 if text.endswith("\n") else 2)
            text += gap + newline.join([*lines_of({section: {name: new[name]}}), ""])
    with suppress(tomllib.TOMLDecodeError):
        if tomllib.loads(text) == wanted:
            return text
    raise ValueError(f"its {section} are not written as tables such as [{section}.NAME]")


def _without_table(text: str, section: str, name: str) -> str:
    """Drop a table and those within it, but keep their lines of comment."""
    kept, is_inside = [], False
    for line in text.splitlines(keepends=True):
        if _HEADER.match(line):
            with suppress(tomllib.TOMLDecodeError):
                is_inside = name in tomllib.loads(line).get(section, {})
        if not is_inside or line.lstrip().startswith("#"):
            kept.append(line)
    return "".join(kept)
