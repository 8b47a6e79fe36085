"""The shape of the unfinished work."""

from dataclasses import dataclass

from workseal.graph.read import lookups
from workseal.refusals import Refusal, invalid, too_large
from workseal.rules.work import insight, items
from workseal.rules.work.insight import MOST_BOTTLENECKS
from workseal.schema.chosen import Chosen
from workseal.schema.connections import PAGE_SIZE
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.items import Item, ItemConnection, RoleCount, Tally

_BOTTLENECKS = 10


@dataclass(frozen=True, slots=True)
class Awaited:
    item: items.Item
    waiting: int


@output
class Bottleneck:
    """A ready item that others wait for."""

    item: Item = doc("The ready item.")
    waiting: int = doc("How many items wait for it, however indirectly.")


@output
class Insight:
    """The shape of the unfinished work. Each item takes one round, and a parent's comes after its
    children's."""

    @field(list[RoleCount])
    @staticmethod
    def counts(root: insight.Insight) -> list[Tally]:
        """The unfinished items, counted by role. A role that has none is left out."""
        return [Tally(role, count) for role, count in root.counts.items()]

    @field(ItemConnection)
    @staticmethod
    def critical_path(
        root: insight.Insight, info: Info, first: int | None = PAGE_SIZE, after: str | None = None
    ) -> Chosen:
        """A longest chain of items that must finish one after another, first to last."""
        return Chosen(reader(info), "path", list(enumerate(root.critical_path, 1)), first, after)

    waves: list[int] = doc("How many items could run side by side in each round.")

    @field(list[Bottleneck])
    @staticmethod
    async def bottlenecks(
        root: insight.Insight, info: Info, first: int | None = _BOTTLENECKS
    ) -> list[Awaited]:
        """The ready items that the most other items wait for. At most 100."""
        first = _BOTTLENECKS if first is None else first
        if first < 0:
            raise Refusal(invalid("first", "can't be negative"))
        if first > MOST_BOTTLENECKS:
            raise Refusal(too_large("first", f"{MOST_BOTTLENECKS} rows", "Ask for fewer."))
        worst, reading = dict(root.bottlenecks[:first]), reader(info)
        return [Awaited(i, worst[i.id]) for i in await reading.all_shown(lookups.ITEM, worst)]
