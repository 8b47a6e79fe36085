"""Checks an export: its links, the log's chain, the notes' signatures, and every record."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import IO, Any

import orjson

from workseal.audit import envelopes, replay
from workseal.audit.derived_fields import DerivedFields
from workseal.audit.event_index import EventIndex, dependency_key
from workseal.audit.export_format import ArchiveReader, Fault, Record
from workseal.audit.mail import Mail
from workseal.audit.parties import Parties
from workseal.audit.seals import Seals
from workseal.identity import proofs
from workseal.identity.errors import IdentityError
from workseal.identity.signatures import signed_claims
from workseal.records import decoding, exported
from workseal.records.declaration import RecordKind
from workseal.records.kinds import export_order, kind_called
from workseal.records.rows import maybe
from workseal.refusals import Refusal
from workseal.rules import events
from workseal.rules.events import Event
from workseal.rules.memory.memories import Memory, is_memory_id
from workseal.rules.work import deletion
from workseal.rules.work.notes import Note

_MALFORMED = (ValueError, TypeError, KeyError, AttributeError, IndexError, OverflowError, Refusal)


@dataclass(slots=True)
class Summary:
    workspace: str = ""
    version: int = 0  # Of the export's format.
    seq: int = 0
    head: str | None = None
    signer: str = ""
    signatures: int = 0
    records: Counter[str] = field(default_factory=Counter)


def verify(file: IO[bytes], kept_head: str | None = None) -> Summary:
    """Raises the first `Fault`. `kept_head` is the hash of any event that the log must hold."""
    reader = ArchiveReader(file)
    with (
        closing(EventIndex()) as index,
        closing(DerivedFields()) as derived,
        closing(Mail()) as mail,
    ):
        check = _Check(index, derived, mail, kept_head)
        for record in reader:
            check.summary.version = reader.version
            with _malformed_is_a_fault(record):
                check.take(record)
        with _malformed_is_a_fault("An event about a missing record"):
            check.finish(reader.head)
    check.summary.signer = reader.signer
    return check.summary


@contextmanager
def _malformed_is_a_fault(what: object) -> Iterator[None]:
    try:
        yield
    except _MALFORMED as error:
        raise Fault(f"{what} is malformed ({type(error).__name__}).") from error


class _Check:
    def __init__(
        self, index: EventIndex, derived: DerivedFields, mail: Mail, kept_head: str | None
    ) -> None:
        self.summary = Summary()
        self._index = index
        self._derived = derived
        self._mail = mail
        self._seals = Seals()
        self._parties = Parties()
        self._wanted_head = kept_head
        self._names: list[str] = []
        self._place = 0

    def take(self, record: Record) -> None:
        place = export_order().index(record.kind)
        if place < self._place:
            raise Fault(f"{record} is out of order.")
        if place and not self._place:
            if where := self._seals.first_wrong():
                raise Fault(f"{where} was changed: it doesn't match its hash.")
            for line, seq in self._index.misjudged():
                raise Fault(f"line {line} (event {seq}) is trusted, or not, against the log.")
        self._place = place
        self.summary.records[record.kind] += 1
        if record.kind == "event":
            self._take_event(record)
        else:
            self._take_record(record)

    def finish(self, head: tuple[int, str]) -> None:
        if head != (self.summary.seq, self.summary.head):
            raise Fault(f"The log ends at event {self.summary.seq}, which is not its head.")
        if self._wanted_head:
            raise Fault("The log has no event with the kept head: it was rewritten, or cut back.")
        for kind in export_order()[1:]:
            for key in self._index.unseen(kind):
                if self._expected(kind, key) is not None:
                    raise Fault(
                        f"The {kind} {key or 'record'} was removed: the log says that it exists."
                    )
        if wrong := self._derived.first_wrong():
            raise Fault(f"The item {wrong[0]} was changed: its {wrong[1]} doesn't fit the graph.")
        if self.summary.version >= 2 and (misfiled := self._mail.first_wrong()):
            seq, part = misfiled
            raise Fault(f"The mail of event {seq} was changed: its {part} doesn't fit the log.")

    def _take_event(self, record: Record) -> None:
        data, summary = orjson.dumps(record.data), self.summary
        event = decoding.event(orjson.loads(data))
        if (event.seq, event.previous_hash) != (summary.seq + 1, summary.head):
            raise Fault(f"{record} doesn't follow event {summary.seq}: one was removed or moved.")
        if not (_matches_hash(event) and self._seals.add(event, str(record))):
            raise Fault(f"{record} was changed: it doesn't match its hash.")
        if fault := envelopes.fault_in(event):
            raise Fault(f"{record} has a bad envelope: {fault}.")
        summary.seq, summary.head = event.seq, event.hash
        if event.hash == self._wanted_head:
            self._wanted_head = None
        self._parties.learn(event)
        self._mail.add_event(event, record.data.get("mail"))
        self._index.add(event, record.line, data)

    def _take_record(self, record: Record) -> None:
        kind, key = record.kind, _key(record)
        expected = self._expected(kind, key)
        if expected is None or not self._index.see(kind, key):
            raise Fault(f"{record} was added: the log doesn't account for it.")
        if kind == "workspace":
            expected |= {"seq": self.summary.seq, "head": self.summary.head}
            self.summary.workspace = record.data["name"]
            self._names = [record.data["name"], *(record.data["former_names"] or ())]
        parts = exported.decode(kind, orjson.loads(orjson.dumps(record.data)))
        if kind == "note" and isinstance(parts[0], Memory) != is_memory_id(key):
            raise Fault(f"{record} was changed: its kind is not what the log says.")
        computed = _computed(record.data)
        for name, value in expected.items():
            held = (getattr(part, name) for part in parts if hasattr(part, name))
            if next(held, computed.get(name)) != value:
                raise Fault(f"{record} was changed: its {name} is not what the log says.")
        self._derived.add(parts[0])
        if kind == "item":
            self._mail.add_item(key)
        if isinstance(parts[0], Note):
            self._check_text(record, parts[0])

    def _expected(self, name: str, key: str) -> replay.Expected:
        """The values that the record's attributes must have, or None if it must not exist."""
        events = self._index.about(name, key)
        if kind := kind_called(name):
            return self._expected_of_declared(kind, events)
        if (expected := replay.EXPECTED[name](events)) is None:
            return None
        expected |= self._parties.expected(name, events, expected)
        if self.summary.version < 2:
            expected.pop("round_seq", None)  # A restore works it out.
        if name == "note":
            return expected if is_memory_id(key) or self._keeps_notes(expected["item_id"]) else None
        # Format 1 logged nothing when a dependency went with a deleted item.
        ends = key.split(" ")[::2] if name == "dependency" else []
        return expected if all(self._index.has_seen("item", end) for end in ends) else None

    def _expected_of_declared(self, kind: RecordKind[Any], events: list[Event]) -> replay.Expected:
        record = kind.fold(events, lambda event: self._parties.of(event) or "")
        if record is None or (kind.item_edge and not self._index.has_seen("item", record.item_id)):
            return None  # A record goes with its deleted item, and no event says so.
        return {each.name: getattr(record, each.name) for each in fields(record)}

    def _keeps_notes(self, item_id: str) -> bool:
        if self._index.has_seen("item", item_id):
            return True
        deleted = deletion.deletion_in(self._index.about("item", item_id))
        return deleted is not None and deletion.can_come_back(deleted)

    def _check_text(self, record: Record, note: Note) -> None:
        written = self._index.about("note", note.id)[0]
        if note.salt is None:
            is_intact = (note.body, note.signature) == ("", None)
        else:
            sealed = events.seal(note.salt, {"body": note.body, "signature": note.signature})
            is_intact = written.seal is not None and sealed.digest == written.seal.digest
        if not is_intact or note.is_blank == bool(note.body.strip()):
            raise Fault(f"{record} was changed: its text is not what the log says.")
        if note.signature is not None:
            try:
                self._check_signature(note, note.signature)
            except IdentityError as error:
                raise Fault(f"{record} has a bad signature: {error}.") from None

    def _check_signature(self, note: Note, signature: str) -> None:
        claims = signed_claims(signature, proofs.NOTE_TYPE, note.public_key)
        if claims.get("workspace") not in self._names:
            raise IdentityError("it is for another workspace")
        signed = proofs.note_claims(
            workspace=claims["workspace"], item=note.item_id, key=note.key, body=note.body
        )
        author = note.attribution.actor_id
        if author and author not in (claims["iss"], f"{claims['iss']}#{claims.get('sub')}"):
            raise IdentityError("it is not its author's")
        if any(claims.get(name) != value for name, value in signed.items()):
            raise IdentityError("it is for another note")
        self.summary.signatures += 1


def _matches_hash(event: Event) -> bool:
    by, previous = event.attribution, event.previous_hash
    again = events.chained(event.kind, event.item_id, event.facts, event.seal, by, previous)
    return again.hash == event.hash


def _key(record: Record) -> str:
    data, kind = record.data, kind_called(record.kind)
    if record.kind == "workspace":
        return ""
    if record.kind == "dependency":
        return dependency_key(data["from_id"], data["to_id"], data["kind"])
    return str(data[kind.key if kind else "id"])


def _computed(data: dict[str, Any]) -> dict[str, Any]:
    """The values that `replay` expects, but that are not attributes of the record."""
    return data | {
        "claim_expires_at": maybe(datetime.fromisoformat, data.get("claim_expires_at")),
        "is_revoked": data.get("revoked_at") is not None,
        "is_superseded": data.get("superseded_by_id") is not None,
    }
