"""What all drivers have in common."""

import json
import os
import re
import shlex
import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar, Literal

from workseal.client import SetupError
from workseal.client.wire import Json

_LONGEST_LINE = 16 * 2**20
# A time that is out of range raises any of the last three, depending on how far.
_WRONG_SHAPE = (AttributeError, KeyError, TypeError, ValueError, OverflowError, OSError)
_LARGEST_COUNT = 10**12


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0  # Those that were cached count too.
    output_tokens: int = 0
    cost_usd: float | None = None

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def at_least(self, other: "Usage") -> "Usage":
        costs = [cost for cost in (self.cost_usd, other.cost_usd) if cost is not None]
        return Usage(
            max(self.input_tokens, other.input_tokens),
            max(self.output_tokens, other.output_tokens),
            max(costs, default=None),
        )


@dataclass(frozen=True)
class Trouble:
    """A program's own account of why it didn't finish."""

    outcome: Literal["RATE_LIMITED", "OVER_BUDGET", "UNUSABLE", "FAILED"]
    why: str  # In our words.
    said: str = ""  # In its own.
    until: datetime | None = None  # When a rate limit ends.


@dataclass(frozen=True)
class Request:
    """What a driver is told of one attempt. Its paths are as the agent sees them."""

    is_review: bool
    model: str | None
    budget_usd: float
    private: Path  # A folder of the attempt's own.
    checkout: Path
    mcp_server: Json  # Its `command`, `args` and `env`.


@dataclass(frozen=True)
class Invocation:
    arguments: list[str]
    variables: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)  # Texts, by path in the private folder.
    # The person's own files, by path in the private folder. The program may rewrite them, since
    # renewing a login makes the old token useless.
    logins: Mapping[str, Path] = field(default_factory=dict)


class Stream(ABC):
    """Reads one attempt's output, which may be anything at all."""

    def __init__(self) -> None:
        self.usage = Usage()
        self.model: str | None = None
        self.last_words = ""  # The last thing that the model said, or else that was printed.
        self.is_hopeless = False  # The program would only go on retrying.
        self._pieces: list[bytes] = []
        self._size = 0

    def feed(self, piece: bytes) -> None:
        *ends, rest = piece.split(b"\n")
        if ends:
            ends[0] = b"".join((*self._pieces, ends[0]))
            self._pieces, self._size = [], 0
            self.read_lines(ends)
        if rest and self._size < _LONGEST_LINE:
            self._pieces.append(rest)
            self._size += len(rest)

    @abstractmethod
    def read_lines(self, lines: list[bytes]) -> None: ...

    def look_in(self, private: Path) -> None:  # noqa: B027
        """Read what the program tells only in its files. This is called every few seconds."""

    @abstractmethod
    def trouble(self, status: int | None) -> Trouble | None:
        """Say what went wrong, if anything. The status is None if the program was stopped."""


class EventStream(Stream):
    """For a program that prints one JSON object to a line, each with a `type`."""

    def __init__(self) -> None:
        super().__init__()
        self.has_events = False
        self.other_words = ""  # The last line that was no event.

    def read_lines(self, lines: list[bytes]) -> None:
        for line in lines:
            if event := json_object(line):
                # An event of a shape that we don't know is passed over.
                with suppress(*_WRONG_SHAPE):
                    self.has_events |= self.read_event(event)
                    continue
            self.other_words = line[:2_000].decode(errors="replace").strip() or self.other_words

    @abstractmethod
    def read_event(self, event: Json) -> bool:
        """Return whether it is one of this program's events."""

    def nonsense(self) -> Trouble:
        why = "printed none of its usual events, so it is another program, or a version too old"
        return Trouble("UNUSABLE", why, self.other_words)


class Driver(ABC):
    provider: ClassVar[str]
    reports_cost: ClassVar[bool | None]  # None if only running it can tell.

    title: str
    readable: list[Path]  # What the sandbox must show for it to run.

    @abstractmethod
    def invocation(self, request: Request) -> Invocation: ...

    @abstractmethod
    def stream(self) -> Stream: ...


def find_program(name: str, remedy: str) -> Path:
    if found := shutil.which(name):
        return Path(found).absolute()
    problem = "is missing, or may not be run" if os.sep in name else "is not on the PATH"
    if " " in name:
        remedy = 'If that is a whole command, give each word in quotes: ["my-agent", "--flag"].'
    raise SetupError(f"The agent's program {shlex.quote(name)} {problem}. {remedy}")


def files_of(program: Path) -> list[Path]:
    """A program from npm needs the packages that lie beside its own."""
    real = program.resolve()
    packages = [folder for folder in real.parents if folder.name == "node_modules"]
    return [program, packages[-1] if packages else real]


def variables_matching(pattern: str) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if re.fullmatch(pattern, name)}


def json_object(line: bytes) -> Json | None:
    if line.startswith(b"{"):
        with suppress(ValueError, RecursionError):
            return dict(json.loads(line))
    return None


def count(found: Mapping[str, Any], *keys: str) -> int:
    """Add up those of these values that can be counts of tokens."""
    values = (found.get(key) for key in keys)
    return sum(n for n in values if type(n) is int and 0 <= n <= _LARGEST_COUNT)


def dollars(value: Any) -> float | None:
    return float(value) if type(value) in (int, float) and 0 <= value <= 10**6 else None
