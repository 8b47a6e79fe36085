"""`remember`, `recall`, `forget`, `memories` and `pin`."""

from datetime import datetime
from typing import Any

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import end_time, paging, paging_options, reason_option, time, trust_option
from workseal.cli.output import footer_lines
from workseal.cli.texts import LONG_TEXT
from workseal.client import Client, Memory
from workseal.client.enums import Trust
from workseal.client.errors import no_such
from workseal.client.memories import is_memory_id
from workseal.render.errors import Failure
from workseal.render.memories import (
    NOTHING_RECALLED,
    memory_lines,
    recollection_lines,
    remembered_line,
)


@click.command()
@click.argument("text", type=LONG_TEXT)
@click.option("-k", "--key", help="Its name. It supersedes the memory with this key.")
@click.option(
    "--path", "paths", metavar="GLOB", multiple=True, help="What it is about. May be repeated."
)
@click.option("--under", metavar="ID", help="Keep it for this item and those below it alone.")
@click.option("--valid-from", type=time, metavar="TIME", help="Until then it is not in force.")
@click.option("--valid-until", type=end_time, metavar="TIME", help="From then on it is not.")
@with_invocation
def remember(
    call: Invocation,
    text: str,
    key: str | None,
    paths: tuple[str, ...],
    under: str | None,
    valid_from: datetime | None,
    valid_until: datetime | None,
) -> None:
    """Keep a lesson, for the briefings of the items that it fits."""
    memory = call.named_client().remember(
        text, key=key, paths=paths, under=under, valid_from=valid_from, valid_until=valid_until
    )
    call.answer(memory, [remembered_line(memory)])


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("-n", "--first", type=click.IntRange(1, 50), default=5, show_default=True)
@trust_option
@with_invocation
def recall(call: Invocation, words: tuple[str, ...], first: int, trust: Trust | None) -> None:
    """Find the memories and notes that best answer a question."""
    found = call.client().recall(" ".join(words), first=first, trust=trust)
    lines = [line for each in found for line in (*recollection_lines(each), "")][:-1]
    call.answer({"nodes": found}, lines or [NOTHING_RECALLED])


@click.command()
@click.argument("name", metavar="ID")
@reason_option
@with_invocation
def forget(call: Invocation, name: str, reason: str) -> None:
    """Retire a memory, by its id or its key. It stays in the history."""
    client = call.named_client()
    memory = client.forget(_id_of(client, name), reason=reason)
    call.answer(memory, [f"Forgot {memory.id}."])


@click.command()
@click.argument("name", metavar="ID")
@click.option("--undo", is_flag=True, help="Unpin it.")
@with_invocation
def pin(call: Invocation, name: str, undo: bool) -> None:
    """Put a memory in every briefing, by its id or its key."""
    client = call.named_client()
    memory = client.pin_memory(_id_of(client, name), pinned=not undo)
    call.answer(memory, [f"{'Unpinned' if undo else 'Pinned'} {memory.id}."])


@click.command()
@click.option("--id", "memory_id", metavar="MEMORY", help="This one, in force or not.")
@click.option("-k", "--key", help="Only with this key.")
@click.option("--under", metavar="ID", help="Only those kept for this item's subtree.")
@click.option("--all", "retired", is_flag=True, help="Also those forgotten, superseded or expired.")
@click.option("--unapproved", is_flag=True, help="Only those that await approval.")
@paging_options
@with_invocation
def memories(
    call: Invocation, /, memory_id: str | None, retired: bool, unapproved: bool, **options: Any
) -> None:
    """List memories, newest first."""
    client, wanted = call.client(), {name: options[name] for name in ("key", "under")}
    if memory_id is None:
        page = client.memories(
            include_retired=retired, awaiting_approval=unapproved, **wanted, **paging(options)
        )
        lines = [line for each in page.nodes for line in memory_lines(each)]
        call.answer(page, [*lines, *footer_lines(page, "record", if_empty="No memories.")])
    elif any(wanted.values()) or unapproved:
        raise click.UsageError("Give --id or filters, not both.")
    elif found := client.memory(memory_id, trust=options["trust"]):
        call.answer(found, memory_lines(found))
    else:
        raise no_such("memory", memory_id)


def _id_of(client: Client, name: str) -> str:
    if is_memory_id(name) and name[2:].isdigit():
        return name
    found: list[Memory] = list(client.memories(key=name))
    if len(found) > 1:
        ids = ", ".join(f"{each.id} (under {each.under or 'nothing'})" for each in found)
        raise Failure(f"Several memories have that key: {ids}.", "Give one's id.")
    if not found:
        raise no_such("memory", name)
    return found[0].id
