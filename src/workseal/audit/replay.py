"""What the log says that each record must be. None: that it must not exist.

Each function takes the events filed under one record, and gives values by attribute.
"""

import dataclasses
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from workseal.rules.events import Event
from workseal.rules.fleet import agents, task_states
from workseal.rules.fleet import orchestration as orchestrations
from workseal.rules.trust import withdrawal
from workseal.rules.work import deletion
from workseal.rules.work.notes import Decision
from workseal.rules.work.roles import BACKWARD, FORWARD

Expected = dict[str, Any] | None


def _last(events: Sequence[Event], *kinds: str) -> Event | None:
    return next((event for event in reversed(events) if event.kind in kinds), None)


def _detail(events: Sequence[Event], *kinds: str) -> dict[str, Any]:
    """The details of all those events, the later over the earlier."""
    return {key: value for e in events if e.kind in kinds for key, value in e.detail.items()}


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def workspace(events: Sequence[Event]) -> Expected:
    detail = _detail(events, "workspace.configured")
    triggers = (trigger for event in events for trigger in event.detail.get("triggers", ()))
    return {
        "config": detail.get("yaml"),
        "config_fingerprint": detail.get("fingerprint"),
        "triggers": tuple(dict.fromkeys(triggers)),
    }


def actor(events: Sequence[Event]) -> Expected:
    if (stored := _last(events, "actor.enrolled", "actor.updated")) is None:
        return None
    detail = stored.detail
    return {
        **{name: detail[name] for name in ("name", "kind", "access")},
        "max_concurrent_tasks": detail["maxConcurrentTasks"],
        "parent_id": detail.get("actsFor"),
        "scope_id": detail.get("scope"),
        "expires_at": _time(detail.get("expiresAt")),
        "is_revoked": events[-1].kind == "actor.revoked",
    }


def item(events: Sequence[Event]) -> Expected:
    if (created := _last(events, "item.created")) is None or deletion.deletion_in(events):
        return None
    writes = withdrawal.that_stand([e for e in events if e.kind in withdrawal.WRITES_FIELDS])
    fields = withdrawal.fields_from(writes)
    first, moved = created.detail, _detail(events, "item.advanced")
    return fields | {
        "tags": tuple(fields["tags"] or ()),
        "traits": tuple(fields["traits"] or ()),
        "attribution": withdrawal.author_of(writes),
        "number": created.seq,
        "created_by": created.attribution.actor_id,
        "created_at": _time(first.get("createdAt")) or created.attribution.at,
        "origin": first.get("origin"),
        "parent_id": _detail(events, *withdrawal.WRITES_FIELDS).get("parentId"),
        "role": moved.get("to", first.get("role", "QUEUE")),
        "outcome": moved.get("outcome", first.get("outcome")),
        **_traces_of_moves(events, first),
        **_claim_on(events),
    }


def _traces_of_moves(events: Sequence[Event], first: dict[str, Any]) -> dict[str, Any]:
    """RESUME goes to `paused_from`, `impact` goes by `moved_seq`, and the gates by `round_seq`."""
    paused_from, moved_seq, round_seq = first.get("pausedFrom"), None, 0
    for event in events:
        if event.kind == "item.advanced":
            move = event.detail
            paused_from = move["from"] if move["to"] == "BLOCKED" else None
            moved_seq = event.seq if move["trigger"] in FORWARD else moved_seq
            round_seq = event.seq if move["trigger"] in BACKWARD else round_seq
    return {"paused_from": paused_from, "moved_seq": moved_seq, "round_seq": round_seq}


def _claim_on(events: Sequence[Event]) -> dict[str, Any]:
    """An item has its own copy of its open claim, and that is the one that the gates read."""
    taken = _last(events, "claim.taken", "claim.ended")
    if taken is None or taken.kind == "claim.ended":
        return dict.fromkeys(("claim_seq", "holder_id", "claim_expires_at"))
    detail = _detail(events, "claim.taken", "claim.renewed")
    return {
        "claim_seq": taken.seq,
        "holder_id": taken.detail.get("holder", taken.attribution.actor_id),
        "claim_expires_at": _time(detail["expiresAt"]),
    }


