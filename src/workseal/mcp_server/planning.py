"""The tools that create and edit items. Their docstrings are what the model reads."""

from collections.abc import Callable
from typing import Annotated, Any, cast

from pydantic import BaseModel, Field

from workseal.client import NewItem
from workseal.client.enums import DependencyKind
from workseal.mcp_server.answers import MAX_ROWS, Effect, Lines, Tools, first_rows, item_rows
from workseal.mcp_server.session import Session
from workseal.render.errors import Failure
from workseal.render.search import duplicate_lines
from workseal.render.words import counted, split_names, split_paths
from workseal.render.work import dependency_line

_SPLIT: dict[str, Callable[[list[str]], list[str]]] = {
    **dict.fromkeys(("tags", "remove_tags", "replace_tags"), split_names),
    **dict.fromkeys(("paths", "remove_paths"), split_paths),
}
_CLEARABLE = {"description", "replace_tags"}


class Section(BaseModel):
    """A note copied from under a heading of a stashed plan."""

    key: str
    plan: str
    heading: str


class Fields(BaseModel):
    title: str = ""
    description: str = ""
    type: str = ""
    priority: Annotated[int, Field(ge=0, le=4)] | None = None
    tags: list[str] = []
    parent_id: str = ""
    links: list[str] = []
    paths: list[str] = []

    def given(self) -> dict[str, Any]:
        """Return the fields that were given, less the empty ones that a model adds as filler.

        An empty description or replace_tags clears what is there, but not among other filler.
        """
        fields = self.model_dump(exclude_unset=True)
        empty = {name for name, value in fields.items() if value in ("", [])}
        filler = set() if empty <= _CLEARABLE else empty
        return {
            name: _SPLIT[name](value) if name in _SPLIT else value
            for name, value in fields.items()
            if name not in filler
        }


class Changes(Fields):
    remove_tags: list[str] = []
    replace_tags: list[str] = []
    remove_links: list[str] = []
    remove_paths: list[str] = []


class Planned(Fields):
    title: str
    ref: str = ""
    blocked_by: list[str] = []
    notes: list[Section] = []


def create_work_tree(session: Session, items: list[Planned]) -> Lines:
    """Create one item or a whole plan, all or nothing. parent_id and blocked_by take the id of an
    existing item, or the ref of one in this call. Priority 0 is the most urgent, and 2 the
    default. links are URLs or outside ids, and paths the files or globs that it will change."""
    if untitled := [index for index, item in enumerate(items) if not item.title]:
        raise Failure(f"items[{untitled[0]}] needs a title.")
    created = session.client.create_items(cast(NewItem, item.given()) for item in items)
    yield f"Created {counted(len(created), 'item')}, in the order given."
    yield from item_rows(created[:MAX_ROWS])
    if rest := created[MAX_ROWS:]:
        yield f"The ids of the rest: {' '.join(item.id for item in rest)}"
    yield from first_rows([*duplicate_lines(session.client, created)], "Others may repeat too.")


def manage_items(session: Session, item_id: str, changes: Changes) -> Lines:
    """Edit an item. A field that is left out stays, and tags, links and paths are added to those
    that it has."""
    renamed = {"links": "add_links", "tags": "add_tags", "replace_tags": "tags"}
    renamed["paths"] = "add_paths"
    patch = {renamed.get(name, name): value for name, value in changes.given().items()}
    yield from item_rows([session.client.update_item(item_id, **patch)])


def manage_dependencies(
    session: Session,
    from_id: str,
    to_id: str,
    kind: DependencyKind = "BLOCKS",
    remove: bool = False,
) -> Lines:
    """Add or remove the edge that reads `from_id kind to_id`."""
    if remove:
        session.client.remove_dependency(from_id, to_id, kind)
        yield "Removed."
    else:
        yield dependency_line(session.client.add_dependency(from_id, to_id, kind))


TOOLS: Tools = {
    create_work_tree: Effect.ADDS,
    manage_items: Effect.OVERWRITES,
    manage_dependencies: Effect.OVERWRITES,
}
