"""Who is to do an item, on which branch, and how far its merge has come.

Each of its events holds the fields that changed, and the record has the latest value of each.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from workseal.refusals import Code, Obstacle, invalid
from workseal.rules import values
from workseal.rules.documents import document, dumped, parsed
from workseal.rules.events import Event, EventKind, NewEvent, PartyOf
from workseal.rules.fleet.agents import Agent, AgentRole, StewardFocus
from workseal.rules.trust.actors import Access, Actor
from workseal.rules.work.items import Item, MergeStatus, holds
from workseal.rules.work.roles import Role

TEXT_LENGTH = 4_000


@document
@dataclass(frozen=True, slots=True, kw_only=True)
class TestResult:
    passed: bool
    completed_at: datetime
    total_tests: int | None = None
    passed_tests: int | None = None
    failed_tests: int | None = None
    skipped_tests: int | None = None
    duration_ms: int | None = None
    error_message: str | None = None


@document
@dataclass(frozen=True, slots=True)
class Orchestration:
    item_id: str
    assigned_agent_id: str | None = None
    branch: str | None = None
    worktree: str | None = None
    session_id: str | None = None
    started_at: datetime | None = None
    completed_at: datetime | None = None
    merge_status: MergeStatus | None = None
    is_merge_waived: bool = False  # A maintainer cleared the status, whatever the schema says.
    merged_at: datetime | None = None
    merge_failure_reason: str | None = None
    last_test_result: TestResult | None = None
    test_run_count: int = 0


def difference(before: Orchestration, after: Orchestration) -> dict[str, Any]:
    old = dumped(before)
    return {name: value for name, value in dumped(after).items() if old[name] != value}


def folded(events: Sequence[Event], _: PartyOf) -> Orchestration | None:
    return _replayed(events[0].item_id or "", events) if events else None


def _replayed(item_id: str, events: Iterable[Event]) -> Orchestration:
    fields = {name: value for event in events for name, value in event.detail.items()}
    return parsed(Orchestration, fields | {"itemId": item_id})


def correction(record: Orchestration, item: Item, events: Sequence[Event]) -> NewEvent | None:
    """The event that undoes what the withdrawn events set, if they set anything."""
    changes = difference(record, without_withdrawn(record, item, events))
    return NewEvent(EventKind.ORCHESTRATION_RESTORED, text=changes) if changes else None


def without_withdrawn(record: Orchestration, item: Item, events: Iterable[Event]) -> Orchestration:
    """The record as the events that weren't withdrawn leave it.

    A finished item keeps its merge status, because a withdrawal undoes no move. Any other item
    whose status was withdrawn must be merged again.
    """
    writes = [event for event in events if event.kind != EventKind.ORCHESTRATION_RESTORED]
    trusted = [event for event in writes if event.attribution.trusted]
    runs = sum(event.kind == EventKind.ORCHESTRATION_TESTED for event in trusted)
    rest = replace(_replayed(item.id, trusted), test_run_count=runs)
    merges = [event for event in writes if "mergeStatus" in event.detail]
    if item.role is Role.TERMINAL or not merges or merges[-1].attribution.trusted:
        status, waived, at = record.merge_status, record.is_merge_waived, record.merged_at
        return replace(rest, merge_status=status, is_merge_waived=waived, merged_at=at)
    return with_status(rest, MergeStatus.PENDING, None) if rest.merge_status else rest


def copied_to(item: Item, record: Orchestration) -> Item:
    """The item, with its own copy of the fields that the gates and the filter read."""
    waived = record.is_merge_waived or None
    return item._replace(
        is_orchestrated=True, merge_status=record.merge_status, is_merge_waived=waived
    )


def with_status(
    record: Orchestration, status: MergeStatus | None, now: datetime | None
) -> Orchestration:
    return replace(
        record,
        merge_status=status,
        is_merge_waived=status is None,
        merged_at=now if status is MergeStatus.MERGED else None,
        merge_failure_reason=None,
    )


def given_to(record: Orchestration, item: Item, agent: Agent) -> Orchestration:
    """The record, assigned to this agent. It keeps any branch and worktree that it has."""
    name = re.sub(r"[^a-z0-9-]", "-", agent.name.lower())
    words = slug(item.title) if item.trusted else ""  # Verified reads show the branch.
    task = "-".join(filter(None, (re.sub(r"[^a-z0-9_-]", "-", item.id.lower()), words)))
    return replace(
        record,
        assigned_agent_id=agent.id,
        branch=record.branch or f"agent/{name}/{task}",
        worktree=record.worktree or f".worktrees/{name}-{task}"[:240],
    )


def slug(title: str) -> str:
    kept = re.sub(r"[^a-z0-9\s-]", "", title.lower())
    return re.sub(r"[\s-]+", "-", kept)[:30].strip("-")


def with_claimant(record: Orchestration, item: Item, claimant: Agent | None) -> Orchestration:
    """The record after the item's claim has gone to this agent, or to no agent."""
    free = replace(record, assigned_agent_id=None, session_id=None)
    return given_to(free, item, claimant) if claimant else free


