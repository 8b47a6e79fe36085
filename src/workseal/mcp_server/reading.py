"""The tools that change nothing. Their docstrings are what the model reads."""

import json
from typing import Any

from graphql import GraphQLError, OperationDefinitionNode, OperationType, parse

from workseal.client import ItemFilter
from workseal.client.enums import MergeStatus, Role
from workseal.client.pages import TrustedPaging
from workseal.mcp_server.answers import (
    MAX_ROWS,
    MAX_TEXT,
    Lines,
    excerpt,
    item_rows,
    page_summary,
    row,
)
from workseal.mcp_server.session import Session
from workseal.render.errors import Failure
from workseal.render.trust import author
from workseal.render.words import counted, split_names
from workseal.render.work import note_heading
from workseal.text.quoting import QUOTE, own_lines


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
        yield from own_lines(session.client.briefing(item_id, max_tokens=max_tokens).text)
        return
    yield f"You are {session.name}, acting for {session.agent_name}."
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
    role: Role | None = None,
    under: str = "",
    tag: str = "",
    merge_status: MergeStatus | None = None,
    blocked: bool = False,
    limit: int = 20,
    after: str = "",
) -> Lines:
    """List items by title, up to 50 a page, or search items and notes for every word of query.
    With blocked, list those held back. get_context gives an item's text."""
    wanted = queue_filter(under, tag, review=False)
    wanted["roles"] = [role] if role else None
    wanted["merge_statuses"] = [merge_status] if merge_status else None
    if query and blocked:
        raise Failure("Give either query or blocked.")
    if query:
        hits = session.client.search(query, wanted, **paging(min(limit, MAX_ROWS // 2), after))
        for hit in hits.nodes:
            yield from item_rows([hit.item])
            by = author((hit.note or hit.item).attribution)
            yield row(f"  by {by}  {QUOTE}{' '.join(hit.snippet.split())}")
        yield from page_summary(hits, "result")
    else:
        page = (session.client.blocked if blocked else session.client.items)(
            wanted, **paging(limit, after)
        )
        yield from item_rows(page.nodes)
        yield from page_summary(page, "item")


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


TOOLS = (get_context, get_next_item, query_items, query_notes, query_graphql)
