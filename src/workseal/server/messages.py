"""Reads an HTTP request into a GraphQL one.

Only JSON is taken, since a page from any origin could post a form without a preflight.
"""

import hashlib
import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, NoReturn
from urllib.parse import unquote_to_bytes

from starlette.requests import Request

from workseal.refusals import Refusal, invalid, require, too_large
from workseal.rules import values
from workseal.server.limits import NESTING
from workseal.server.responses import GRAPHQL_JSON, JSON, HttpRefusal

LARGEST_REQUEST = 4 * 2**20
LARGEST_IMPORT = 64 * 2**20

_UNSTORABLE_ESCAPE = re.compile(r"\\u(0000|[dD][89a-fA-F])")
_WEIGHT = re.compile(r";\s*q=([01](?:\.[0-9]*)?)")
_KINDS = {"query": str, "operationName": str, "variables": dict, "extensions": dict}


@dataclass(frozen=True, slots=True)
class Message:
    query: str
    variables: dict[str, Any]
    operation_name: str | None

    def fingerprint(self) -> str:
        """The same however the JSON was spaced or ordered."""
        canonical = json.dumps([self.query, self.variables, self.operation_name], sort_keys=True)
        return hashlib.sha256(canonical.encode()).hexdigest()


def media_type(request: Request) -> str:
    """The type to answer in."""
    accept = request.headers.get("accept", "").lower() or "*/*"
    weights = {part.partition(";")[0].strip(): _weight(part) for part in accept.split(",")}
    strict = weights.get(GRAPHQL_JSON, 0)
    plain = next((weights[kind] for kind in (JSON, "application/*", "*/*") if kind in weights), 0)
    if not (strict or plain):
        raise HttpRefusal(406, "This server answers in JSON alone.", f"Accept {GRAPHQL_JSON}.")
    return GRAPHQL_JSON if strict >= plain else JSON


def _weight(offer: str) -> float:
    given = _WEIGHT.search(offer)
    return float(given[1]) if given else 1


async def read_body(
    request: Request, may_import: Callable[[], Awaitable[bool]] | None = None
) -> bytes:
    """Stops reading at the limit. Only a caller who could be importing gets the higher one."""
    kind, _, parameters = request.headers.get("content-type", "").lower().partition(";")
    if kind.strip() != JSON or re.search(r"charset=(?!\"?utf-?8)", parameters):
        raise HttpRefusal(415, "The body must be JSON in UTF-8.", f"Send Content-Type: {JSON}.")
    chunks, size, limit = [], 0, LARGEST_REQUEST
    async for chunk in request.stream():
        size += len(chunk)
        if size > limit and limit == LARGEST_REQUEST and may_import and await may_import():
            limit = LARGEST_IMPORT
        if size > limit:
            raise request_too_large()
        chunks.append(chunk)
    return b"".join(chunks)


def request_too_large() -> Refusal:
    return Refusal(too_large("The request", "4 MiB, or 64 MiB for an import", "Send it in parts."))


def from_body(body: bytes) -> Message:
    text = _decoded(body)
    given = _parse("The body", text)
    if not isinstance(given, dict):
        raise Refusal(invalid("The body", "must be one JSON object with a query"))
    return checked(given, text)


def json_object(body: bytes) -> dict[str, Any]:
    given = _parse("The body", _decoded(body))
    if not isinstance(given, dict):
        raise Refusal(invalid("The body", "must be one JSON object"))
    return given


def _decoded(body: bytes) -> str:
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refusal(invalid("The body", f"is not UTF-8, at byte {error.start}")) from error


def from_frame(text: str) -> dict[str, Any]:
    frame = _parse("A message", text)
    if not isinstance(frame, dict) or not isinstance(frame.get("payload") or {}, dict):
        raise Refusal(invalid("A message", "must be a JSON object, and so must its payload"))
    return frame


def from_url(request: Request) -> Message:
    given: dict[str, Any] = dict(request.query_params)
    text = given.get("variables", "")
    given |= {key: _parse(key, given[key]) for key in ("variables", "extensions") if key in given}
    return checked(given, text)


def claimed_name(request: Request) -> str | None:
    """UTF-8, percent-encoded or not."""
    raw = request.headers.get("workseal-claimed-name", "").encode("latin-1")
    name = unquote_to_bytes(raw).decode(errors="replace") or None
    require(values.short_text("The header Workseal-Claimed-Name", name))
    return name


def idempotency_key(request: Request) -> str | None:
    key = request.headers.get("idempotency-key") or None
    require(values.short_text("The header Idempotency-Key", key, 255))
    return key


def checked(given: dict[str, Any], text: str) -> Message:
    if given.get("query") is None:
        raise Refusal(invalid("The request", "has no query"))
    for name, kind in _KINDS.items():
        if given.get(name) is not None and not isinstance(given[name], kind):
            raise Refusal(invalid(name, "must be a string" if kind is str else "must be an object"))
    message = Message(given["query"], given.get("variables") or {}, given.get("operationName"))
    if _UNSTORABLE_ESCAPE.search(text):  # Rare, so most requests are spared the walk.
        require(values.storable("query", message.query))
        require(values.plain_json("variables", message.variables, depth=-8))
    return message


def _parse(name: str, text: str) -> Any:
    try:
        return json.loads(text, parse_constant=_not_a_number)
    except ValueError as error:
        raise Refusal(invalid(name, f"is not valid JSON: {error}")) from error
    except RecursionError as error:
        raise Refusal(invalid(name, f"is nested too deeply: the limit is {NESTING}")) from error


def _not_a_number(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")
