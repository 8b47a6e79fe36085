"""`/graphql` as a WebSocket that speaks graphql-transport-ws: subscriptions, and any operation."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Coroutine
from contextlib import nullcontext, suppress
from typing import Any

import orjson
from graphql import ExecutionResult, OperationType
from starlette.websockets import WebSocket, WebSocketDisconnect

from workseal.engine import jobs
from workseal.graph.read.tails import Watch
from workseal.graph.workspaces import CallerAccess
from workseal.refusals import Code, Refusal, too_large
from workseal.rules.trust.callers import Caller, unverified
from workseal.rules.workspaces import DEFAULT_WORKSPACE
from workseal.schema.context import Context
from workseal.server import logs, messages, responses
from workseal.server.endpoint import Endpoint
from workseal.server.operations import Operation
from workseal.server.overload import Overloaded
from workseal.server.responses import BadDocument

PROTOCOL = "graphql-transport-ws"
MOST_OPERATIONS = 32
PATIENCE_SECONDS = 10  # For `connection_init` to come, and for a reader to take one message.

# The protocol's close codes, and WebSocket's own for "try again later".
BAD_MESSAGE, UNAUTHORIZED, FORBIDDEN, NOT_FOUND = 4400, 4401, 4403, 4404
BAD_PROTOCOL, NO_INIT, ID_TAKEN, SECOND_INIT, TRY_AGAIN = 4406, 4408, 4409, 4429, 1013

_CLOSES = {Code.UNVERIFIED: FORBIDDEN, Code.UNAVAILABLE: TRY_AGAIN, Code.NOT_FOUND: NOT_FOUND}


class Close(Exception):
    def __init__(self, code: int, reason: str) -> None:
        self.code = code
        self.reason = reason.encode(errors="replace")[:123].decode(errors="ignore")


class Socket:
    """One connection. Whichever of its tasks raises `Close` ends it."""

    def __init__(self, endpoint: Endpoint, socket: WebSocket) -> None:
        self._endpoint = endpoint
        self._socket = socket
        self._workspace: str = socket.path_params.get("workspace", DEFAULT_WORKSPACE)
        self._operations: dict[str, asyncio.Task[None]] = {}
        self._tasks = asyncio.TaskGroup()

    async def serve(self) -> None:
        try:
            self._endpoint.addresses.check(self._socket)
        except Refusal:
            await self._socket.close()  # Before it is accepted, this answers 403.
            return
        is_understood = PROTOCOL in self._socket.scope["subprotocols"]
        logs.request_id.set(request_id := secrets.token_hex(8))
        headers = [(b"x-request-id", request_id.encode())]
        await self._socket.accept(PROTOCOL if is_understood else None, headers)
        try:
            if not is_understood:
                raise Close(BAD_PROTOCOL, f"Ask for the subprotocol {PROTOCOL}.")
            with self._endpoint.throttle.listening():
                async with self._tasks:
                    await self._converse()
        except* WebSocketDisconnect:
            pass
        except* Exception as group:
            await self._close(_close_for(group.exceptions[0]))

    async def _converse(self) -> None:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                caller = await self._greet()
        except TimeoutError:
            raise Close(NO_INIT, "connection_init did not come in time.") from None
        while True:
            match await self._receive():
                case {"type": "subscribe", "id": str(name), "payload": dict(payload)}, text:
                    self._start(name, self._operate(name, caller, payload, text))
                case {"type": "complete", "id": str(name)}, _:
                    if task := self._operations.pop(name, None):
                        task.cancel()
                case {"type": "connection_init"}, _:
                    raise Close(SECOND_INIT, "connection_init came twice.")
                case _:
                    raise Close(BAD_MESSAGE, f"That is no message of {PROTOCOL}.")

    async def _greet(self) -> Caller:
        frame, _ = await self._receive()
        if frame.get("type") != "connection_init":
            code = UNAUTHORIZED if frame.get("type") == "subscribe" else BAD_MESSAGE
            raise Close(code, "Send connection_init first.")
        audiences = self._endpoint.addresses.audiences(self._socket, self._workspace)
        caller, expires_at = await self._endpoint.identities.bearer(
            self._workspace, _token(frame.get("payload") or {}), audiences
        )
        access = (await self._endpoint.admit(self._workspace, caller)).readable()
        self._tasks.create_task(self._guard(caller, access, expires_at))
        await self._send({"type": "connection_ack"})
        return caller

    async def _guard(self, caller: Caller, access: CallerAccess, expires_at: float | None) -> None:
        """Access ends by an event or by the clock, and the socket with it."""
        with self._endpoint.store.feeds.watching(access.workspace) as tail:
            checked = access.workspace.seq
            while expires_at is None or time.time() < expires_at:
                actor = access.caller.actor
                ends = (expires_at, actor and actor.expires_at and actor.expires_at.timestamp())
                left = min((end - time.time() for end in ends if end), default=None)
                # Not `wait_for`, which loses a cancellation that comes together with an event.
                with suppress(TimeoutError):
                    async with asyncio.timeout(left):
                        await tail.until_concerned(Watch(caller, access, checked))
                workspaces, checked = self._endpoint.store.workspaces, tail.seq
                access = (await workspaces.access_of(self._workspace, caller)).readable()
                if actor and not access.caller.actor:  # Not even where reads are public.
                    raise unverified(access.caller)
        # The protocol's own client gives up for good on UNAUTHORIZED, and tries again on this.
        raise Close(FORBIDDEN, "The token has expired. Connect again with a new one.")

    def _start(self, name: str, operation: Coroutine[None, None, None]) -> None:
        if name in self._operations:
            operation.close()
            raise Close(ID_TAKEN, f"Subscriber for {name} already exists")
        self._operations[name] = self._tasks.create_task(operation)

    async def _operate(self, name: str, caller: Caller, payload: dict[str, Any], text: str) -> None:
        ending: dict[str, Any] = {"type": "complete"}
        try:
            if len(self._operations) > MOST_OPERATIONS:
                raise Refusal(too_large("A socket", f"{MOST_OPERATIONS} operations", "End one."))
            await self._answer(name, caller, messages.checked(payload, text))
        except BadDocument as bad:
            ending = {"type": "error", "payload": responses.formatted(bad.errors)}
        except Refusal as refusal:
            is_fatal = refusal.obstacles[0].code in (Code.UNVERIFIED, Code.UNAVAILABLE)
            if is_fatal and not isinstance(refusal, Overloaded):
                raise
            ending = {"type": "error", "payload": [responses.described(refusal)]}
        del self._operations[name]
        await self._send({"id": name, **ending})

    async def _answer(self, name: str, caller: Caller, message: messages.Message) -> None:
        endpoint = self._endpoint
        access = (await endpoint.admit(self._workspace, caller)).readable()
        operation = await Operation.of(message)
        request = jobs.Request(caller)
        context = Context(endpoint.store, endpoint.identities, self._workspace, request, access)
        if operation.kind is OperationType.SUBSCRIPTION:
            results = await operation.subscribe(context)
            if isinstance(results, ExecutionResult):
                raise BadDocument(results.errors or [])
            await self._stream(name, results)
            return
        is_query = operation.kind is OperationType.QUERY
        with endpoint.throttle.reading(access.caller.actor_id) if is_query else nullcontext():
            result = await operation.execute(context)
        if result.errors and not any(error.path for error in result.errors):
            raise BadDocument(result.errors)
        await self._next(name, result)

    async def _stream(self, name: str, results: AsyncIterator[ExecutionResult]) -> None:
        try:
            async for result in results:
                for error in result.errors or ():
                    # Half an event would count as delivered. The subscriber resumes instead.
                    cause = error.original_error
                    if isinstance(cause, Refusal) and cause.obstacles[0].code is Code.UNAVAILABLE:
                        raise cause
                await self._next(name, result)
        finally:
            await results.aclose()  # type: ignore[attr-defined]

    async def _next(self, name: str, result: ExecutionResult) -> None:
        await self._send({"id": name, "type": "next", "payload": responses.body_of(result)})

    async def _receive(self) -> tuple[dict[str, Any], str]:
        while True:
            received = await self._socket.receive()
            if received["type"] == "websocket.disconnect":
                raise WebSocketDisconnect
            text = received.get("text") or ""
            frame = messages.from_frame(text)
            if frame.get("type") == "ping":
                await self._send({"type": "pong"})
            elif frame.get("type") != "pong":
                return frame, text

    async def _send(self, frame: dict[str, Any]) -> None:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self._socket.send_text(orjson.dumps(frame).decode())
        except TimeoutError:
            raise Close(TRY_AGAIN, "You read too slowly. Resume from your last event.") from None

    async def _close(self, close: Close) -> None:
        with suppress(TimeoutError, WebSocketDisconnect, RuntimeError):  # It may be gone by now.
            async with asyncio.timeout(1):
                await self._socket.close(close.code, close.reason)


def _token(payload: dict[str, Any]) -> str | None:
    """Clients differ: `token`, or an `Authorization` that may lie under `headers`."""
    headers = payload.get("headers")
    given = {
        key.lower(): v for key, v in (headers if isinstance(headers, dict) else payload).items()
    }
    token = payload.get("token") or given.get("authorization")
    return token.removeprefix("Bearer ") if isinstance(token, str) else None


def _close_for(error: Exception) -> Close:
    if isinstance(error, Close):
        return error
    if isinstance(error, Refusal):
        return Close(_CLOSES.get(error.obstacles[0].code, BAD_MESSAGE), str(error))
    return Close(1011, str(responses.fault(error)))
