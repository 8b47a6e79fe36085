"""Writing protected task state."""

from collections.abc import Callable
from dataclasses import replace

import orjson
from strawberry import ID
from strawberry.scalars import JSON

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want
from workseal.graph.read import lookups
from workseal.refusals import require, too_large
from workseal.resolvers.roots import mutation, write
from workseal.rules.documents import dumped
from workseal.rules.fleet import state_checks, state_snapshots
from workseal.rules.fleet import task_states as rules
from workseal.rules.fleet.task_states import Authority, Delta
from workseal.rules.trust.actors import Access
from workseal.schema.context import Info
from workseal.schema.task_state_inputs import ReceiptInput, StateNoteInput, TaskStateDelta
from workseal.schema.task_states import TaskState

_HOSTS_OWN = ("state.updated", "state.restored")
_MOST_PARTS = 2_000


@mutation(TaskState, Access.MAINTAIN)
async def update_task_state(
    info: Info, item_id: ID, revision: int, delta: TaskStateDelta
) -> rules.TaskState:
    """As a PERSON or a HOST, and never as an AGENT: add notes, resolve, confirm and prune, in that
    order and all or nothing. Only the final state must fit. The first revision is 0."""
    return await _checked_write(info, "state.updated", item_id, revision, delta.value())


@mutation(TaskState, Access.WORK)
async def propose_task_state(
    info: Info,
    item_id: ID,
    revision: int,
    notes: list[StateNoteInput],
    as_assumption: bool | None = False,
) -> rules.TaskState:
    """As its holder, add notes that bind nobody until a host adopts them by superseding."""
    authority = Authority.ASSUMPTION if as_assumption else Authority.PROPOSAL
    delta = Delta(notes=tuple(note.value(authority) for note in notes))
    return await _checked_write(info, "state.proposed", item_id, revision, delta)


@mutation(TaskState, Access.WORK)
async def record_action(info: Info, item_id: ID, receipt: ReceiptInput) -> rules.TaskState:
    """As its holder, record what a tool did. It sets no status and leaves the revision as it is. A
    failure to record is no reason to repeat the action."""
    delta = Delta(receipt=rules.Action(**vars(receipt)))
    return await _checked_write(info, "state.recorded", item_id, None, delta)


@mutation(TaskState, Access.MAINTAIN)
async def restore_task_state(
    info: Info, item_id: ID, revision: int, snapshot: JSON | None = None
) -> rules.TaskState:
    """As a PERSON or a HOST, go back to a snapshot of this item's state; null clears it. All that
    it brings is then on the caller's word."""

    def delta(state: rules.TaskState) -> Delta:
        return Delta(snapshot=state_snapshots.restored(state, info.context.workspace, snapshot))

    return await _write(info, "state.restored", item_id, revision, delta)


async def _checked_write(
    info: Info, kind: str, item_id: str, revision: int | None, delta: Delta
) -> rules.TaskState:
    lists = (
        delta.notes,
        delta.resolve,
        delta.confirm_actions,
        delta.prune_notes,
        delta.prune_actions,
    )
    if any(len(parts) > _MOST_PARTS for parts in lists):
        require(too_large("A list of the change", f"{_MOST_PARTS:,} entries"))
    require(*state_checks.check_delta(delta))
    return await _write(info, kind, item_id, revision, lambda _: delta)


async def _write(
    info: Info,
    kind: str,
    item_id: str,
    revision: int | None,
    delta_for: Callable[[rules.TaskState], Delta],
) -> rules.TaskState:
    async def apply(change: Change) -> None:
        graph, actor, item = change.graph, change.actor, await change.item(item_id)
        limits = graph.workspace.rules.state_limits
        require(
            state_checks.only_host(actor)
            if kind in _HOSTS_OWN
            else state_checks.holder_or_host(actor, item, graph.now)
        )
        before = graph.task_states.get(item_id) or rules.TaskState(item_id)
        require(state_checks.revision_differs(before, revision))
        delta = delta_for(before)
        text = dumped(delta, sparse=True)
        if len(orjson.dumps(text)) > limits.size * (2 if delta.snapshot else 1):
            require(too_large("The change", f"{limits.size:,} bytes"))
        require(*state_checks.misfits(before, delta))
        after = rules.applied(before, delta, change.next_attribution.seq)
        if not text or (delta.receipt and after == before):
            return
        require(state_checks.over_capacity(before, after, limits, actor))
        after = replace(after, revision=before.revision + (revision is not None))
        change.log(kind, item_id, {"revision": after.revision}, text)
        graph.task_states.put(item_id, after)

    done = await write(info, apply, want(Fact.ITEM, item_id) | want(Fact.TASK_STATE, item_id))
    reader = done.reader()
    written = done.outcome.written.get(lookups.TASK_STATE, {}).get(item_id)
    return written or await reader.shown(lookups.TASK_STATE, item_id) or rules.TaskState(item_id)
