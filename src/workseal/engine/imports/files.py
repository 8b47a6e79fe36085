"""The file that is being imported. Its long fields stay on disk."""

from dataclasses import dataclass, field
from itertools import chain

from workseal.engine.change import Change
from workseal.engine.imports.uploads import Upload, each_part
from workseal.engine.large.chunks import paced
from workseal.engine.large.spools import Spool
from workseal.refusals import require
from workseal.rules.imports import sizes
from workseal.rules.imports.backlog import (
    Backlog,
    ImportedEvent,
    ImportedItem,
    ImportedMemory,
    ImportedPlan,
)
from workseal.rules.imports.new_items import repeated_ids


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
    async for part in each_part(change, upload, last):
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
