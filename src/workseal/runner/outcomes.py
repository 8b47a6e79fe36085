"""How an attempt came out. That is read from the graph and git, never from an agent's words."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from workseal.client import Attempt, Client, Event
from workseal.client.enums import AttemptOutcome
from workseal.repository.processes import FLOODED, OUT_OF_TIME, Ended
from workseal.runner import launching
from workseal.runner.drivers.base import Stream

_KINDS = ("item.advanced", "item.handed_off", "review.decided", "claim.ended", "item.deleted")
_BY_MOVE: dict[str, AttemptOutcome] = {
    "SUBMIT": "SUBMITTED",
    "COMPLETE": "COMPLETED",
    "RETURN": "CHANGES_REQUESTED",
    "BLOCK": "PAUSED",
    "CANCEL": "COMPLETED",
}
_BY_STOP: dict[str, AttemptOutcome] = {
    OUT_OF_TIME: "TIMED_OUT",
    FLOODED: "FLOODED",
    launching.SILENT: "SILENT",
    launching.INTERRUPTED: "STOPPED",
    launching.TAKEN_AWAY: "STOPPED",
    launching.OVER_SHARE: "OVER_BUDGET",
}
_ASKS_FOR_LOGIN = re.compile(
    r"(?i)not (logged|signed) in|not authenticated|\b(please|run \S*) ?(log|sign) ?in\b"
    r"|(invalid|missing|no|incorrect|set) \S* ?api[ _-]?key"
    r"|api[ _-]?key .*(not set|missing|required)"
)


@dataclass(frozen=True)
class Result:
    outcome: AttemptOutcome
    detail: str | None = None  # In our words.
    said: str = ""  # In the program's.
    until: datetime | None = None  # When a rate limit ends.
    is_empty: bool = False  # The program ended by itself, and changed nothing.
    may_pass: bool = False  # It is UNUSABLE for a reason that may be temporary.


def in_graph(host: Client, attempt: Attempt) -> Result | None:
    """Return what the agent did to its item, or that the item was taken away, or else None."""
    found = None
    for event in host.events(item_id=attempt.item_id, kinds=_KINDS, since=attempt.started_at):
        detail = event.detail or {}
        if event.kind == "claim.ended":
            if detail.get("end") == "FORCED" and _is_in_party(host, detail["holder"], attempt):
                found = found or Result("STOPPED", "Somebody ended its claim.")
        elif _is_in_party(host, event.attribution.actor_id, attempt):
            found = _own_result(event, found)
        elif event.kind == "item.deleted" or detail.get("trigger") in ("BLOCK", "CANCEL"):
            found = found or Result("STOPPED", "Somebody paused, cancelled or deleted the item.")
    if found and found.outcome == "COMPLETED" and attempt.role == "REVIEWER":
        return Result("APPROVED")
    return found


def of_program(ended: Ended, stream: Stream, title: str) -> Result | None:
    """Return why the program didn't finish, or None if it did."""
    trouble, why = stream.trouble(ended.status), ended.stopped_because
    stopped = Result(_BY_STOP.get(why, "FAILED"), f"It was ended, since {why}.") if why else None
    # A program that ran out of time while its provider turned it away is not to blame.
    if trouble and not (stopped and stopped.outcome in ("STOPPED", "OVER_BUDGET")):
        return Result(trouble.outcome, f"{title} {trouble.why}.", trouble.said, trouble.until)
    return stopped


def with_blame(result: Result, *, is_items_fault: bool) -> Result:
    """For an attempt in which nothing was done, blame either the program or the item."""
    if is_items_fault:
        is_unusable = result.outcome == "UNUSABLE"
        return replace(result, outcome="FAILED", is_empty=True) if is_unusable else result
    if result.is_empty and _ASKS_FOR_LOGIN.search(result.said):
        return Result("UNUSABLE", "The agent's program is not logged in.", result.said)
    return result


def _own_result(event: Event, before: Result | None) -> Result | None:
    detail = event.detail or {}
    if event.kind == "item.handed_off":
        return Result("NO_RESULT", "It handed the item off, with a note.")
    if event.kind == "review.decided":
        return Result("APPROVED" if detail["verdict"] == "APPROVE" else "CHANGES_REQUESTED")
    if detail.get("trigger") == "RESUME":
        return None
    if before and before.outcome in ("SUBMITTED", "APPROVED", "CHANGES_REQUESTED"):
        return before
    if outcome := _BY_MOVE.get(detail.get("trigger", "")):
        return Result("ASKED" if detail.get("pausedFor") == "QUESTION" else outcome)
    return before


def _is_in_party(host: Client, actor_id: str | None, attempt: Attempt) -> bool:
    while actor_id and actor_id != attempt.agent_id:
        actor = host.actor(actor_id)
        actor_id = actor.acts_for_id if actor else None
    return actor_id is not None
