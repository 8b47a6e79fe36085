"""The steps of a migration that run in Python: they give old records what new ones are stored with.

A step does one page of one workspace, in a transaction that holds the write lock. It is given
where its last page ended, or None at first, and returns where this one did, or None at the end.
A page that is done again changes nothing. A restore needs no step, since it writes records anew.
"""

from collections.abc import Awaitable, Callable
from typing import Any

import orjson

from workseal.graph.database import Transaction
from workseal.records import encoding, indexing
from workseal.records.indexing import Kind
from workseal.records.rows import Row, maybe
from workseal.rules.work import lanes
from workseal.rules.work.items import ItemText

Step = Callable[[Transaction, str, Any], Awaitable[Any]]

PAGE = 500
PAGE_BYTES = 4 * 2**20


async def _items(transaction: Transaction, name: str, after: str | None) -> str | None:
    items = await transaction.rows(
        "backfills/read_items", workspace=name, after=after or "", limit=PAGE
    )
    rows, size = [], 0
    for item in items:
        pairs = encoding.metadata_pairs(maybe(orjson.loads, item["metadata"]))
        rows.append({"id": item["id"], "pairs": pairs})
        if (size := size + len(orjson.dumps(pairs))) > PAGE_BYTES:
            break
    await transaction.rows("backfills/write_items", workspace=name, rows=rows)
    return rows[-1]["id"] if rows else None


async def _waits(transaction: Transaction, name: str, start: str | None) -> str | None:
    """The next page begins with the same item, which may have more edges than one page takes."""
    [row] = await transaction.rows(
        "backfills/move_waits", workspace=name, start=start or "", limit=PAGE
    )
    return maybe(str, row["last"])


async def _events(transaction: Transaction, name: str, after: int | None) -> int | None:
    events = await transaction.rows(
        "backfills/read_events", workspace=name, after=after or 0, limit=PAGE
    )
    rows = [
        {"seq": event["seq"], "properties": encoding.from_facts(event["kind"], event["facts"])}
        for event in events
    ]
    await transaction.rows("backfills/write_events", workspace=name, rows=rows)
    if reviews := list(filter(None, (encoding.review(**event) for event in events))):
        await transaction.rows("notes/review", workspace=name, rows=reviews)
    return events[-1]["seq"] if events else None


async def _item_words(transaction: Transaction, name: str, after: str | None) -> str | None:
    def words(row: Row) -> Row:
        text = ItemText(row["summary"], row["description"], links=tuple(row["links"] or ()))
        return indexing.of_item(name, row["id"], row["title"], row["tags"] or (), text)

    return await _index(transaction, name, after, "backfills/read_item_texts", Kind.ITEM, words)


async def _note_words(transaction: Transaction, name: str, after: str | None) -> str | None:
    def words(row: Row) -> Row:
        return indexing.of_note(name, row["body"])

    return await _index(transaction, name, after, "backfills/read_note_texts", Kind.NOTE, words)


async def _index(
    transaction: Transaction,
    name: str,
    after: str | None,
    query: str,
    kind: Kind,
    words: Callable[[Row], Row],
) -> str | None:
    page = {"after": after or "", "limit": PAGE, "size": PAGE_BYTES // 4}
    records = await transaction.rows(query, workspace=name, **page)
    rows = [{"id": record["id"], "properties": words(record)} for record in records]
    await transaction.rows("backfills/write_words", workspace=name, kind=kind, rows=rows)
    return rows[-1]["id"] if rows else None


async def _lanes(transaction: Transaction, name: str, after: str | None) -> str | None:
    items = await transaction.rows(
        "backfills/read_lanes", workspace=name, after=after or "", limit=PAGE
    )
    rows = [{"id": i["id"], "lane": lanes.key(lanes.Lane.from_row(i["lane"]))} for i in items]
    await transaction.rows("backfills/write_lanes", workspace=name, rows=rows)
    return rows[-1]["id"] if rows else None


# By the format that they lead to, in the order in which they run.
STEPS: dict[int, tuple[Step, ...]] = {
    4: (_items, _waits, _events),
    7: (_item_words, _note_words),
    9: (_lanes,),
}
