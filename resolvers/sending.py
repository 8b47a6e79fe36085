"""Takes a mutation's command to the writer, and helps to turn its result into an answer."""

import asyncio
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar, cast

from workseal.engine.command import Command
from workseal.engine.jobs import Applied, Job, SpendProof
from workseal.graph.read import lookups
from workseal.graph.read.lookups import Lookup
from workseal.graph.read.views import View
from workseal.refusals import Code, Obstacle, Refusal, require
from workseal.rules.trust.attribution import Trust
from workseal.rules.trust.callers import Caller
from workseal.rules.work.items import Item
from workseal.rules.work.notes import Note
from workseal.rules.workspaces import Workspace
from workseal.schema.context import Context, Info
from workseal.schema.readers import Reader

R = TypeVar("R")
T = TypeVar("T")

_AT_HAND: dict[type | None, Lookup[Any]] = {
    each.record_type: each
    for each in cast(
        list[Lookup[Any]],
        [lookups.ITEM, lookups.ITEM_TEXT, lookups.NOTE, lookups.ACTOR, lookups.ORCHESTRATION],
    )
}


async def send(info: Info, command: Command[R], workspace: str | None = None) -> "Done[R]":
    """Returns once it is committed. By default it goes to the workspace of the request."""
    applied = await write(info, command, workspace)
    store, name = info.context.store, applied.workspace.name
    large = None if command.is_dry_run else applied.workspace.large_change
    while large and (closed := applied.workspace.large_change) and closed.id == large.id:
        await asyncio.shield(store.upkeep.finish(name))
        opened = (await store.workspaces.access_of(name, applied.caller)).workspace
        store.waiting.notice(name, opened.seq)
        applied = replace(applied, workspace=opened)
    return Done(info, applied)


async def write(info: Info, command: Command[R], workspace: str | None = None) -> Applied[R]:
    context = info.context
    require(*command.check())
    writer, name = context.store.writer, workspace or context.workspace
    try:
        command = await command.prepare(_Services(context))
    except Refusal:  # It might pass if it were sent again, so its proof must be spent.
        with suppress(Refusal):
            await writer.write(name, job_of(info, SpendProof()))
        raise
    applied = await writer.write(name, job_of(info, command), context.gone)
    context.store.waiting.notice(applied.workspace.name, applied.workspace.seq)
    context.has_written |= not command.is_dry_run
    return applied


def job_of(info: Info, command: Command[R]) -> Job[R]:
    return Job(command, info.context.request, str(info.path.key))


@dataclass(frozen=True, slots=True)
class Done(Generic[R]):
    """A committed command. It has the records that it wrote. For a repeat, they are read again."""

    info: Info
    applied: Applied[R]

    @property
    def result(self) -> R:
        return self.applied.result

    def reader(self, own_items: Sequence[str] = (), own_notes: Sequence[str] = ()) -> Reader:
        """Make the answer's reader. It shows `own_items` and `own_notes` even if withheld."""
        applied, context = self.applied, self.info.context
        trust = applied.workspace.default_trust
        # A trusted item needs no exception, and views with none can share their queries.
        own = self._withheld(own_items), tuple(own_notes)
        store, workspace, caller = context.store, applied.workspace, applied.caller
        view = View(store.database, workspace, caller, trust, applied.now, *own, model=store.model)
        reader = context.readers[self.info.path.key] = Reader(view, store.shared_lookups)
        items, own_ids = self._written(lookups.ITEM).values(), set(own_items)
        sees_all = view.may_read and applied.caller.scope is None
        shown = {i.id: i for i in items if i.id in own_ids or (i.trusted and sees_all)}
        texts = self._written(lookups.ITEM_TEXT)
        for kind, records in applied.at_hand.items():
            reader.know(_AT_HAND[kind], records)
        reader.know(lookups.ITEM, shown)
        reader.know(lookups.ITEM_TEXT, {key: text for key, text in texts.items() if key in shown})
        return reader

    def _withheld(self, ids: Sequence[str]) -> tuple[str, ...]:
        items = {**self.applied.at_hand.get(Item, {}), **self._written(lookups.ITEM)}
        return tuple(each for each in ids if not (each in items and items[each].trusted))

    async def item_even_if_withheld(self, item_id: str) -> Item:
        return await self.reader(own_items=[item_id]).item(item_id)

    async def own_note(self, note_id: str) -> Note:
        return await self.record(lookups.NOTE, note_id, self.reader(own_notes=[note_id]))

    async def record(self, lookup: Lookup[T], key: Hashable, reader: Reader | None = None) -> T:
        """A record that the command wrote."""
        if (record := await self.record_or_none(lookup, key, reader)) is None:
            message = (
                "This request was carried out earlier, and what it made has since been deleted."
            )
            raise Refusal(
                Obstacle(Code.NOT_FOUND, message, "Send it with a new key to do it again.")
            )
        return record

    async def record_or_none(
        self, lookup: Lookup[T], key: Hashable, reader: Reader | None = None
    ) -> T | None:
        reader = reader or self.reader()
        return self._written(lookup).get(key) or await reader.shown(lookup, key)

    async def records(self, lookup: Lookup[T], keys: Iterable[Hashable]) -> list[T]:
        reader = self.reader()
        return [await self.record(lookup, key, reader) for key in keys]

    def _written(self, lookup: Lookup[T]) -> Mapping[Any, T]:
        return self.applied.written.get(lookup.record_type, {}) if lookup.record_type else {}


@dataclass(frozen=True, slots=True)
class _Services:
    """The engine's `Services`, for one request."""

    context: Context

    @property
    def workspace(self) -> str:
        return self.context.workspace

    def check_actor_id(self, actor_id: str) -> None:
        self.context.identities.check_actor_id(actor_id)

    async def check_signature(
        self, signature: str, item_id: str, key: str | None, body: str
    ) -> str:
        author = self.context.request.caller.subject or ""
        return await self.context.identities.check_note(
            signature, author=author, workspace=self.workspace, item=item_id, key=key, body=body
        )

    async def admitted(self, workspace: str) -> tuple[Workspace, Caller]:
        context = self.context
        access = await context.store.workspaces.access_of(workspace, context.request.caller)
        return access.workspace, access.caller

    async def item_in(self, workspace: Workspace, caller: Caller, item_id: str) -> Item:
        view = View(self.context.store.database, workspace, caller, Trust.ANY, datetime.now(UTC))
        return await Reader(view).item(item_id)
