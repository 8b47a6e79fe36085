"""The briefing. It is read through the same loaders, and so the same filter, as any field."""

import asyncio
from dataclasses import dataclass, replace
from typing import TypeVar

from workseal.graph import listings, lookups
from workseal.graph.pages import Listing
from workseal.rules import briefings, items, values
from workseal.rules.briefings import DEFAULT_TOKENS, MOST_TOKENS
from workseal.rules.dependencies import DependencyKind
from workseal.rules.dossiers import Dossier, Sheet, Writer
from workseal.rules.items import ItemText
from workseal.rules.refusals import require
from workseal.rules.roles import Role, triggers_from
from workseal.schema.connections import Connection
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.inboxes import sender_of
from workseal.schema.moves import read_obstacles
from workseal.schema.notes import read_expected_notes
from workseal.schema.orchestration import read_orchestration
from workseal.schema.readers import Reader

T = TypeVar("T")

_MOST_OF_A_KIND = 100
_MOST_OF_A_BLOCKER = 10


@output
class Briefing:
    """One text for the agent that takes an item."""

    text: str = doc("Each line of written text is behind `> | `, under its author and verdict.")
    tokens: int = doc("Its estimated size: a token for every 3.5 characters.")
    omitted_count: int = doc("How many entries were cut or left out, to fit.")
    withheld_count: int = doc("How many records the trust level hid.")


@field(Briefing)
async def briefing(
    root: items.Item, info: Info, max_tokens: int | None = DEFAULT_TOKENS
) -> briefings.Briefing:
    """All that an agent needs to pick this item up, within a budget. Host state appears whole, or
    the field fails as BUDGET_TOO_SMALL."""
    budget = DEFAULT_TOKENS if max_tokens is None else max_tokens
    require(values.within("maxTokens", budget, 1, MOST_TOKENS))
    files = _Files(reader(info))
    dossier = replace(await files.dossier(root), orchestration=await read_orchestration(root, info))
    ids = {by.actor_id for by in dossier.attributions()}
    actors = {actor.id: actor for actor in await files.by.all_shown(lookups.ACTOR, ids)}
    entries = Writer(dossier, actors).entries()
    return briefings.fitted(root.id, entries, budget, files.unread, files.withheld)


@dataclass(slots=True)
class _Files:
    by: Reader
    unread: int = 0
    withheld: int = 0

    async def dossier(self, item: items.Item) -> Dossier:
        by = self.by
        triggers = triggers_from(item.role)
        own, ancestors, blockers, inbox = await asyncio.gather(
            self._own(item),
            self._ancestors(item),
            self._blockers(item),
            self._list(listings.inbox(True), item.id),
        )
        expected = await read_expected_notes(by, item.id)
        moves = await asyncio.gather(
            *(read_obstacles(by, item.id, trigger) for trigger in triggers)
        )
        states = [sheet.state for sheet in (own, *ancestors) if sheet.state]
        seqs = {note.seq for state in states for note in state.notes}
        seqs |= {action.status_seq for state in states for action in state.actions if action.status}
        authors = {
            event.seq: event.attribution for event in await by.all_shown(lookups.EVENT, seqs)
        }
        by_trigger = dict(zip(triggers, moves, strict=True))
        senders = await asyncio.gather(*(sender_of(by, sent) for sent in inbox))
        mail = list(zip(senders, inbox, strict=True))
        return Dossier(own, ancestors, blockers, None, expected, mail, by_trigger, authors)

    async def _own(self, item: items.Item) -> Sheet:
        sheet, notes, turns = await asyncio.gather(
            self._sheet(item),
            self._list(listings.notes(None, False), item.id),
            self.by.shown(lookups.TURNS, item.id),
        )
        handed = {turn.detail.get("noteId") for turn in turns or ()} - {note.id for note in notes}
        notes = notes + await self.by.all_shown(lookups.NOTE, handed)
        return replace(sheet, notes=notes, turns=turns or ())

    async def _ancestors(self, item: items.Item) -> list[Sheet]:
        """Every one, however deep, since any may hold a host's note."""
        line = await self.by.shown(lookups.ANCESTORS, item.id if item.parent_id else None) or []
        self.withheld += line.count(None)
        return await asyncio.gather(*map(self._sheet, filter(None, line)))

    async def _sheet(self, item: items.Item) -> Sheet:
        text, state = await asyncio.gather(
            self.by.shown(lookups.ITEM_TEXT, item.id), self.by.shown(lookups.TASK_STATE, item.id)
        )
        return Sheet(item, text or ItemText(), state)

    async def _blockers(self, item: items.Item) -> list[Sheet]:
        edges = await self._list(listings.dependencies(True, [DependencyKind.BLOCKS]), item.id)
        blockers = await self.by.all_shown(lookups.ITEM, (edge.from_id for edge in edges))
        finished = (blocker for blocker in blockers if blocker.role is Role.TERMINAL)
        return await asyncio.gather(*map(self._conclusions, finished))

    async def _conclusions(self, blocker: items.Item) -> Sheet:
        notes, turns = await asyncio.gather(
            self._list(listings.notes(None, False), blocker.id, _MOST_OF_A_BLOCKER),
            self.by.shown(lookups.TURNS, blocker.id),
        )
        return Sheet(blocker, ItemText(), notes=notes, turns=turns or ())

    async def _list(self, listing: Listing[T], owner: str, most: int = _MOST_OF_A_KIND) -> list[T]:
        connection = Connection(self.by, listing, owner, most, None)
        page, counts = await asyncio.gather(connection.page(), connection.counts())
        self.unread += max(0, counts.total - len(page.nodes))
        self.withheld += counts.withheld
        return page.nodes
