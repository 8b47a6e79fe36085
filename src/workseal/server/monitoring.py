"""What an operator sees of a running server: `/healthz`, `/metrics` and each request's id."""

import asyncio
import hmac
import secrets
import time
from collections.abc import Awaitable, Callable
from functools import cache

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from workseal.graph import database
from workseal.refusals import Code, Refusal
from workseal.server import logs, metrics, responses
from workseal.server.endpoint import Endpoint
from workseal.server.responses import HttpRefusal
from workseal.server.settings import Settings

Responder = Callable[[Request], Awaitable[Response]]

HEALTH_SECONDS = 2

_histogram = cache(metrics.REQUESTS.labels)


class Monitor:
    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        self.is_ready = False
        self._endpoint = endpoint
        self._settings = settings
        self._wants_model = settings.model_name is not None
        metrics.WRITES.set_function(endpoint.store.writer.count_waiting)
        metrics.CLAIMS.set_function(endpoint.store.waiting.count)
        metrics.READS.set_function(lambda: endpoint.throttle.reads)
        metrics.SOCKETS.set_function(lambda: endpoint.throttle.sockets)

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
        if not self.is_ready:
            return JSONResponse({"status": "starting"}, 503)
        if reason := await self._why_unhealthy():
            return JSONResponse({"status": "unavailable", "reason": reason}, 503)
        if self._wants_model:
            return JSONResponse({"status": "ok", "model": self._endpoint.store.model is not None})
        return JSONResponse({"status": "ok"})

    async def _why_unhealthy(self) -> str | None:
        store = self._endpoint.store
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

    async def metrics(self, request: Request) -> Response:
        try:
            self._check_scraper(request)
        except Refusal as refusal:
            return responses.refused(refusal)
        return Response(generate_latest(metrics.REGISTRY), media_type=CONTENT_TYPE_LATEST)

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
