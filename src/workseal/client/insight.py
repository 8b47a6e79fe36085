"""The critical path and bottlenecks of unfinished work, and the root causes of a block."""

from typing import Unpack

from workseal.client.calls import call
from workseal.client.enums import Role, Trust
from workseal.client.frozen import frozen
from workseal.client.items import Item
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.records import Record, selection
from workseal.client.session import Session


@frozen
class Bottleneck(Record):
    item: Item
    waiting: int  # How many items wait for it, however indirectly.


@frozen
class Insight:
    counts: dict[Role, int]
    waves: tuple[int, ...]  # How many items could run side by side in each round.
    critical_path: Page[Item]
    bottlenecks: tuple[Bottleneck, ...]


_PATH = Listing("criticalPath", {}, Item, within={"insight": {"under": "ID"}})
_CAUSES = Listing("rootCauses", {}, Item, of_item=True)


_QUERY = f"""query($under: ID, $trust: Trust, $first: Int!, $bottlenecks: Int!) {{
    insight(under: $under, trust: $trust) {{
        counts {{ role count }}
        waves
        criticalPath(first: $first) {{ {_PATH.fields("totalCount")} }}
        bottlenecks(first: $bottlenecks) {{ {selection(Bottleneck)} }}
    }}
}}"""


class Insights(Session):
    @call
    async def insight(
        self,
        under: str | None = None,
        *,
        first: int = 20,
        bottlenecks: int = 10,
        trust: Trust | None = None,
    ) -> Insight:
        """Analyse the unfinished items below `under`. `first` is the critical path's page size."""
        data = await self._field(
            _QUERY, under=under, first=first, bottlenecks=bottlenecks, trust=trust
        )
        paging = TrustedPaging(first=first, trust=trust)
        return Insight(
            counts={row["role"]: row["count"] for row in data["counts"]},
            waves=tuple(data["waves"]),
            critical_path=_PATH.page(self, data["criticalPath"], paging, under=under),
            bottlenecks=tuple(map(Bottleneck.parse, data["bottlenecks"])),
        )

    @call
    async def root_causes(self, item_id: str, **paging: Unpack[TrustedPaging]) -> Page[Item]:
        """List the items where work or a decision is needed before this item can go on."""
        return await _CAUSES.fetch(self, paging, id=item_id)
