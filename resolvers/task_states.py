"""Writing protected task state."""

from strawberry import ID
from strawberry.scalars import JSON

from workseal.engine.fleet.task_states import (
    ProposeTaskState,
    RecordAction,
    RestoreTaskState,
    UpdateTaskState,
)
from workseal.graph.read import lookups
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import Done, send
from workseal.rules.fleet import task_states as rules
from workseal.rules.fleet.task_states import Authority, Delta
from workseal.schema.context import Info
from workseal.schema.task_state_inputs import ReceiptInput, StateNoteInput, TaskStateDelta
from workseal.schema.task_states import TaskState


@mutation(TaskState, UpdateTaskState)
async def update_task_state(
    info: Info, item_id: ID, revision: int, delta: TaskStateDelta
) -> rules.TaskState:
    """As a PERSON or a HOST, and never as an AGENT: add notes, resolve, confirm and prune, in that
    order and all or nothing. Only the final state must fit. The first revision is 0."""
    return await _answer(
        await send(info, UpdateTaskState(item_id, revision, delta.value())), item_id
    )


@mutation(TaskState, ProposeTaskState)
async def propose_task_state(
    info: Info,
    item_id: ID,
    revision: int,
    notes: list[StateNoteInput],
    as_assumption: bool | None = False,
) -> rules.TaskState:
    """As its holder, add notes that bind nobody until a host adopts them by superseding."""
    delta = Delta(notes=tuple(note.value(Authority.PROPOSAL) for note in notes))
    command = ProposeTaskState(item_id, revision, delta, bool(as_assumption))
    return await _answer(await send(info, command), item_id)


@mutation(TaskState, RecordAction)
async def record_action(info: Info, item_id: ID, receipt: ReceiptInput) -> rules.TaskState:
    """As its holder, record what a tool did. It sets no status and leaves the revision as it is. A
    failure to record is no reason to repeat the action."""
    delta = Delta(receipt=rules.Action(**vars(receipt)))
    return await _answer(await send(info, RecordAction(item_id, None, delta)), item_id)


@mutation(TaskState, RestoreTaskState)
async def restore_task_state(
    info: Info, item_id: ID, revision: int, snapshot: JSON | None = None
) -> rules.TaskState:
    """As a PERSON or a HOST, go back to a snapshot of this item's state; null clears it. All that
    it brings is then attributed to the caller."""
    command = RestoreTaskState(item_id, revision, snapshot=snapshot)
    return await _answer(await send(info, command), item_id)


async def _answer(done: Done[None], item_id: str) -> rules.TaskState:
    return await done.record_or_none(lookups.TASK_STATE, item_id) or rules.TaskState(item_id)
