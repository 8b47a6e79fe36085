"""From the maps that `cypher/fragments/` project to the domain's values."""

from collections.abc import Callable
from datetime import datetime
from functools import lru_cache
from typing import Any, TypeVar

import orjson

from workseal.records.rows import Row
from workseal.rules.config.model import Config
from workseal.rules.config.reader import read_config
from workseal.rules.documents import parsed
from workseal.rules.events import Event, Seal
from workseal.rules.fleet.agents import Agent, AgentRole, SessionStatus, StewardFocus, WorkerMode
from workseal.rules.fleet.orchestration import Orchestration, TestResult
from workseal.rules.fleet.task_states import TaskState
from workseal.rules.receipts import Receipt
from workseal.rules.trust.actors import Access, Actor, ActorKind
from workseal.rules.trust.attribution import Attribution, Binding, Verdict
from workseal.rules.work.claims import Claim, HoldEnd
from workseal.rules.work.dependencies import Dependency, DependencyKind
from workseal.rules.work.gates import Gate, GateKind, Pass
from workseal.rules.work.items import Item, ItemText, MergeStatus, Queue
from workseal.rules.work.leases import Lease
from workseal.rules.work.notes import Decision, Note, NoteHead
from workseal.rules.work.plans import Plan
from workseal.rules.work.roles import Outcome, Role, Trigger
from workseal.rules.workspaces import Remainder, Workspace

T = TypeVar("T")

time = datetime.fromisoformat


def maybe(decode: Callable[[Any], T], value: Any) -> T | None:
    return None if value is None else decode(value)


def attribution(row: Row) -> Attribution:
    """`row` may be that of the record that it is on."""
    by = Attribution._make(map(row.get, Attribution._fields))
    binding = maybe(Binding, by.binding)
    return by._replace(at=time(row["at"]), verdict=Verdict(by.verdict), binding=binding)


def _typed(row: Row, decoders: dict[str, Callable[[Any], Any]]) -> Row:
    """The fields that are set, each of its own type."""
    row = {name: value for name, value in row.items() if value is not None}
    for name in row.keys() & decoders.keys():
        row[name] = decoders[name](row[name])
    return row


def item(row: Row) -> Item:
    """`row` has whatever the node has, and the fields of its attribution and claim among them."""
    fields = _typed({name: row[name] for name in _ITEM_NAMES.intersection(row)}, _ITEM_FIELDS)
    fields["attribution"], fields["claim"] = attribution(row), _claim_on(row)
    return Item(**fields)


def _claim_on(row: Row) -> Claim | None:
    if row.get("holder_id") is None:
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
    **dict.fromkeys(("tags", "traits", "workers", "waiting_for", "leased", "closed_gates"), tuple),
    **dict.fromkeys(("created_at", "updated_at", "queued_at", "finished_at", "not_before"), time),
    **dict.fromkeys(("available_from", "held_until"), time),
}


def item_text(row: Row) -> ItemText:
    return ItemText(row["summary"], row["description"], maybe(orjson.loads, row["metadata"]))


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
    return Note(**_note(row))


def _note(row: Row) -> Row:
    window = {name: maybe(time, row[name]) for name in ("valid_from", "valid_until")}
    decision = maybe(Decision, row["decision"])
    return row | window | {"attribution": attribution(row["attribution"]), "decision": decision}


def claim(row: Row) -> Claim:
    return Claim(**_tenure(row, "claimed_at"))


def lease(row: Row) -> Lease:
    return Lease(**_tenure(row, "acquired_at"))


def _tenure(row: Row, start: str) -> Row:
    times = {name: maybe(time, row[name]) for name in (start, "expires_at", "ended_at")}
    return row | times | {"end": maybe(HoldEnd, row["end"])}


def gate(row: Row) -> Gate:
    row["passes"] = tuple(map(Pass, row.pop("pass_seqs"), row.pop("passed_by")))
    row["kind"], row["before"] = GateKind(row["kind"]), Trigger(row["before"])
    row["keeper_ids"], row["attribution"] = (
        tuple(row["keeper_ids"]),
        attribution(row["attribution"]),
    )
    return Gate(**row)


def plan(row: Row) -> Plan:
    row["attribution"] = attribution(row["attribution"])
    return Plan(**row)


def agent(row: Row) -> Agent:
    return Agent(**_typed(row, _AGENT_FIELDS))


_AGENT_FIELDS: dict[str, Callable[[Any], Any]] = {
    "attribution": attribution,
    "agent_role": AgentRole,
    "worker_mode": WorkerMode,
    "steward_focus": StewardFocus,
    "session_status": SessionStatus,
    "triggers": tuple,
    "tags": tuple,
    "last_activity_at": time,
}


def orchestration(row: Row) -> Orchestration:
    return Orchestration(**_typed(row, _ORCHESTRATION_FIELDS))


_ORCHESTRATION_FIELDS: dict[str, Callable[[Any], Any]] = {
    "merge_status": MergeStatus,
    "last_test_result": lambda text: parsed(TestResult, orjson.loads(text)),
    **dict.fromkeys(("started_at", "completed_at", "merged_at"), time),
}


def task_state(row: Row) -> TaskState:
    keys = {"itemId": row["item_id"], "revision": row["revision"]}
    return parsed(TaskState, orjson.loads(row["content"]) | keys)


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
    if known and known.config_fingerprint == row["config_fingerprint"]:
        row["config"] = known.config
    row["triggers"] = tuple(row["triggers"] or ())
    under_way = orjson.loads(row.get("withdrawals") or "[]")
    row["withdrawals"] = tuple(parsed(Remainder, each) for each in under_way)
    row["stamp"] = row.get("stamp") or ""
    return Workspace(**row, rules=_rules(row["config"]))


@lru_cache(maxsize=256)
def _rules(config: str | None) -> Config:
    return Config() if config is None else read_config(config)
