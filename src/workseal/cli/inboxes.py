"""`send`, `inbox` and `ack`."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import paging, paging_options
from workseal.cli.output import footer_lines
from workseal.cli.texts import LONG_TEXT
from workseal.client import Client, Item
from workseal.client.checkouts import movement_since, provenance_of
from workseal.client.enums import UNFINISHED
from workseal.render.errors import Failure
from workseal.render.fleet import delivery_lines, inbox_lines
from workseal.render.words import counted
from workseal.render.work import item_lines

_MAX_WORDS = 8  # Each costs a search.
_MAX_SUGGESTIONS = 5


@click.command()
@click.argument("body", type=LONG_TEXT)
@click.option("--to", metavar="[WORKSPACE#]ID", help="The recipient. Leave it out for suggestions.")
@click.option("--from", "from_id", metavar="ID", help="[default: the item that you hold]")
@click.option(
    "--checkout",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The recipient's checkout.  [default: this folder, if it is in this workspace]",
)
@with_invocation
def send(
    call: Invocation, body: str, to: str | None, from_id: str | None, checkout: Path | None
) -> None:
    """Send advice from one item to another. A BODY of `-` is read from standard input."""
    client = call.named_client()
    from_id = from_id or _only_held_item(client)
    if to is None:
        likely = item_lines(_likely_recipients(client, body, from_id))
        raise Failure("Nothing was sent. Name the recipient with --to.", *likely)

    here = client.address.workspace
    workspace, _, to_id = to.rpartition("#")
    is_elsewhere = workspace not in ("", here)
    folder = checkout or (None if is_elsewhere else Path.cwd())
    sent = (call.named_client(workspace) if is_elsewhere else client).send_inbox_note(
        from_id,
        to_id,
        body,
        from_workspace=here if is_elsewhere else None,
        provenance=provenance_of(folder) if folder else None,
    )
    call.answer(sent, delivery_lines(sent, to))


@click.command()
@click.argument("item_id", metavar="ID")
@click.option("--all", "with_read", is_flag=True, help="Also those already acknowledged.")
@paging_options
@with_invocation
def inbox(call: Invocation, /, item_id: str, with_read: bool, **options: Any) -> None:
    """Show the unread notes sent to an item. They stay unread."""
    page = call.client().inbox(item_id, unread_only=not with_read, **paging(options))
    lines = (
        line
        for note in page.nodes
        for line in inbox_lines(note, movement_since(Path(), note.provenance))
    )
    if_empty = "No notes." if with_read else "No unread notes."
    call.answer(page, [*lines, *footer_lines(page, "note", if_empty=if_empty)])


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("note_ids", metavar="[NOTE]...", nargs=-1)
@click.option("--all", "every", is_flag=True, help="Every unread note.")
@click.option("--auto", is_flag=True, help="Record that a program did this, and nobody read them.")
@with_invocation
def ack(call: Invocation, item_id: str, note_ids: tuple[str, ...], every: bool, auto: bool) -> None:
    """Acknowledge notes sent to an item that you hold."""
    if every == bool(note_ids):
        raise click.UsageError("Give either NOTE or --all.")
    client = call.named_client()
    ids = note_ids or [note.id for note in client.inbox(item_id, first=500)]
    read = (
        client.acknowledge_inbox(item_id, ids, mode="AUTO" if auto else "EXPLICIT") if ids else []
    )
    call.answer(read, [f"Acknowledged {counted(len(read), 'note')} on {item_id}."])


def _only_held_item(client: Client) -> str:
    claims = client.my_claims()
    if len(claims) != 1:
        held = counted(len(claims), "item")
        raise click.UsageError(f"You hold {held}, so name the sender with --from.")
    return claims[0].item_id


def _likely_recipients(client: Client, body: str, from_id: str) -> list[Item]:
    """Return the unfinished items that match the most of the note's longest words.

    Each word is searched for alone, since a search needs all its words to match.
    """
    words = sorted(dict.fromkeys(re.findall(r"\w{3,40}", body.lower())), key=len, reverse=True)
    items: dict[str, Item] = {}
    scores: Counter[str] = Counter()
    for word in words[:_MAX_WORDS]:
        hits = client.search(word, {"roles": UNFINISHED}).nodes
        found = {hit.item.id: hit.item for hit in hits if hit.item.id != from_id}
        items |= found
        scores.update(found.keys())
    return [items[item_id] for item_id, _ in scores.most_common(_MAX_SUGGESTIONS)]
