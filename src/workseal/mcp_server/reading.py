"""The tools that change nothing. Their docstrings are what the model reads."""

import json
from collections.abc import Sequence
from typing import Any, cast, get_args

from graphql import GraphQLError, OperationDefinitionNode, OperationType, parse

from workseal.client import ItemFilter, SearchHit
from workseal.client.enums import MergeStatus, Outcome, Role, Way
from workseal.client.pages import TrustedPaging
from workseal.client.wire import Json, api_name
from workseal.mcp_server.answers import (
    MAX_ROWS,
    MAX_TEXT,
    Effect,
    Lines,
    Tools,
    excerpt,
    first_rows,
    item_rows,
    page_summary,
    row,
)
from workseal.mcp_server.arguments import value_of
from workseal.mcp_server.session import Session
from workseal.render.errors import Failure
from workseal.render.search import NEAREST, by_item, nearest
from workseal.render.trust import author
from workseal.render.words import counted, split_names
from workseal.render.work import edge_line, note_heading, path_lines
from workseal.text.quoting import QUOTE, own_lines

_DEEPEST_FILTER = 20
_FILTER_MEMBERS: Json = {
    **{name: {"type": "string"} for name in ("ids", "types", "tags")},
    "priorities": {"type": "integer"},
    "roles": {"type": "string", "enum": get_args(Role)},
    "outcomes": {"type": "string", "enum": get_args(Outcome)},
    "mergeStatuses": {"type": "string", "enum": get_args(MergeStatus)},
}
_FILTER_FIELDS: Json = {
    **{name: {"type": "array", "items": member} for name, member in _FILTER_MEMBERS.items()},
    "complexityMax": {"type": "integer"},
    "topLevel": {"type": "boolean"},
}


def paging(limit: int, after: str) -> TrustedPaging:
    first = max(1, min(limit, MAX_ROWS))
    return TrustedPaging(first=first, after=after or None, count_total=True, count_withheld=True)


def queue_filter(under: str, tag: str, review: bool) -> ItemFilter:
    roles: list[Role] | None = ["REVIEW"] if review else None
    return ItemFilter(under=under or None, tags=split_names([tag]) or None, roles=roles)


def get_context(session: Session, item_id: str = "", max_tokens: int = 4000) -> Lines:
    """With item_id, its briefing: the goal, the host's constraints, notes written and owed, unread
    inbox notes and your next moves. Without, who you are and what you hold."""
    if item_id:
        yield from own_lines(session.client.briefing(item_id, max_tokens=max_tokens or None).text)
        return
    yield f"You are {session.identity.holder.name}, acting for {session.agent.name}."
    held = [each.item_id for each in session.held_items()]
    yield f"You hold {counted(len(held), 'item')}."
    if held:
        yield from item_rows(session.client.items({"ids": held}, first=MAX_ROWS).nodes)
    ready = session.client.ready(first=0, count_total=True).total_count
    yield f"Ready to claim: {counted(ready or 0, 'item')}."


def get_next_item(
    session: Session,
    under: str = "",
    tag: str = "",
    review: bool = False,
    limit: int = 5,
    after: str = "",
) -> Lines:
    """List what is ready, most urgent first, without claiming it. With review, the items that you
    could review. under is an ancestor's id, and the tag `a,b` matches either."""
    page = session.client.ready(queue_filter(under, tag, review), **paging(limit, after))
    yield from item_rows(page.nodes)
    yield from page_summary(page, "ready item")


def query_items(
    session: Session,
    query: str = "",
    similar: str = "",
    role: Role | None = None,
    under: str = "",
    tag: str = "",
    merge_status: MergeStatus | None = None,
    blocked: bool = False,
    filter: dict[str, Any] | None = None,
    around: str = "",
    freed_by: str = "",
    path: list[str] | None = None,
    limit: int = 20,
    after: str = "",
) -> Lines:
    """List items by title, up to 50 a page, or search items and notes for every word of query.
    similar takes a whole report or question instead.
    With blocked, list those held back. filter is a GraphQL ItemFilter: and, or, not, metadata {key,
    equals}, createdBy, workedBy, outcomes, topLevel, finishedSince... Or else ask about ids: around
    gives an item's neighbours and edges, freed_by what finishing it makes ready, and path [A, B]
    why B waits for A. get_context gives an item's text."""
    is_list = any((query, similar, role, under, tag, merge_status, blocked, filter))
    if sum(map(bool, (is_list, around, freed_by, path))) > 1:
        raise Failure("Give around, freed_by or path alone.")
    if around:
        yield from _neighbourhood(session, around)
    elif path:
        yield from _path(session, path)
    elif freed_by:
        page = session.client.would_free(freed_by, **paging(limit, after))
        yield from item_rows(page.nodes)
        yield from page_summary(page, "item")
    else:
        wanted = queue_filter(under, tag, review=False)
        wanted["roles"] = [role] if role else None
        wanted["merge_statuses"] = [merge_status] if merge_status else None
        wanted["and_"] = [cast(ItemFilter, _understood(filter))] if filter else None
        if similar and (query or blocked):
            raise Failure("Give only one of query, similar and blocked.")
        if similar:
            yield from _similar(session, similar, wanted, limit, after)
        else:
            yield from _list(session, query, wanted, blocked, limit, after)


