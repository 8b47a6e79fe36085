"""Acknowledging inbox notes and messages, which are both events."""

from collections.abc import Callable, Sequence

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want_all
from workseal.refusals import Obstacle, not_found, require, too_large
from workseal.rules.events import Event, seq_named

MOST_AT_ONCE = 500


def check_ids(field: str, ids: Sequence[str]) -> Obstacle | None:
    return too_large(field, f"{MOST_AT_ONCE} ids") if len(ids) > MOST_AT_ONCE else None


async def named(
    change: Change, what: str, ids: Sequence[str], belongs: Callable[[Event], bool]
) -> list[int]:
    """The events behind these ids. One that is unknown refuses them all."""
    graph = change.graph
    seqs = {each: seq_named(what[0], each) or 0 for each in ids}
    await graph.load(want_all(Fact.MAIL, seqs.values()))
    events = {each: graph.events.get(seq) for each, seq in seqs.items()}
    require(*(not_found(what, each) for each, e in events.items() if not (e and belongs(e))))
    return list(seqs.values())


def standing(change: Change, kind: str, item_id: str | None) -> list[Event]:
    """The acknowledgements that `named` has loaded, but for those withdrawn."""
    events = change.graph.events.where("item", item_id)
    return [event for event in events if event.kind == kind and event.attribution.trusted]
