"""Every list that can be read."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from workseal.graph.queries import narrowed
from workseal.graph.read import long_text
from workseal.graph.read.cursors import END_OF_LOG
from workseal.graph.read.filtered_pages import FilteredListing
from workseal.graph.read.pages import Listing, LogOrder, RankedListing, TreeListing, TwoWayListing
from workseal.graph.read.walks import WalkListing
from workseal.records import decoding, indexing
from workseal.records.kinds import AGENTS, CLAIMS, LEASES
from workseal.records.rows import Row, maybe
from workseal.rules.config.model import Config
from workseal.rules.config.workflows import approval_keys
from workseal.rules.events import Event
from workseal.rules.fleet.agents import Agent, AgentFilter
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.reviews import awaits_review
from workseal.rules.work.claims import Claim
from workseal.rules.work.dependencies import Dependency, DependencyKind
from workseal.rules.work.evaluator import needs_no_more_from
from workseal.rules.work.filters import ItemFilter
from workseal.rules.work.items import Item, ItemOrder, Queue, is_id
from workseal.rules.work.leases import Lease
from workseal.rules.work.notes import Note
from workseal.rules.work.obstacles import not_independent
from workseal.rules.work.queue_search import search_for
from workseal.rules.work.readiness import EARLIEST, LATEST, queues_for
from workseal.rules.work.roles import Role
from workseal.rules.work.situations import Situation
from workseal.rules.work.snapshots import Snapshot
from workseal.rules.work.stalls import is_stalled
from workseal.rules.work.walks import Way
from workseal.text import search as words

# The property that each order sorts by, and a value before the first row's.
_ORDERS: dict[ItemOrder, tuple[str, int | datetime]] = {
    ItemOrder.OLDEST: ("created_at", EARLIEST),
    ItemOrder.NEWEST: ("created_at", LATEST),
    ItemOrder.PRIORITY: ("priority", -1),
    ItemOrder.RECENTLY_UPDATED: ("updated_at", LATEST),
}

_BEYOND_ANY_COUNT = 2**30
_UNDER_WAY = {Role.WORK, Role.REVIEW, Role.BLOCKED}  # Few items are in these, at any size.


@dataclass(frozen=True, slots=True)
class Hit:
    item_id: str
    note: Note | None
    score: float
    texts: list[str | None]
    wanted: str

    @property
    def snippet(self) -> str:
        return words.snippet("\n".join(filter(None, self.texts)), words.stems_in(self.wanted))


def _given(**arguments: Hashable) -> tuple[tuple[str, Hashable], ...]:
    return tuple(arguments.items())


def narrowing(wanted: ItemFilter | None) -> tuple[bool, tuple[Role, ...] | None]:
    """Whether its items can be found without reading all the rest, and if by role, the roles."""
    if wanted is None:
        return False, None
    few_roles = wanted.roles if _UNDER_WAY.issuperset(wanted.roles or Role) else None
    names = (wanted.ids is not None, wanted.parent_id, wanted.under, wanted.claimed_by)
    return bool(few_roles) or any(names), few_roles


def items(wanted: ItemFilter | None, order: ItemOrder) -> Listing[Item]:
    by, first = _ORDERS[order]
    is_narrow, few_roles = narrowing(wanted)
    queries = (f"items/{order.lower()}", "items/count")
    if is_narrow:
        queries = ("items/narrowed", "items/narrowed_count")
    arguments = _given(filter=wanted, by=by, descending=first is LATEST, few_roles=few_roles)
    return Listing(*queries, decoding.item, (first, 0), arguments, order)


def ready(wanted: ItemFilter | None, caller: Actor | None) -> Listing[Item]:
    """Only a rule can tell whether the caller could give a review, so those are filtered here."""
    queues = tuple(queues_for(wanted))
    way = search_for(wanted, caller.confined_to if caller else None)
    arguments = _given(filter=wanted, queues=queues, search=way)
    page, start = narrowed("ready/page") if way else "ready/page", (-1, 0)
    if Queue.REVIEW not in queues and way:
        whole = _given(
            search=replace(way, reach=0), after=start, limit=_BEYOND_ANY_COUNT, filtered=True
        )
        count = "ready/narrowed_count"
        return Listing(page, count, decoding.item, start, arguments, "ready/page", whole)
    if Queue.REVIEW not in queues:
        return Listing(page, "ready/count", decoding.item, start, arguments)
    for_review = FilteredListing.of(
        page,
        decoding.item,
        start,
        arguments,
        lambda situation, _: (
            not (
                needs_no_more_from(situation, caller)
                or (caller and not_independent(situation, caller))
            )
        ),
    )
    return replace(for_review, order="ready/page")


def blocked(wanted: ItemFilter | None) -> Listing[Item]:
    arguments = _given(filter=wanted)
    return Listing("stalls/blocked", "stalls/blocked_count", decoding.item, (0,), arguments)


def gated() -> Listing[Item]:
    return Listing("stalls/gated", "stalls/gated_count", decoding.item)


def stalled(wanted: ItemFilter | None) -> Listing[Item]:
    return FilteredListing.of(
        "stalls/begun",
        decoding.item,
        (0,),
        _given(filter=wanted),
        lambda situation, _: is_stalled(situation),
    )


def children() -> Listing[Item]:
    return Listing("items/children", "items/children_count", decoding.item)


def traversal(way: Way, depth: int | None, wanted: ItemFilter | None) -> Listing[Item]:
    if way in (Way.ANCESTORS, Way.DESCENDANTS):
        arguments = _given(way=way, depth=depth, filter=wanted, everything=False)
        return TreeListing("traversal/page", "traversal/count", decoding.item, (0, 0), arguments)
    return WalkListing.along(way, depth, wanted)


def dependencies(incoming: bool, kinds: Sequence[DependencyKind] | None) -> Listing[Dependency]:
    arguments = _given(incoming=incoming, kinds=None if kinds is None else tuple(kinds))
    return Listing("dependencies/page", "dependencies/count", decoding.dependency, (0,), arguments)


def notes(key: str | None, superseded: bool) -> Listing[Note]:
    arguments = _given(key=key, superseded=superseded)
    return Listing("notes/page", "notes/count", decoding.note, (0,), arguments)


def notes_then(then: Snapshot, valid_at: datetime) -> Listing[Note]:
    arguments = _given(
        superseded=False,
        then=then.seq,
        superseded_then=then.superseded,
        valid_at=valid_at,
        written_by=then.at if then.is_before_import else None,
    )
    return Listing("notes/page", "notes/count", decoding.note, (0,), arguments)


def notes_everywhere(
    order: LogOrder,
    *,
    superseded: bool,
    is_under: bool = False,
    is_of_actor: bool = False,
    actor_id: str | None = None,
    key: str | None = None,
    since: datetime | None = None,
) -> Listing[Note]:
    """Its owner is the item if `is_under`, or else the actor if `is_of_actor`, or else the key."""
    name = (
        "under" if is_under else "of_actor" if is_of_actor else "all" if key is None else "of_key"
    )
    return TwoWayListing(
        f"notes/{name}",
        f"notes/{name}_count",
        decoding.note,
        arguments=_given(actor_id=actor_id, key=key, superseded=superseded),
        low=(since or EARLIEST, 0),
        high=(LATEST, END_OF_LOG),
    ).in_order(order)


def review_queue(config: Config) -> Listing[Note]:
    def awaits(situation: Situation, row: Row) -> bool:
        note = situation.notes.get(row["key"])
        return note is not None and awaits_review(situation.workflow.rule_for(note.key), note)

    arguments = _given(keys=approval_keys(config))
    return FilteredListing.of("reviews/candidates", decoding.note, (0,), arguments, awaits)


def doubted_notes(actor_ids: tuple[str, ...], since: int) -> Listing[Note]:
    arguments = _given(actor_ids=actor_ids, since=since)
    return Listing("impact/notes", "impact/notes_count", decoding.note, (0,), arguments)


def doubted_items(actor_ids: tuple[str, ...], since: int, which: str) -> Listing[Item]:
    arguments = _given(actor_ids=actor_ids, since=since, list=which)
    return Listing("impact/items", "impact/items_count", decoding.item, (0,), arguments)


def claims() -> Listing[Claim]:
    return Listing("claims/page", "claims/count", CLAIMS.codec.decode)


def live_claims() -> Listing[Claim]:
    return Listing("claims/all_live", "claims/all_live_count", CLAIMS.codec.decode)


def leases_at(at: datetime, resource: str | None) -> Listing[Lease]:
    arguments = _given(at=at, resource=resource)
    return Listing("leases/at", "leases/at_count", LEASES.codec.decode, (0,), arguments)


def lease_history(resource: str | None, item_id: str | None) -> Listing[Lease]:
    arguments = _given(resource=resource, item_id=item_id)
    return Listing("leases/history", "leases/history_count", LEASES.codec.decode, (0,), arguments)


def actors(*, expired: bool) -> Listing[Actor]:
    return Listing("actors/page", "actors/count", decoding.actor, (0,), _given(expired=expired))


def agents(wanted: AgentFilter, *, available: bool = False) -> Listing[Agent]:
    arguments = _given(filter=wanted, available=available)
    return Listing("agents/page", "agents/count", AGENTS.codec.decode, (0,), arguments)


def inbox(unread: bool) -> Listing[Event]:
    return Listing("mail/inbox", "mail/inbox_count", decoding.event, (0,), _given(unread=unread))


def messages(unread: bool, party: str) -> Listing[Event]:
    arguments = _given(unread=unread, party=party)
    return Listing("mail/messages", "mail/messages_count", decoding.event, (0,), arguments)


def events(
    order: LogOrder = LogOrder.OLDEST,
    *,
    of_item: bool,
    is_under: bool = False,
    is_scoped: bool = False,
    actor_id: str | None = None,
    kinds: Sequence[str] | None = None,
    since: datetime | None = None,
    after_seq: int = 0,
) -> Listing[Event]:
    """Its owner is the item if `of_item` or `is_under`, or else the actor if one is given."""
    name = "under" if is_under else "of_item" if of_item else actor_id and "of_actor"
    name = name or ("scoped" if is_scoped else None)
    queries = (
        (f"events/{name}", f"events/{name}_count") if name else ("events/page", "events/count")
    )
    wanted = None if kinds is None else tuple(kinds)
    listing = TwoWayListing(
        *queries,
        decoding.event,
        arguments=_given(actor_id=actor_id, kinds=wanted, since=since),
        text_fields=long_text.OF_EVENTS,
        low=(after_seq,),
        high=(END_OF_LOG,),
    ).in_order(order)
    # A cursor of the log holds whether or not its reader has a scope.
    return replace(listing, order=listing.page_query.replace("events/scoped", "events/page"))


def search(workspace: str, text: str, wanted: ItemFilter | None, count_items: bool) -> Listing[Hit]:
    def hit(row: Row) -> Hit:
        note = maybe(decoding.note, row["note"])
        return Hit(row["item_id"], note, row["score"], [note.body] if note else row["texts"], text)

    query = f"+realm:{indexing.realm(workspace)}^0 {words.query(text)}"
    if is_id(text.strip()):  # The item of that id comes before those that mention it.
        query += f' realm:"id={text.strip()}"^100'
    count = "search/count_items" if count_items else "search/count"
    arguments = _given(query=query, filter=wanted)
    return RankedListing("search/page", count, hit, (), arguments, text_fields=long_text.OF_HITS)
