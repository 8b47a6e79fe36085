"""A minimal JSON client. The load shares the server's cores, so it must use little CPU."""

import asyncio
import os
from typing import Any, Self
from urllib.parse import urlsplit

import orjson

from workseal.client import Key
from workseal.identity.proofs import sign_request


class Connection:
    def __init__(self, url: str) -> None:
        self.url = url
        self.answer_headers = b""
        self._parts = urlsplit(url)

    async def __aenter__(self) -> Self:
        parts = self._parts
        self._reader, self._writer = await asyncio.open_connection(parts.hostname, parts.port)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._writer.close()
        await self._writer.wait_closed()

    async def post(self, body: bytes, headers: str = "") -> Any:
        head = (
            f"POST {self._parts.path} HTTP/1.1\r\nHost: {self._parts.netloc}\r\n{headers}"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        self._writer.write(head.encode() + body)
        self.answer_headers = (await self._reader.readuntil(b"\r\n\r\n")).lower()
        length = self.header("content-length")
        content = await (self._reader.readexactly(int(length)) if length else self._chunks())
        return orjson.loads(content) if content else None

    def header(self, name: str) -> str:
        return (
            self.answer_headers.partition(f"\n{name}:".encode())[2]
            .partition(b"\r")[0]
            .decode()
            .strip()
        )

    async def _chunks(self) -> bytes:
        content = b""
        while size := int(await self._reader.readline(), 16):
            content += (await self._reader.readexactly(size + 2))[:-2]
        await self._reader.readline()
        return content


class GraphQL(Connection):
    """With a key, it sends what the real client does: a fresh proof and idempotency key."""

    def __init__(self, url: str, key: Key | None = None) -> None:
        super().__init__(url)
        self.key = key

    async def call(self, query: str, **variables: Any) -> Any:
        """Run an operation, and return the value of its one root field."""
        body, headers = orjson.dumps({"query": query, "variables": variables}), ""
        if self.key:
            proof = sign_request(self.key, self.url, body)
            headers = f"Authorization: Proof {proof}\r\nIdempotency-Key: {os.urandom(16).hex()}\r\n"
        answer = await self.post(body, headers)
        if "errors" in answer:
            raise RuntimeError(answer["errors"][0]["message"])
        [value] = answer["data"].values()
        return value
