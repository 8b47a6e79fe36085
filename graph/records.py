"""The tables of one transaction, and how the database's rows fill them."""

from collections import defaultdict
from operator import attrgetter
from typing import Any

from workseal.graph.database import Row
from workseal.graph.tables import Table
from workseal.records import decoding
from workseal.rules.events import Event
from workseal.rules.fleet.agents import Agent
from workseal.rules.fleet.orchestration import Orchestration
from workseal.rules.fleet.task_states import TaskState
from workseal.rules.receipts import Receipt
from workseal.rules.trust.actors import Actor
from workseal.rules.work.claims import Claim
from workseal.rules.work.dependencies import Dependency, DependencyKey
from workseal.rules.work.gates import Gate
from workseal.rules.work.items import Item, ItemText
from workseal.rules.work.leases import Lease
from workseal.rules.work.notes import Note, NoteHead
from workseal.rules.work.plans import Plan
from workseal.rules.workspaces import Workspace


class Records:
    def __init__(self, workspace: Workspace) -> None:
        self.name = workspace.name
        self.first_seq = workspace.seq  # Where the log stood when the transaction began.
        self.stored = workspace  # As the database has it.
        self.workspaces: Table[str, Workspace] = Table()
        self.workspaces.load([(workspace.name, workspace)])
        self.actors: Table[str, Actor] = Table(
            name=attrgetter("name"), sponsor=attrgetter("sponsor_id")
        )
        self.items: Table[str, Item] = Table(
            parent=attrgetter("parent_id"), holder=lambda item: item.claim and item.claim.actor_id
        )
        self.texts: Table[str, ItemText] = Table()
        self.dependencies: Table[DependencyKey, Dependency] = Table(
            source=attrgetter("from_id"), target=attrgetter("to_id")
        )
        self.notes: Table[str, Note] = Table(
            slot=attrgetter("item_id", "key"), tombstone=attrgetter("item_id", "tombstone")
        )
        self.claims: Table[int, Claim] = Table()
        self.gates: Table[str, Gate] = Table(item=attrgetter("item_id"))
        self.leases: Table[int, Lease] = Table(
            open=lambda lease: None if lease.end else lease.resource
        )
        self.plans: Table[str, Plan] = Table()
        self.agents: Table[str, Agent] = Table(
            role=attrgetter("agent_role"), channel=attrgetter("channel_id")
        )
        self.orchestrations: Table[str, Orchestration] = Table()
        self.task_states: Table[str, TaskState] = Table()
        self.events: Table[int, Event] = Table(
            item=attrgetter("item_id"),
            removed_from=lambda e: e.kind == "dependency.removed" and e.detail["from"],
        )
        self.receipts: Table[str, Receipt] = Table()
        # These are never saved: they follow from the notes, the items and the log.
        self.workers_below: Table[str, list[str]] = Table()  # As they were when loaded.
        self.current_notes: Table[tuple[str, str], NoteHead] = Table()
        self.used_ids: Table[str, bool] = Table()
        self._tables: list[Table[Any, Any]] = [
            table for table in vars(self).values() if isinstance(table, Table)
        ]

    @property
    def workspace(self) -> Workspace:
        return self.workspaces[self.name]

    def fill(self, loaded: Row) -> None:
        """Take in the answer to one of the queries that load facts."""
        rows = defaultdict(list, loaded)
        items = [decoding.item(row) for row in rows["items"]]
        self.items.load((item.id, item) for item in items)
        self.claims.load((item.claim.seq, item.claim) for item in items if item.claim)
        edges = map(decoding.dependency, rows["dependencies"])
        self.dependencies.load((edge.key, edge) for edge in edges)
        heads = map(decoding.note_head, rows["notes"])
        self.current_notes.load(((note.item_id, note.key or ""), note) for note in heads)
        self.actors.load((row["id"], decoding.actor(row)) for row in rows["actors"])
        self.texts.load((row["id"], decoding.item_text(row)) for row in rows["texts"])
        self.receipts.load((row["id"], decoding.receipt(row)) for row in rows["receipts"])
        self.workers_below.load(rows["workers_below"])
        self.used_ids.load((item_id, True) for item_id in rows["used_ids"])
        self.notes.load((row["id"], decoding.note(row)) for row in rows["whole_notes"])
        self.events.load((event.seq, event) for event in map(decoding.event, rows["events"]))
        self.gates.load((row["id"], decoding.gate(row)) for row in rows["gates"])
        self.leases.load((row["seq"], decoding.lease(row)) for row in rows["leases"])
        self.plans.load((row["slug"], decoding.plan(row)) for row in rows["plans"])
        self.agents.load((row["id"], decoding.agent(row)) for row in rows["agents"])
        self.orchestrations.load(
            (row["item_id"], decoding.orchestration(row)) for row in rows["orchestrations"]
        )
        self.task_states.load(
            (row["item_id"], decoding.task_state(row)) for row in rows["task_states"]
        )

    def accept(self) -> None:
        for table in self._tables:
            table.accept()

    def discard(self) -> None:
        for table in self._tables:
            table.discard()
