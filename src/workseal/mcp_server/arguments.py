"""Reads a tool's arguments as models really send them, and refuses those that are unclear.

Models fill what they don't need with null or "", quote numbers and lists, and ignore letter case.
"""

import json
import re
from typing import Any

from workseal.client.wire import Json
from workseal.mcp_server.schemas import JSON_OBJECT
from workseal.render.errors import Failure

_NOTHING = ("", "null", "none", "undefined")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_NAMES = re.compile(r"_id$|^(under|around|freed_by|to|after|commit|ref|ids|path|blocked_by)$")
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,18}(\.0*)?")


def understood(tool: str, schema: Json, arguments: Json) -> Json:
    """Return the arguments with the types of a portable schema, less those that say nothing."""
    return _fields(arguments, schema, tool, "")


def value_of(given: Any, schema: Json, path: str) -> Any:
    """Return one value with its schema's type, or None if it says nothing."""
    is_json = schema.get("description") == JSON_OBJECT
    is_text = schema["type"] == "string" and "enum" not in schema and not is_json
    if given is None or (not is_text and isinstance(given, str) and _is_nothing(given)):
        return None
    if is_text:
        return _text(given, path)
    if "enum" in schema:
        return _choice(given, schema["enum"], path)
    if is_json:
        return _object(given, path)
    match schema["type"]:
        case "object":
            return _fields(_object(given, path), schema, path, f"{path}.")
        case "array":
            return _list(given, schema["items"], path)
        case "integer":
            return _integer(given, schema, path)
        case _:
            return _boolean(given, path)


def _fields(given: Json, schema: Json, owner: str, prefix: str) -> Json:
    known = schema["properties"]
    # Dropping one would be worse: `claim_item(itemId=…)` would claim some other item.
    if unknown := [name for name in given if name not in known]:
        raise Failure(f"{owner} has no argument {unknown[0][:80]!a}. It takes: {', '.join(known)}.")
    read = {name: value_of(value, known[name], prefix + name) for name, value in given.items()}
    if missing := [name for name in schema.get("required", ()) if read.get(name) is None]:
        raise Failure(f"{owner} needs {' and '.join(missing)}.")
    return {name: value for name, value in read.items() if value is not None}


def _text(given: Any, path: str) -> str | None:
    name = _name(path)
    if isinstance(given, list) and (len(given) <= 1 or name == "tag"):
        if any(isinstance(each, list) for each in given):
            raise _unclear(path, "a text", given)
        return ",".join(_text(each, path) or "" for each in given if each is not None) or None
    if type(given) is int:
        return str(given)
    if not isinstance(given, str):
        raise _unclear(path, "a text", given)
    return given.strip() if _NAMES.search(name) else given


def _choice(given: Any, choices: list[str], path: str) -> str:
    by_letters = {_letters(choice): choice for choice in choices}
    if isinstance(given, str) and (choice := by_letters.get(_letters(given))):
        return choice
    raise _unclear(path, f"one of {', '.join(choices)}", given)


def _object(given: Any, path: str) -> Json:
    value = _parsed(given, path, "an object") if isinstance(given, str) else given
    if not isinstance(value, dict):
        raise _unclear(path, "an object", given)
    return value


def _list(given: Any, member: Json, path: str) -> list[Any]:
    if isinstance(given, str) and given.lstrip().startswith(("[", "{")):
        given = _parsed(given, path, "a list")
    elif isinstance(given, str) and not _name(path).endswith(("links", "paths")):
        # A URL or a glob may have commas.
        given = [each.strip() for each in given.split(",")]
    members = given if isinstance(given, list) else [given]
    read = (value_of(each, member, f"{path}[{index}]") for index, each in enumerate(members))
    return [each for each in read if each not in (None, "")]


def _integer(given: Any, schema: Json, path: str) -> int:
    text = str(given).strip() if type(given) in (int, float, str) else ""
    if _name(path).startswith("priorit"):
        text = text.lower().removeprefix("p")
    number = int(text.partition(".")[0]) if _WHOLE_NUMBER.fullmatch(text) else None
    if "minimum" in schema and number not in range(schema["minimum"], schema["maximum"] + 1):
        raise _unclear(path, f"a number from {schema['minimum']} to {schema['maximum']}", given)
    if number is None:
        raise _unclear(path, "a whole number", given)
    return number


def _boolean(given: Any, path: str) -> bool:
    if (truth := _TRUTHS.get(str(given).strip().lower())) is None:
        raise _unclear(path, "true or false", given)
    return truth


def _parsed(text: str, path: str, wanted: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise _unclear(path, f"{wanted}, in JSON", text) from None


def _is_nothing(text: str) -> bool:
    return text.strip().lower() in _NOTHING


def _letters(text: str) -> str:
    return re.sub(r"[\s_-]", "", text).lower()


def _name(path: str) -> str:
    """Return `tags` for `items[0].tags[1]`."""
    return path.rpartition(".")[2].partition("[")[0]


def _unclear(path: str, wanted: str, given: Any) -> Failure:
    return Failure(f"{path} must be {wanted}, and not {json.dumps(given)[:80]}.")
