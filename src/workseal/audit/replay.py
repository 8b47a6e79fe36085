"""What the log says that each core record must be. A declared kind has its own `fold`.

Each function takes the events about one record, and returns the values that its attributes must
have, or None if the record must not exist.
"""

from collections.abc import Callable, Sequence
from typing import Any

from workseal.records.kinds import CLAIMS
from workseal.rules.events import Event, EventKind, last_of, merged_detail, time_in
from workseal.rules.memory import memories
from workseal.rules.work import deletion, item_history
from workseal.rules.work.notes import Decision
from workseal.rules.work.roles import BACKWARD, FORWARD, Role, Trigger

Expected = dict[str, Any] | None


def workspace(events: Sequence[Event]) -> Expected:
    detail = merged_detail(events, EventKind.WORKSPACE_CONFIGURED)
    triggers = (trigger for event in events for trigger in event.detail.get("triggers", ()))
    return {
        "config_text": detail.get("yaml"),
        "config_fingerprint": detail.get("fingerprint"),
        "triggers": tuple(dict.fromkeys(triggers)),
    }


def actor(events: Sequence[Event]) -> Expected:
    if (stored := last_of(events, EventKind.ACTOR_ENROLLED, EventKind.ACTOR_UPDATED)) is None:
        return None
    detail = stored.detail
    return {
        **{name: detail[name] for name in ("name", "kind", "access")},
        "max_concurrent_tasks": detail["maxConcurrentTasks"],
        "parent_id": detail.get("actsFor"),
        "scope_id": detail.get("scope"),
        "expires_at": time_in(detail, "expiresAt"),
        "is_revoked": events[-1].kind == EventKind.ACTOR_REVOKED,
    }


def item(events: Sequence[Event]) -> Expected:
    if (created := last_of(events, EventKind.ITEM_CREATED)) is None or deletion.deletion_in(events):
        return None
    writes = item_history.writes_that_count(events)
    fields = item_history.fields_from(writes)
    first, moved = created.detail, merged_detail(events, EventKind.ITEM_ADVANCED)
    return fields | {
        "tags": tuple(fields["tags"] or ()),
        "traits": tuple(fields["traits"] or ()),
        "links": tuple(fields["links"] or ()),
        "paths": tuple(fields["paths"] or ()),
        "attribution": item_history.author_of(writes),
        "number": created.seq,
        "created_by": created.attribution.actor_id,
        "created_at": time_in(first, "createdAt") or created.attribution.at,
        "origin": first.get("origin"),
        "parent_id": item_history.parent_in(events),
        "role": moved.get("to", first.get("role", "QUEUE")),
        "outcome": moved.get("outcome", first.get("outcome")),
        **_left_by_moves(events, first),
        **_claim_on(events),
    }


def _left_by_moves(events: Sequence[Event], created: dict[str, Any]) -> dict[str, Any]:
    """The fields in which an item remembers its moves, for RESUME, `impact` and the gates."""
    left = {"paused_from": created.get("pausedFrom"), "paused_by": None, "moved_seq": None}
    left |= {"submitted_seq": 0, "round_seq": 0}
    for event in (event for event in events if event.kind == EventKind.ITEM_ADVANCED):
        move = event.detail
        is_pause = move["to"] == Role.BLOCKED
        left["paused_from"] = move["from"] if is_pause else None
        left["paused_by"] = event.attribution.actor_id if is_pause else None
        marks = {"moved_seq": FORWARD, "round_seq": BACKWARD, "submitted_seq": (Trigger.SUBMIT,)}
        left |= {name: event.seq for name, triggers in marks.items() if move["trigger"] in triggers}
    return left


def _claim_on(events: Sequence[Event]) -> dict[str, Any]:
    """An item has its own copy of its open claim, and that is the one that the gates read."""
    *_, latest = [[], *CLAIMS.events_by_key(events).values()]
    claim = CLAIMS.fold(latest, lambda _: "")
    if claim is None or claim.end:
        return dict.fromkeys(("claim_seq", "holder_id", "claim_expires_at"))
    return {
        "claim_seq": claim.seq,
        "holder_id": claim.actor_id,
        "claim_expires_at": claim.expires_at,
    }


def dependency(events: Sequence[Event]) -> Expected:
    if not events or events[-1].kind == EventKind.DEPENDENCY_REMOVED:
        return None
    seq = events[-1].detail.get("added", events[-1].seq)  # A restoration names its addition.
    [added] = [event for event in events if event.seq == seq]
    return {"unblock_at": added.detail["unblockAt"], "attribution": added.attribution}


def note(events: Sequence[Event]) -> Expected:
    """Its events begin with its own writing, and may include that of the note that replaced it."""
    if not events or events[0].kind != EventKind.NOTE_WRITTEN:
        return None
    written, detail = events[0], events[0].detail
    review = last_of(
        [event for event in events if event.attribution.trusted], EventKind.NOTE_REVIEWED
    )
    decision = Decision(review.detail["decision"]) if review else None
    is_trusted = written.attribution.trusted and decision is not Decision.REJECT
    latest = last_of(
        events[1:], EventKind.NOTE_WRITTEN, EventKind.NOTE_SUPERSEDED, EventKind.NOTE_REINSTATED
    )
    return {
        "item_id": written.item_id,
        **(_memory(events) if memories.is_memory_id(detail["noteId"]) else {}),
        "key": detail["key"],
        "attribution": written.attribution._replace(trusted=is_trusted),
        "created_at": time_in(detail, "createdAt") or written.attribution.at,
        "valid_from": time_in(detail, "validFrom"),
        "valid_until": time_in(detail, "validUntil"),
        "decision": decision,
        "review_seq": review.seq if review else None,
        "redacted": last_of(events, EventKind.NOTE_REDACTED) is not None,
        "is_superseded": latest is not None and latest.kind != EventKind.NOTE_REINSTATED,
    }


def _memory(events: Sequence[Event]) -> dict[str, Any]:
    written, detail = events[0], events[0].detail
    return {
        "item_id": memories.shelf(written.item_id),
        "paths": tuple(detail["paths"]),
        "learnt_on": detail["learntOn"],
        "by_person": detail["byPerson"],
        **memories.marks([event for event in events if event.kind in memories.MARKING]),
    }


EXPECTED: dict[str, Callable[[Sequence[Event]], Expected]] = {
    "workspace": workspace,
    "actor": actor,
    "item": item,
    "dependency": dependency,
    "note": note,
}
