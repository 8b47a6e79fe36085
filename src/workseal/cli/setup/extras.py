"""What `init` offers once a project is set up: an import, coding agents and instructions."""

import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from workseal.cli.agent_settings import CODING_AGENTS, found_in
from workseal.cli.connecting import connect
from workseal.cli.imports import import_file
from workseal.cli.invocation import Invocation
from workseal.render.errors import Failure

_BACKLOGS = (
    *(".beads/issues.jsonl", ".beads/beads.jsonl"),
    *(".taskmaster/tasks/tasks.json", "tasks/tasks.json"),
)
_MARK = "<!-- workseal -->"
_INSTRUCTIONS = f"""\
{_MARK}
## Workseal

Workseal holds this project's work. Use its tools if you have them, and otherwise the `workseal`
command, with no `--as`. Run `workseal prime` first: it says how, and what you already hold.

- Take work with `workseal claim`, and read `workseal brief ID`.
- Commit on a branch of your own, and hand it in with `workseal submit ID`. Don't merge it yourself.
- If a test or the task seems wrong, don't bend the test. Ask a person: `workseal ask ID QUESTION`.
- A refusal says what to do. Do that, rather than look for a way round it.
"""


class Offer(NamedTuple):
    question: str
    do: Callable[[], list[Path]]  # Returns the files that it changed.


def offers(owner: Invocation, root: Path, *, has_items: bool) -> Iterator[Offer]:
    backlog = next((name for name in _BACKLOGS if _has_content(root / name)), None)
    if backlog and not has_items:
        yield Offer(f"Import the backlog in {backlog}?", partial(_import, owner, root / backlog))
    for name in found_in(root):
        yield Offer(f"Connect {CODING_AGENTS[name].title}?", partial(connect, name, root))
    instructions = root / "AGENTS.md"
    if not (instructions.is_file() and _MARK.encode() in instructions.read_bytes()):
        add = partial(_add_instructions, root, instructions)
        yield Offer("Add instructions for agents to AGENTS.md?", add)


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _import(owner: Invocation, backlog: Path) -> list[Path]:
    context = click.Context(import_file, obj=replace(owner, as_json=False))
    with context, redirect_stdout(sys.stderr):
        context.invoke(import_file, file=backlog)
    return []


def _add_instructions(root: Path, path: Path) -> list[Path]:
    """Append the instructions, so that no byte of what is there changes."""
    if not path.resolve().is_relative_to(root):
        raise Failure(f"{path} leads out of the repository, so it was left alone.")
    before = path.read_bytes() if path.exists() else b""
    if b"\0" in before:
        raise Failure(f"{path} is not saved as UTF-8, so it was left alone.")
    gap = "" if not before else "\n" if before.endswith(b"\n") else "\n\n"
    with path.open("a", encoding="utf-8", newline="\r\n" if b"\r\n" in before else "\n") as file:
        file.write(gap + _INSTRUCTIONS)
    return [path]
