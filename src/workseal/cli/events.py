"""`log` and `watch`."""

import json
import re
from contextlib import closing, suppress
from datetime import datetime
from itertools import islice
from typing import Any

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import (
    SEQ,
    log_order_option,
    names_option,
    paging,
    paging_options,
    past_time,
    trust_option,
)
from workseal.cli.output import footer_lines
from workseal.client import Event
from workseal.render.trust import author
from workseal.render.words import timestamp
from workseal.text.quoting import QUOTE

_DETAIL_LENGTH = 100
_OUTAGE_SECONDS = 120  # Enough for a server to restart.
_JSON_ESCAPE = re.compile(r"\\(?:u00|.)")
_RESPELT = {r"\u00": r"\x", r"\b": r"\x08", r"\f": r"\x0c"}

_kind_option = names_option(
    "--kind", "kinds", help="Such as item.advanced. Repeat it to match any of them."
)


@click.command()
@click.argument("item_id", metavar="[ID]", required=False)
@click.option("--by", metavar="ACTOR", help="Only by this actor.")
@click.option("--under", metavar="ID", help="Only of this item and those below it.")
@_kind_option
@click.option("--since", type=past_time, metavar="TIME", help="Only from then on.")
@click.option("--after-seq", type=click.IntRange(0), help="Only after this event.")
@log_order_option
@paging_options
@with_invocation
def log(
    call: Invocation,
    /,
    item_id: str | None,
    by: str | None,
    kinds: tuple[str, ...],
    since: datetime | None,
    after_seq: int | None,
    **options: Any,
) -> None:
    """Show the log, or one item's history."""
    client = call.client()
    page = client.events(
        item_id=item_id,
        actor_id=by,
        kinds=kinds or None,
        since=since,
        after_seq=after_seq or None,
        under=options["under"],
        order=options["order"],
        **paging(options),
    )
    call.answer(
        page, [*map(_line, page.nodes), *footer_lines(page, "event", if_empty="No events.")]
    )


@click.command()
@_kind_option
@click.option("--under", metavar="ID", help="Only of this item and those below it.")
@click.option("--after-seq", type=SEQ, help="Begin after this event.  [default: the newest]")
@click.option("-n", "--limit", type=click.IntRange(1, 2**31), help="Stop after this many.")
@trust_option
@with_invocation
def watch(call: Invocation, /, kinds: tuple[str, ...], limit: int | None, **options: Any) -> None:
    """Print events as they happen. A dropped connection loses none."""
    client = call.client()
    client.workspace()  # A server that isn't there at all is reported at once.
    events = client.follow_events(
        kinds=kinds or None,
        retry_seconds=_OUTAGE_SECONDS,
        on_outage=lambda cause: call.progress(f"Lost the server ({cause}). Trying again."),
        **options,
    )
    with closing(events), suppress(KeyboardInterrupt):
        for event in islice(events, limit):
            call.answer(event, [_line(event)])


def _line(event: Event) -> str:
    by = event.attribution
    what = " ".join(filter(None, (event.kind, event.item_id)))
    line = f"{event.seq:>4}  {timestamp(by.at)}  {author(by)}  {what}"
    return f"{line}  {QUOTE}{preview}" if (preview := _detail_preview(event)) else line


def _detail_preview(event: Event) -> str:
    """Return as much of the detail as fits on a line. --json has it all.

    A new item's title comes first, as in every list, so that other fields can't crowd it out.
    """
    detail = dict(event.detail or {})
    title = detail.pop("title", None) if event.kind == "item.created" else None
    fields = " ".join(
        f"{name}={_literal(value)}" for name, value in detail.items() if value not in (None, [])
    )
    preview = "  ".join(filter(None, (title, fields)))
    return preview if len(preview) <= _DETAIL_LENGTH else preview[: _DETAIL_LENGTH - 1] + "…"


def _literal(value: Any) -> str:
    """Return a value as JSON, but with control characters spelt as `harmless` spells them."""
    text = json.dumps(value, ensure_ascii=False)
    return _JSON_ESCAPE.sub(lambda escape: _RESPELT.get(escape[0], escape[0]), text)
