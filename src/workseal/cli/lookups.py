"""Finding what a command names."""

from workseal.client import Client, Item, Refused
from workseal.client.enums import Trust
from workseal.client.session import missing_item


def existing_item(client: Client, item_id: str, trust: Trust | None = None) -> Item:
    """Return an item, or raise a refusal that says whether it was deleted."""
    if item := client.item(item_id, trust=trust):
        return item
    raise missing_item(client, item_id)


def workspace_exists(client: Client) -> bool:
    try:
        client.workspace()
    except Refused as refused:
        if refused.code != "NOT_FOUND":
            raise
        return False
    return True
