"""What the resolvers of one request share."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Protocol

import strawberry
from graphql import FieldNode, FragmentDefinitionNode, FragmentSpreadNode, InlineFragmentNode

from workseal.engine.jobs import Request
from workseal.graph.read.long_text import Budget
from workseal.graph.read.views import View
from workseal.graph.store import Store
from workseal.graph.workspaces import CallerAccess
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Trust
from workseal.schema.readers import Reader


class Identities(Protocol):
    """What the server knows about keys. Each check raises a `Refusal`."""

    @property
    def operators(self) -> list[Actor]: ...

    def check_actor_id(self, actor_id: str) -> None: ...

    async def check_note(
        self, signature: str, *, author: str, workspace: str, item: str, key: str | None, body: str
    ) -> str:
        """Gives the public key that it was signed with."""


@dataclass(slots=True)
class Context:
    store: Store
    identities: Identities
    workspace: str
    request: Request
    access: CallerAccess | None  # A mutation may do without: the writer checks under the lock.
    # Done once the caller has closed its connection. A socket cancels its operations instead.
    gone: asyncio.Future[None] = field(default_factory=asyncio.Future)
    readers: dict[str | int, Reader] = field(default_factory=dict)  # By root field.
    has_written: bool = False
    waiting_since: float | None = None  # When a claim of this request first had to wait.
    selected: frozenset[str] | None = None  # The names of all the fields in its document.
    budget: Budget = field(default_factory=Budget)

    @property
    def operator_ids(self) -> set[str]:
        return {operator.id for operator in self.identities.operators}


Info = strawberry.Info[Context, None]


def open_reader(info: Info, trust: Trust | None = None) -> Reader:
    """Make the view of a query's root field."""
    context, access = info.context, info.context.access
    assert access is not None
    workspace = access.workspace
    trust = trust or workspace.default_trust
    view = View(
        context.store.database,
        workspace,
        access.caller,
        trust,
        datetime.now(UTC),
        assumption=access.assumption,
        model=context.store.model,
        selects_text=context.request.selects_text,
        selected=context.selected,
        budget=context.budget,
    )
    reader = context.readers[info.path.key] = Reader(view)
    return reader


def reader(info: Info) -> Reader:
    """The reader that this field's root field made. Every field below that one uses it."""
    path = info.path
    while path.prev:
        path = path.prev
    return info.context.readers[path.key]


def selects_bare(info: Info, name: str) -> bool:
    """Whether this field directly selects one of that name with no arguments."""
    selected = info._raw_info.field_nodes[0].selection_set
    nodes = selected.selections if selected else ()
    return any(isinstance(n, FieldNode) and n.name.value == name and not n.arguments for n in nodes)


def selected_at(info: Info, *path: str) -> set[str]:
    """The names of the fields that are selected at this path below the field, fragments spread."""
    raw = info._raw_info

    def below(
        nodes: Iterable[FieldNode | InlineFragmentNode | FragmentDefinitionNode],
    ) -> list[FieldNode]:
        found: list[FieldNode] = []
        for node in (
            inner for n in nodes if n.selection_set for inner in n.selection_set.selections
        ):
            if isinstance(node, FieldNode):
                found.append(node)
            elif isinstance(node, InlineFragmentNode):
                found += below([node])
            elif isinstance(node, FragmentSpreadNode):
                found += below([raw.fragments[node.name.value]])
        return found

    fields = below(raw.field_nodes)
    for name in path:
        fields = below(node for node in fields if node.name.value == name)
    return {node.name.value for node in fields}
