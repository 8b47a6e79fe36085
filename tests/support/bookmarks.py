"""Workseal with one more kind of record, declared here and nowhere else. Run it as `workseal`.

A bookmark is a link on an item, which anyone can star. docs/contributing.md walks through it.
"""

from dataclasses import dataclass, replace
from datetime import datetime

from strawberry import ID
from strawberry.scalars import JSON

from workseal.cli.main import main
from workseal.engine.command import Command
from workseal.records.declaration import REFOLD, RecordKind
from workseal.records.kinds import KINDS
from workseal.refusals import Refusal, not_found
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules.trust.actors import Access
from workseal.rules.trust.attribution import Attribution
from workseal.schema.context import Info, open_reader

ADDED, STARRED = "bookmark.added", "bookmark.starred"


@dataclass(frozen=True)
class Bookmark:
    id: str
    item_id: str
    url: str
    added_at: datetime
    attribution: Attribution
    starred_by: tuple[str, ...] = ()


def folded(events, party_of):
    if not events:
        return None
    added, *stars = events
    by, detail = added.attribution, added.detail
    parties = tuple(party_of(star) for star in stars if star.attribution.trusted)
    return Bookmark(detail["bookmarkId"], added.item_id, detail["url"], by.at, by, parties)


BOOKMARKS = RecordKind(
    name="bookmark",
    type=Bookmark,
    label="Bookmark",
    key="id",
    events=[ADDED, STARRED],
    key_in=lambda event: event.detail["bookmarkId"],
    fold=folded,
    item_edge="MARKS",
    on_withdrawal=REFOLD,
    on_redaction=REFOLD,
)
assert KINDS[-1] is BOOKMARKS

# The rest only gives the test a way to write bookmarks and to read them.


@dataclass(frozen=True)
class AddBookmark(Command[str]):
    item_id: str
    url: str

    access = Access.WORK

    async def apply(self, change):
        item, bookmark_id = await change.item(self.item_id), f"b-{change.next_attribution.seq}"
        event = change.log(ADDED, item.id, {"bookmarkId": bookmark_id}, {"url": self.url})
        change.state.put(BOOKMARKS, folded([event], None))
        return bookmark_id


@dataclass(frozen=True)
class StarBookmark(Command[str]):
    id: str

    access = Access.WORK

    async def apply(self, change):
        bookmark = await change.state.find(BOOKMARKS, self.id)
        if bookmark is None or not await change.item_or_none(bookmark.item_id):
            raise Refusal(not_found("bookmark", self.id))
        change.log(STARRED, bookmark.item_id, {"bookmarkId": self.id})
        starred_by = (*bookmark.starred_by, change.actor.party)
        change.state.put(BOOKMARKS, replace(bookmark, starred_by=starred_by))
        return self.id


@mutation(ID, AddBookmark)
async def add_bookmark(info: Info, item_id: ID, url: str) -> str:
    """Add a link to an item."""
    return (await send(info, AddBookmark(item_id, url))).result


@mutation(ID, StarBookmark)
async def star_bookmark(info: Info, id: ID) -> str:
    """Star a link."""
    return (await send(info, StarBookmark(id))).result


@query(JSON)
async def bookmarks(info: Info, item_id: ID) -> list[object]:
    """Each link of an item, with whether it is trusted and who starred it."""
    found = await open_reader(info).view.working_set().find_all(BOOKMARKS.by("item_id"), item_id)
    return sorted([each.url, each.attribution.trusted, list(each.starred_by)] for each in found)


if __name__ == "__main__":
    main()
