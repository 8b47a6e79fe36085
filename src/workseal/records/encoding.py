"""From the domain's values to the properties of nodes and edges. docs/graph-model.md lists them."""

import hashlib
from collections.abc import Callable
from dataclasses import fields
from datetime import datetime
from functools import cache
from operator import attrgetter
from typing import Any

import orjson

from workseal.records.rows import Row
from workseal.rules.documents import dumped
from workseal.rules.events import Event
from workseal.rules.fleet import channels, inboxes
from workseal.rules.fleet.orchestration import Orchestration
from workseal.rules.fleet.task_states import TaskState
from workseal.rules.receipts import Receipt
from workseal.rules.trust.actors import Actor
from workseal.rules.work import readiness
from workseal.rules.work.dependencies import Dependency
from workseal.rules.work.gates import Gate
from workseal.rules.work.items import Item, ItemText
from workseal.rules.work.leases import Lease
from workseal.rules.work.notes import Note
from workseal.rules.workspaces import Workspace
from workseal.text import search

# Bookkeeping that is not stored while it is empty or zero. Neo4j's cost of writing a node grows
# with the square of its properties.
_SPARSE = (
    "workers",
    "submitted_seq",
    "round_seq",
    "drops",
    "leased",
    "waiting_for",
    "closed_gates",
    "children",
    "open_children",
    "done_children",
    "gates",
)
_SIMPLE = frozenset({str, int, bool})


def plain(record: Any, *without: str) -> Row:
    """A record's fields, with those of its attribution among them."""
    kind: type = type(record)
    names, values = _getter(kind, without)
    row = dict(zip(names, values(record), strict=True))
    if by := row.pop("attribution", None):
        row |= by._asdict()
    return row


@cache
def _getter(kind: type, without: tuple[str, ...]) -> tuple[list[str], Callable[[Any], Any]]:
    names = [field.name for field in fields(kind) if field.name not in without]
    return names, attrgetter(*names)


def timed(row: Row, *, with_nulls: bool = True) -> Row:
    """A row for the `set` fragment. The driver is slow with times and enums, so they go as text."""
    values, times = {}, {}
    for name, value in row.items():
        if type(value) in _SIMPLE:
            values[name] = value
        elif value is None:
            if with_nulls:
                values[name] = None
        elif type(value) is datetime:
            times[name] = value.isoformat()
        else:
            values[name] = str(value) if isinstance(value, str) else value
    return {"plain": values, "times": times}


def new(row: Row) -> Row:
    """A new node has no use for nulls, and each costs the database a step."""
    return timed(row, with_nulls=False)


def changes(before: Row, after: Row) -> Row:
    return {name: value for name, value in after.items() if before[name] != value}


def item(record: Item) -> Row:
    claim = record.claim
    row = record._asdict()
    del row["claim"], row["attribution"]
    return (
        row
        | record.attribution._asdict()
        | {name: None for name in _SPARSE if not row[name]}
        | {
            "rank": readiness.rank(record),
            "holder_id": claim and claim.actor_id,
            "claim_seq": claim and claim.seq,
            "claimed_at": claim and claim.claimed_at,
            "claim_expires_at": claim and claim.expires_at,
        }
    )


def item_text(workspace: str, record: Item, text: ItemText) -> Row:
    metadata = None if text.metadata is None else orjson.dumps(text.metadata).decode()
    # The title goes in twice, so that a match there outranks one in the description.
    words = search.indexed(record.title, record.title, text.summary, text.description)
    return plain(text) | words | {"metadata": metadata, "realm": realm(workspace)}


def note(workspace: str, record: Note) -> Row:
    is_current = record.attribution.trusted and record.superseded_by_id is None
    current_key = record.key if is_current else None
    words = search.indexed(record.body)
    return plain(record) | words | {"current_key": current_key, "realm": realm(workspace)}


def realm(workspace: str) -> str:
    """The token that confines a search of the shared index to one workspace."""
    return hashlib.sha256(workspace.encode()).hexdigest()[:16]


def dependency(record: Dependency) -> Row:
    ends = {"from_id": record.from_id, "to_id": record.to_id, "kind": str(record.kind)}
    return ends | new(plain(record, *ends))


def gate(record: Gate) -> Row:
    seqs, parties = [p.seq for p in record.passes], [p.party for p in record.passes]
    return plain(record, "passes") | {"pass_seqs": seqs, "passed_by": parties}


def lease(record: Lease) -> Row:
    open_resource = None if record.end else record.resource
    until = record.ended_at or record.expires_at
    return plain(record) | {"open_resource": open_resource, "until": until}


def event(record: Event) -> Row:
    row = plain(record, "seal") | (plain(record.seal) if record.seal else {})
    if record.kind == "dependency.removed":  # Undeleting looks for these from either end.
        row["from_id"] = record.detail["from"]
    elif record.kind == "withdrawal.restored":
        row["withdrawal_seq"] = record.detail["revocation"]
    return row


def leaked_key(record: Event) -> Row | None:
    """The key that this event bars from every workspace, if it does."""
    detail = record.detail if record.kind == "actor.revoked" else {}
    return {"id": detail["id"], "at": detail["compromisedAt"]} if detail.get("everywhere") else None


def reliance(record: Event) -> Row | None:
    """What a move relied on, for its RELIED_ON edges."""
    detail = record.detail if record.kind == "item.advanced" else {}
    words = {"note_ids": detail.get("reliedOn"), "event_seqs": detail.get("reliedOnEvents")}
    return {"seq": record.seq, **words} if any(words.values()) else None


def mail(record: Event) -> Row | None:
    """Where an inbox note, a message or an acknowledgement is filed."""
    match record.kind:
        case inboxes.SENT:
            return {"seq": record.seq, "to_id": record.item_id}
        case channels.SENT:
            detail = record.detail
            channel_id, speaker = detail["channelId"], detail.get("speaker")
            return {"seq": record.seq, "channel_id": channel_id, "speaker": speaker}
        case inboxes.ACKNOWLEDGED | channels.ACKNOWLEDGED:
            detail = record.detail
            return {"seq": record.seq, "seqs": detail["events"], "party": detail.get("party")}
    return None


def orchestration(record: Orchestration) -> Row:
    result = record.last_test_result
    return plain(record) | {"last_test_result": result and orjson.dumps(dumped(result)).decode()}


def task_state(record: TaskState) -> Row:
    fields = dumped(record, sparse=True)
    content = {key: fields[key] for key in ("association", "notes", "actions") if key in fields}
    keys = {"item_id": record.item_id, "revision": record.revision}
    return keys | {"content": orjson.dumps(content).decode()}


def actor(record: Actor) -> Row:
    return plain(record, "is_scope_sound")


def receipt(record: Receipt) -> Row:
    return plain(record) | {"results": orjson.dumps(record.results).decode()}


def workspace(record: Workspace) -> Row:
    under_way = [dumped(each) for each in record.withdrawals]
    withdrawals = orjson.dumps(under_way).decode() if under_way else None
    return plain(record, "rules") | {"withdrawals": withdrawals}
