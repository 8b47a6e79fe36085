"""From the rows that queries give, and that an export holds, to the core records."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import orjson

from workseal.records.rows import Row, attribution, maybe, time
from workseal.rules.config.model import Config
from workseal.rules.config.reader import read_config
from workseal.rules.documents import parsed
from workseal.rules.events import Event, Seal
from workseal.rules.large_changes import LargeChange
from workseal.rules.memory.memories import Memory
from workseal.rules.receipts import Receipt
from workseal.rules.trust.actors import Access, Actor, ActorKind
from workseal.rules.work.claims import Claim
from workseal.rules.work.dependencies import Dependency, DependencyKind
from workseal.rules.work.items import Item, ItemText, MergeStatus, Queue
from workseal.rules.work.notes import Decision, Note, NoteHead
from workseal.rules.work.roles import Outcome, Role
from workseal.rules.workspaces import PendingWithdrawal, Workspace


def item(row: Row) -> Item:
    """`row` has whatever the node has, and the fields of its attribution and claim among them."""
    fields = {name: row[name] for name in _ITEM_NAMES.intersection(row) if row[name] is not None}
    for name in fields.keys() & _ITEM_FIELDS.keys():
        fields[name] = _ITEM_FIELDS[name](fields[name])
    fields["attribution"], fields["claim"] = attribution(row), _claim_on(row)
    return Item(**fields)


def _claim_on(row: Row) -> Claim | None:
    """A read beside a commit can see only some of the properties that it adds or removes."""
    if not (row.get("holder_id") and row.get("claim_seq") and row.get("claimed_at")):
        return None
    return Claim(
        seq=row["claim_seq"],
        item_id=row["id"],
        actor_id=row["holder_id"],
        claimed_at=time(row["claimed_at"]),
        expires_at=maybe(time, row["claim_expires_at"]),
    )


_ITEM_NAMES = frozenset(Item._fields)
_ITEM_FIELDS: dict[str, Callable[[Any], Any]] = {
    "role": Role,
    "paused_from": Role,
    "outcome": Outcome,
    "queue": Queue,
    "merge_status": MergeStatus,
    "paths": tuple,
    **dict.fromkeys(("tags", "traits", "workers", "waiting_for", "leased", "closed_gates"), tuple),
    **dict.fromkeys(("created_at", "updated_at", "queued_at", "finished_at", "not_before"), time),
    **dict.fromkeys(("available_from", "held_until"), time),
}


def item_text(row: Row) -> ItemText:
    metadata, links = maybe(orjson.loads, row["metadata"]), tuple(row.get("links") or ())
    return ItemText(row["summary"], row["description"], metadata, links)


def dependency(row: Row) -> Dependency:
    return Dependency(
        row["from_id"],
        row["to_id"],
        DependencyKind(row["kind"]),
        maybe(Role, row.get("unblock_at")),
        attribution=attribution(row),
    )


def note_head(row: Row) -> NoteHead:
    return NoteHead(**_note(row))


def note(row: Row) -> Note:
    row["created_at"] = time(row["created_at"])
    if more := row.pop("memory", None):  # An export before format 8 has no such key.
        lists = {name: tuple(more[name]) for name in ("paths", "event_seqs")}
        return Memory(**_note(row), **more | lists)
    return Note(**_note(row))


def memory(row: Row) -> Memory:
    found = note(row)
    assert isinstance(found, Memory)
    return found


def _note(row: Row) -> Row:
    window = {name: maybe(time, row[name]) for name in ("valid_from", "valid_until")}
    decision = maybe(Decision, row["decision"])
    return row | window | {"attribution": attribution(row["attribution"]), "decision": decision}


def event(row: Row) -> Event:
    seal = Seal(row["digest"], row["salt"], row["text"]) if row["digest"] else None
    by = attribution(row["attribution"])
    return Event(
        row["kind"], row["item_id"], row["facts"], seal, by, row["previous_hash"], row["hash"]
    )


def actor(row: Row) -> Actor:
    row["kind"], row["access"] = ActorKind(row["kind"]), Access(row["access"])
    row |= {name: tuple(row[name]) for name in ("lineage", "outer_scope_ids")}
    row |= {
        name: maybe(time, row.get(name)) for name in ("expires_at", "revoked_at", "compromised_at")
    }
    return Actor(**row)


def receipt(row: Row) -> Receipt:
    return Receipt(row["id"], row["request"], time(row["expires_at"]), orjson.loads(row["results"]))


def workspace(row: Row, known: Workspace | None) -> Workspace:
    """`known` is the workspace whose fingerprint the query was given."""
    text = row.pop("config")
    if known and known.config_fingerprint == row["config_fingerprint"]:
        text = known.config_text
    row["triggers"] = tuple(row["triggers"] or ())
    under_way = orjson.loads(row.get("withdrawals") or "[]")
    row["withdrawals"] = tuple(parsed(PendingWithdrawal, each) for each in under_way)
    if large_change := row.get("large_change"):
        row["large_change"] = parsed(LargeChange, orjson.loads(large_change))
    row |= {"is_exporting": bool(row.get("is_exporting")), "noted": row.get("noted") or 0}
    row["stamp"] = row.get("stamp") or ""
    return Workspace(**row, config_text=text, config=_config(text))


@lru_cache(maxsize=256)
def _config(text: str | None) -> Config:
    return Config() if text is None else read_config(text)
