"""How one definition of a call serves both clients.

Each call is a coroutine that awaits nothing but its client's `Network`. `AsyncClient` gives that
coroutine to the caller. `Client` has a network that blocks instead of suspending, so there the
coroutine runs to its end in one step, with no event loop.
"""

from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Generator
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, overload

P = ParamSpec("P")
T = TypeVar("T")
AwaitedT = TypeVar("AwaitedT")

Pending = Coroutine[Any, Any, T]


class Blocking:
    """Marks the client whose calls return their results."""


class Awaiting:
    """Marks the client whose calls are awaited."""


class Call(Generic[P, T, AwaitedT]):
    """A method that returns `T` on a blocking client, and is awaited for `AwaitedT` on another."""

    def __init__(
        self,
        method: Callable[Concatenate[Any, P], Pending[AwaitedT]],
        run: Callable[[Pending[AwaitedT]], T],
    ) -> None:
        @wraps(method)
        def blocking(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return run(method(self, *args, **kwargs))

        self._blocking, self._awaited = blocking, method

    @overload
    def __get__(self, client: Blocking, owner: Any) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: Awaiting, owner: Any) -> Callable[P, Pending[AwaitedT]]: ...
    @overload
    def __get__(self, client: None, owner: type[Blocking]) -> Callable[Concatenate[Any, P], T]: ...
    @overload
    def __get__(
        self, client: None, owner: type[Awaiting]
    ) -> Callable[Concatenate[Any, P], Pending[AwaitedT]]: ...
    def __get__(self, client: Any, owner: Any) -> Any:
        method = self._blocking if issubclass(owner, Blocking) else self._awaited
        return method.__get__(client, owner)


def call(method: Callable[Concatenate[Any, P], Pending[T]]) -> Call[P, T, T]:
    """Make a coroutine a method of both clients."""
    return Call(method, finish)


def stream(
    method: Callable[Concatenate[Any, P], Pending[AsyncGenerator[T, None]]],
) -> Call[P, Generator[T, None, None], AsyncGenerator[T, None]]:
    """Like `call`, for one that returns a generator. A blocking client gets an ordinary one."""
    return Call(method, lambda pending: _iterate(finish(pending)))


def finish(pending: Awaitable[T]) -> T:
    """Run a blocking client's coroutine, and return its result."""
    try:
        next(pending.__await__())
    except StopIteration as returned:
        result: T = returned.value
        return result
    raise RuntimeError("A blocking client's call awaited something other than its network.")


def _iterate(values: AsyncGenerator[T, None]) -> Generator[T, None, None]:
    try:
        while True:
            yield finish(anext(values))
    except StopAsyncIteration:
        return
    finally:
        finish(values.aclose())
