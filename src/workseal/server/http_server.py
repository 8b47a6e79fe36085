"""The HTTP server of one process: the only one, or a front."""

import asyncio
import gc
import signal
import socket
from contextlib import suppress
from functools import partial

import uvicorn

from workseal.identity.keys import Key
from workseal.server.aborting_sockets import AbortingSockets
from workseal.server.app import create_app
from workseal.server.early_answers import EarlyAnswers
from workseal.server.endpoint import Endpoint
from workseal.server.http_connections import HttpConnection
from workseal.server.messages import LARGEST_REQUEST
from workseal.server.monitoring import Monitor

GRACE_SECONDS = 30  # For the requests in flight, once it is told to stop.
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class HttpServer(uvicorn.Server):
    def __init__(
        self, endpoint: Endpoint, key: Key, monitor: Monitor, early: EarlyAnswers | None = None
    ) -> None:
        config = uvicorn.Config(
            create_app(endpoint, key, monitor),
            http=HttpConnection,
            ws=AbortingSockets,
            lifespan="off",
            access_log=False,
            log_config=None,
            log_level="error",
            server_header=False,
            proxy_headers=False,
            ws_max_size=LARGEST_REQUEST,
            ws_per_message_deflate=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        super().__init__(config)
        self._store = endpoint.store
        self._early = early

    async def serve_on(self, listener: socket.socket) -> None:
        """Serve until SIGINT, SIGTERM or `stop`."""
        # Uvicorn raises a signal again once it has stopped. The writes in flight must outlive that.
        for stop in STOP_SIGNALS:
            signal.signal(stop, self.handle_exit)
        await self.serve([listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        """Also take over the connections that came during the start."""
        waiting = self._early.hand_over() if self._early else []
        await super().startup(sockets)
        protocol = partial(HttpConnection, self.config, self.server_state, self.lifespan.state)
        for connection in waiting:
            with suppress(OSError):  # Its caller has gone.
                await asyncio.get_running_loop().connect_accepted_socket(protocol, connection)

    def stop(self) -> None:
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """It waits for the requests in flight, so claims must stop waiting for work."""
        self._store.waiting.close()
        await super().shutdown(sockets)


def new_runner() -> asyncio.Runner:
    return asyncio.Runner(loop_factory=uvicorn.Config("").get_loop_factory())


def settle_memory() -> None:
    """Nothing loaded so far is ever freed, and scanning it for garbage would stall requests."""
    gc.freeze()
    gc.set_threshold(20_000)
