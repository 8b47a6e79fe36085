"""The lines that several commands print. Written text goes last on its line, behind QUOTE."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from workseal.client import Attribution, Claim, Dependency, Gate, Item, Lease, Note, Page
from workseal.text.quoting import QUOTE, quoted


def state(item: Item) -> str:
    return (item.outcome or item.role).lower()


def item_lines(items: Sequence[Item], indent: str = "") -> Iterator[str]:
    """One line each, in columns."""
    id_width = min(max((len(item.id) for item in items), default=0), 16)
    state_width = max((len(state(item)) for item in items), default=0)
    for item in items:
        columns = f"{item.id:{id_width}}  P{item.priority}  {state(item):{state_width}}"
        yield f"{indent}{columns}  {caveat(item.attribution)}{QUOTE}{item.title}"


def caveat(by: Attribution) -> str:
    """Marks text that isn't simply verified, where there is no room for its author."""
    marks = _standing(by)
    return "" if marks == "VERIFIED" else f"[{marks}] "


def author(by: Attribution) -> str:
    if by.actor_name is not None:
        return f"{by.actor_name} [{_standing(by)}]"
    claimed = f", claiming to be {by.claimed_name!r}" if by.claimed_name else ""
    return f"unknown [{_standing(by)}{claimed}]"


def _standing(by: Attribution) -> str:
    marks = [
        by.verdict,
        by.stale_key_seconds is not None and f"on a key cached {by.stale_key_seconds:,} s before",
        by.withdrawn and "withdrawn",
        by.endorser_name and f"endorsed by {by.endorser_name}",
    ]
    return ", ".join(mark for mark in marks if isinstance(mark, str))


def note_heading(note: Note, *, with_item: bool = False) -> str:
    key = f" {note.key!r}" if note.key else ""
    on = f" on {note.item_id}" if with_item else ""
    facts = [
        f"Note {note.id}{key}{on} by {author(note.attribution)}",
        moment(note.attribution.at),
        note.valid_from and f"valid from {moment(note.valid_from)}",
        note.valid_until and f"valid until {moment(note.valid_until)}",
        note.superseded_by_id and f"superseded by {note.superseded_by_id}",
        note.redacted and "redacted",
    ]
    return ", ".join(fact for fact in facts if isinstance(fact, str))


def note_lines(note: Note, *, with_item: bool = False) -> Iterator[str]:
    yield note_heading(note, with_item=with_item)
    if not note.redacted:
        yield from quoted(note.body)
    if review := note.review:
        decided = "Approved" if review.decision == "APPROVE" else "Rejected"
        why = f"  {QUOTE}{review.reason}" if review.reason else ""
        yield f"{decided} by {author(review.attribution)}{why}"


def labelled(written: Mapping[str, object]) -> Iterator[str]:
    """A line for each text that isn't empty."""
    return (f"{label} {QUOTE}{text}" for label, text in written.items() if text)


def holding(claim: Claim) -> str:
    until = f" until {moment(claim.expires_at)}" if claim.expires_at else ""
    return f"claimed by {claim.actor.name}{until}"


def lease(held: Lease) -> str:
    by = f" ({held.actor.name})" if held.actor else ""
    span = f"from {moment(held.acquired_at)} until {moment(held.ended_at or held.expires_at)}"
    end = f": {held.end.lower()}" if held.end else ""
    return f"{held.resource} leased to {held.item_id}{by} {span}{end}"


def gate_lines(gate: Gate) -> Iterator[str]:
    what = f"{gate.kind.lower()} before {gate.before.lower()} of {gate.item_id}"
    yield f"Gate {gate.id} is {'open' if gate.is_open else 'closed'}: {what}  {QUOTE}{gate.label}"
    keepers = ", ".join(keeper.name for keeper in gate.keepers)
    passers = ", ".join(by.actor_name or "unknown" for by in gate.passes)
    yield f"  needs {gate.needed} of {keepers}; passed by {passers or 'nobody'}"


def edge(dependency: Dependency) -> str:
    sentence = f"{dependency.from_id} {verb(dependency.kind)} {dependency.to_id}"
    if dependency.kind != "BLOCKS":
        return sentence
    if dependency.unblock_at not in (None, "TERMINAL"):
        sentence += f" until it reaches {str(dependency.unblock_at).lower()}"
    return f"{sentence} (met)" if dependency.is_met else sentence


def verb(kind: str) -> str:
    return kind.lower().replace("_", "-")


def moment(time: datetime) -> str:
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def withheld(page: Page[Any], one: str, many: str = "") -> Iterator[str]:
    if page.withheld_count:
        yield f"{counted(page.withheld_count, one, many)} withheld: see them with --trust any"


def footer(page: Page[Any], noun: str, *, if_empty: str) -> Iterator[str]:
    """What a list leaves out, and how to see it."""
    if not page.nodes:
        yield if_empty
    if page.has_next_page:
        yield f"More: add --after {page.end_cursor}"
    yield from withheld(page, noun)
