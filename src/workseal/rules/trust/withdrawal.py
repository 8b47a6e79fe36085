"""Whether a record still holds: withdrawal, endorsement, and what follows for text and notes."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from pydantic.alias_generators import to_camel

from workseal.rules.events import Event
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work import amendments
from workseal.rules.work.edits import AUTHORED
from workseal.rules.work.notes import Decision, Note

WRITES_FIELDS = ("item.created", "item.updated")

# What an edit can overwrite, by its name in the log, with its name and value on a new item.
# The parent is absent: a move stays, as moves between roles do.
FIELDS: dict[str, tuple[str, Any]] = {
    "title": ("title", ""),
    "summary": ("summary", None),
    "description": ("description", None),
    "metadata": ("metadata", None),
    "type": ("type", None),
    "priority": ("priority", 2),
    "complexity": ("complexity", None),
    "tags": ("tags", ()),
    "traits": ("traits", ()),
    "notBefore": ("not_before", None),
}
_NAMES = {key: name for key, (name, _) in FIELDS.items()}
_NAMES |= {to_camel(name): name for name in amendments.AMENDMENTS}


@dataclass(frozen=True, slots=True)
class Withdrawal:
    actor_ids: Container[str | None]
    since: int  # An event's number, since a thief can backdate a clock.
    seq: int  # The event that withdraws.

    def of(self, by: Attribution) -> Attribution:
        """What they wrote, and what they endorsed, from then on."""
        if by.endorsed_by in self.actor_ids and (by.endorsed_seq or 0) >= self.since:
            by = by._replace(endorsed_by=None, endorsed_seq=None)
        if by.actor_id in self.actor_ids and by.seq >= self.since and not by.withdrawn:
            by = by._replace(withdrawn_seq=self.seq)
        return by._replace(trusted=by.is_vouched)


def endorsed(by: Attribution, endorsement: Attribution) -> Attribution:
    """It counts as verified on the endorser's word. Its own verdict stays on show."""
    return by._replace(trusted=True, endorsed_by=endorsement.actor_id, endorsed_seq=endorsement.seq)


def attributed(note: Note, by: Attribution) -> Note:
    """A rejected note stays hidden, whoever vouches for it."""
    is_trusted = by.is_vouched and note.decision is not Decision.REJECT
    endorser_party = note.endorser_party if by.endorsed_by else None
    return replace(note, attribution=by._replace(trusted=is_trusted), endorser_party=endorser_party)


def rechained(notes: Sequence[Note]) -> list[Note]:
    """The notes under one key that stand, oldest first, each superseded by the next."""
    chain = sorted((n for n in notes if n.attribution.trusted), key=lambda n: n.attribution.seq)
    ids = [None, *(note.id for note in chain), None]
    return [
        replace(note, supersedes_id=ids[place], superseded_by_id=ids[place + 2])
        for place, note in enumerate(chain)
    ]


def fields_from(events: Iterable[Event]) -> dict[str, Any]:
    """An item's fields as these of its events leave them."""
    fields = dict(FIELDS.values())
    for event in events:
        if event.kind in WRITES_FIELDS:
            patch = {_NAMES[key]: new for key, new in event.detail.items() if key in _NAMES}
            fields |= amendments.as_replacements(fields, patch)
    if isinstance(fields["not_before"], str):
        fields["not_before"] = datetime.fromisoformat(fields["not_before"])
    return fields


def that_stand(writes: Sequence[Event]) -> list[Event]:
    """Of the events that set an item's fields. One that is itself withheld hides no edit."""
    return [e for e in writes if e.attribution.trusted or not writes[0].attribution.trusted]


def author_of(writes: Sequence[Event]) -> Attribution:
    """An item stands or falls with its creation. If it stands, it is its text's last author's."""
    authored = [write for write in writes if not AUTHORED.isdisjoint(write.detail)]
    return (authored[-1] if writes[0].attribution.trusted else writes[0]).attribution
