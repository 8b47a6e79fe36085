"""A cursor is the sort key of a page's last row, so a page costs the same wherever it lies.

A list with no stable sort key has as its cursor the set of the rows given so far.
"""

import base64
import zlib
from collections.abc import Iterable
from datetime import datetime
from itertools import accumulate, pairwise

import orjson

from workseal.refusals import Refusal, invalid

Place = tuple[int | datetime, ...]

END_OF_LOG = 2**53  # Beyond the number of any event.

_LARGEST_SET = 2**20  # In bytes of JSON, which is enough for 200,000 rows.
_NOT_A_CURSOR = invalid("after", "is not a cursor of this list", "Pass its pageInfo.endCursor.")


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
    raise Refusal(_NOT_A_CURSOR)


def encode_set(kind: str, numbers: Iterable[int]) -> str:
    """The gaps between the numbers are small, and compress to about a byte each."""
    gaps = (later - earlier for earlier, later in pairwise([0, *sorted(numbers)]))
    packed = zlib.compress(orjson.dumps([kind, *gaps]))
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def decode_set(kind: str, cursor: str) -> Place:
    try:
        packed = base64.urlsafe_b64decode(cursor + "==")
        given, *gaps = orjson.loads(zlib.decompressobj().decompress(packed, _LARGEST_SET))
        if given == kind and all(type(gap) is int for gap in gaps):
            return tuple(_like(0, number) for number in accumulate(gaps))
    except (ValueError, TypeError, zlib.error):
        pass
    raise Refusal(_NOT_A_CURSOR)


def _like(model: int | datetime, part: object) -> int | datetime:
    if isinstance(model, datetime) and isinstance(part, str):
        if (time := datetime.fromisoformat(part)).utcoffset() == model.utcoffset():
            return time
    elif type(part) is int and isinstance(model, int) and 0 <= part < 2**62:
        return part
    raise ValueError(part)
