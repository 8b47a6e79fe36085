"""The client for asyncio. Only this file and its network import asyncio."""

from typing import Self

from workseal.client.async_network import AsyncNetwork
from workseal.client.calls import Awaiting
from workseal.client.client import Calls


class AsyncClient(Calls, Awaiting):
    """`Client` for asyncio: it has the same calls, and each is awaited.

    The tasks of one event loop can share it. Cancelling a call closes its connection.

    async with AsyncClient("http://127.0.0.1:7411", key=Home().key("builder")) as client:
        async for item in await client.ready():
            print(item.title)
    """

    _network_type = AsyncNetwork

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
