"""How a declared record becomes the properties of a node, and comes back from a row."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import MISSING, dataclass, fields, is_dataclass
from datetime import datetime
from enum import StrEnum
from types import UnionType
from typing import Any, Generic, TypeVar, get_args, get_origin, get_type_hints

import orjson

from workseal.records import rows
from workseal.records.rows import Row
from workseal.rules.documents import dumped, parsed
from workseal.rules.fleet.task_states import TaskState
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.gates import Gate, GateKind, Pass
from workseal.rules.work.roles import Trigger

R = TypeVar("R")

Convert = Callable[[Any], Any]


@dataclass(frozen=True, slots=True)
class Codec(Generic[R]):
    """`columns` are what a query reads back, and so what an export holds, each with its type."""

    columns: Mapping[str, Any]
    encode: Callable[[R], Row]
    decode: Callable[[Row], R]


def codec_for(record_type: type[R], also_stored: Collection[str] = ()) -> Codec[R]:
    """The codec that a dataclass's type hints imply.

    A field may be text, a number, a flag, an enum, a time, a tuple of text or numbers, an
    `Attribution`, or a `@document` dataclass, which is stored as JSON. `also_stored` names
    computed properties that are written for queries to use, and never read back.
    """
    columns = columns_of(record_type)
    decoders = {name: _decoder(hint) for name, hint in columns.items()}
    documents = [name for name, hint in columns.items() if is_dataclass(hint)]
    dataclass_type: Any = record_type
    # An older row lacks a field that was added since. Where None is allowed, null means None.
    defaulted = {
        field.name
        for field in fields(dataclass_type)
        if field.default is not MISSING and not isinstance(field.type, UnionType)
    }

    def encode(record: R) -> Row:
        row = rows.plain(record)
        for name in documents:
            row[name] = row[name] and orjson.dumps(dumped(row[name])).decode()
        for name in also_stored:
            row[name] = getattr(record, name)
        return row

    def decode(row: Row) -> R:
        given = ((n, value) for n, value in row.items() if value is not None or n not in defaulted)
        return record_type(**{name: rows.maybe(decoders[name], value) for name, value in given})

    return Codec(columns, encode, decode)


def columns_of(record_type: type) -> dict[str, Any]:
    """Each field's type, without its `| None`."""
    hints = get_type_hints(record_type).items()
    return {
        name: get_args(hint)[0] if isinstance(hint, UnionType) else hint for name, hint in hints
    }


def _decoder(hint: Any) -> Convert:
    if hint in (str, int, float, bool):
        return lambda value: value
    if hint is datetime:
        return rows.time
    if hint is Attribution:
        return rows.attribution
    if get_origin(hint) is tuple and get_args(hint)[0] in (str, int):
        return tuple
    if isinstance(hint, type) and issubclass(hint, StrEnum):
        return hint
    if isinstance(hint, type) and is_dataclass(hint):
        return lambda text: parsed(hint, orjson.loads(text))
    raise TypeError(f"A field of type {hint} can't be stored. Give its kind a codec.")


def _encode_gate(gate: Gate) -> Row:
    seqs, parties = [each.seq for each in gate.passes], [each.party for each in gate.passes]
    return rows.plain(gate, "passes") | {"pass_seqs": seqs, "passed_by": parties}


def _decode_gate(row: Row) -> Gate:
    given: Row = row | {
        "kind": GateKind(row["kind"]),
        "before": Trigger(row["before"]),
        "keeper_ids": tuple(row["keeper_ids"]),
        "attribution": rows.attribution(row["attribution"]),
    }
    passes = tuple(map(Pass, given.pop("pass_seqs"), given.pop("passed_by")))
    return Gate(**given, passes=passes)


# A gate's passes are stored as two lists, so that Cypher can read them.
GATE_CODEC = Codec(
    {name: hint for name, hint in columns_of(Gate).items() if name != "passes"}
    | {"pass_seqs": list, "passed_by": list},
    _encode_gate,
    _decode_gate,
)


def _encode_task_state(state: TaskState) -> Row:
    content = dumped(state, sparse=True)
    keys = {"item_id": content.pop("itemId"), "revision": content.pop("revision", 0)}
    return keys | {"content": orjson.dumps(content).decode()}


def _decode_task_state(row: Row) -> TaskState:
    keys = {"itemId": row["item_id"], "revision": row["revision"]}
    return parsed(TaskState, orjson.loads(row["content"]) | keys)


# Protected state is stored as one JSON text.
TASK_STATE_CODEC = Codec(
    {"item_id": str, "revision": int, "content": str}, _encode_task_state, _decode_task_state
)
