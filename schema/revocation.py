"""What relies on an actor's writes."""

from dataclasses import dataclass

from workseal.graph.read import attempts as attempt_reads
from workseal.graph.read import listings
from workseal.graph.read import memories as memory_reads
from workseal.graph.read.code import DoubtedCode, doubted_code
from workseal.rules.fleet.attempts import Attempt
from workseal.rules.memory.memories import Memory
from workseal.rules.trust import actors
from workseal.rules.work import items, notes
from workseal.schema import refs
from workseal.schema.attempts import AttemptConnection
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.memories import MemoryConnection
from workseal.schema.notes import NoteConnection


@dataclass(frozen=True, slots=True)
class Suspects:
    actors: list[actors.Actor]
    since: int

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(actor.id for actor in self.actors)


async def _code_of(suspects: Suspects, info: Info) -> DoubtedCode:
    """`commits` and `files` share one read."""
    by = reader(info)

    async def read(keys: list[tuple[tuple[str, ...], int]]) -> list[DoubtedCode]:
        return [await doubted_code(by.view, ids, since) for ids, since in keys]

    return await by.batched(doubted_code, read, (suspects.ids, suspects.since))


@output
class Impact:
    """What would have to be doubted if an actor's key was stolen at some event."""

    actors: list[refs.Actor] = doc("It, its delegates, and those that any of them enrolled since.")

    @field(NoteConnection)
    @staticmethod
    def notes(
        root: Suspects, info: Info, first: int | None = PAGE_SIZE, after: str | None = None
    ) -> Connection[notes.Note]:
        """The notes that they wrote. Once withdrawn, these show only under `trust: ANY`."""
        return Connection(
            reader(info), listings.doubted_notes(root.ids, root.since), None, first, after
        )

    @field(MemoryConnection)
    @staticmethod
    def memories(
        root: Suspects, info: Info, first: int | None = PAGE_SIZE, after: str | None = None
    ) -> Connection[Memory]:
        """The memories that they wrote. Once withdrawn, these show only under `trust: ANY`."""
        listing = memory_reads.doubted(root.ids, root.since)
        return Connection(reader(info), listing, None, first, after)

    @field(AttemptConnection)
    @staticmethod
    def briefed(
        root: Suspects, info: Info, first: int | None = PAGE_SIZE, after: str | None = None
    ) -> Connection[Attempt]:
        """The attempts that were briefed with a note or a memory that they wrote or endorsed."""
        listing = attempt_reads.briefed_with(None, root.ids, root.since)
        return Connection(reader(info), listing, None, first, after)

    @field(refs.ItemConnection)
    @staticmethod
    def affected(
        root: Suspects, info: Info, first: int | None = PAGE_SIZE, after: str | None = None
    ) -> Connection[items.Item]:
        """Items that they moved, or that passed a gate on their notes or their approval."""
        listing = listings.doubted_items(root.ids, root.since, "affected")
        return Connection(reader(info), listing, None, first, after)

    @field(refs.ItemConnection)
    @staticmethod
    def downstream(
        root: Suspects, info: Info, first: int | None = PAGE_SIZE, after: str | None = None
    ) -> Connection[items.Item]:
        """Other items that have since moved on and that depend, however indirectly, on those: by a
        dependency, by an ancestor's, or as a parent that was submitted or completed."""
        listing = listings.doubted_items(root.ids, root.since, "downstream")
        return Connection(reader(info), listing, None, first, after)

    @field(refs.ItemConnection)
    @staticmethod
    def altered(
        root: Suspects, info: Info, first: int | None = PAGE_SIZE, after: str | None = None
    ) -> Connection[items.Item]:
        """Items that they created or edited, or whose dependencies or gates they added or removed.
        One that others then moved may have passed a gate that should have stopped it."""
        listing = listings.doubted_items(root.ids, root.since, "altered")
        return Connection(reader(info), listing, None, first, after)

    @field(list[str], cost=100)
    @staticmethod
    async def commits(root: Suspects, info: Info) -> list[str]:
        """The merge commits that rest on their submissions, checks, approvals or landings."""
        return (await _code_of(root, info)).commits

    @field(list[str], cost=100)
    @staticmethod
    async def files(root: Suspects, info: Info) -> list[str]:
        """The files that those commits change, as the host that inspected each named them."""
        return (await _code_of(root, info)).files
