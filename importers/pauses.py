"""Pausing an item that the other tool holds back in a way that no dependency here can."""

from dataclasses import replace
from textwrap import shorten

from workseal.importers.reading import Omissions
from workseal.rules.backlog import ImportedItem
from workseal.rules.roles import ACTIVE, Role
from workseal.rules.values import NAME_LENGTH


def paused(item: ImportedItem, reason: str, omissions: Omissions) -> ImportedItem:
    """The reason is reported, and stays with the item as its label and in its metadata."""
    omissions.skip(item.where, f"{item.id} comes in paused: {reason}")
    return replace(
        item,
        role=Role.BLOCKED,
        paused_from=item.role if item.role in ACTIVE else item.paused_from,
        status_label=shorten(reason, NAME_LENGTH),
        metadata=(item.metadata or {}) | {"paused_because": reason},
    )
