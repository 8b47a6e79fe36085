"""An agent's question, and a person's answer."""

from workseal.client.calls import call
from workseal.client.moves import ADVANCE, Advance
from workseal.client.session import Session


class Questions(Session):
    @call
    async def ask(self, item_id: str, question: str) -> Advance:
        """Pause the item that you hold, until a person has answered."""
        query = f"""mutation($id: ID!, $question: String!) {{
            askQuestion(itemId: $id, question: $question) {{ {ADVANCE} }}
        }}"""
        return Advance.parse(await self._field(query, id=item_id, question=question))

    @call
    async def answer(self, item_id: str, text: str, *, if_version: int | None = None) -> Advance:
        """Resume a paused item with more attempts, and words for its briefing. For a PERSON."""
        query = f"""mutation($id: ID!, $answer: String!, $version: Int) {{
            answerQuestion(itemId: $id, answer: $answer, ifVersion: $version) {{ {ADVANCE} }}
        }}"""
        return Advance.parse(await self._field(query, id=item_id, answer=text, version=if_version))
