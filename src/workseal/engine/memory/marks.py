"""The steps that mark a memory after it is written, and the check on who may retire one."""

from workseal.engine.change import Change
from workseal.engine.prefetch import Load, want_all
from workseal.engine.working_set import WorkingSet
from workseal.refusals import require
from workseal.rules.code.submissions import Submission
from workseal.rules.events import Event, EventKind
from workseal.rules.memory import memories
from workseal.rules.memory.memories import Memory


async def events_of(state: WorkingSet, memory: Memory) -> list[Event]:
    await state.load(want_all(Load.EVENT, memory.event_seqs))
    return [state.events[seq] for seq in memory.event_seqs]


async def with_event(state: WorkingSet, memory: Memory, event: Event) -> Memory:
    return memories.marked(memory, [*await events_of(state, memory), event])


async def mark(
    change: Change, memory: Memory, kind: EventKind, reason: str | None = None, **facts: object
) -> None:
    text = {"reason": reason} if reason else None
    event = change.log(kind, memory.subject_id, {"noteId": memory.id, **facts}, text)
    change.state.notes.put(memory.id, await with_event(change.state, memory, event))


async def require_may_retire(change: Change, memory_id: str, doing: str) -> None:
    memory = await change.state.note(memory_id)
    assert isinstance(memory, Memory)
    author = await change.state.actor(memory.attribution.actor_id)
    require(memories.may_retire(change.actor, memory, author, doing))


async def outdate_memories(change: Change, landed: Submission) -> None:
    """Mark those whose paths it changes, except those learnt on its own item."""
    ids = [
        row["id"]
        for row in await change.state.storage.rows("memories/with_paths")
        if row["learnt_on"] != landed.item_id
        if memories.is_outdated_by(row["paths"], landed.files)
    ]
    await change.state.load(want_all(Load.NOTE_BY_ID, ids))
    for memory in (change.state.notes[memory_id] for memory_id in ids):
        if isinstance(memory, Memory) and not memory.outdated_seq:
            await mark(change, memory, EventKind.NOTE_OUTDATED, submissionId=landed.id)
