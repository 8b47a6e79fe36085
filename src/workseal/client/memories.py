"""Memories: lessons that briefings bring to the items that they fit."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Unpack

from workseal.client.actors import Attribution
from workseal.client.calls import call
from workseal.client.enums import Decision, Trust
from workseal.client.frozen import frozen
from workseal.client.notes import Note, Review
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.records import From, Record, selection
from workseal.client.session import Session
from workseal.client.wire import Json
from workseal.identity.proofs import sign_note


@frozen
class Memory(Record):
    id: str
    key: str | None
    body: str
    paths: tuple[str, ...]
    under: str | None  # None if it is for the whole workspace.
    learnt_on: str | None  # The item that its author held.
    attribution: Attribution
    signature: str | None
    review: Review | None
    awaits_approval: bool
    is_pinned: bool
    is_stale: bool  # A later landing has changed its paths.
    forgotten: Annotated[Any, From("forgotten", "detail")]  # None, or a dict with the `reason`.
    supersedes_id: Annotated[str | None, From("supersedes", "id")]
    superseded_by_id: Annotated[str | None, From("supersededBy", "id")]
    valid_from: datetime | None
    valid_until: datetime | None
    redacted: bool


@frozen
class Recollection(Record):
    """One of `memory` and `note` is set."""

    memory: Memory | None
    note: Note | None
    score: float


MEMORY = selection(Memory)

_ARGUMENTS = {"includeRetired": "Boolean", "awaitingApproval": "Boolean"}
_MEMORIES = Listing("memories", {"key": "String", "under": "ID", **_ARGUMENTS}, Memory)


def is_memory_id(id: str) -> bool:
    return id.startswith("m-")


class Memories(Session):
    @call
    async def remember(
        self,
        body: str,
        *,
        key: str | None = None,
        paths: Sequence[str] = (),
        under: str | None = None,
        valid_from: datetime | None = None,
        valid_until: datetime | None = None,
    ) -> Memory:
        """Keep a lesson, signed if the client has a key. It supersedes the one with this `key`."""
        memory: Json = {"body": body, "key": key, "paths": paths, "under": under}
        memory |= {"validFrom": valid_from, "validUntil": valid_until}
        if self.key:
            workspace, shelf = self.address.workspace, f"*{under or ''}"
            memory["signature"] = sign_note(
                self.key, workspace=workspace, item=shelf, key=key, body=body
            )
        query = f"mutation($input: MemoryInput!) {{ remember(input: $input) {{ {MEMORY} }} }}"
        return Memory.parse(await self._field(query, input=memory))

    @call
    async def recall(
        self, text: str, *, first: int = 5, trust: Trust | None = None
    ) -> list[Recollection]:
        """Return the memories and notes that best answer a question, best first."""
        query = f"""query($text: String!, $first: Int, $trust: Trust) {{
            recall(text: $text, first: $first, trust: $trust) {{ {selection(Recollection)} }}
        }}"""
        found = await self._field(query, text=text, first=first, trust=trust)
        return [Recollection.parse(each) for each in found]

    @call
    async def forget(self, memory_id: str, *, reason: str) -> Memory:
        query = f"""mutation($id: ID!, $reason: String!) {{
            forget(id: $id, reason: $reason) {{ {MEMORY} }}
        }}"""
        return Memory.parse(await self._field(query, id=memory_id, reason=reason))

    @call
    async def memory(self, memory_id: str, *, trust: Trust | None = None) -> Memory | None:
        """Return a memory, in force or not, or None if there is none."""
        query = f"""query($id: ID!, $trust: Trust) {{
            memory(id: $id, trust: $trust) {{ {MEMORY} }}
        }}"""
        data = await self._field(query, id=memory_id, trust=trust)
        return Memory.parse(data) if data else None

    @call
    async def memories(
        self,
        *,
        key: str | None = None,
        under: str | None = None,
        include_retired: bool = False,
        awaiting_approval: bool = False,
        **paging: Unpack[TrustedPaging],
    ) -> Page[Memory]:
        """List those in force, newest first."""
        more = {"includeRetired": include_retired, "awaitingApproval": awaiting_approval}
        return await _MEMORIES.fetch(self, paging, key=key, under=under, **more)

    @call
    async def pin_memory(self, memory_id: str, *, pinned: bool = True) -> Memory:
        query = f"""mutation($id: ID!, $pinned: Boolean!) {{
            pinMemory(id: $id, pinned: $pinned) {{ {MEMORY} }}
        }}"""
        return Memory.parse(await self._field(query, id=memory_id, pinned=pinned))

    @call
    async def review_memory(
        self, memory_id: str, decision: Decision, *, reason: str | None = None
    ) -> Memory:
        query = f"""mutation($id: ID!, $decision: Decision!, $reason: String) {{
            reviewMemory(id: $id, decision: $decision, reason: $reason) {{ {MEMORY} }}
        }}"""
        data = await self._field(query, id=memory_id, decision=decision, reason=reason)
        return Memory.parse(data)

    @call
    async def redact_memory(self, memory_id: str, *, reason: str) -> Memory:
        query = f"""mutation($id: ID!, $reason: String!) {{
            redactMemory(id: $id, reason: $reason) {{ {MEMORY} }}
        }}"""
        return Memory.parse(await self._field(query, id=memory_id, reason=reason))
