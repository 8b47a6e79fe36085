"""Briefings: everything that an agent needs to start on an item, as one text."""

from workseal.client.calls import call
from workseal.client.enums import Trust
from workseal.client.frozen import frozen
from workseal.client.records import Record, selection
from workseal.client.session import Session, of_item


@frozen
class Briefing(Record):
    text: str
    tokens: int
    omitted_count: int
    withheld_count: int
    note_ids: tuple[str, ...] = ()  # The notes and memories that it quotes.


_QUERY = of_item(
    f"briefing(maxTokens: $budget) {{ {selection(Briefing)} }}", "$budget: Int! = 4000"
)


class Briefings(Session):
    @call
    async def briefing(
        self, item_id: str, *, max_tokens: int | None = None, trust: Trust | None = None
    ) -> Briefing:
        """Return an item's briefing, in at most `max_tokens`.

        What the host has settled is never cut. If it doesn't fit, the refusal is BUDGET_TOO_SMALL.
        """
        item = await self._item(_QUERY, id=item_id, budget=max_tokens, trust=trust)
        return Briefing.parse(item["briefing"])
