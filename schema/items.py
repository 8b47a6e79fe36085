"""Items."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from strawberry import ID
from strawberry.scalars import JSON

from workseal.graph.read import listings, lookups
from workseal.graph.read.groups import Group
from workseal.rules.trust.actors import Actor
from workseal.rules.work import items, readiness
from workseal.rules.work.items import ItemText
from workseal.rules.work.roles import Outcome, Role
from workseal.rules.work.snapshots import Snapshot
from workseal.schema import refs
from workseal.schema.attempts import attempts_on
from workseal.schema.briefings import briefing
from workseal.schema.claims import claim_history, live_claim, live_leases
from workseal.schema.connections import PAGE_SIZE, Connection, connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.dependencies import dependencies_of, traverse
from workseal.schema.events import history, last_move
from workseal.schema.gates import gates_on
from workseal.schema.inboxes import inbox
from workseal.schema.moves import obstacles, would_free
from workseal.schema.notes import expected_notes, notes_on
from workseal.schema.orchestration import orchestration_of
from workseal.schema.overlaps import overlaps_of
from workseal.schema.readers import Soon
from workseal.schema.root_causes import root_causes
from workseal.schema.snapshots import as_of
from workseal.schema.submissions import latest_submission, needs_commit, submissions_of
from workseal.schema.task_states import task_state
from workseal.schema.verdicts import decisions_on, waiver_of


def _text(name: str, item: items.Item | Snapshot, info: Info) -> Any:
    """One of an item's long fields. The result is an awaitable if it has yet to be read."""
    if isinstance(item, Snapshot):  # A subgraph of an earlier time gives these as its items.
        return getattr(item, name)
    if text := reader(info).known(lookups.ITEM_TEXT, item.id):
        return getattr(text, name)
    return _read_text(name, item.id, info)


async def _read_text(name: str, item_id: str, info: Info) -> Any:
    return getattr(await reader(info).shown(lookups.ITEM_TEXT, item_id) or ItemText(), name)


@dataclass(frozen=True, slots=True)
class Tally:
    role: Role
    count: int


@output
class RoleCount:
    """How many items are in one role."""

    role: Role = doc("The role.")
    count: int = doc("How many.")


@output
class ItemCount:
    """How many items one group has."""

    keys: list[str | None] = doc("Its value for each grouping, in their order. Null: it has none.")

    @field(int)
    @staticmethod
    def count(root: Group) -> int:
        """How many."""
        return root.size


@output
class Item:
    """A piece of work."""

    id: ID = doc("Never reused, even after a delete.")
    title: str = doc("One line on what is to be done.")

    @field(str | None)
    @staticmethod
    def summary(root: items.Item, info: Info) -> Any:
        """A few sentences on it."""
        return _text("summary", root, info)

    @field(str | None)
    @staticmethod
    def description(root: items.Item, info: Info) -> Any:
        """The rest of what is to be done."""
        return _text("description", root, info)

    type: str | None = doc("Picks its schema in the configuration.")
    priority: int = doc("0 (most urgent) to 4.")
    tags: list[str] = doc("Labels. If its type has no schema, the first tag that has one picks it.")
    traits: list[str] = doc("Its own, which add notes and resources to its schema's.")
    complexity: int | None = doc("1 to 10, if it has been rated.")

    @field(JSON | None)
    @staticmethod
    def metadata(root: items.Item, info: Info) -> Any:
        """Whatever its authors want kept with it."""
        return _text("metadata", root, info)

    @field(list[str])
    @staticmethod
    def links(root: items.Item, info: Info) -> Any:
        """URLs and other tools' ids, such as those of its issue and its pull request. Any worker
        may add one, so `attribution` doesn't vouch for them."""
        return _text("links", root, info)

    paths: list[str] = doc(
        "The files, folders and globs that it will change, relative to the repository's root."
    )
    overlaps = overlaps_of

    role: Role = doc("Where it stands.")
    status_label: str | None = doc("The configuration's word for its last move.")
    outcome: Outcome | None = doc("Set while it is TERMINAL.")
    not_before: datetime | None = doc("Until then, neither it nor anything below it can start.")
    version: int = doc("Rises with each edit and move. Pass it as `ifVersion`.")
    created_at: datetime = doc("When it was created; for an imported item, as its file says.")
    updated_at: datetime = doc("When it was last edited or moved.")
    finished_at: datetime | None = doc("When it became TERMINAL.")
    attribution: refs.Attribution = doc("Of the last write to its title, summary or description.")
    origin: str | None = doc("Where an imported item came from.")

    @field(bool)
    @staticmethod
    def is_ready(root: items.Item, info: Info) -> bool:
        """Whether it is in QUEUE or WORK, unclaimed, and held back by nothing."""
        return readiness.is_ready(root, reader(info).view.now)

    obstacles = obstacles
    root_causes = root_causes
    would_free = would_free
    claim = live_claim
    claims = claim_history

    @field(list[refs.Actor], cost=10)
    @staticmethod
    async def workers(
        root: items.Item, info: Info, include_descendants: bool | None = False
    ) -> list[Actor]:
        """Those who held it in WORK or submitted it, or else completed it, in the order enrolled.
        A delegate counts as the actor that it acts for. None of them may review it."""
        return await reader(info).shown(lookups.WORKERS, (root.id, bool(include_descendants))) or []

    leases = live_leases
    gates = gates_on

    @field(ID | None)
    @staticmethod
    def parent_id(root: items.Item, info: Info) -> str | None:
        """The id of its parent, even if that is withheld. Null at the top of the caller's scope."""
        return None if root.id == reader(info).view.caller.scope else root.parent_id

    @field(refs.Item | None)
    @staticmethod
    def parent(root: items.Item, info: Info) -> Soon[items.Item | None]:
        """Null if it has none, or if that is withheld."""
        return reader(info).at_once(lookups.ITEM, root.parent_id)

    @field(refs.ItemConnection)
    @staticmethod
    def children(
        root: items.Item, info: Info, first: int | None = PAGE_SIZE, after: str | None = None
    ) -> Connection[items.Item]:
        """The items directly below it, in the order made."""
        return Connection(reader(info), listings.children(), root.id, first, after)

    @field(list[RoleCount])
    @staticmethod
    async def progress(root: items.Item, info: Info) -> list[Tally]:
        """Its descendants, counted by role. A role that has none is left out."""
        counts = (
            await reader(info).shown(lookups.PROGRESS, root.id if root.children else None) or {}
        )
        return [Tally(role, counts[role]) for role in Role if role in counts]

    dependencies = dependencies_of
    traverse = traverse
    notes = notes_on
    expected_notes = expected_notes
    history = history
    last_move = last_move
    as_of = as_of
    inbox = inbox
    orchestration = orchestration_of
    needs_commit = needs_commit
    submission = latest_submission
    submissions = submissions_of
    decisions = decisions_on
    waiver = waiver_of
    attempts = attempts_on
    task_state = task_state
    briefing = briefing


ItemConnection = connection_type("ItemConnection", Item, "A page of items.")
