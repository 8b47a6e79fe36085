"""Gathers from a working set the records of code that the evaluator needs about an item."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from workseal.engine.prefetch import Load, Wanted, want_all, want_each
from workseal.engine.working_set import WorkingSet
from workseal.records.declaration import RecordKind
from workseal.records.kinds import CHECKS, DECISIONS, SUBMISSIONS, WAIVERS
from workseal.rules.code.evidence import NO_EVIDENCE, Evidence, below_parent, in_this_round
from workseal.rules.code.submissions import Submission, SubmissionState
from workseal.rules.config.model import Config
from workseal.rules.config.workflows import Workflow
from workseal.rules.work.items import Item
from workseal.rules.work.roles import Role

_AT_ONCE = 50  # The first finished item below a parent is usually enough.


def is_asked_for(config: Config, workflow: Workflow) -> bool:
    """Whether any rule needs the records of code. If not, none is ever loaded."""
    return config.code is not None or workflow.code.reviews.count > 0


def wanted_for_code(item: Item, workflow: Workflow, config: Config) -> Wanted:
    return want_each([kind.by("item_id") for kind in _kinds(item, workflow, config)], [item.id])


def _kinds(item: Item, workflow: Workflow, config: Config) -> list[RecordKind[Any]]:
    """The kinds of record that the item may have, and that count."""
    if config.code is None:
        return [DECISIONS] if item.submitted_seq and workflow.code.reviews.count else []
    if item.submitted_seq:
        return [SUBMISSIONS, CHECKS, DECISIONS, WAIVERS]
    # A first submission is recorded just before its move.
    return [SUBMISSIONS, WAIVERS] if item.role is Role.WORK else [WAIVERS]


async def evidence_of(
    state: WorkingSet, item: Item, workflow: Workflow, workers: Collection[str]
) -> Evidence:
    config = state.workspace.config
    if not is_asked_for(config, workflow):
        return NO_EVIDENCE
    found: dict[RecordKind[Any], list[Any]] = defaultdict(list)
    for kind in _kinds(item, workflow, config):
        found[kind] = await _of_item(state, kind, item.id)
    followed = await _followed_by(state, in_this_round(found[SUBMISSIONS], item))
    evidence = Evidence(
        config.code, found[SUBMISSIONS], found[CHECKS], found[DECISIONS], found[WAIVERS], followed
    )
    is_code = workflow.code.is_required or evidence.submissions
    if not (is_code and item.done_children) or item.open_children:
        return evidence
    done = [each for each in await state.descendants(item) if each.is_done]
    if (seq := await _newest_proof(state, done)) is None:
        return evidence
    children = [each for each in done if each.parent_id == item.id]
    await state.load(want_all(Load.ACTOR, (child.placed_by for child in children)))
    planners = [state.actors.get(child.placed_by or "") for child in children if child.placed_by]
    below = below_parent(item, evidence, workers, filter(None, planners), seq)
    return replace(evidence, below=below, below_seq=seq)


async def _followed_by(state: WorkingSet, submission: Submission | None) -> list[Submission]:
    if submission is None or submission.state is not SubmissionState.OPEN:
        return []
    found = await state.find_each(SUBMISSIONS.by("commit"), submission.follows)
    return sorted(found, key=attrgetter("attribution.seq"))


async def _of_item(state: WorkingSet, kind: RecordKind[Any], item_id: str) -> list[Any]:
    records = await state.find_all(kind.by("item_id"), item_id)
    return sorted(records, key=attrgetter("attribution.seq"))


async def _newest_proof(state: WorkingSet, done: Sequence[Item]) -> int | None:
    """The event of a landing or a waiver, from the last of these items to finish that has one."""
    newest_first = sorted(done, key=lambda item: -(item.moved_seq or 0))
    indexes = [SUBMISSIONS.by("item_id"), WAIVERS.by("item_id")]
    for start in range(0, len(newest_first), _AT_ONCE):
        some = newest_first[start : start + _AT_ONCE]
        await state.load(want_each(indexes, [item.id for item in some]))
        for item in some:
            submission = in_this_round(await _of_item(state, SUBMISSIONS, item.id), item)
            if submission and submission.landed_seq:
                return submission.landed_seq
            for waiver in await _of_item(state, WAIVERS, item.id):
                if waiver.is_in_force:
                    return int(waiver.attribution.seq)
    return None
