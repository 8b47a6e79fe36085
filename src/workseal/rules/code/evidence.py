"""The records of code that the evaluator is given about one item."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from workseal.rules.code.checks import Check
from workseal.rules.code.decisions import ReviewDecision, Waiver
from workseal.rules.code.submissions import Submission, SubmissionState
from workseal.rules.config.code import CodeSettings
from workseal.rules.trust.actors import Access, Actor
from workseal.rules.work.items import Item


class Below(Enum):
    """What the finished items below a parent show."""

    NOTHING = auto()
    # One has landed or been waived, but nobody else has agreed that this is the parent's work.
    UNREVIEWED = auto()
    DONE = auto()


@dataclass(frozen=True, slots=True)
class Evidence:
    """Each list is oldest first, and has withdrawn records too."""

    settings: CodeSettings | None = None
    submissions: Sequence[Submission] = ()
    checks: Sequence[Check] = ()
    decisions: Sequence[ReviewDecision] = ()
    waivers: Sequence[Waiver] = ()
    followed: Sequence[Submission] = ()  # Those of the commits that its open submission follows.
    below: Below = Below.NOTHING
    below_seq: int | None = None  # The landing or the waiver that `below` rests on.

    @property
    def waiver(self) -> Waiver | None:
        return next((waiver for waiver in self.waivers if waiver.is_in_force), None)


NO_EVIDENCE = Evidence()


def in_this_round(submissions: Sequence[Submission], item: Item) -> Submission | None:
    """The submission that stands for the item's work now: it is open, or it has landed."""
    last = submissions[-1] if submissions else None
    if last is None or last.attribution.seq < item.round_seq or not last.attribution.trusted:
        return None
    return last if last.state is SubmissionState.OPEN or last.is_landing_trusted else None


def below_parent(
    parent: Item, evidence: Evidence, workers: Container[str], planners: Iterable[Actor], seq: int
) -> Below:
    """What a landing or a waiver below a parent, at the event `seq`, shows of the parent.

    It shows it done if its creator or a maintainer planned its children, and didn't work on them.
    It doesn't if the parent has been returned or reopened since, or tried a commit of its own.
    """
    is_agreed = all(
        planner.party not in workers
        and (planner.has(Access.MAINTAIN) or parent.created_by in planner.acts_as)
        for planner in planners
    )
    is_done = is_agreed and seq > parent.round_seq and not evidence.submissions
    return Below.DONE if is_done else Below.UNREVIEWED
