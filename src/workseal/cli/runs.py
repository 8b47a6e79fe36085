"""`run` and `run logs`."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.output import print_lines
from workseal.client import Client
from workseal.client.addresses import DEFAULT_WORKSPACE
from workseal.render.attempts import need_lines, spending_phrase
from workseal.render.errors import Failure
from workseal.render.words import counted
from workseal.text.quoting import quoted

# The runner is imported where it is used, so that `workseal --help` doesn't load it.
if TYPE_CHECKING:
    from workseal.runner.supervisor import Supervisor

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_STOP_SECONDS = 45


@click.group(invoke_without_command=True)
@click.option("--until-idle", is_flag=True, help="End when nothing more can be done without you.")
@click.option("--workers", type=click.IntRange(1, 64), help="How many agents run at once.")
@click.option("--under", metavar="ID", help="Work only on what is below this item.")
@click.option("--no-sandbox", is_flag=True, help="Run agents and checks with your own rights.")
@with_invocation
def run(
    call: Invocation, until_idle: bool, workers: int | None, under: str | None, no_sandbox: bool
) -> None:
    """Take ready items to landed code with coding agents.

    It reads [run] in workseal.toml, and goes on until Ctrl-C. It exits 1 if an agent's program
    can't run.
    """
    if click.get_current_context().invoked_subcommand:
        return
    from workseal.runner.settings import RunSettings
    from workseal.runner.starting import open_runner

    if call.project is None:
        raise Failure("There is no workseal.toml here or above.", "Run `workseal init` first.")
    settings = RunSettings.of(call.project)
    if workers:
        named = settings.workers
        chosen = workers if isinstance(named, int) else named[:workers]
        settings = settings.model_copy(update={"workers": chosen})
    client, since = call.host_client(sandboxed=not no_sandbox), datetime.now(UTC)

    def say(line: str) -> None:
        with suppress(OSError):  # A closed terminal must not keep it from saving the agents' work.
            print_lines([f"{datetime.now().astimezone():%H:%M:%S}  {line}"], err=call.as_json)

    with (
        open_runner(
            client,
            call.project,
            settings,
            call.home,
            secrets=call.secrets(),
            sandboxed=not no_sandbox,
            under=under,
            say=say,
        ) as supervisor,
        stopping_on_signals(supervisor, say),
    ):
        supervisor.run(until_idle=until_idle, on_outage=call.start_server_if_down)
    _sum_up(call, client, supervisor.landed, since)
    if supervisor.is_broken:
        sys.exit(1)


@contextmanager
def stopping_on_signals(supervisor: "Supervisor", say: Callable[[str], None]) -> Iterator[None]:
    """The first signal stops it cleanly. The second ends it at once, and its agents with it."""
    has_stopped = Event()

    def stop() -> None:
        supervisor.stop()
        say("Stopping, and keeping the agents' work. Ctrl-C again ends it at once.")
        if not has_stopped.wait(_STOP_SECONDS):  # The server may have gone down with us.
            say("It could not record how its attempts ended. The next start will.")
            os._exit(1)

    def on_first(*_: object) -> None:
        for number in _SIGNALS:
            signal.signal(number, lambda number, _: os._exit(128 + number))
        Thread(target=stop).start()  # A handler must take no lock that the main thread may hold.

    before = {n: h for n in _SIGNALS if (h := signal.getsignal(n)) is not signal.SIG_IGN}
    for number in before:
        signal.signal(number, on_first)
    try:
        yield
    finally:
        has_stopped.set()
        for number, handler in before.items():
            signal.signal(number, handler)


def _sum_up(call: Invocation, client: Client, landed: list[str], since: datetime) -> None:
    needs, spent = list(client.needs()), client.spending(since)
    lines = ["", f"Landed {counted(len(landed), 'item')}{': ' * bool(landed)}{', '.join(landed)}."]
    if needs:
        lines += ["Needs you:", *(f"  {line}" for need in needs for line in need_lines(need))]
    else:
        lines += ["Nothing needs you."]
    lines += [f"While it ran: {spending_phrase(spent)}."]
    call.answer({"landed": landed, "needs": needs, "spending": spent}, lines)


@run.command()
@click.argument("name", metavar="ID")
@with_invocation
def logs(call: Invocation, name: str) -> None:
    """Print what the agents printed, for an item or for one attempt."""
    from workseal.runner.folders import RunFolder
    from workseal.runner.logs import logs_named

    found = logs_named(RunFolder.of(call.home, call.workspace or DEFAULT_WORKSPACE), name)
    if not found:
        raise Failure(
            f"This machine has no log for {name}.",
            "Give an item's id or an attempt's. A log stays for 30 days where its runner ran.",
        )
    texts = {path.stem: _text(path) for path in found}
    lines = (line for id, text in texts.items() for line in (f"Attempt {id}", *quoted(text)))
    call.answer([{"attemptId": id, "output": text} for id, text in texts.items()], lines)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
