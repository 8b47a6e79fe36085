"""Stashed plans: Markdown from which `create_items` copies sections into notes."""

from typing import Annotated

from workseal.client.actors import Attribution
from workseal.client.calls import call
from workseal.client.enums import Trust
from workseal.client.frozen import frozen
from workseal.client.records import From, Record, selection
from workseal.client.session import Session


@frozen
class Plan(Record):
    slug: str
    markdown: str
    # Also None if that item is deleted or withheld.
    adopted_by_id: Annotated[str | None, From("adoptedBy", "id")]
    attribution: Attribution


PLAN = selection(Plan)


class Stashes(Session):
    @call
    async def plan(self, slug: str, *, trust: Trust | None = None) -> Plan | None:
        query = f"""query($slug: String!, $trust: Trust) {{
            plan(slug: $slug, trust: $trust) {{ {PLAN} }}
        }}"""
        data = await self._field(query, slug=slug, trust=trust)
        return Plan.parse(data) if data else None

    @call
    async def stash_plan(self, slug: str, markdown: str) -> Plan:
        """Store a plan. Its author may replace it, until an item copies from it."""
        query = f"""mutation($slug: String!, $markdown: String!) {{
            stashPlan(slug: $slug, markdown: $markdown) {{ {PLAN} }}
        }}"""
        return Plan.parse(await self._field(query, slug=slug, markdown=markdown))