def _understood(filter: Any, depth: int = 0) -> Any:
    """Read a filter's values as arguments are read. The server refuses what is still wrong."""
    if depth > _DEEPEST_FILTER or not isinstance(filter, dict | list):
        return filter
    if isinstance(filter, list):
        return [_understood(each, depth + 1) for each in filter]
    read = dict(filter)
    for name, value in filter.items():
        if schema := _FILTER_FIELDS.get(api_name(name)):
            read[name] = value_of(value, schema, f"filter.{name}")
        elif name != "metadata":
            read[name] = _understood(value, depth + 1)
    return {name: value for name, value in read.items() if value not in (None, "")}


def _list(
    session: Session, query: str, wanted: ItemFilter, blocked: bool, limit: int, after: str
) -> Lines:
    if query and blocked:
        raise Failure("Give either query or blocked.")
    if query:
        yield from _search(session, query, wanted, min(limit, MAX_ROWS // 2), after)
    else:
        page = (session.client.blocked if blocked else session.client.items)(
            wanted, **paging(limit, after)
        )
        yield from item_rows(page.nodes)
        yield from page_summary(page, "item")


def _search(session: Session, query: str, wanted: ItemFilter, limit: int, after: str) -> Lines:
    hits = session.client.search(query, wanted, **paging(limit, after))
    yield from _hit_rows(hits.nodes)
    yield from page_summary(hits, "result")
    if not (hits.nodes or after) and (offered := nearest(session.client, query, wanted).nodes):
        yield NEAREST
        yield from _hit_rows(offered)


def _similar(session: Session, text: str, wanted: ItemFilter, limit: int, after: str) -> Lines:
    hits = session.client.similar(text, wanted, **paging(min(limit, MAX_ROWS // 2), after))
    yield from _hit_rows(hits.nodes)
    yield from page_summary(hits, "similar item")


def _hit_rows(hits: Sequence[SearchHit]) -> Lines:
    for group in by_item(hits):
        yield from item_rows([group[0].item])
        for hit in group:
            by = author((hit.note or hit.item).attribution)
            yield row(f"  by {by}  {QUOTE}{' '.join(hit.snippet.split())}")


def _neighbourhood(session: Session, item_id: str) -> Lines:
    found = session.client.subgraph(item_id, get_args(Way), depth=1)
    items = found.items[:MAX_ROWS]
    ids = {item.id for item in items}
    edges = [edge for edge in found.edges if edge.from_id in ids and edge.to_id in ids]
    edges.sort(key=lambda edge: item_id not in (edge.from_id, edge.to_id))  # Its own come first.
    yield from item_rows(items)
    yield from first_rows([*map(edge_line, edges)], "`subgraph` in query_graphql has all.")
    yield f"Showing {len(items)} of {counted(len(found.items), 'item')}."


def _path(session: Session, ends: list[str]) -> Lines:
    if len(ends) != 2:
        raise Failure("path takes two ids, [A, B], and says why B waits for A.")
    lines = [*path_lines(session.client.path(*ends), *ends)]
    yield from first_rows(lines, "Ask again, from the last item shown.")


def query_notes(
    session: Session, item_id: str, key: str = "", limit: int = 5, after: str = "", offset: int = 0
) -> Lines:
    """Read an item's current notes, or the one with this key. offset skips that many characters of
    each."""
    page = session.client.notes(item_id, key=key or None, **paging(limit, after))
    start, share = max(offset, 0), MAX_TEXT // max(len(page.nodes), 1)
    for note in page.nodes:
        yield note_heading(note)
        yield from excerpt(note.body[start:], share, f"Go on with offset={start + share}.")
    yield from page_summary(page, "note")


def query_graphql(session: Session, query: str, variables: dict[str, Any] | None = None) -> Lines:
    """Run any GraphQL query, introspection too, for what the other tools don't show. It can't
    write."""
    try:
        definitions = parse(query, max_tokens=10_000).definitions
    except (GraphQLError, RecursionError) as error:
        raise Failure(f"That is not GraphQL: {str(error).splitlines()[0]}") from None
    operations = {d.operation for d in definitions if isinstance(d, OperationDefinitionNode)}
    if operations != {OperationType.QUERY}:
        raise Failure("This tool runs queries alone.", "Make changes with the other tools.")
    data = session.client.execute(query, variables)
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    yield from excerpt(text, MAX_TEXT, "Select fewer fields, or lower `first`.")


TOOLS: Tools = dict.fromkeys(
    (get_context, get_next_item, query_items, query_notes, query_graphql), Effect.READS
)
