"""Withdrawing and endorsing: the two things that change whether a stored record is trusted."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.notes import Decision, Note


@dataclass(frozen=True, slots=True)
class Withdrawal:
    """Takes back what some actors wrote, from one event on."""

    actor_ids: Container[str | None]
    since: int  # An event's number, since a thief can backdate a clock.
    seq: int  # The event that withdraws.

    def of(self, by: Attribution) -> Attribution:
        """The attribution after this withdrawal, which covers their writes and endorsements."""
        if by.endorsed_by in self.actor_ids and (by.endorsed_seq or 0) >= self.since:
            by = by._replace(endorsed_by=None, endorsed_seq=None)
        if by.actor_id in self.actor_ids and by.seq >= self.since and not by.withdrawn:
            by = by._replace(withdrawn_seq=self.seq)
        return by._replace(trusted=by.is_vouched)


def endorsed(by: Attribution, endorsement: Attribution) -> Attribution:
    """The attribution once endorsed. It is then trusted, and still shows its own verdict."""
    return by._replace(trusted=True, endorsed_by=endorsement.actor_id, endorsed_seq=endorsement.seq)


def endorsed_note(note: Note, endorsement: Attribution, party: str) -> Note:
    by = endorsed(note.attribution, endorsement)
    return with_attribution(replace(note, endorser_party=party), by)


def with_attribution(note: Note, by: Attribution) -> Note:
    """The note under a new attribution. If it is rejected, it stays hidden."""
    is_trusted = by.is_vouched and note.decision is not Decision.REJECT
    endorser_party = note.endorser_party if by.endorsed_by else None
    return replace(note, attribution=by._replace(trusted=is_trusted), endorser_party=endorser_party)


def rechained(notes: Sequence[Note]) -> list[Note]:
    """The trusted ones of the notes under one key, oldest first, each superseded by the next."""
    chain = sorted((n for n in notes if n.attribution.trusted), key=lambda n: n.attribution.seq)
    ids = [None, *(note.id for note in chain), None]
    return [
        replace(note, supersedes_id=ids[place], superseded_by_id=ids[place + 2])
        for place, note in enumerate(chain)
    ]
