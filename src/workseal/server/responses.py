"""Answers, shaped as GraphQL over HTTP asks. Every error has a code, obstacles and a remedy."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import orjson
from graphql import ExecutionResult, GraphQLError
from starlette.responses import Response

from workseal.refusals import Code, Obstacle, Refusal
from workseal.server import logs, metrics
from workseal.server.overload import Overloaded

JSON = "application/json"
GRAPHQL_JSON = "application/graphql-response+json"

_STATUS = {
    Code.UNVERIFIED: 401,
    Code.FORBIDDEN: 403,
    Code.NOT_FOUND: 404,
    Code.CONFLICT: 409,
    Code.TOO_LARGE: 413,
    Code.INTERNAL: 500,
    Code.UNAVAILABLE: 503,
}
_MOST_ERRORS = 20
_LONGEST_MESSAGE = 2_000
_FAULT = Obstacle(
    Code.INTERNAL,
    message="The server met a fault of its own.",
    remedy="Its log has the details. Retry with the same Idempotency-Key, and report it.",
)


class HttpRefusal(Refusal):
    """A refusal that has a status of its own in HTTP."""

    def __init__(
        self, status: int, message: str, remedy: str, code: Code = Code.INVALID, **headers: str
    ) -> None:
        super().__init__(Obstacle(code, message, remedy))
        self.status = status
        self.headers = headers


class BadDocument(Exception):
    """The request is well formed, but its GraphQL can't be run."""

    def __init__(self, errors: Sequence[GraphQLError]) -> None:
        self.errors = errors


def refused(refusal: Refusal, media_type: str = JSON) -> Response:
    """For a request that was turned away before any field ran."""
    body = {"errors": [described(refusal)]}
    if isinstance(refusal, HttpRefusal):
        return _response(body, refusal.status, media_type, refusal.headers)
    if isinstance(refusal, Overloaded):
        return _response(body, 429, media_type)
    return _response(body, _STATUS.get(refusal.obstacles[0].code, 400), media_type)


def bad_document(errors: Sequence[GraphQLError], media_type: str) -> Response:
    """A client that asks for plain JSON may take any other status for a proxy's."""
    status = 400 if media_type == GRAPHQL_JSON else 200
    return _response({"errors": formatted(errors)}, status, media_type)


def answered(result: ExecutionResult, media_type: str, has_written: bool) -> Response:
    if not result.errors:
        return _response(body_of(result), 200, media_type)
    if result.data is None and not any(error.path for error in result.errors):
        return bad_document(result.errors, media_type)  # Its variables didn't fit.
    body = body_of(result)
    code = body["errors"][0]["extensions"]["code"]
    turned_away = code in (Code.UNVERIFIED, Code.UNAVAILABLE) and not has_written
    if turned_away and not any((result.data or {}).values()):
        del body["data"]  # GraphQL over HTTP allows it only with a 2xx status.
        return _response(body, _STATUS[code], media_type)
    return _response(body, 200, media_type)


def body_of(result: ExecutionResult) -> dict[str, Any]:
    more = {"errors": formatted(result.errors or ()), "extensions": result.extensions}
    return {"data": result.data} | {name: value for name, value in more.items() if value}


def fault(error: BaseException) -> Refusal:
    metrics.FAULTS.inc()
    logs.log.error("fault", exc_info=error)
    return Refusal(_FAULT, requestId=logs.request_id.get())


def formatted(errors: Sequence[GraphQLError]) -> list[dict[str, Any]]:
    return [{**error.formatted, **described(_cause(error))} for error in errors[:_MOST_ERRORS]]


def _cause(error: GraphQLError) -> Refusal:
    cause = error.original_error
    if isinstance(cause, Refusal):
        return cause
    if error.path and cause and not isinstance(cause, GraphQLError):
        return fault(cause)
    remedy = "Correct the request. `workseal schema` prints the schema."
    return Refusal(Obstacle(Code.INVALID, error.message, remedy))


def described(refusal: Refusal) -> dict[str, Any]:
    obstacles = [
        {"code": o.code, "message": _cut(o.message), "remedy": o.remedy, "ids": o.ids}
        for o in refusal.obstacles
    ]
    extensions: dict[str, Any] = {"code": refusal.obstacles[0].code, "obstacles": obstacles}
    extensions |= refusal.extra
    if waits := [o.retry_after_ms for o in refusal.obstacles if o.retry_after_ms is not None]:
        extensions["retryAfterMs"] = max(waits)
    if causes := [o.cause for o in refusal.obstacles if o.cause]:
        extensions["cause"] = causes[0]
    return {"message": _cut(str(refusal)), "extensions": extensions}


def _cut(message: str) -> str:
    """A message may quote the request, which can be long, and need not be valid Unicode."""
    if len(message) > _LONGEST_MESSAGE:
        message = f"{message[: _LONGEST_MESSAGE // 2]} … {message[-_LONGEST_MESSAGE // 2 :]}"
    return message.encode(errors="replace").decode()


def _response(
    body: dict[str, Any], status: int, media_type: str, more: Mapping[str, str] | None = None
) -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", **(more or {})}
    if status == 401:
        headers["WWW-Authenticate"] = "Proof, Bearer"
    if status in (429, 503):
        headers["Retry-After"] = str(
            math.ceil(body["errors"][0]["extensions"].get("retryAfterMs", 1000) / 1000)
        )
    return Response(orjson.dumps(body), status, headers, f"{media_type}; charset=utf-8")
