"""An action is one small piece of a change, already decided on and waiting to be carried out."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson

from workseal.engine.change import Change
from workseal.engine.large.chunks import AT_ONCE, paced
from workseal.engine.large.spools import Lines
from workseal.engine.prefetch import Wanted
from workseal.rules.documents import dumped, parsed

_BYTES_AT_ONCE = 2**20

_KINDS: dict[str, type["Action"]] = {}


class Action(ABC):
    """A subclass is a frozen dataclass. A crash can leave one stored until after an upgrade, so
    its name and its fields are stored data.

    It must never refuse, since those before it may have been committed.
    """

    def __init_subclass__(cls) -> None:
        if _KINDS.setdefault(cls.__name__, cls) is not cls:
            raise TypeError(f"Two actions are called {cls.__name__}.")

    def prefetch(self) -> Wanted:
        return set()

    @abstractmethod
    async def apply(self, change: Change) -> None: ...


class Actions:
    """The actions of one change, in order."""

    def __init__(self) -> None:
        self._lines = Lines()

    def __len__(self) -> int:
        return len(self._lines)

    @property
    def size(self) -> int:
        return self._lines.size

    def add(self, action: Action) -> None:
        self._lines.append(orjson.dumps([type(action).__name__, dumped(action, sparse=True)]))

    async def extend(self, actions: Iterable[Action]) -> None:
        async for action in paced(actions):
            self.add(action)

    def parts(self) -> Iterator[bytes]:
        """Each is a JSON list, for `do`."""
        part: list[bytes] = []
        size = 0
        for number, line in enumerate(self._lines, 1):
            part.append(line)
            size += len(line)
            if len(part) == AT_ONCE or size > _BYTES_AT_ONCE or number == len(self):
                yield b"[%b]" % b",".join(part)
                part, size = [], 0


async def do(change: Change, stored: Sequence[Any]) -> None:
    actions = [parsed(_KINDS[name], fields) for name, fields in stored]
    await change.state.load(set().union(*(action.prefetch() for action in actions)))
    for action in actions:
        await action.apply(change)
