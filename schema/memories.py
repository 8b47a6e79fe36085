"""Memories."""

from datetime import datetime

from strawberry import ID

from workseal.graph.read import lookups
from workseal.graph.read.memories import MEMORY, Recalled
from workseal.rules import events
from workseal.rules.memory import memories
from workseal.rules.work import notes
from workseal.schema import refs
from workseal.schema.connections import connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, given, output
from workseal.schema.notes import Review


@output
class Memory:
    """A lesson for whoever needs it later. It is trusted, reviewed and withdrawn as a note is."""

    id: ID = doc("Made by the server.")
    key: str | None = doc("A new memory with the same key and `under` supersedes it.")
    body: str = doc("Exactly as written.")
    paths: list[str] = doc("The files, folders or globs that it is about.")

    @field(ID | None)
    @staticmethod
    def under(root: memories.Memory) -> str | None:
        """The item whose subtree it is for. Null if it is for the whole workspace."""
        return root.subject_id

    @field(ID | None)
    @staticmethod
    async def learnt_on(root: memories.Memory, info: Info) -> str | None:
        """The item that its author held, unless that lies outside the caller's scope."""
        return await reader(info).in_scope(root.learnt_on)

    created_at: datetime = doc("When it was written.")
    attribution: refs.Attribution = doc("Who wrote it.")
    signature: str | None = doc("The author's JWS over it, where one was given.")
    valid_from: datetime | None = doc("Until then it is not in force.")
    valid_until: datetime | None = doc("From then on it is not in force.")
    redacted: bool = doc("Whether its text was removed for good, which leaves `body` empty.")

    @field(Review | None)
    @staticmethod
    async def review(root: memories.Memory, info: Info) -> events.Event | None:
        """The latest review that wasn't withdrawn."""
        return await reader(info).shown(lookups.EVENT, root.review_seq)

    @field(bool)
    @staticmethod
    def awaits_approval(root: memories.Memory, info: Info) -> bool:
        """Whether the configuration keeps it out of briefings until it is approved."""
        return memories.awaits_approval(root, reader(info).view.workspace.config.memory_approval)

    @field(bool)
    @staticmethod
    def is_pinned(root: memories.Memory) -> bool:
        """Whether a maintainer has put it in every briefing."""
        return root.pinned_seq is not None

    @field(bool)
    @staticmethod
    def is_stale(root: memories.Memory) -> bool:
        """Whether a later landing, of another item than `learntOn`, has changed its paths."""
        return root.outdated_seq is not None

    @field(refs.Event | None)
    @staticmethod
    async def forgotten(root: memories.Memory, info: Info) -> events.Event | None:
        """The event that retired it, whose detail has the `reason`."""
        return await reader(info).shown(lookups.EVENT, root.forgotten_seq)

    @field(refs.Memory | None)
    @staticmethod
    async def supersedes(root: memories.Memory, info: Info) -> memories.Memory | None:
        """The memory that had this key before it."""
        return await reader(info).shown(MEMORY, root.supersedes_id)

    @field(refs.Memory | None)
    @staticmethod
    async def superseded_by(root: memories.Memory, info: Info) -> memories.Memory | None:
        """The memory that replaced it, or will once its `validFrom` comes."""
        return await reader(info).shown(MEMORY, root.superseded_by_id)


MemoryConnection = connection_type("MemoryConnection", Memory, "A page of memories.")


@output
class Recollection:
    """A memory or a note that may answer a question. One of the two is set."""

    @field(Memory | None)
    @staticmethod
    def memory(root: Recalled) -> memories.Memory | None:
        """Set if it is a memory."""
        return root.note if isinstance(root.note, memories.Memory) else None

    @field(refs.Note | None)
    @staticmethod
    def note(root: Recalled) -> notes.Note | None:
        """Set if it is a note on an item."""
        return None if isinstance(root.note, memories.Memory) else root.note

    score: float = doc("Higher is better. Comparable only within one answer.")


@given
class MemoryInput:
    """A lesson to keep."""

    body: str = doc("At most 4,000 characters.")
    key: str | None = doc("It supersedes the memory with this key and `under`.", default=None)
    paths: list[str] | None = doc("Files, folders or globs, as for an item.", default=None)
    under: ID | None = doc("Keep it for this item and those below it alone.", default=None)
    signature: str | None = doc(
        "As for a note. Its `item` claim is `*`, followed by the id in `under` if there is one.",
        default=None,
    )
    valid_from: datetime | None = doc("Until then it is not in force.", default=None)
    valid_until: datetime | None = doc("From then on it is not in force.", default=None)
