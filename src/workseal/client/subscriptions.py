"""The log as it is written, over a WebSocket that is opened again whenever it drops."""

import json
from collections.abc import AsyncGenerator, Callable, Iterator, Sequence
from contextlib import aclosing

from workseal.client.calls import stream
from workseal.client.enums import Trust
from workseal.client.errors import Unavailable, Unreachable, refusal
from workseal.client.events import EVENT, Event
from workseal.client.retries import RetryBudget
from workseal.client.session import Session
from workseal.client.transport import NoAnswer
from workseal.client.wire import Json
from workseal.identity.proofs import sign_token

_EVENTS = f"""subscription($afterSeq: Seq, $kinds: [String!], $under: ID, $trust: Trust) {{
    events(afterSeq: $afterSeq, kinds: $kinds, under: $under, trust: $trust) {{ {EVENT} }}
}}"""
_NOT_ADMITTED = (4401, 4403)  # The protocol's close codes for a credential that won't do.
_ENDED = "it ended the subscription"


class Subscriptions(Session):
    @stream
    async def follow_events(
        self,
        *,
        after_seq: int | None = None,
        kinds: Sequence[str] | None = None,
        under: str | None = None,
        trust: Trust | None = None,
        retry_seconds: float | None = None,
        on_outage: Callable[[str], None] = lambda _: None,
    ) -> AsyncGenerator[Event, None]:
        """Yield each event after `after_seq`, or after this call, once and in order.

        It runs until it is closed, or until an outage lasts `retry_seconds`, which is by default
        the client's. `on_outage` is told the cause as each outage begins.
        """
        # "From now" becomes an event number at once, so that even the first connection can resume.
        start = await self._newest_seq() if after_seq is None else after_seq
        wanted = {"afterSeq": start, "kinds": kinds, "under": under, "trust": trust}
        seconds = self._retry_seconds if retry_seconds is None else retry_seconds
        return self._follow(wanted, seconds, on_outage)

    async def _newest_seq(self) -> int:
        return int((await self._field("{ workspace { seq } }"))["seq"])

    async def _follow(
        self, wanted: Json, retry_seconds: float, on_outage: Callable[[str], None]
    ) -> AsyncGenerator[Event, None]:
        from logging import NullHandler, getLogger

        # Else a program that has set up no logging gets a traceback for each ping that is missed.
        if not (logger := getLogger("websockets.client")).handlers:
            logger.addHandler(NullHandler())
        budget, was_connected = RetryBudget(retry_seconds, self._network.sleep), False
        while True:
            try:
                async with aclosing(self._subscribe(_EVENTS, wanted)) as answers:
                    async for data in answers:
                        budget = RetryBudget(retry_seconds, self._network.sleep)
                        was_connected = True
                        if data is not None:
                            wanted["afterSeq"] = data["events"]["seq"]
                            yield Event.parse(data["events"])
                failure, pause = _ENDED, 0.0
            except NoAnswer as lost:
                failure, pause = str(lost), 0
            except Unavailable as busy:
                failure, pause = str(busy), (busy.retry_after_ms or 0) / 1000
            failure = failure.removesuffix(".")
            if was_connected:
                on_outage(failure)
            was_connected = False
            if not await budget.wait(pause):
                raise Unreachable(f"No events from {self.address.server}: {failure}.")

    async def _subscribe(self, query: str, variables: Json) -> AsyncGenerator[Json | None, None]:
        """Yield None once the connection is accepted, and then the data of each message."""
        # Imported here, since every command loads the client and few need this.
        from websockets.exceptions import ConnectionClosed, ConnectionClosedOK, WebSocketException

        try:
            async with self._network.socket() as socket:
                opening = {"type": "connection_init", "payload": self._credential()}
                await socket.send(json.dumps(opening))
                request = {"query": query, "variables": variables}
                while (message := json.loads(await socket.recv()))["type"] != "complete":
                    match message["type"]:
                        case "connection_ack":
                            subscribe = {"type": "subscribe", "id": "1", "payload": request}
                            await socket.send(json.dumps(subscribe))
                            yield None
                        case "ping":
                            await socket.send(json.dumps({"type": "pong"}))
                        case _:
                            for data in _data(message):
                                yield data
        except ConnectionClosedOK:
            return
        except (OSError, WebSocketException) as error:
            closed = error.rcvd if isinstance(error, ConnectionClosed) else None
            if closed and closed.code in _NOT_ADMITTED:
                await self._newest_seq()  # This raises why, unless the token had merely expired.
            # The library's own message quotes both sides' close frames.
            cause = ConnectionError(closed.reason or _ENDED) if closed else error
            raise NoAnswer(cause, was_sent=True) from error

    def _credential(self) -> Json:
        if self.key:
            return {"token": sign_token(self.key, self.address.url)}
        bearer = self._headers.get("Authorization")
        return {"token": bearer.removeprefix("Bearer ")} if bearer else {}


def _data(message: Json) -> Iterator[Json]:
    match message:
        case {"type": "error", "payload": errors} | {"payload": {"errors": [_, *_] as errors}}:
            raise refusal({"errors": errors})
        case {"type": "next", "payload": {"data": data}}:
            yield data
