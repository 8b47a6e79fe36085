"""Ends the connection of a closed WebSocket, even if its peer never reads.

Closing a transport first waits for all that was written to be sent. A peer that doesn't read would
keep the connection and its buffer for ever, and would hold up the server's stop.
"""

import asyncio
from typing import Any, cast

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

LINGER_SECONDS = 2


class AbortingSockets(WebSocketsSansIOProtocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        aborting = _Aborting(cast(asyncio.Transport, transport))
        super().connection_made(cast(asyncio.Transport, aborting))


class _Aborting:
    """A transport whose `close` gives up on what is still unsent after a short while."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def close(self) -> None:
        if not self._transport.is_closing() and self._transport.get_write_buffer_size():
            asyncio.get_running_loop().call_later(LINGER_SECONDS, self._transport.abort)
        self._transport.close()
