"""The routes."""

import asyncio

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

from workseal.identity.keys import Key
from workseal.rules.refusals import Code, Refusal
from workseal.server import responses
from workseal.server.archives import Archives
from workseal.server.endpoint import Endpoint
from workseal.server.explorer import Explorer
from workseal.server.responses import HttpRefusal
from workseal.server.sockets import Socket


def create_app(endpoint: Endpoint, key: Key, is_ready: asyncio.Event) -> Starlette:
    async def health(request: Request) -> Response:
        if not is_ready.is_set():
            return JSONResponse({"status": "starting"}, 503)
        try:
            await endpoint.store.database.rows("format/read")
        except Refusal as outage:
            return JSONResponse({"status": "unavailable", "reason": str(outage)}, 503)
        return JSONResponse({"status": "ok"})

    async def converse(socket: WebSocket) -> None:
        await Socket(endpoint, socket).serve()

    explorer = Explorer(endpoint.addresses)
    explorer.prepare()
    routes = [
        WebSocketRoute("/graphql", converse),
        WebSocketRoute("/graphql/{workspace}", converse),
        Route("/graphql", endpoint.respond, methods=["GET", "POST"]),
        Route("/graphql/{workspace}", endpoint.respond, methods=["GET", "POST"]),
        Route("/archive/{workspace}", Archives(endpoint, key).respond, methods=["GET", "PUT"]),
        Route("/healthz", health),
        *explorer.routes(),
    ]
    return Starlette(routes=routes, exception_handlers={HTTPException: _no_such_route})


async def _no_such_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    code = Code.NOT_FOUND if error.status_code == 404 else Code.INVALID
    remedy = "POST GraphQL to /graphql, or to /graphql/WORKSPACE."
    refusal = HttpRefusal(
        error.status_code, f"{error.detail}.", remedy, code, **error.headers or {}
    )
    return responses.refused(refusal)
