"""Assigning items to agents, and handing them off."""

from workseal.client.calls import call
from workseal.client.claims import CLAIM, Claim
from workseal.client.items import ItemFilter, filter_input
from workseal.client.orchestration import ORCHESTRATED, OrchestratedItem
from workseal.client.session import Session


class Assignments(Session):
    @call
    async def assign_item(
        self,
        item_id: str,
        agent: str,
        *,
        start: bool = False,
        session_id: str | None = None,
        branch: str | None = None,
        worktree: str | None = None,
    ) -> OrchestratedItem:
        """Claim an item for an agent, given by DID or by name."""
        query = f"""mutation(
            $id: ID!, $agent: ID!, $start: Boolean!, $session: String, $branch: String, $at: String
        ) {{
            assignItem(
                itemId: $id, agentId: $agent, markAsStarted: $start, sessionId: $session,
                branch: $branch, worktree: $at
            ) {{ {ORCHESTRATED} }}
        }}"""
        place = {"session": session_id, "branch": branch, "at": worktree}
        return OrchestratedItem.parse(
            await self._field(query, id=item_id, agent=agent, start=start, **place)
        )

    @call
    async def dispatch(self, filter: ItemFilter | None = None, *, limit: int = 20) -> list[Claim]:
        """Assign ready items to available workers."""
        query = f"""mutation($filter: ItemFilter, $limit: Int!) {{
            dispatch(filter: $filter, limit: $limit) {{ {CLAIM} }}
        }}"""
        made = await self._field(query, filter=filter_input(filter), limit=limit)
        return [Claim.parse(data) for data in made]

    @call
    async def hand_off(self, item_id: str, message: str) -> OrchestratedItem:
        """End the claim, and leave a note and the branch for whoever comes next."""
        query = f"""mutation($id: ID!, $message: String!) {{
            handOff(itemId: $id, message: $message) {{ {ORCHESTRATED} }}
        }}"""
        return OrchestratedItem.parse(await self._field(query, id=item_id, message=message))
