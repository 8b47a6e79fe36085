"""A signing GraphQL caller that costs as little as it can, since it shares the server's cores."""

import asyncio
import os
import time
from typing import Any
from urllib.parse import urlsplit

import orjson

from workseal.client import Key
from workseal.identity.proofs import sign_request


class Agent:
    """It sends what the real client does: a fresh proof and an idempotency key each time."""

    def __init__(self, url: str, key: Key) -> None:
        self.key = key
        self.seconds: list[float] = []  # How long each request took.
        self._url = url
        self._parts = urlsplit(url)

    async def __aenter__(self) -> "Agent":
        parts = self._parts
        self._reader, self._writer = await asyncio.open_connection(parts.hostname, parts.port)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._writer.close()
        await self._writer.wait_closed()

    async def call(self, query: str, **variables: Any) -> Any:
        """Gives the value of the one root field."""
        started = time.perf_counter()
        body = orjson.dumps({"query": query, "variables": variables})
        head = (
            f"POST {self._parts.path} HTTP/1.1\r\nHost: {self._parts.netloc}\r\n"
            f"Authorization: Proof {sign_request(self.key, self._url, body)}\r\n"
            f"Idempotency-Key: {os.urandom(16).hex()}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        self._writer.write(head.encode() + body)
        headers = (await self._reader.readuntil(b"\r\n\r\n")).lower()
        length = int(headers.partition(b"content-length:")[2].split()[0])
        answer = orjson.loads(await self._reader.readexactly(length))
        self.seconds.append(time.perf_counter() - started)
        if "errors" in answer:
            raise RuntimeError(answer["errors"][0]["message"])
        [value] = answer["data"].values()
        return value