def dependency(events: Sequence[Event]) -> Expected:
    if not events or events[-1].kind == "dependency.removed":
        return None
    seq = events[-1].detail.get("added", events[-1].seq)  # A restoration names its addition.
    [added] = [event for event in events if event.seq == seq]
    return {"unblock_at": added.detail["unblockAt"], "attribution": added.attribution}


def note(events: Sequence[Event]) -> Expected:
    """Its events begin with its own writing, and may include that of the note that replaced it."""
    if not events or events[0].kind != "note.written":
        return None
    written, detail = events[0], events[0].detail
    review = _last([event for event in events if event.attribution.trusted], "note.reviewed")
    decision = Decision(review.detail["decision"]) if review else None
    is_trusted = written.attribution.trusted and decision is not Decision.REJECT
    turn = _last(events[1:], "note.written", "note.superseded", "note.reinstated")
    return {
        "item_id": written.item_id,
        "key": detail["key"],
        "attribution": written.attribution._replace(trusted=is_trusted),
        "created_at": _time(detail.get("createdAt")) or written.attribution.at,
        "valid_from": _time(detail.get("validFrom")),
        "valid_until": _time(detail.get("validUntil")),
        "decision": decision,
        "review_seq": review.seq if review else None,
        "redacted": _last(events, "note.redacted") is not None,
        "is_superseded": turn is not None and turn.kind != "note.reinstated",
    }


def gate(events: Sequence[Event]) -> Expected:
    added, last = _last(events, "gate.added"), _last(events, "gate.removed", "gate.restored")
    if added is None or (last and last.kind == "gate.removed"):
        return None
    detail = added.detail
    return {
        **{name: detail[name] for name in ("kind", "label", "before", "needed")},
        "item_id": added.item_id,
        "keeper_ids": tuple(detail["keepers"]),
        "attribution": added.attribution,
        "pass_seqs": [event.seq for event in deletion.standing_passes(events)],
    }


def plan(events: Sequence[Event]) -> Expected:
    if (stashed := _last(events, "plan.stashed")) is None:
        return None
    return {
        "markdown": stashed.detail["markdown"],
        "attribution": stashed.attribution,
        "adopted_by_id": events[-1].item_id,  # Stashing names no item, and adopting does.
    }


def tenure(events: Sequence[Event]) -> Expected:
    if not events or not events[0].kind.endswith(".taken"):
        return None
    detail = _detail(events, *(event.kind for event in events))
    return {
        "item_id": events[0].item_id,
        "actor_id": detail.get("holder", events[0].attribution.actor_id),
        "expires_at": _time(detail["expiresAt"]),
        "ended_at": _time(detail.get("endedAt")),
        "end": detail.get("end"),
    } | ({"resource": detail["resource"]} if "resource" in detail else {})


def agent(events: Sequence[Event]) -> Expected:
    if (registered := _last(events, "agent.registered")) is None:
        return None
    return _whole(agents.in_session(agents.registered(registered), _last(events, "agent.session")))


def orchestration(events: Sequence[Event]) -> Expected:
    return _whole(orchestrations.replayed(str(events[0].item_id), events)) if events else None


def state(events: Sequence[Event]) -> Expected:
    return _whole(task_states.replayed(str(events[0].item_id), events)) if events else None


def _whole(record: Any) -> Expected:
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}


EXPECTED: dict[str, Callable[[Sequence[Event]], Expected]] = {
    "workspace": workspace,
    "actor": actor,
    "item": item,
    "dependency": dependency,
    "note": note,
    "gate": gate,
    "plan": plan,
    "claim": tenure,
    "lease": tenure,
    "agent": agent,
    "orchestration": orchestration,
    "state": state,
}
