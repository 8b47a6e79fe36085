"""The Python client: it signs, retries, and speaks the public API alone."""

from workseal.client.actors import Actor, Attribution
from workseal.client.claims import Claim
from workseal.client.client import Client
from workseal.client.dependencies import Dependency, NewDependency
from workseal.client.details import ItemDetails
from workseal.client.errors import (
    Obstacle,
    Refused,
    SetupError,
    Unavailable,
    Unreachable,
    Unverified,
    WorksealError,
)
from workseal.client.events import Event
from workseal.client.home import Home
from workseal.client.imports import ImportReport, Skipped
from workseal.client.items import Item, ItemFilter, NewItem
from workseal.client.moves import Advance
from workseal.client.notes import ExpectedNote, Note
from workseal.client.pages import Page
from workseal.client.search import SearchHit
from workseal.client.workspaces import Workspace
from workseal.identity.keys import Key

__all__ = [
    "Actor",
    "Advance",
    "Attribution",
    "Claim",
    "Client",
    "Dependency",
    "Event",
    "ExpectedNote",
    "Home",
    "ImportReport",
    "Item",
    "ItemDetails",
    "ItemFilter",
    "Key",
    "NewDependency",
    "NewItem",
    "Note",
    "Obstacle",
    "Page",
    "Refused",
    "SearchHit",
    "SetupError",
    "Skipped",
    "Unavailable",
    "Unreachable",
    "Unverified",
    "WorksealError",
    "Workspace",
]
