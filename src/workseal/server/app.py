"""The routes."""

from urllib.parse import quote

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

from workseal.identity.keys import Key
from workseal.refusals import Code
from workseal.server import responses
from workseal.server.archives import Archives
from workseal.server.endpoint import Endpoint
from workseal.server.explorer import Explorer
from workseal.server.monitoring import Monitor
from workseal.server.origins import CrossOrigin
from workseal.server.responses import HttpRefusal
from workseal.server.sign_ins import SignIns
from workseal.server.sockets import Socket


def create_app(endpoint: Endpoint, key: Key, monitor: Monitor) -> Starlette:
    async def converse(socket: WebSocket) -> None:
        await Socket(endpoint, socket).serve()

    explorer = Explorer(endpoint.addresses)
    explorer.prepare()
    graphql = monitor.observed(endpoint.respond)
    archives = monitor.observed(Archives(endpoint, key).respond)
    sign_ins = SignIns(endpoint)
    code, token = monitor.observed(sign_ins.give_code), monitor.observed(sign_ins.give_token)
    service = [
        Route("/graphql", graphql, methods=["GET", "POST"]),
        Route("/graphql/{workspace}", graphql, methods=["GET", "POST"]),
        Route("/archive/{workspace}", archives, methods=["GET", "PUT"]),
        Route("/sign-in/{workspace}/code", code, methods=["POST"]),
        Route("/sign-in/{workspace}/token", token, methods=["POST"]),
        Route("/healthz", monitor.health),
        Route("/metrics", monitor.metrics),
    ]
    routes = [
        WebSocketRoute("/graphql", converse),
        WebSocketRoute("/graphql/{workspace}", converse),
        *service,
        *(Route(f"{route.path}/", _drop_slash, methods=route.methods) for route in service),
        *explorer.routes(),
    ]
    origins = endpoint.addresses.origins
    app = Starlette(
        routes=routes,
        middleware=[Middleware(CrossOrigin, origins)] if origins else [],
        exception_handlers={HTTPException: _no_such_route},
    )
    app.router.redirect_slashes = False
    return app


async def _drop_slash(request: Request) -> Response:
    """Redirect to a relative URL. Starlette's own is absolute, and loses a proxy's prefix."""
    name = quote(request.scope["path"].split("/")[-2], safe="")
    query = request.scope["query_string"].decode("latin-1")
    return RedirectResponse(f"../{name}?{query}" if query else f"../{name}")


async def _no_such_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    code = Code.NOT_FOUND if error.status_code == 404 else Code.INVALID
    remedy = "POST GraphQL to /graphql, or to /graphql/WORKSPACE."
    refusal = HttpRefusal(
        error.status_code, f"{error.detail}.", remedy, code, **error.headers or {}
    )
    return responses.refused(refusal)
