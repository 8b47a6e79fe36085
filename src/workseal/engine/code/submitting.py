"""Submitting a commit, and waiving the need for one."""

from dataclasses import dataclass

from workseal.engine.change import Change
from workseal.engine.code.steps import judged_situation, settings_of, witness_of
from workseal.engine.command import Command
from workseal.engine.prefetch import Load, Wanted, want
from workseal.engine.work.moves import AdvanceItem, Moved, advance, as_seen
from workseal.records.kinds import SUBMISSIONS, WAIVERS
from workseal.refusals import Checks, require
from workseal.rules import values
from workseal.rules.code import decisions, submissions, witnesses
from workseal.rules.events import EventKind
from workseal.rules.trust.actors import Access, ActorKind
from workseal.rules.work.roles import Trigger


@dataclass(frozen=True)
class SubmitItem(Command[list[Moved]]):
    """SUBMIT an item, and pin its commit if it has one. Returns a list of that one move."""

    id: str
    commit: str | None = None
    summary: str | None = None

    access = Access.WORK

    def check(self) -> Checks:
        return [
            submissions.check_hash("commit", self.commit),
            values.long_text("summary", self.summary),
        ]

    def prefetch(self) -> Wanted:
        return AdvanceItem(self.id, Trigger.SUBMIT).prefetch()

    async def apply(self, change: Change) -> list[Moved]:
        if self.commit is not None:
            await self._pin(change)
        return as_seen(change, [await advance(change, self.id, Trigger.SUBMIT, self.summary)])

    async def _pin(self, change: Change) -> None:
        """It comes before the move, whose gate asks for it. If that refuses, it is discarded."""
        item = (await judged_situation(change, self.id)).item
        facts = {
            "submissionId": f"s-{change.next_attribution.seq}",
            "repository": settings_of(change).repository,
            "commit": self.commit,
            "byPerson": (await witness_of(change)).counts_as(ActorKind.PERSON),
        }
        event = change.log(EventKind.SUBMISSION_MADE, item.id, facts)
        change.state.put(SUBMISSIONS, submissions.made(event, change.actor.party))


@dataclass(frozen=True)
class WaiveCode(Command[str]):
    """Let one item complete without a commit. Returns the waiver's id."""

    id: str
    reason: str

    access = Access.MAINTAIN

    def check(self) -> Checks:
        return [values.reason(self.reason)]

    def prefetch(self) -> Wanted:
        return want(Load.ITEM_AND_NOTES, self.id)

    async def apply(self, change: Change) -> str:
        situation = await judged_situation(change, self.id)
        require(*witnesses.may_waive(await witness_of(change), situation))
        facts = {"waiverId": f"v-{change.next_attribution.seq}"}
        event = change.log(EventKind.WAIVER_GRANTED, self.id, facts, {"reason": self.reason})
        change.state.put(WAIVERS, waiver := decisions.granted(event))
        return waiver.id
