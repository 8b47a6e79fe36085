"""Declares root fields, and takes a mutation to the writer and back."""

from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from workseal.graph.change import Change
from workseal.graph.commands import Command, Job, Outcome
from workseal.graph.facts import Wanted
from workseal.graph.read import lookups
from workseal.graph.read.lookups import Lookup
from workseal.graph.read.views import View
from workseal.refusals import Code, Obstacle, Refusal
from workseal.resolvers.steps.following import followed
from workseal.rules.trust.actors import Access
from workseal.rules.trust.callers import admit_write
from workseal.rules.work.items import Item
from workseal.rules.work.notes import Note
from workseal.schema.context import Info
from workseal.schema.declare import described, field
from workseal.schema.readers import Reader

T = TypeVar("T")

QUERIES: list[Any] = []
SUBSCRIPTIONS: list[Any] = []
MUTATIONS: list[Any] = []

_ACCESS: dict[str, Access | None] = {}


def query(graphql_type: Any) -> Callable[[Any], None]:
    return lambda resolver: QUERIES.append(field(graphql_type)(resolver))


def subscription(graphql_type: Any) -> Callable[[Any], None]:
    return lambda resolver: SUBSCRIPTIONS.append(
        field(graphql_type, is_subscription=True)(resolver)
    )


def mutation(
    graphql_type: Any, needs: Access, *, quarantine: bool = False
) -> Callable[[Any], None]:
    """`needs` is both enforced and put in the description, so that the two can't differ."""

    def declare(resolver: Any) -> None:
        _ACCESS[resolver.__name__] = None if quarantine else needs
        others = " Where the workspace has a quarantine, anyone may." if quarantine else ""
        description = f"{described(resolver)} Needs {needs} access.{others}"
        MUTATIONS.append(field(graphql_type, description=description)(resolver))

    return declare


@dataclass(frozen=True, slots=True)
class Done:
    """A committed command. If it was a repeat, its records are read afresh."""

    info: Info
    outcome: Outcome

    @property
    def result(self) -> Any:
        return self.outcome.result

    def reader(self, own_items: Sequence[str] = (), own_notes: Sequence[str] = ()) -> Reader:
        """Make the view of the answer. It shows the caller's own records whatever their verdict."""
        outcome, context = self.outcome, self.info.context
        trust = outcome.workspace.default_trust
        own = tuple(own_items), tuple(own_notes)
        view = View(
            context.store.database, outcome.workspace, outcome.caller, trust, outcome.now, *own
        )
        reader = context.readers[self.info.path.key] = Reader(view)
        written, own_ids = outcome.written.get(lookups.ITEM, {}), set(own_items)
        sees_all = view.may_read and outcome.caller.scope is None
        shown = {i.id: i for i in written.values() if i.id in own_ids or (i.trusted and sees_all)}
        texts = outcome.written.get(lookups.ITEM_TEXT, {})
        reader.know(lookups.ITEM, shown)
        reader.know(lookups.ITEM_TEXT, {key: text for key, text in texts.items() if key in shown})
        return reader

    async def own_item(self, item_id: str) -> Item:
        return await self.reader(own_items=[item_id]).item(item_id)

    async def own_note(self, note_id: str) -> Note:
        return await self.record(lookups.NOTE, note_id, self.reader(own_notes=[note_id]))

    async def record(self, lookup: Lookup[T], key: Hashable, reader: Reader | None = None) -> T:
        """A record that the command wrote."""
        reader = reader or self.reader()
        record = self.outcome.written.get(lookup, {}).get(key) or await reader.shown(lookup, key)
        if record is None:
            message = (
                "This request was carried out earlier, and what it made has since been deleted."
            )
            raise Refusal(
                Obstacle(Code.NOT_FOUND, message, "Send it with a new key to do it again.")
            )
        return record


async def write(
    info: Info,
    apply: Callable[[Change], Awaitable[Any]],
    wants: Wanted | None = None,
    workspace: str | None = None,
    **options: Any,
) -> Done:
    """Run `apply` under the write lock. `wants` names facts to load with the batch's."""
    command = Command(followed(apply), _ACCESS[info.python_name], wants or set(), **options)
    context = info.context
    job = Job(command, context.request, str(info.path.key))
    outcome = await context.store.writer.write(workspace or context.workspace, job)
    context.has_written |= not command.is_dry_run
    return Done(info, outcome)


async def screen(info: Info) -> None:
    """Refuse early a caller whom the writer would refuse, before work that is costly."""
    context = info.context
    standing = await context.store.workspaces.standing(context.workspace, context.request.caller)
    admit_write(standing.caller, standing.workspace.rules, _ACCESS[info.python_name])
