"""Calls between the main process and one front, in both directions, over a socket pair.

Only those two processes hold the pair, which has no address, so they can trust each other's
pickles. All the messages of one turn of the event loop, such as a batch's answers, go together.
"""

import asyncio
import pickle
import socket
from collections.abc import Callable, Coroutine, Mapping
from itertools import count
from typing import Any, NamedTuple

from workseal.refusals import Obstacle, Refusal, unavailable
from workseal.server import logs, responses

Handlers = Mapping[str, Callable[..., Any]]  # By name. Each is a function or a coroutine function.

_LENGTH_BYTES = 8


class _Call(NamedTuple):
    number: int | None  # None if no answer is wanted.
    name: str
    arguments: tuple[Any, ...]
    request_id: str | None


class _Answer(NamedTuple):
    number: int
    value: Any = None
    refusal: tuple[tuple[Obstacle, ...], dict[str, str | None]] | None = None


class Link:
    def __init__(self, incoming: asyncio.StreamReader, outgoing: asyncio.StreamWriter) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._loop = asyncio.get_running_loop()
        self._numbers = count()
        self._unsent: list[_Call | _Answer] = []
        self._unanswered: dict[int, asyncio.Future[Any]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    @classmethod
    async def over(cls, end: socket.socket) -> "Link":
        return cls(*await asyncio.open_unix_connection(sock=end, limit=2**20))

    async def call(self, name: str, *arguments: Any) -> Any:
        """Run a handler of the other process's. Its refusal is raised here."""
        if self._outgoing.is_closing():
            raise _broken()
        number = next(self._numbers)
        answer = self._unanswered[number] = self._loop.create_future()
        self._send(_Call(number, name, arguments, logs.request_id.get()))
        try:
            return await answer
        finally:
            del self._unanswered[number]

    def tell(self, name: str, *arguments: Any) -> None:
        """Like `call`, with no answer."""
        self._send(_Call(None, name, arguments, None))

    async def serve(self, handlers: Handlers) -> None:
        """Receive calls and answers, until the other process has gone."""
        try:
            while True:
                length = int.from_bytes(await self._incoming.readexactly(_LENGTH_BYTES))
                for message in pickle.loads(await self._incoming.readexactly(length)):
                    self._receive(handlers, message)
        except (asyncio.IncompleteReadError, OSError):
            pass
        except Exception as error:  # It ends this front, and not the server.
            responses.fault(error)
        finally:
            self._outgoing.close()
            for number in self._unanswered:
                self._settle(_refusing(number, _broken()))

    def _receive(self, handlers: Handlers, message: _Call | _Answer) -> None:
        if isinstance(message, _Answer):
            self._settle(message)
        else:  # Tasks begin in the order of their making, so jobs are queued as they were sent.
            task = self._loop.create_task(self._handle(handlers, message))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _handle(self, handlers: Handlers, call: _Call) -> None:
        logs.request_id.set(call.request_id)
        try:
            value = handlers[call.name](*call.arguments)
            if isinstance(value, Coroutine):
                value = await value
        except Exception as error:
            refusal = error if isinstance(error, Refusal) else responses.fault(error)
            if call.number is not None:
                self._send(_refusing(call.number, refusal))
        else:
            if call.number is not None:
                self._send(_Answer(call.number, value))

    def _settle(self, answer: _Answer) -> None:
        future = self._unanswered.get(answer.number)
        if future is None or future.done():  # Its caller has left.
            return
        if answer.refusal:
            obstacles, extra = answer.refusal
            future.set_exception(Refusal(*obstacles, **extra))
        else:
            future.set_result(answer.value)

    def _send(self, message: _Call | _Answer) -> None:
        if not self._unsent:
            self._loop.call_soon(self._flush)
        self._unsent.append(message)

    def _flush(self) -> None:
        messages, self._unsent = self._unsent, []
        self._write(messages)

    def _write(self, messages: list[_Call | _Answer]) -> None:
        if self._outgoing.is_closing():
            return
        try:
            data = pickle.dumps(messages, pickle.HIGHEST_PROTOCOL)
        except Exception as error:
            if len(messages) == 1:
                self._fail(messages[0], responses.fault(error))
            else:  # Singly, so that one can't fail the others.
                for message in messages:
                    self._write([message])
        else:
            self._outgoing.write(len(data).to_bytes(_LENGTH_BYTES) + data)

    def _fail(self, unsent: _Call | _Answer, refusal: Refusal) -> None:
        if isinstance(unsent, _Answer):
            self._send(_refusing(unsent.number, refusal))
        elif unsent.number is not None:
            self._settle(_refusing(unsent.number, refusal))


def _refusing(number: int, refusal: Refusal) -> _Answer:
    return _Answer(number, refusal=(refusal.obstacles, refusal.extra))


def _broken() -> Refusal:
    return Refusal(unavailable("The server's main process has ended"))
