"""The tools for shaping the plan. Their docstrings are what the model reads."""

from typing import Any, Literal, cast

from pydantic import BaseModel, ConfigDict

from workseal.cli import views
from workseal.client import NewItem
from workseal.client.enums import DependencyKind
from workseal.mcp_server.answers import MOST_ROWS, Lines, item_rows
from workseal.mcp_server.seat import Seat


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")  # A misspelt field must not be lost in silence.

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)


class Section(_Strict):
    """A note copied from under a heading of a stashed plan."""

    key: str
    plan: str
    heading: str


class Fields(_Strict):
    title: str = ""
    description: str = ""
    type: str = ""
    priority: Literal[0, 1, 2, 3, 4] = 2
    tags: list[str] = []
    parent_id: str = ""


class Planned(Fields):
    title: str
    ref: str = ""
    blocked_by: list[str] = []
    notes: list[Section] = []


def create_work_tree(seat: Seat, items: list[Planned]) -> Lines:
    """Create one item or a whole plan, all or nothing. parent_id and blocked_by take the id of an
    existing item, or the ref of one in this call. Priority 0 is the most urgent."""
    created = seat.client.create_items(cast(NewItem, item.given()) for item in items)
    yield f"Created {views.counted(len(created), 'item')}, in the order given."
    yield from item_rows(created[:MOST_ROWS])
    if rest := created[MOST_ROWS:]:
        yield f"The ids of the rest: {' '.join(item.id for item in rest)}"


def manage_items(seat: Seat, item_id: str, changes: Fields) -> Lines:
    """Edit an item. A field that is left out stays."""
    yield from item_rows([seat.client.update_item(item_id, **changes.given())])


def manage_dependencies(
    seat: Seat, from_id: str, to_id: str, kind: DependencyKind = "BLOCKS", remove: bool = False
) -> Lines:
    """Add or remove the edge that reads `from_id kind to_id`."""
    if remove:
        seat.client.remove_dependency(from_id, to_id, kind)
        yield "Removed."
    else:
        yield views.edge(seat.client.add_dependency(from_id, to_id, kind))


TOOLS = (create_work_tree, manage_items, manage_dependencies)
