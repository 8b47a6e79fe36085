"""Finding what a command names."""

from workseal.client import Client, Item
from workseal.client.enums import Trust
from workseal.client.session import missing_item


def existing_item(client: Client, item_id: str, trust: Trust | None = None) -> Item:
    """The refusal for one that isn't there says whether it was deleted."""
    if item := client.item(item_id, trust=trust):
        return item
    raise missing_item(client, item_id)
