"""Deleting items, and bringing them back."""

from collections.abc import Iterable

from workseal.client.calls import call
from workseal.client.claims import Claim
from workseal.client.frozen import frozen
from workseal.client.items import Item
from workseal.client.records import Record, selection
from workseal.client.session import Session


@frozen
class Deletion(Record):
    ids: tuple[str, ...]
    ended_claims: tuple[Claim, ...]
    unblocked: tuple[Item, ...]  # Newly ready.


@frozen
class Undeletion(Record):
    ids: tuple[str, ...]
    not_restored: tuple[str, ...]  # Each dependency that can't come back, and why.


class Deletions(Session):
    @call
    async def delete_item(self, item_id: str, *, recursive: bool = False) -> list[str]:
        """Delete an item, and return the ids of all that was deleted."""
        return list((await self._delete([item_id], recursive)).ids)

    @call
    async def delete_items(self, item_ids: Iterable[str], *, recursive: bool = False) -> Deletion:
        """Delete these items, all or nothing. `undelete_item` brings one back."""
        return await self._delete(item_ids, recursive)

    async def _delete(self, item_ids: Iterable[str], recursive: bool) -> Deletion:
        query = f"""mutation($ids: [ID!]!, $recursive: Boolean!) {{
            deleteItems(ids: $ids, recursive: $recursive) {{ {selection(Deletion)} }}
        }}"""
        return Deletion.parse(
            await self._large_change(query, ids=list(item_ids), recursive=recursive)
        )

    @call
    async def undelete_item(self, item_id: str) -> Undeletion:
        """Bring back an item, and everything that was deleted with it."""
        query = f"mutation($id: ID!) {{ undeleteItem(id: $id) {{ {selection(Undeletion)} }} }}"
        return Undeletion.parse(await self._large_change(query, id=item_id))
