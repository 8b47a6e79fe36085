"""Lines that say why an item is not ready, or why nothing is."""

from collections import Counter
from collections.abc import Iterator, Sequence

from workseal.cli.invocation import Invocation
from workseal.client import Client, Item, ItemFilter, Reasons
from workseal.client.enums import Trust
from workseal.render.trust import author
from workseal.render.words import counted, timestamp
from workseal.text.quoting import QUOTE

_ENDINGS = {"BLOCK": "Paused", "CANCEL": "Cancelled", "COMPLETE": "Completed"}


def reasons_of(
    client: Client, ids: Sequence[str], trust: Trust | None = None
) -> dict[str, list[str]]:
    """Return lines for each item. Below a paused item, they include why that one is paused."""
    found = client.reasons(ids, trust=trust) if ids else {}
    above = {
        i for each in found.values() for o in each.obstacles if o.code == "PAUSED" for i in o.ids
    }
    known = found | (client.reasons([*above][:500], trust=trust) if above - found.keys() else {})
    return {item_id: list(_lines(each, known)) for item_id, each in found.items()}


def _lines(own: Reasons, known: dict[str, Reasons]) -> Iterator[str]:
    yield from _ending(own)
    for obstacle in own.obstacles:
        yield obstacle.message
        for paused_id in obstacle.ids if obstacle.code == "PAUSED" else ():
            yield from _ending(known[paused_id]) if paused_id in known else ()


def _ending(item: Reasons) -> Iterator[str]:
    move = item.last_move
    if move and (verb := _ENDINGS.get(move.detail["trigger"])):
        summary = " ".join(str(move.detail.get("summary") or "").split())[:500]
        if summary or verb != "Completed":
            why = f"  {QUOTE}{summary}" if summary else ", with no reason given"
            yield f"{verb} by {author(move.attribution)} at {timestamp(move.attribution.at)}{why}"
    elif item.role == "BLOCKED":
        label = f"  {QUOTE}{item.status_label}" if item.status_label else ""
        yield f"Paused by its import, or by a move that is withheld{label}"


def if_held_back(client: Client, item: Item) -> Iterator[str]:
    """If a command has just left an item unfinished and not ready, yield the reasons."""
    if item.role in ("QUEUE", "WORK") and not item.is_ready and client.key:
        yield from (
            f"  Not ready: {line}" for line in reasons_of(client, [item.id]).get(item.id, ())
        )


def say_why_none_is_ready(call: Invocation, client: Client, chosen: ItemFilter | None) -> None:
    """Count the unfinished items by state, on standard error so that scripts don't read it."""
    if call.as_json:
        return
    unfinished: ItemFilter = {"not_": {"roles": ["TERMINAL"]}, "and_": [chosen] if chosen else None}
    states = Counter[str]()
    for group in client.item_counts(["ROLE", "CLAIMED_BY"], unfinished):
        role, holder = group.keys
        state = {"REVIEW": "in review", "BLOCKED": "paused"}.get(
            role or "", "waiting for something"
        )
        states["claimed" if holder and role != "REVIEW" else state] += group.count
    if states:
        parts = ", ".join(f"{count:,} {state}" for state, count in states.most_common())
        items = counted(states.total(), "unfinished item")
        call.progress(f"Of {items}: {parts}. `workseal blocked` and `workseal why ID` say more.")
