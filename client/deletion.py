"""Deleting items."""

from workseal.client.session import Session


class Deletions(Session):
    def delete_item(self, item_id: str, *, recursive: bool = False) -> list[str]:
        """Gives the ids removed."""
        query = """mutation($id: ID!, $recursive: Boolean!) {
            deleteItem(id: $id, recursive: $recursive)
        }"""
        return list(self._field(query, id=item_id, recursive=recursive))
