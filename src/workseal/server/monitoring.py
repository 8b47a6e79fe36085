"""What an operator sees of a running server: `/healthz`, `/metrics` and each request's id."""

import asyncio
import hmac
import secrets
import time
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any, Protocol

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from workseal.graph import database
from workseal.graph.store import Store
from workseal.refusals import Code, Refusal
from workseal.server import logs, metrics, responses
from workseal.server.endpoint import Endpoint
from workseal.server.responses import HttpRefusal
from workseal.server.settings import Settings

Responder = Callable[[Request], Awaitable[Response]]

HEALTH_SECONDS = 2
SLOW_WRITE_SECONDS = 3

_histogram = cache(metrics.REQUESTS.labels)


class Vitals(Protocol):
    """The health and the metrics of the whole server, however many processes it has."""

    async def health(self) -> dict[str, Any]: ...

    async def metrics(self) -> bytes: ...


class OwnVitals:
    """Those of the process that has the writer."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.is_ready = False
        self._store = store
        self._wants_model = settings.model_name is not None
        metrics.WRITES.set_function(store.writer.count_waiting)
        metrics.OLDEST_WRITE.set_function(store.writer.longest_wait)

    async def health(self) -> dict[str, Any]:
        if not self.is_ready:
            return {"status": "starting"}
        if reason := await self._why_unhealthy():
            return {"status": "unavailable", "reason": reason}
        health: dict[str, Any] = {"status": "ok"}
        if self._wants_model:
            health["model"] = self._store.model is not None
        if (seconds := int(self._store.writer.longest_wait())) >= SLOW_WRITE_SECONDS:
            health["oldestWriteSeconds"] = seconds
        return health

    async def metrics(self) -> bytes:
        return metrics.text_of(metrics.collect())

    async def _why_unhealthy(self) -> str | None:
        store = self._store
        if store.writer.refusal_cause:
            return f"{store.writer.refusal_cause}."
        try:
            async with asyncio.timeout(HEALTH_SECONDS):
                await store.database.rows("format/read")
        except TimeoutError:
            return f"The database, Neo4j, did not answer in {HEALTH_SECONDS} s."
        except Refusal as outage:
            return str(outage)
        except database.FAILURES as failure:
            return str(database.outage(failure))
        return None


class Monitor:
    def __init__(self, endpoint: Endpoint, settings: Settings, vitals: Vitals) -> None:
        self._endpoint = endpoint
        self._settings = settings
        self._vitals = vitals
        metrics.CLAIMS.set_function(endpoint.store.waiting.count)
        metrics.READS.set_function(endpoint.throttle.reads.count)
        metrics.SOCKETS.set_function(endpoint.throttle.sockets.count)

    def observed(self, respond: Responder) -> Responder:
        async def observe(request: Request) -> Response:
            began, request_id = time.perf_counter(), secrets.token_hex(8)
            logs.request_id.set(request_id)
            response = await respond(request)
            response.raw_headers.append((b"x-request-id", request_id.encode()))
            seconds, status = time.perf_counter() - began, response.status_code
            operation = request.scope.get("operation", "other")
            _histogram(operation, status).observe(seconds)
            if self._settings.log_requests:
                logs.log.info("request", operation=operation, status=status, seconds=seconds)
            elif status == 503:
                logs.now_and_then("unavailable", operation=operation)
            return response

        return observe

    async def health(self, request: Request) -> Response:
        health = await self._vitals.health()
        return JSONResponse(health, 200 if health["status"] == "ok" else 503)

    async def metrics(self, request: Request) -> Response:
        try:
            self._check_scraper(request)
            return Response(await self._vitals.metrics(), media_type=CONTENT_TYPE_LATEST)
        except Refusal as refusal:
            return responses.refused(refusal)

    def _check_scraper(self, request: Request) -> None:
        """A scraper can't sign. Behind a proxy every caller looks local, so it needs a secret."""
        if token := self._settings.metrics_token:
            given = request.headers.get("authorization", "").encode("latin-1")
            if hmac.compare_digest(given, f"Bearer {token.get_secret_value()}".encode()):
                return
        elif self._endpoint.addresses.are_local:
            self._endpoint.addresses.check(request)
            return
        remedy = "Set WORKSEAL_METRICS_TOKEN on the server, and send it as a bearer token."
        raise HttpRefusal(401, "The metrics need their token.", remedy, Code.UNVERIFIED)
