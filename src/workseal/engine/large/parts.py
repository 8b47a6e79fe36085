"""Parts: JSON that is stored only until the work that needs it is done.

They hold the actions of a large change, the pieces of a file that is being sent, and the keys of
the records that change during an export. Each is found by what it is a part `of`, and its number.
"""

import zlib
from typing import Any

import orjson

from workseal.engine.storage import Queries, Storage, WritersStorage
from workseal.records.rows import Row

LAST = 2**53


def row(of: str, number: int, json: bytes) -> Row:
    """For the query `parts/save`."""
    return {"of": of, "number": number, "data": zlib.compress(json, 1)}


async def save(storage: Storage, of: str, number: int, json: bytes) -> None:
    assert isinstance(storage, WritersStorage)
    await storage.rows_at_once("parts/save", rows=[row(of, number, json)])


async def read(source: Queries, workspace: str, of: str, first: int, last: int) -> list[Any]:
    rows = await source.rows("parts/read", workspace=workspace, of=of, first=first, last=last)
    return [orjson.loads(zlib.decompress(each["data"])) for each in rows]


async def delete(database: Queries, workspace: str, of: str, last: int = LAST) -> None:
    while await database.rows("parts/delete", workspace=workspace, of=of, last=last):
        pass