def after_move(record: Orchestration, was: Role, item: Item, now: datetime) -> Orchestration:
    """The record after a move. Work that comes back loses its agent, and needs a new merge."""
    if was in (Role.REVIEW, Role.TERMINAL) and item.role in (Role.QUEUE, Role.WORK):
        record = replace(record, completed_at=None, assigned_agent_id=None, session_id=None)
        if record.merge_status:
            reason = record.merge_failure_reason
            record = with_status(record, MergeStatus.PENDING, now)
            record = replace(record, merge_failure_reason=reason)
    if item.role is Role.WORK:
        return replace(record, started_at=record.started_at or now)
    if item.role is Role.REVIEW or item.is_done:
        return replace(record, completed_at=record.completed_at or now)
    return record


def check_fields(at: str, fields: Mapping[str, Any]) -> list[Obstacle | None]:
    branch, worktree = fields.get("branch"), fields.get("worktree")
    return [
        values.short_text(f"{at}branch", branch, 400),
        invalid(f"{at}branch", "is not a name that git takes for a branch")
        if branch and values.NOT_A_BRANCH.search(branch)
        else None,
        values.short_text(f"{at}worktree", worktree, 1_000),
        invalid(f"{at}worktree", "must be one printable line that doesn't begin with a hyphen")
        if worktree and (worktree.startswith("-") or not worktree.isprintable())
        else None,
        values.short_text(f"{at}sessionId", fields.get("session_id")),
        values.short_text(
            f"{at}mergeFailureReason", fields.get("merge_failure_reason"), TEXT_LENGTH
        ),
    ]


def check_result(fields: Mapping[str, Any]) -> list[Obstacle | None]:
    counts = {name: value for name, value in fields.items() if type(value) is int}
    return [
        *(values.within(f"result.{name}", n, 0, values.LARGEST_INT) for name, n in counts.items()),
        invalid("result.passed", "can't be true while failedTests is over 0")
        if fields["passed"] and fields.get("failed_tests")
        else None,
        values.short_text("result.errorMessage", fields.get("error_message") or None, TEXT_LENGTH),
    ]


def may_write(actor: Actor, agent: Agent | None, item: Item, now: datetime) -> Obstacle | None:
    is_steward = agent is not None and agent.agent_role is AgentRole.STEWARD
    if is_steward or actor.has(Access.MAINTAIN) or holds(actor, item, now):
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"The orchestration of {item.id} is for its holder, stewards and maintainers.",
        remedy=f"Claim {item.id} first.",
        ids=(item.id,),
    )


def may_move_work(actor: Actor, agent: Agent | None, item: Item) -> Obstacle | None:
    """Anyone may claim a reviewed item, and must not then swap the branch that is to be merged."""
    if item.unpaused_role is not Role.REVIEW or may_merge(actor, agent):
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"{item.id} was submitted, so its branch and worktree are the ones under review.",
        remedy="RETURN it, or ask a merge steward or a maintainer.",
        ids=(item.id,),
    )


def may_merge(actor: Actor, agent: Agent | None) -> bool:
    return actor.has(Access.MAINTAIN) or bool(agent and agent.steward_focus is StewardFocus.MERGE)


def may_settle(actor: Actor, agent: Agent | None, item: Item) -> Obstacle | None:
    if may_merge(actor, agent):
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message="Only a merge steward or a maintainer sets MERGED or NOT_APPLICABLE.",
        remedy="Leave the merge to one of them.",
        ids=(item.id,),
    )
