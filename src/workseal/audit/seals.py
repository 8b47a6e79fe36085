"""Checks each event's text against its digest, or against that of its last redaction."""

from workseal.rules import events
from workseal.rules.events import Event, EventKind


class Seals:
    """A redaction comes after the event that it changes, so the verdict waits for the log's end."""

    def __init__(self) -> None:
        self._changed: dict[int, tuple[str, str]] = {}  # Where each is, and its text's digest.
        self._vouched: dict[int, str] = {}

    def add(self, event: Event, where: str) -> bool:
        """Returns False if its text is wrong in a way that no later redaction could explain."""
        if event.kind == EventKind.EVENT_REDACTED:
            self._vouched[event.detail["event"]] = event.detail["digest"]
        if (seal := event.seal) is None:
            return True
        if event.kind == EventKind.NOTE_WRITTEN:  # A note's text is kept on the note alone.
            return seal.text is None
        if seal.salt is None or seal.text is None:
            return False
        if (digest := events.digest(seal.salt, seal.text)) != seal.digest:
            self._changed[event.seq] = where, digest
        return True

    def first_wrong(self) -> str | None:
        for seq in sorted(self._changed.keys() | self._vouched.keys()):
            where, digest = self._changed.get(seq, (f"event {seq}", None))
            if digest != self._vouched.get(seq):
                return where
        return None
