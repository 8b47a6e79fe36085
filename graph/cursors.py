"""A cursor is the sort key of a page's last row, so a page costs the same wherever it lies."""

import base64
from datetime import datetime

import orjson

from workseal.rules.refusals import Refusal, invalid

Place = tuple[int | datetime, ...]


def encode(kind: str, place: list[int | str]) -> str:
    return base64.urlsafe_b64encode(orjson.dumps([kind, *place])).decode().rstrip("=")


def decode(kind: str, cursor: str, start: Place) -> Place:
    """`start`, the place before the first row, shows what a place in this list looks like."""
    try:
        given, *place = orjson.loads(base64.urlsafe_b64decode(cursor + "=="))
        if given == kind:
            return tuple(_like(model, part) for model, part in zip(start, place, strict=True))
    except (ValueError, TypeError):
        pass
    raise Refusal(invalid("after", "is not a cursor of this list", "Pass its pageInfo.endCursor."))


def _like(model: int | datetime, part: object) -> int | datetime:
    if isinstance(model, datetime) and isinstance(part, str):
        if (time := datetime.fromisoformat(part)).utcoffset() == model.utcoffset():
            return time
    elif type(part) is int and isinstance(model, int) and 0 <= part < 2**62:
        return part
    raise ValueError(part)
