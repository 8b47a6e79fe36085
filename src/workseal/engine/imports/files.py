"""The file that is being imported. It may come in parts, and its long fields stay on disk."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

import orjson

from workseal.engine.change import Change
from workseal.engine.command import Command, Services
from workseal.engine.large import parts
from workseal.engine.large.chunks import paced
from workseal.engine.large.spools import Spool
from workseal.refusals import Checks, Refusal, require
from workseal.rules import values
from workseal.rules.documents import dumped, parsed
from workseal.rules.imports import sizes
from workseal.rules.imports.backlog import (
    Backlog,
    ImportedEvent,
    ImportedItem,
    ImportedMemory,
    ImportedPlan,
)
from workseal.rules.imports.new_items import check_backlog, repeated_ids
from workseal.rules.trust.actors import Access, confined


@dataclass(frozen=True, slots=True)
class Upload:
    """The parts of a file that `sendImportPart` has stored."""

    id: str
    parts: int

    def check(self) -> Checks:
        return [
            values.short_text("upload", self.id),
            values.within("parts", self.parts, 1, 100_000),
        ]


def parts_of(actor_id: str | None, upload_id: str) -> str:
    """Each actor has its own uploads, so nobody can add to another's."""
    return f"upload {actor_id} {upload_id}"


@dataclass(frozen=True)
class SendImportPart(Command[int]):
    """Returns the part's number."""

    upload: str
    number: int
    backlog: Backlog

    access = Access.OWN

    def check(self) -> Checks:
        return [*Upload(self.upload, 1).check(), values.within("number", self.number, 1, 100_000)]

    def is_final(self, result: int) -> bool:
        """A repeat stores the part again. That does no harm, and it may have been deleted since."""
        return False

    async def prepare(self, services: Services) -> Self:
        await self.admit_early(services)
        require(*await asyncio.to_thread(check_backlog, self.backlog))
        return self

    async def apply(self, change: Change) -> int:
        require(confined(change.actor, "Importing"))
        json = orjson.dumps(dumped(self.backlog, sparse=True))
        await parts.save(
            change.state.storage, parts_of(change.actor.id, self.upload), self.number, json
        )
        return self.number


@dataclass(slots=True)
class File:
    outline: Backlog  # With its dependencies, and of each item only what links it to the others.
    items: Spool[ImportedItem] = field(default_factory=lambda: Spool(ImportedItem))
    events: Spool[ImportedEvent] = field(default_factory=lambda: Spool(ImportedEvent))
    plans: Spool[ImportedPlan] = field(default_factory=lambda: Spool(ImportedPlan))
    memories: Spool[ImportedMemory] = field(default_factory=lambda: Spool(ImportedMemory))
    places: dict[str, int] = field(default_factory=dict)  # In `items`, by id.
    ids_in_history: set[str] = field(default_factory=set)
    ids_in_plans: set[str] = field(default_factory=set)

    def item(self, item_id: str) -> ImportedItem:
        return self.items[self.places[item_id]]


async def read_file(change: Change, upload: Upload | None, last: Backlog) -> File:
    file, outlines, links = File(last), [], 0
    async for part in _parts(change, upload, last):
        async for item in paced(part.items):
            file.places[item.id] = len(file.items)
            file.items.append(item)
        for event in part.events:
            file.events.append(event)
            file.ids_in_history.add(event.item_id)
        for plan in part.plans:
            file.plans.append(plan)
            file.ids_in_plans.update(filter(None, [plan.adopted_by]))
        for memory in part.memories:
            file.memories.append(memory)
        outlines.append((tuple(map(_outline, part.items)), part.dependencies, part.deleted_ids))
        links += len(part.dependencies) + len(part.deleted_ids)
        require(sizes.too_large_file(len(file.items), links))
    items, edges, deleted_ids = (tuple(chain(*each)) for each in zip(*outlines, strict=True))
    file.outline = Backlog(last.origin, items, edges, config=last.config, deleted_ids=deleted_ids)
    require(repeated_ids(items))
    return file


async def _parts(change: Change, upload: Upload | None, last: Backlog) -> AsyncIterator[Backlog]:
    if upload:
        state, of = change.state, parts_of(change.actor.id, upload.id)
        for number in range(1, upload.parts + 1):
            if not (found := await parts.read(state.storage, state.name, of, number, number)):
                raise Refusal(sizes.missing_part(upload.id, number))
            yield parsed(Backlog, found[0])
    yield last


def _outline(item: ImportedItem) -> ImportedItem:
    return ImportedItem(
        item.where,
        item.id,
        item.title,
        role=item.role,
        outcome=item.outcome,
        parent_id=item.parent_id,
        created_at=item.created_at,
    )
