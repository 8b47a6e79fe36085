"""Adding and removing a dependency."""

from dataclasses import dataclass

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.prefetch import Load, Wanted, want
from workseal.engine.work.cycle_checks import refuse_cycle
from workseal.engine.work.duplicates import follow_new_links
from workseal.engine.work.links import add_links, remove_link, want_links
from workseal.refusals import Checks, Refusal, not_found, require
from workseal.rules.trust.actors import Access
from workseal.rules.work import dependencies
from workseal.rules.work.dependencies import Link


@dataclass(frozen=True)
class AddDependency(Command[None]):
    link: Link

    access = Access.WORK

    def check(self) -> Checks:
        return [dependencies.check_link("input.", self.link)]

    def prefetch(self) -> Wanted:
        return _want_with_ends(self.link)

    async def apply(self, change: Change) -> None:
        ends = dict.fromkeys((self.link.from_id, self.link.to_id))
        require(*[not_found("item", end) for end in ends if not await change.item_or_none(end)])
        await refuse_cycle(change.state, await add_links(change, [self.link]))
        await follow_new_links(change, [self.link])


@dataclass(frozen=True)
class RemoveDependency(Command[int]):
    """Returns the number of its event."""

    link: Link

    access = Access.WORK

    def prefetch(self) -> Wanted:
        return _want_with_ends(self.link)

    async def apply(self, change: Change) -> int:
        link = self.link
        edge = change.state.dependencies.get(link.key)
        ends = [await change.item_or_none(end) for end in (link.from_id, link.to_id)]
        if edge is None or None in ends:
            raise Refusal(not_found("dependency", str(link)))
        require(dependencies.may_remove(edge, change.actor))
        return remove_link(change, link)


def _want_with_ends(link: Link) -> Wanted:
    return want(Load.ITEM, link.from_id, link.to_id) | want_links([link])
