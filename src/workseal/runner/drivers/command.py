"""Any other agent: a command that reads the briefing on standard input."""

import os
from collections.abc import Sequence
from pathlib import Path

from workseal.runner.drivers import base
from workseal.runner.drivers.base import Invocation, Request, Trouble, Usage, count

_USAGE = b"WORKSEAL_USAGE "
_TRY_LATER = 75  # EX_TEMPFAIL
_NOT_STARTED = (77, 78, 126, 127)  # EX_NOPERM, EX_CONFIG, and the shell's two.


def with_files_found(words: Sequence[str], root: Path) -> tuple[list[str], list[Path]]:
    """Make each word that names a file of the person's absolute, and return those files too.

    A clone has files of the same names, and a submission could have changed those.
    """
    found, files = [], []
    for place, word in enumerate(words):
        path = root / os.path.expanduser(word)  # noqa: PTH111
        if os.path.isfile(path) and (place or os.sep in word):  # noqa: PTH113
            files.append(Path(word := os.path.normpath(path)))
        found.append(word)
    return found, files


class Command(base.Driver):
    provider, reports_cost = "command", None

    def __init__(self, words: Sequence[str], root: Path) -> None:
        (name, *rest), files = with_files_found(words, root)
        program = base.find_program(name, "Install it, or change `[run]`.")
        self._arguments = [str(program), *rest]
        self.title = " ".join([program.name, *(file.name for file in files if file != program)][:2])
        self.readable = [*base.files_of(program), *files]

    def invocation(self, request: Request) -> Invocation:
        variables = {
            "WORKSEAL_BUDGET_USD": f"{request.budget_usd:.4f}",
            "WORKSEAL_MCP_CONFIG": str(request.private / "mcp.json"),
        }
        model = {"WORKSEAL_MODEL": request.model} if request.model else {}
        return Invocation(self._arguments, variables | model)

    def stream(self) -> base.Stream:
        return CommandStream()


class CommandStream(base.Stream):
    def read_lines(self, lines: list[bytes]) -> None:
        for line in [each for each in lines if each.startswith(_USAGE)]:
            if told := base.json_object(line.removeprefix(_USAGE)):
                tokens = count(told, "input_tokens"), count(told, "output_tokens")
                self.usage = self.usage.at_least(Usage(*tokens, base.dollars(told.get("cost_usd"))))
        for line in reversed(lines):
            if line.strip() and not line.startswith(_USAGE):
                self.last_words = line[:2_000].decode(errors="replace").strip()
                return

    def trouble(self, status: int | None) -> Trouble | None:
        if status == _TRY_LATER:
            return Trouble("RATE_LIMITED", "has met a rate limit", self.last_words)
        if status in _NOT_STARTED:
            return Trouble("UNUSABLE", f"can't start (exit status {status})", self.last_words)
        return (
            Trouble("FAILED", f"exited with status {status}", self.last_words) if status else None
        )
