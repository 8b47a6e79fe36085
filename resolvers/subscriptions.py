"""Live reads. Each follows the log, so it misses nothing, whichever replica wrote it."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import replace

from strawberry import ID

from workseal.graph.read import feeds, listings, lookups
from workseal.graph.read.history import placements
from workseal.graph.read.long_text import Budget
from workseal.graph.read.pages import Listing
from workseal.graph.read.views import View
from workseal.refusals import Refusal, not_found, require
from workseal.resolvers.roots import subscription
from workseal.rules import events as rules
from workseal.rules.events import EventKind
from workseal.rules.fleet.agents import may_use_channel
from workseal.rules.interests import Interest
from workseal.rules.trust.attribution import Trust
from workseal.schema import names
from workseal.schema.channels import Message, messages_for
from workseal.schema.connections import LARGEST_PAGE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.events import Event
from workseal.schema.inboxes import InboxNote
from workseal.schema.readers import Reader
from workseal.schema.scalars import Seq

Stream = AsyncGenerator[rules.Event, None]


@subscription(Event)
async def events(
    info: Info,
    after_seq: Seq | None = None,
    kinds: list[str] | None = None,
    under: ID | None = None,
    trust: Trust | None = None,
) -> Stream:
    """Every event after `afterSeq` (by default, from now), in order, with none missed. `under`
    keeps those about one item and all that was below it at the time; a move belongs to both places.
    To resume, pass the last `seq` that arrived."""
    reader = open_reader(info, trust)
    names.require_kinds(kinds)
    after = reader.view.workspace.seq if after_seq is None else after_seq
    if under is not None:
        await _require_watchable(reader, under, after)
    async with aclosing(_live(info, trust, after, Interest(kinds, under))) as live:
        async for event in live:
            yield event


@subscription(InboxNote)
async def inbox(info: Info, item_id: ID, trust: Trust | None = None) -> Stream:
    """An item's unread inbox notes, and then each new one. Nothing is acknowledged."""
    await names.require_shown_item(open_reader(info, trust), item_id)
    interest = Interest([EventKind.INBOX_SENT], item_id=item_id)
    async with aclosing(_mail(info, trust, listings.inbox(True), item_id, interest)) as mail:
        async for event in mail:
            yield event


@subscription(Message)
async def messages(info: Info, channel_id: ID, trust: Trust | None = None) -> Stream:
    """A channel's unread messages, and then each new one. Nothing is acknowledged."""
    reader = open_reader(info, trust)
    if (agent := await reader.shown(lookups.CHANNEL, channel_id)) is None:
        raise Refusal(not_found("channel", channel_id))

    def check(view: View) -> None:
        require(may_use_channel(view.caller.actor, agent))

    unread = messages_for(reader, agent, unread=True)
    interest = Interest([EventKind.MESSAGE_SENT], channel_id=channel_id)
    async with aclosing(_mail(info, trust, unread, channel_id, interest, check)) as mail:
        async for event in mail:
            yield event


async def _require_watchable(reader: Reader, item_id: str, after: int) -> None:
    """Refuse an unknown item. A deleted one passes if its deletion comes after event `after`."""
    if await reader.item_or_none(item_id):
        return
    deleted, scope = await reader.shown(lookups.DELETION, item_id), reader.view.caller.scope
    if deleted and deleted.seq > after:
        places = await placements(reader.view, [item_id])
        if scope is None or places.was_within(item_id, deleted.seq, [scope]):
            return
    raise Refusal(await names.why_missing(reader, item_id))


async def _mail(
    info: Info,
    trust: Trust | None,
    unread: Listing[rules.Event],
    owner: str,
    interest: Interest,
    check: Callable[[View], None] | None = None,
) -> Stream:
    context, reader = info.context, open_reader(info, trust)
    last, cursor = await feeds.last_whole(reader.view), None
    while True:
        # Each page has a budget of its own, and is forgotten once it has been sent.
        reader = context.readers[info.path.key] = Reader(replace(reader.view, budget=Budget()))
        page = await Connection(reader, unread, owner, LARGEST_PAGE, cursor).page()
        for event in page.nodes:
            if event.seq <= last:
                yield event
        if not page.has_next_page:
            break
        cursor = page.end_cursor
    async with aclosing(_live(info, trust, last, interest, check)) as live:
        async for event in live:
            yield event


async def _live(
    info: Info,
    trust: Trust | None,
    after: int,
    interest: Interest,
    check: Callable[[View], None] | None = None,
) -> Stream:
    context = info.context
    assert context.access is not None
    feed = context.store.feeds.follow(
        context.access.workspace, context.request.caller, trust, after, interest, context.selected
    )
    async with aclosing(feed) as parts:
        async for view, events in parts:
            if check:
                check(view)
            context.readers[info.path.key] = Reader(view)
            for event in events:
                yield event
