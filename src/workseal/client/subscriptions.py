"""The log as it is written, over a WebSocket that is opened again whenever it drops."""

import json
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

from workseal.client.enums import Trust
from workseal.client.errors import Unavailable, Unreachable, refusal
from workseal.client.events import EVENT, Event
from workseal.client.retries import RetryBudget
from workseal.client.transport import NoAnswer
from workseal.client.wire import Json
from workseal.client.workspaces import Workspaces
from workseal.identity.proofs import sign_token

_EVENTS = f"""subscription($afterSeq: Seq, $kinds: [String!], $under: ID, $trust: Trust) {{
    events(afterSeq: $afterSeq, kinds: $kinds, under: $under, trust: $trust) {{ {EVENT} }}
}}"""
_NOT_ADMITTED = (4401, 4403)  # The protocol's close codes for a credential that won't do.


class Subscriptions(Workspaces):
    def follow_events(
        self,
        *,
        after_seq: int | None = None,
        kinds: Sequence[str] | None = None,
        under: str | None = None,
        trust: Trust | None = None,
        retry_seconds: float | None = None,
    ) -> Generator[Event, None, None]:
        """Yield each event after `after_seq`, or after this call, once and in order.

        It runs until it is closed, or until an outage lasts `retry_seconds`, which is by default
        the client's.
        """
        # "From now" becomes an event number at once, so that even the first connection can resume.
        start = self.workspace().seq if after_seq is None else after_seq
        wanted = {"afterSeq": start, "kinds": kinds, "under": under, "trust": trust}
        return self._follow(wanted, self._retry_seconds if retry_seconds is None else retry_seconds)

    def _follow(self, wanted: Json, retry_seconds: float) -> Generator[Event, None, None]:
        budget = RetryBudget(retry_seconds)
        while True:
            try:
                with closing(self._subscribe(_EVENTS, wanted)) as answers:
                    for data in answers:
                        budget = RetryBudget(retry_seconds)
                        if data is not None:
                            wanted["afterSeq"] = data["events"]["seq"]
                            yield Event.parse(data["events"])
                failure = "it ended the subscription"
                pause = 0.0
            except NoAnswer as lost:
                failure, pause = str(lost), 0
            except Unavailable as busy:
                failure, pause = str(busy), (busy.retry_after_ms or 0) / 1000
            if not budget.wait(pause):
                raise Unreachable(f"No events from {self.address.server}: {failure}.")

    def _subscribe(self, query: str, variables: Json) -> Generator[Json | None, None, None]:
        """Yield None once the connection is accepted, and then the data of each message."""
        # Imported here, since every command loads the client and few need this.
        from websockets.exceptions import ConnectionClosed, WebSocketException
        from websockets.sync.client import connect
        from websockets.typing import Subprotocol

        try:
            with connect(
                "ws" + self.address.url.removeprefix("http"),
                subprotocols=[Subprotocol("graphql-transport-ws")],
                proxy=None,  # As for HTTP: the client reads no environment variable.
                max_size=None,
                close_timeout=1,
            ) as socket:
                socket.send(json.dumps({"type": "connection_init", "payload": self._credential()}))
                request = {"query": query, "variables": variables}
                for message in map(json.loads, socket):
                    match message["type"]:
                        case "connection_ack":
                            subscribe = {"type": "subscribe", "id": "1", "payload": request}
                            socket.send(json.dumps(subscribe))
                            yield None
                        case "ping":
                            socket.send(json.dumps({"type": "pong"}))
                        case "complete":
                            return
                        case _:
                            yield from _data(message)
        except (OSError, WebSocketException) as error:
            closed = error.rcvd if isinstance(error, ConnectionClosed) else None
            if closed and closed.code in _NOT_ADMITTED:
                self.workspace()  # This raises why, unless the token had merely expired.
            raise NoAnswer(error, was_sent=True) from error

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
