"""Keeping, finding and retiring memories."""

from typing import Any

from strawberry import ID

from workseal.engine.memory.memories import Forget, PinMemory, Remember
from workseal.engine.trust.redaction import RedactMemory
from workseal.engine.trust.reviews import ReviewMemory
from workseal.graph.read import attempts as attempt_reads
from workseal.graph.read import lookups
from workseal.graph.read import memories as reads
from workseal.refusals import Refusal, not_found, require
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import Done, send
from workseal.rules import values
from workseal.rules.fleet.attempts import Attempt
from workseal.rules.memory import memories as rules
from workseal.rules.trust.attribution import Trust
from workseal.rules.work.items import withheld
from workseal.rules.work.notes import Decision
from workseal.schema import names
from workseal.schema.attempts import AttemptConnection
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.memories import Memory, MemoryConnection, MemoryInput, Recollection
from workseal.text.search import require_text

_MOST_RECALLED = 50


@query(Memory | None)
async def memory(info: Info, id: ID, trust: Trust | None = None) -> rules.Memory | None:
    """One memory, in force or not, or null if there is none. One that the trust level hides is
    refused as WITHHELD."""
    return await open_reader(info, trust).unless_withheld(reads.MEMORY, id)


@query(MemoryConnection)
async def memories(
    info: Info,
    key: str | None = None,
    under: ID | None = None,
    include_retired: bool | None = False,
    awaiting_approval: bool | None = False,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
    trust: Trust | None = None,
) -> Connection[rules.Memory]:
    """The memories in force, newest first. `under` gives those kept for that very item's subtree.
    `includeRetired` adds those that are forgotten, superseded or outside their window."""
    reader = open_reader(info, trust)
    await names.require_item(reader, under)
    listing = reads.listing(
        reader.view.workspace.config,
        key=key,
        under=under,
        retired=bool(include_retired),
        unapproved=bool(awaiting_approval),
    )
    return Connection(reader, listing, None, first, after)


@query(list[Recollection], cost=_MOST_RECALLED)
async def recall(
    info: Info, text: str, first: int | None = 5, trust: Trust | None = None
) -> list[reads.Recalled]:
    """The memories and current notes that best answer a question, best first and at most 50. No
    word in particular is needed, and none is search syntax. A stale memory ranks lower."""
    require_text(text)
    require(values.within("first", first, 0, _MOST_RECALLED))
    return await reads.recalled(open_reader(info, trust).view, text, 5 if first is None else first)


@query(AttemptConnection)
async def briefed_attempts(
    info: Info,
    note_id: ID,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
    trust: Trust | None = None,
) -> Connection[Attempt]:
    """The attempts that were briefed with a note or a memory, oldest first, even if that has since
    been rejected, withdrawn or forgotten. See each one's `landedCommit`."""
    reader = open_reader(info, trust)
    memory = await reader.find(reads.MEMORY, note_id)
    note = await reader.find(lookups.NOTE, note_id)
    if memory is None and note is None:
        raise Refusal(not_found("note or memory", note_id))
    return Connection(reader, attempt_reads.briefed_with(note_id), None, first, after)


@mutation(Memory, Remember)
async def remember(info: Info, input: MemoryInput) -> rules.Memory:
    """Keep a lesson, which briefings then bring to the items that it fits. One with a key
    supersedes the memory that had it, unless that is a maintainer's, pinned or approved."""
    given: dict[str, Any] = vars(input) | {"paths": input.paths or ()}
    done = await send(info, Remember(**given))
    return await _own(done, done.result)


@mutation(Memory, Forget)
async def forget(info: Info, id: ID, reason: str) -> rules.Memory:
    """Retire a memory. It stays in the history. One that is a maintainer's, pinned or approved
    needs MAINTAIN."""
    return await _own(await send(info, Forget(id, reason)), id)


@mutation(Memory, PinMemory)
async def pin_memory(info: Info, id: ID, pinned: bool = True) -> rules.Memory:
    """Put a memory in every briefing, or in every one of its subtree. At most five are pinned."""
    done = await send(info, PinMemory(id, pinned))
    if (found := await done.reader().shown(reads.MEMORY, id)) is None:
        raise Refusal(withheld(id))
    return found


@mutation(Memory, ReviewMemory)
async def review_memory(
    info: Info, id: ID, decision: Decision, reason: str | None = None
) -> rules.Memory:
    """As `reviewNote`, for a memory."""
    return await _own(await send(info, ReviewMemory(id, decision, reason)), id)


@mutation(Memory, RedactMemory)
async def redact_memory(info: Info, id: ID, reason: str) -> rules.Memory:
    """As `redactNote`, for a memory. The briefings that quoted it go too."""
    return await _own(await send(info, RedactMemory(id, reason)), id)


async def _own(done: Done[str] | Done[None], memory_id: str) -> rules.Memory:
    return await done.record(reads.MEMORY, memory_id, done.reader(own_notes=[memory_id]))
