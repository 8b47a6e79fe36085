"""Items as they were."""

from datetime import datetime
from typing import Any

from workseal.client.actors import ACTOR, Actor
from workseal.client.calls import call
from workseal.client.enums import Outcome, Role, Trust
from workseal.client.frozen import frozen
from workseal.client.notes import Note
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.session import Session, of_item
from workseal.client.wire import optional_time

_NOTES = Listing(
    "notes",
    {"validAt": "DateTime"},
    Note,
    of_item=True,
    within={"asOf": {"seq": "Seq", "time": "DateTime"}},
)

_FIELDS = f"""
    asOf(seq: $seq, time: $time) {{
        seq title description role priority blockerIds summary type tags traits complexity metadata
        links paths
        notBefore outcome statusLabel parentId createdAt updatedAt finishedAt
        holder {{ {ACTOR} }}
        notes(validAt: $validAt, first: $first) {{ {_NOTES.fields("withheldCount")} }}
    }}
"""
_QUERY = of_item(_FIELDS, "$seq: Seq, $time: DateTime, $validAt: DateTime, $first: Int!")


@frozen
class ItemSnapshot:
    item_id: str
    seq: int
    title: str
    description: str | None
    role: Role
    priority: int
    holder: Actor | None
    blocker_ids: tuple[str, ...]
    notes: Page[Note]
    summary: str | None
    type: str | None
    tags: tuple[str, ...]
    traits: tuple[str, ...]
    links: tuple[str, ...]
    complexity: int | None
    metadata: Any
    not_before: datetime | None
    outcome: Outcome | None
    status_label: str | None
    parent_id: str | None
    created_at: datetime
    updated_at: datetime
    finished_at: datetime | None
    paths: tuple[str, ...] = ()


class Snapshots(Session):
    @call
    async def as_of(
        self,
        item_id: str,
        when: int | datetime,
        *,
        valid_at: datetime | None = None,
        first: int = 50,
        trust: Trust | None = None,
    ) -> ItemSnapshot | None:
        """Return an item as it was just after the event `when`, or at that time.

        The result is None if the item didn't exist yet.
        """
        moment = "time" if isinstance(when, datetime) else "seq"
        asked = {"id": item_id, moment: when, "validAt": valid_at}
        item = await self._item(_QUERY, first=first, trust=trust, **asked)
        if (data := item["asOf"]) is None:
            return None
        return ItemSnapshot(
            item_id=item_id,
            seq=data["seq"],
            title=data["title"],
            description=data["description"],
            role=data["role"],
            priority=data["priority"],
            holder=Actor.parse(data["holder"]) if data["holder"] else None,
            summary=data["summary"],
            type=data["type"],
            tags=tuple(data["tags"]),
            traits=tuple(data["traits"]),
            links=tuple(data["links"]),
            paths=tuple(data["paths"]),
            complexity=data["complexity"],
            metadata=data["metadata"],
            not_before=optional_time(data["notBefore"]),
            outcome=data["outcome"],
            status_label=data["statusLabel"],
            parent_id=data["parentId"],
            created_at=datetime.fromisoformat(data["createdAt"]),
            updated_at=datetime.fromisoformat(data["updatedAt"]),
            finished_at=optional_time(data["finishedAt"]),
            blocker_ids=tuple(data["blockerIds"]),
            notes=_NOTES.page(
                self, data["notes"], TrustedPaging(first=first, trust=trust), **asked
            ),
        )
