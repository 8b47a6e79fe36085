"""What finding the memories and notes that fit adds to a briefing's time.

Run as a program, this is `workseal` with briefings that look for none. Such a server shares the
database with a usual one, and the two are asked in turns.
"""

import random
import sys
from statistics import median
from unittest.mock import AsyncMock, patch

from benchmarks import workload
from benchmarks.stopwatch import stopwatch
from workseal.cli.main import main
from workseal.client import Client

WITHOUT_LESSONS = (sys.executable, "-m", "benchmarks.briefings")
MEMORIES = 500

_FIELDS_A_REQUEST = 20


def load(owner: Client, size: int) -> None:
    """An item in ten has a note. Notes and memories use the words of the titles."""
    chance = random.Random(1)

    def text() -> str:
        words = [workload.word(chance.randrange(size)) for _ in range(3)]
        return "The {} must be ready before the {}, or the {} breaks.".format(*words)

    notes = [{"itemId": f"t{n}", "body": text()} for n in range(0, size, 10)]
    _write(owner, "writeNote", "NoteInput", notes)
    _write(owner, "remember", "MemoryInput", [{"body": text()} for _ in range(MEMORIES)])


def _write(owner: Client, field: str, kind: str, inputs: list[dict[str, str]]) -> None:
    for start in range(0, len(inputs), _FIELDS_A_REQUEST):
        given = {f"v{n}": each for n, each in enumerate(inputs[start : start + _FIELDS_A_REQUEST])}
        declared = ", ".join(f"${name}: {kind}!" for name in given)
        calls = " ".join(f"{name}: {field}(input: ${name}) {{ id }}" for name in given)
        owner.execute(f"mutation ({declared}) {{ {calls} }}", given)


def times(usual: Client, bare: Client, size: int, rounds: int) -> tuple[float, float, float]:
    """The median seconds with lessons and without, and how many more a briefing then quotes."""
    seconds: tuple[list[float], list[float]] = ([], [])
    more = 0
    for number in range(2 * rounds):
        for client, taken, sign in zip((usual, bare), seconds, (1, -1), strict=True):
            with stopwatch() as elapsed:
                briefing = client.briefing(f"t{number * 7919 % size}")
            taken.append(elapsed.seconds)
            more += sign * len(briefing.note_ids)
    if more <= 0:
        raise SystemExit("No briefing brought anything, so its time would mean nothing.")
    return median(seconds[0][rounds:]), median(seconds[1][rounds:]), more / (2 * rounds)


if __name__ == "__main__":
    with patch("workseal.graph.read.lessons.fitting", AsyncMock(return_value=[])):
        main()
