"""Items, notes, claims, leases, gates, dependencies and moves."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from workseal.client import (
    Advance,
    Claim,
    Client,
    Dependency,
    Edge,
    Gate,
    Item,
    Lease,
    Note,
    Overlap,
    PlainItem,
)
from workseal.client.notes import Review
from workseal.render.errors import obstacle_lines
from workseal.render.trust import author, trust_prefix
from workseal.render.words import enum_word, timestamp
from workseal.text.quoting import QUOTE, quoted


def item_state(item: PlainItem) -> str:
    return (item.outcome or item.role).lower()


def item_lines(items: Sequence[Item], indent: str = "") -> Iterator[str]:
    """Yield one line for each item, in aligned columns."""
    id_width = min(max((len(item.id) for item in items), default=0), 16)
    state_width = max((len(item_state(item)) for item in items), default=0)
    for item in items:
        columns = f"{item.id:{id_width}}  P{item.priority}  {item_state(item):{state_width}}"
        yield f"{indent}{columns}  {trust_prefix(item.attribution)}{QUOTE}{item.title}"


def note_heading(note: Note, *, with_item: bool = False) -> str:
    key = f" {note.key!r}" if note.key else ""
    on = f" on {note.item_id}" if with_item else ""
    parts = [
        f"Note {note.id}{key}{on} by {author(note.attribution)}",
        timestamp(note.attribution.at),
        note.valid_from and f"valid from {timestamp(note.valid_from)}",
        note.valid_until and f"valid until {timestamp(note.valid_until)}",
        note.superseded_by_id and f"superseded by {note.superseded_by_id}",
        note.redacted and "redacted",
    ]
    return ", ".join(part for part in parts if isinstance(part, str))


def note_lines(note: Note, *, with_item: bool = False) -> Iterator[str]:
    yield note_heading(note, with_item=with_item)
    if not note.redacted:
        yield from quoted(note.body)
    yield from review_lines(note.review)


def review_lines(review: Review | None) -> Iterator[str]:
    if review:
        decided = "Approved" if review.decision == "APPROVE" else "Rejected"
        why = f"  {QUOTE}{review.reason}" if review.reason else ""
        yield f"{decided} by {author(review.attribution)}{why}"


def claim_phrase(claim: Claim) -> str:
    until = f" until {timestamp(claim.expires_at)}" if claim.expires_at else ""
    return f"claimed by {claim.actor.name}{until}"


def lease_line(held: Lease) -> str:
    by = f" ({held.actor.name})" if held.actor else ""
    span = f"from {timestamp(held.acquired_at)} until {timestamp(held.ended_at or held.expires_at)}"
    end = f": {held.end.lower()}" if held.end else ""
    return f"{held.resource} leased to {held.item_id}{by} {span}{end}"


def gate_lines(gate: Gate) -> Iterator[str]:
    what = f"{gate.kind.lower()} before {gate.before.lower()} of {gate.item_id}"
    yield f"Gate {gate.id} is {'open' if gate.is_open else 'closed'}: {what}  {QUOTE}{gate.label}"
    keepers = ", ".join(keeper.name for keeper in gate.keepers)
    passers = ", ".join(by.actor_name or "unknown" for by in gate.passes)
    yield f"  needs {gate.needed} of {keepers}; passed by {passers or 'nobody'}"


def dependency_line(dependency: Dependency) -> str:
    sentence = f"{dependency.from_id} {enum_word(dependency.kind)} {dependency.to_id}"
    if dependency.kind != "BLOCKS":
        return sentence
    if dependency.unblock_at not in (None, "TERMINAL"):
        sentence += f" until it reaches {str(dependency.unblock_at).lower()}"
    return f"{sentence} (met)" if dependency.is_met else sentence


def edge_line(edge: Edge) -> str:
    return f"{edge.from_id} {enum_word(edge.kind)} {edge.to_id}"


def path_lines(chain: Sequence[Item] | None, from_id: str, to_id: str) -> Iterator[str]:
    """Say why one item waits for another, with how each item of the chain holds up the next."""
    if chain is None:
        yield f"{to_id} does not wait for {from_id}."
        return
    yield f"{to_id} waits for {from_id}:"
    for item, following, line in zip_longest(chain, chain[1:], item_lines(chain, indent="  ")):
        yield line
        if following and item.parent_id == following.id:
            yield "    is a child of"
        elif following:
            yield "    is the parent of" if following.parent_id == item.id else "    blocks"


def moved_lines(made: list[Advance]) -> Iterator[str]:
    """Describe these moves and their effects, showing each item once, in its final state."""
    yield from item_lines(_distinct(moved.item for moved in made))
    cascades = [cascade for moved in made for cascade in moved.cascades]
    if followed := _distinct(cascade.item for cascade in cascades if cascade.applied):
        yield "Also moved:"
        yield from item_lines(followed, indent="  ")
    for cascade in {cascade.item.id: cascade for cascade in cascades}.values():
        if not cascade.applied:
            yield f"{cascade.item.id} did not follow:"
            yield from obstacle_lines(cascade.obstacles, indent="  ")
    for moved in made:
        for edge in moved.passed_on:
            yield f"{edge.to_id} now waits for {edge.from_id}, in place of {moved.item.id}."
    if unblocked := _distinct(item for moved in made for item in moved.unblocked):
        yield "Now ready:"
        yield from item_lines(unblocked, indent="  ")


def _distinct(items: Iterable[Item]) -> list[Item]:
    return list({item.id: item for item in items}.values())


def overlap_lines(overlaps: Iterable[Overlap]) -> Iterator[str]:
    for each in overlaps:
        state = "has not landed" if each.is_submitted else "is being worked on"
        paths = ", ".join(each.paths)
        yield f"Its paths overlap with {each.item_id}, which {state}  {QUOTE}{paths}"


def overlap_warning(client: Client, claim: Claim) -> Iterator[str]:
    """Warn of work with overlapping paths. An item with no paths, or in review, needs no query."""
    if claim.item and claim.item.paths and claim.item.role != "REVIEW":
        yield from (f"Warning: {line}" for line in overlap_lines(client.overlaps(claim.item_id)))
