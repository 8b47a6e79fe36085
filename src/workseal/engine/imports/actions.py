"""Everything that an import can write."""

from dataclasses import dataclass, replace
from typing import Any

from workseal.engine.change import Change
from workseal.engine.large.actions import Action
from workseal.engine.memory.memories import write_memory
from workseal.engine.prefetch import Load, Wanted, want
from workseal.engine.work.items import create_item, update_item
from workseal.engine.work.links import add_link, remove_link, want_links
from workseal.engine.work.notes import write_note
from workseal.engine.work.plans import adopt, stash
from workseal.rules.events import IMPORTED, EventKind, ImportedKind
from workseal.rules.imports import new_items, reimports
from workseal.rules.imports.backlog import ImportedEvent, ImportedItem, ImportedNote
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller
from workseal.rules.work import moves
from workseal.rules.work.dependencies import Link
from workseal.rules.work.items import EDITABLE
from workseal.rules.work.moves import label_after
from workseal.rules.work.roles import Outcome, Role


@dataclass(frozen=True)
class ImportItem(Action):
    item: ImportedItem  # With the parent that it gets here, and without its notes.
    origin: str

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.item.parent_id)

    async def apply(self, change: Change) -> None:
        item = self.item
        fields = new_items.fields_of(item) | new_items.past_of(item, change.state.now)
        placing = {"parent_id": item.parent_id} if item.parent_id else {}
        create_item(change, item.id, fields | placing | {"origin": self.origin})


@dataclass(frozen=True)
class ImportFields(Action):
    item: ImportedItem
    names: tuple[str, ...]  # Of the fields that have changed.

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.item.id) | want(Load.TEXT, self.item.id)

    async def apply(self, change: Change) -> None:
        fields = dict(EDITABLE) | new_items.fields_of(self.item)
        changes = {name: fields[name] for name in self.names}
        update_item(_importing(change), change.state.items[self.item.id], changes)


@dataclass(frozen=True)
class ImportParent(Action):
    id: str
    parent_id: str | None

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.id, self.parent_id)

    async def apply(self, change: Change) -> None:
        if (item := change.state.items[self.id]).parent_id != self.parent_id:
            update_item(_importing(change), item, {"parent_id": self.parent_id})


@dataclass(frozen=True)
class ImportMove(Action):
    """Log the other tool's move. It passes no gate, takes no claim and doesn't cascade."""

    id: str
    role: Role
    outcome: Outcome | None
    label: str | None = None

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.id)

    async def apply(self, change: Change) -> None:
        state, item = change.state, change.state.items[self.id]
        config, target = state.workspace.config, (self.role, self.outcome)
        for trigger, role in reimports.moves_between((item.role, item.outcome), target):
            was = item.role
            shown = self.label or label_after(trigger, item.status_label, config, False)
            item = moves.moved(item, trigger, role, change.actor, change.next_attribution)
            state.items.put(item.id, item := item._replace(status_label=shown))
            facts = {"trigger": trigger, "from": was, "to": role, "outcome": item.outcome}
            more: dict[str, Any] = {"reliedOn": []} | ({"statusLabel": shown} if shown else {})
            _importing(change).log(EventKind.ITEM_ADVANCED, item.id, facts | more)


@dataclass(frozen=True)
class ImportLink(Action):
    link: Link

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.link.from_id, self.link.to_id)

    async def apply(self, change: Change) -> None:
        add_link(_importing(change), self.link)


@dataclass(frozen=True)
class DropImportedLink(Action):
    link: Link

    def prefetch(self) -> Wanted:
        return want_links([self.link])

    async def apply(self, change: Change) -> None:
        remove_link(_importing(change), self.link)


@dataclass(frozen=True)
class ImportNote(Action):
    item_id: str
    note: ImportedNote
    origin: str

    def prefetch(self) -> Wanted:
        earlier = None if self.note.key is None else (self.item_id, self.note.key)
        return want(Load.ITEM, self.item_id) | want(Load.NOTE, earlier)

    async def apply(self, change: Change) -> None:
        note, state = self.note, change.state
        more = {"import_key": new_items.note_key(note), "created_at": note.created_at or state.now}
        author = _author_of(change, note, self.origin)
        await write_note(author, state.items[self.item_id], note.key, note.body, **more)


@dataclass(frozen=True)
class ImportEvent(Action):
    event: ImportedEvent
    origin: str

    async def apply(self, change: Change) -> None:
        event, author = self.event, _author_of(change, self.event, self.origin)
        author.log(ImportedKind(IMPORTED + event.kind), event.item_id, text=event.detail)


@dataclass(frozen=True)
class ImportPlan(Action):
    slug: str
    markdown: str
    adopted_by: str | None

    async def apply(self, change: Change) -> None:
        stashed = stash(change, self.slug, self.markdown)
        if self.adopted_by:
            adopt(change, stashed, self.adopted_by)


@dataclass(frozen=True)
class ImportMemory(Action):
    under: str | None
    key: str
    body: str

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.under)

    async def apply(self, change: Change) -> None:
        import_key = new_items.note_key(ImportedNote(self.body, self.key))
        await write_memory(change, self.under, self.key, self.body, import_key=import_key)


def _importing(change: Change) -> Change:
    """For every change to an item other than creating it."""
    return replace(change, is_import=True)


def _author_of(change: Change, written: ImportedNote | ImportedEvent, origin: str) -> Change:
    """A name in a file is only a claim. Text that names no author counts as the importer's."""
    if written.claimed_name is None:
        return change
    source = f"named in {origin}, imported by {change.actor.id}"
    reason = f"{source}; {written.remark}" if written.remark else source
    caller = Caller(Verdict.UNCHECKED, reason=reason, claimed_name=written.claimed_name)
    return replace(change, caller=caller)
