"""Protected task state: what the host has settled, apart from what an agent only proposes."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any, TypedDict, Unpack

from workseal.client.actors import Attribution
from workseal.client.calls import call
from workseal.client.enums import (
    ActionOutcome,
    ActionStatus,
    Authority,
    Cancellation,
    Completion,
    StateCategory,
    Trust,
)
from workseal.client.frozen import frozen
from workseal.client.records import Record, selection
from workseal.client.session import Session, of_item
from workseal.client.wire import Json, api_input


@frozen
class Source(Record):
    """Where a statement came from, such as a meeting or a turn of a conversation."""

    label: str
    turn_id: str | None = None
    evidence: str | None = None

    def as_input(self) -> Json:
        return api_input(asdict(self))


@frozen
class NewStateNote:
    id: str
    category: StateCategory
    text: str
    source: Source
    uncertainty: str | None = None
    supersedes: str | None = None
    conflicts_with: Sequence[str] = ()

    def as_input(self) -> Json:
        return api_input(asdict(self)) | {"source": self.source.as_input()}


@frozen
class Confirmation:
    """An action's true status, as the host confirms it."""

    execution_id: str
    status: ActionStatus
    source: Source

    def as_input(self) -> Json:
        return api_input(asdict(self)) | {"source": self.source.as_input()}


@frozen
class StateNote(Record):
    id: str
    category: StateCategory
    text: str
    authority: Authority
    source: Source
    uncertainty: str | None
    is_active: bool
    supersedes: str | None
    conflicts_with: tuple[str, ...]
    attribution: Attribution


@frozen
class Action(Record):
    execution_id: str
    tool_name: str
    outcome: ActionOutcome
    completion: Completion
    status: ActionStatus | None  # Only a confirmation sets it.
    status_source: Source | None


@frozen
class TaskState(Record):
    revision: int
    association: Any
    notes: tuple[StateNote, ...]
    actions: tuple[Action, ...]
    tokens: int
    snapshot: Any  # For `restore_task_state`.


TASK_STATE = selection(TaskState)


class ReceiptDetails(TypedDict, total=False):
    call_id: str
    run_id: str
    cancellation: Cancellation
    execution_started: bool
    started_at: datetime
    duration_ms: int
    timeout_ms: int
    evidence: str


class TaskStates(Session):
    """Every write but `record_action` takes the `revision` last read, or 0 if there is none."""

    @call
    async def task_state(self, item_id: str, *, trust: Trust | None = None) -> TaskState | None:
        query = of_item(f"taskState {{ {TASK_STATE} }}")
        data = await self._item(query, id=item_id, trust=trust)
        return TaskState.parse(data["taskState"]) if data["taskState"] else None

    @call
    async def update_task_state(
        self,
        item_id: str,
        revision: int,
        *,
        notes: Iterable[NewStateNote] = (),
        resolve: Sequence[str] = (),
        confirm: Iterable[Confirmation] = (),
        prune_notes: Sequence[str] = (),
        prune_actions: Sequence[str] = (),
        association: Any = None,
    ) -> TaskState:
        """Apply these changes in the order of the arguments, all or nothing.

        Only a person or a host with MAINTAIN may.
        """
        delta = {
            "notes": [note.as_input() for note in notes],
            "resolve": resolve,
            "confirmActions": [confirmation.as_input() for confirmation in confirm],
            "prune": {"noteIds": prune_notes, "executionIds": prune_actions},
        }
        if association is not None:
            delta["association"] = association
        query = f"""mutation($id: ID!, $revision: Int!, $delta: TaskStateDelta!) {{
            updateTaskState(itemId: $id, revision: $revision, delta: $delta) {{ {TASK_STATE} }}
        }}"""
        return TaskState.parse(await self._field(query, id=item_id, revision=revision, delta=delta))

    @call
    async def propose_task_state(
        self,
        item_id: str,
        revision: int,
        notes: Iterable[NewStateNote],
        *,
        as_assumption: bool = False,
    ) -> TaskState:
        """Add notes as the item's holder. They have no authority until the host supersedes them."""
        query = f"""mutation(
            $id: ID!, $revision: Int!, $notes: [StateNoteInput!]!, $assumed: Boolean!
        ) {{
            proposeTaskState(
                itemId: $id, revision: $revision, notes: $notes, asAssumption: $assumed
            ) {{ {TASK_STATE} }}
        }}"""
        given = {"notes": [note.as_input() for note in notes], "assumed": as_assumption}
        return TaskState.parse(await self._field(query, id=item_id, revision=revision, **given))

    @call
    async def record_action(
        self,
        item_id: str,
        execution_id: str,
        tool_name: str,
        outcome: ActionOutcome,
        completion: Completion = "SETTLED",
        **details: Unpack[ReceiptDetails],
    ) -> TaskState:
        """Record that a tool ran. If this call fails, repeat the call and not the action."""
        receipt = {"executionId": execution_id, "toolName": tool_name, "outcome": outcome}
        receipt |= api_input({"completion": completion, **details})
        query = f"""mutation($id: ID!, $receipt: ReceiptInput!) {{
            recordAction(itemId: $id, receipt: $receipt) {{ {TASK_STATE} }}
        }}"""
        return TaskState.parse(await self._field(query, id=item_id, receipt=receipt))

    @call
    async def restore_task_state(self, item_id: str, revision: int, snapshot: Any) -> TaskState:
        """Replace the state with a snapshot. None clears the state."""
        query = f"""mutation($id: ID!, $revision: Int!, $snapshot: JSON) {{
            restoreTaskState(itemId: $id, revision: $revision, snapshot: $snapshot) {{
                {TASK_STATE}
            }}
        }}"""
        data = await self._execute(
            query, {"id": item_id, "revision": revision, "snapshot": snapshot}
        )
        return TaskState.parse(data["restoreTaskState"])
