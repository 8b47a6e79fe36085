"""A runner's report on itself."""

from collections.abc import Sequence
from dataclasses import dataclass

from workseal.engine.change import Change
from workseal.engine.code.steps import host_of
from workseal.engine.command import Command
from workseal.records.kinds import RUNNERS
from workseal.refusals import Checks
from workseal.rules.fleet import runners
from workseal.rules.fleet.runners import Problem
from workseal.rules.trust.actors import Access


@dataclass(frozen=True)
class ReportRunner(Command[bool]):
    """Replace the caller's last report. Returns whether this one differs."""

    problems: Sequence[Problem]
    person_reviews: bool = False

    access = Access.MAINTAIN

    def check(self) -> Checks:
        return runners.check_problems(self.problems)

    async def apply(self, change: Change) -> bool:
        host = (await host_of(change, "A runner's report")).actor
        last, by = await change.state.find(RUNNERS, host.id), change.next_attribution
        if new := runners.report_event(last, self.problems, self.person_reviews, by):
            event = change.log(new.kind, None, new.facts, new.text)
            change.state.put(RUNNERS, runners.reported(event))
        return new is not None
