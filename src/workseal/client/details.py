"""An item and everything around it, in one request."""

from dataclasses import field

from workseal.client.attempts import ATTEMPT, Attempt
from workseal.client.calls import call
from workseal.client.claims import CLAIM, Claim
from workseal.client.code_records import ItemCode
from workseal.client.dependencies import DEPENDENCIES, Dependency
from workseal.client.enums import Role, Trust
from workseal.client.frozen import frozen
from workseal.client.gates import GATE, Gate
from workseal.client.items import CHILDREN, ITEM, Item
from workseal.client.leases import LEASE, Lease
from workseal.client.notes import EXPECTED_NOTE, NOTES, ExpectedNote, Note
from workseal.client.orchestration import ORCHESTRATION, Orchestration
from workseal.client.overlaps import OVERLAPS, Overlap
from workseal.client.pages import Page, TrustedPaging
from workseal.client.records import selection
from workseal.client.session import Session, of_item

_FIELDS = f"""
    {ITEM}
    {selection(ItemCode)}
    claim {{ {CLAIM} }}
    gates {{ {GATE} }}
    leases {{ {LEASE} }}
    orchestration {{ {ORCHESTRATION} }}
    attempts(first: 10) {{ nodes {{ {ATTEMPT} }} totalCount }}
    {OVERLAPS}
    inbox(first: 0) {{ totalCount }}
    progress {{ role count }}
    expectedNotes {{ {EXPECTED_NOTE} }}
    notes(first: $first) {{ {NOTES.fields("withheldCount")} }}
    children(first: $first) {{ {CHILDREN.fields("withheldCount")} }}
    blockers: traverse(along: BLOCKERS, depth: 1, first: 500) {{ nodes {{ id role }} }}
    incoming: dependencies(direction: IN, first: $first) {{
        {DEPENDENCIES.fields("withheldCount")}
    }}
    outgoing: dependencies(direction: OUT, first: $first) {{
        {DEPENDENCIES.fields("withheldCount")}
    }}
"""
_QUERY = of_item(_FIELDS, "$first: Int!")


@frozen
class ItemDetails:
    item: Item
    claim: Claim | None  # Its live claim.
    gates: tuple[Gate, ...]
    leases: tuple[Lease, ...]  # Its live leases.
    orchestration: Orchestration | None
    unread_count: int  # The unread notes in its inbox.
    progress: dict[Role, int]  # Its descendants, counted by role. Empty roles are left out.
    expected_notes: tuple[ExpectedNote, ...]
    notes: Page[Note]
    children: Page[Item]
    incoming: Page[Dependency]
    outgoing: Page[Dependency]
    blockers: dict[str, Role] = field(default_factory=dict)  # The first 500, inherited ones too.
    code: ItemCode | None = None
    attempts: tuple[Attempt, ...] = ()  # The newest ten, newest first.
    attempt_count: int = 0
    overlaps: tuple[Overlap, ...] = ()


class Details(Session):
    @call
    async def details(
        self, item_id: str, *, first: int = 50, trust: Trust | None = None
    ) -> ItemDetails:
        """Return an item and everything around it. `first` is the size of each list's pages."""
        data = await self._item(_QUERY, id=item_id, first=first, trust=trust)
        paging = TrustedPaging(first=first, trust=trust)
        return ItemDetails(
            item=Item.parse(data),
            claim=Claim.parse(data["claim"]) if data["claim"] else None,
            gates=tuple(map(Gate.parse, data["gates"])),
            leases=tuple(map(Lease.parse, data["leases"])),
            orchestration=Orchestration.of(data),
            unread_count=data["inbox"]["totalCount"],
            progress={entry["role"]: entry["count"] for entry in data["progress"]},
            expected_notes=tuple(map(ExpectedNote.parse, data["expectedNotes"])),
            notes=NOTES.page(self, data["notes"], paging, id=item_id, includeSuperseded=False),
            children=CHILDREN.page(self, data["children"], paging, id=item_id),
            incoming=DEPENDENCIES.page(self, data["incoming"], paging, id=item_id, direction="IN"),
            outgoing=DEPENDENCIES.page(self, data["outgoing"], paging, id=item_id, direction="OUT"),
            blockers={node["id"]: node["role"] for node in data["blockers"]["nodes"]},
            code=ItemCode.parse(data),
            attempts=tuple(map(Attempt.parse, data["attempts"]["nodes"])),
            attempt_count=data["attempts"]["totalCount"],
            overlaps=tuple(map(Overlap.parse, data["overlaps"])),
        )
