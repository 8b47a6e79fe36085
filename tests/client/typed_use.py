"""Never run: `scripts/check` holds that mypy sees both clients as their users should.

Strict mypy reports an `ignore` that is not needed, so each one shows that a mistake is caught.
"""

from collections.abc import AsyncGenerator, Generator
from typing import assert_type

from workseal.client import AsyncClient, Claim, Client, Event, Item, Page


def blocking() -> None:
    with Client() as client:
        assert_type(client.claim_next({"tags": ["api"]}, ttl_seconds=60), Claim | None)
        assert_type(client.items(first=5), Page[Item])
        assert_type(Client.item(client, "a"), Item | None)
        assert_type(client.follow_events(), Generator[Event, None, None])
        client.create_item("Title", priority="high")  # type: ignore[arg-type]
        client.advance("a", "FINISH")  # type: ignore[arg-type]
        client.items(frist=5)  # type: ignore[call-arg]


async def awaited() -> None:
    async with AsyncClient() as client:
        assert_type(await client.claim_next({"tags": ["api"]}, ttl_seconds=60), Claim | None)
        assert_type([item async for item in await client.items(first=5)], list[Item])
        assert_type(await client.follow_events(), AsyncGenerator[Event, None])
        await client.create_item("Title", priority="high")  # type: ignore[arg-type]
        await client.items(frist=5)  # type: ignore[call-arg]
        client.release_claim("a")  # type: ignore[unused-coroutine]
