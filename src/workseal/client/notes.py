"""Signed notes, and the notes that an item is expected to have."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self, Unpack

from workseal.client.actors import ATTRIBUTION, Attribution
from workseal.client.enums import Decision, Role
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.session import Session
from workseal.client.wire import Json, optional_time
from workseal.identity.proofs import sign_note

NOTE = (
    "id itemId key body signature validFrom validUntil redacted supersedes { id }"
    f" supersededBy {{ id }} review {{ decision reason {ATTRIBUTION} }} {ATTRIBUTION}"
)
EXPECTED_NOTE = "key role required description guidance skill maxLength needsApproval isMet"


@dataclass(frozen=True, slots=True)
class Review:
    decision: Decision
    reason: str | None
    attribution: Attribution

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(data["decision"], data["reason"], Attribution.parse(data["attribution"]))


@dataclass(frozen=True, slots=True)
class Note:
    id: str
    item_id: str
    key: str | None
    body: str
    attribution: Attribution
    signature: str | None
    supersedes_id: str | None
    superseded_by_id: str | None
    review: Review | None
    valid_from: datetime | None
    valid_until: datetime | None
    redacted: bool
    warnings: tuple[str, ...]  # Asked for by `write_note` alone, since they are for its author.

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            id=data["id"],
            item_id=data["itemId"],
            key=data["key"],
            body=data["body"],
            attribution=Attribution.parse(data["attribution"]),
            signature=data["signature"],
            supersedes_id=(data["supersedes"] or {}).get("id"),
            superseded_by_id=(data["supersededBy"] or {}).get("id"),
            review=Review.parse(data["review"]) if data["review"] else None,
            valid_from=optional_time(data["validFrom"]),
            valid_until=optional_time(data["validUntil"]),
            redacted=data["redacted"],
            warnings=tuple(data.get("warnings", ())),
        )


@dataclass(frozen=True, slots=True)
class ExpectedNote:
    key: str
    role: Role  # The role that the item can't leave without it, if it is required.
    required: bool
    description: str | None
    guidance: str | None
    skill: str | None
    max_length: int | None
    needs_approval: bool
    is_met: bool

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            key=data["key"],
            role=data["role"],
            required=data["required"],
            description=data["description"],
            guidance=data["guidance"],
            skill=data["skill"],
            max_length=data["maxLength"],
            needs_approval=data["needsApproval"],
            is_met=data["isMet"],
        )


NOTES = Listing(
    "notes", {"key": "String", "includeSuperseded": "Boolean!"}, NOTE, Note.parse, of_item=True
)


class Notes(Session):
    def notes(
        self,
        item_id: str,
        *,
        key: str | None = None,
        include_superseded: bool = False,
        **paging: Unpack[TrustedPaging],
    ) -> Page[Note]:
        return NOTES.fetch(self, paging, id=item_id, key=key, includeSuperseded=include_superseded)

    def write_note(
        self,
        item_id: str,
        body: str,
        *,
        key: str | None = None,
        valid_from: datetime | None = None,
        valid_until: datetime | None = None,
    ) -> Note:
        """Signed, if the client has a key. It supersedes the note that had this `key`."""
        note: Json = {"itemId": item_id, "key": key, "body": body}
        note |= {"validFrom": valid_from, "validUntil": valid_until}
        if self.key:
            note["signature"] = sign_note(
                self.key, workspace=self.address.workspace, item=item_id, key=key, body=body
            )
        query = f"mutation($input: NoteInput!) {{ writeNote(input: $input) {{ {NOTE} warnings }} }}"
        return Note.parse(self._field(query, input=note))
