"""Serves the explorer: its own files, and its libraries out of their pinned jars."""

import asyncio
import hashlib
import threading
import zipfile
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import structlog
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from workseal.local_neo4j import maven
from workseal.local_neo4j.errors import LocalServerError
from workseal.refusals import Refusal
from workseal.server import responses
from workseal.server.addresses import Addresses

_ROOT = Path(str(files("workseal.explorer")))
JARS = maven.read_pins((_ROOT / "libraries.txt").read_text("utf-8"))

# For each file under /explorer/lib/: its jar's artifact, and its path in that package.
_LIBRARIES = {
    "dagre.js": ("dagre", "dist/dagre.min.js"),
    "markdown-it.js": ("markdown-it", "dist/markdown-it.min.js"),
    "preact.js": ("preact", "dist/preact.umd.js"),
    "preact-hooks.js": ("preact", "hooks/dist/hooks.umd.js"),
    "react.js": ("react", "umd/react.production.min.js"),
    "react-dom.js": ("react-dom", "umd/react-dom.production.min.js"),
    "graphiql.js": ("graphiql", "graphiql.min.js"),
    "graphiql.css": ("graphiql", "graphiql.min.css"),
}
_NOTICE = "The explorer's libraries are free software under the MIT licence."
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_TYPES |= {".svg": "image/svg+xml"}

_SHARED = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; "
)
# With Trusted Types and no policy for them, the browser refuses to parse any string as markup.
_POLICY = _SHARED + (
    "style-src 'self'; img-src 'self'; frame-src 'self'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
# GraphiQL sets styles and carries its fonts inline. It has a frame of its own for that reason.
_GRAPHIQL_POLICY = _SHARED + (
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src data:; frame-ancestors 'self'"
)

log = structlog.get_logger()


class Explorer:
    def __init__(self, addresses: Addresses) -> None:
        self._addresses = addresses
        self._own = {
            file.relative_to(_ROOT).as_posix(): file
            for file in _ROOT.rglob("*")
            if file.suffix in _TYPES
        }
        self._libraries: dict[str, bytes] = {}
        self._fetching = threading.Lock()

    def routes(self) -> list[Route]:
        return [Route("/", self._respond), Route("/explorer/{name:path}", self._respond)]

    def prepare(self) -> None:
        """Fetch the libraries while the API serves. After a failure, the page's request retries."""

        def attempt() -> None:
            with suppress(LocalServerError):
                self._fetched()

        threading.Thread(target=attempt, daemon=True).start()

    async def _respond(self, request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        try:
            self._addresses.check(request)
            content = await asyncio.to_thread(self._content, name)
        except Refusal as refusal:
            return responses.refused(refusal)
        except LocalServerError as error:
            return Response(str(error), 503, media_type="text/plain")
        headers = {
            "Content-Security-Policy": _GRAPHIQL_POLICY if name == "graphiql.html" else _POLICY,
            "Cache-Control": "no-cache",
            "ETag": f'"{hashlib.sha256(content).hexdigest()[:32]}"',
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }
        if request.headers.get("if-none-match") == headers["ETag"]:
            return Response(status_code=304, headers=headers)
        return Response(content, headers=headers, media_type=_TYPES[Path(name).suffix])

    def _content(self, name: str) -> bytes:
        folder, _, library = name.partition("/")
        if folder == "lib" and library in _LIBRARIES:
            return self._fetched()[library]
        if name in self._own:
            return self._own[name].read_bytes()
        raise HTTPException(404)

    def _fetched(self) -> dict[str, bytes]:
        with self._fetching:
            if not self._libraries:
                try:
                    self._libraries = _unpacked(maven.fetch(JARS, _NOTICE, log.info))
                except LocalServerError as error:
                    log.warning("the explorer lacks its libraries", cause=str(error))
                    raise
            return self._libraries


def _unpacked(paths: list[Path]) -> dict[str, bytes]:
    libraries: dict[str, bytes] = {}
    for jar, path in zip(JARS, paths, strict=True):
        _, artifact, version = jar.coordinate.split(":")
        with zipfile.ZipFile(path) as archive:
            folder = f"META-INF/resources/webjars/{artifact}/{version}"
            libraries |= {
                name: archive.read(f"{folder}/{inner}")
                for name, (source, inner) in _LIBRARIES.items()
                if source == artifact
            }
    return libraries
