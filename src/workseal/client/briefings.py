"""All that an agent needs to pick an item up, as one text."""

from dataclasses import dataclass

from workseal.client.enums import Trust
from workseal.client.session import Session

_QUERY = """query($id: ID!, $budget: Int! = 4000, $trust: Trust) {
    item(id: $id, trust: $trust) {
        briefing(maxTokens: $budget) { text tokens omittedCount withheldCount }
    }
}"""


@dataclass(frozen=True, slots=True)
class Briefing:
    text: str
    tokens: int
    omitted_count: int
    withheld_count: int


class Briefings(Session):
    def briefing(
        self, item_id: str, *, max_tokens: int | None = None, trust: Trust | None = None
    ) -> Briefing:
        """Refused as BUDGET_TOO_SMALL rather than cut what the host has settled."""
        item = self._item(_QUERY, id=item_id, budget=max_tokens, trust=trust)
        data = item["briefing"]
        return Briefing(data["text"], data["tokens"], data["omittedCount"], data["withheldCount"])
