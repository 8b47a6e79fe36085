"""A declaration that leaves anything undecided fails as it is made, and so at import."""

from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime

import pytest

from workseal.records import declaration
from workseal.records.codecs import codec_for
from workseal.records.declaration import KEEP, REFOLD, Edge, RecordKind
from workseal.records.kinds import export_order
from workseal.records.rows import for_set
from workseal.rules.fleet import orchestration
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.roles import Role


@dataclass(frozen=True)
class Flag:
    id: str
    role: Role
    raised_at: datetime | None
    tags: tuple[str, ...] = ()
    result: orchestration.TestResult | None = None


@dataclass(frozen=True)
class Reasoned:
    id: str
    reason: str
    attribution: Attribution


WHOLE = {
    "name": "flag",
    "type": Flag,
    "label": "Flag",
    "key": "id",
    "events": ["flag.raised"],
    "key_in": lambda event: event.detail["id"],
    "fold": lambda events, party_of: None,
    "item_edge": None,
    "on_withdrawal": KEEP,
    "on_redaction": KEEP,
}


@pytest.fixture(autouse=True)
def declared(monkeypatch):
    monkeypatch.setattr(declaration, "DECLARED", list(declaration.DECLARED))
    return declaration.DECLARED


def test_a_whole_declaration_comes_last_in_the_order(declared):
    assert RecordKind(**WHOLE) is declared[-1]


@pytest.mark.parametrize("left_out", WHOLE)
def test_no_decision_can_be_left_out(declared, left_out):
    with pytest.raises(TypeError, match=left_out):
        RecordKind(**{name: value for name, value in WHOLE.items() if name != left_out})

    assert "flag" not in [kind.name for kind in declared]


@pytest.mark.parametrize(
    ("wrong", "fault"),
    [
        ({"on_withdrawal": None}, "needs KEEP, REFOLD or Amend"),
        ({"on_redaction": None}, "needs KEEP, REFOLD or Amend"),
        ({"on_withdrawal": REFOLD}, "belongs to no item"),
        ({"fold": None}, "needs events, key_in and fold"),
        ({"events": []}, "needs events, key_in and fold"),
        ({"key": "tags"}, "needs a key"),
        ({"item_edge": "ON"}, "edge from a field that it lacks"),
        ({"edges": [Edge("BY", "Actor) DELETE (x", "id")]}, "not a plain identifier"),
        ({"label": "Gate"}, "that another kind has"),
        ({"label": "Note"}, "that another kind has"),
        ({"exported_by": "nope"}, "indexed or ordered by a field that it lacks"),
        ({"indexes": ["nope"]}, "indexed or ordered by a field that it lacks"),
        ({"edges": [Edge("FROM", "Plan", "id")]}, "a kind with no id"),
        ({"type": Reasoned}, "its attribution would overwrite"),
        ({"name": "note"}, "that another kind has"),
        ({"events": ["gate.added"]}, "that another kind has"),
    ],
)
def test_a_wrong_decision_is_named(wrong, fault):
    with pytest.raises(TypeError, match=fault):
        RecordKind(**WHOLE | wrong)


def test_a_field_that_can_not_be_stored_is_named():
    @dataclass(frozen=True)
    class Nested:
        id: str
        parts: dict[str, int]

    with pytest.raises(TypeError, match="can't be stored"):
        RecordKind(**WHOLE | {"type": Nested})


@pytest.mark.parametrize("is_full", [True, False])
def test_a_record_comes_back_from_its_row_as_it_was(is_full):
    at = datetime(2030, 1, 1, 0, 0, 0, 5, tzinfo=UTC)
    flag, codec = Flag("f", Role.WORK, None), codec_for(Flag)
    if is_full:
        result = orchestration.TestResult(passed=True, completed_at=at)
        flag = replace(flag, raised_at=at, tags=("x",), result=result)

    sent = for_set(codec.encode(flag))

    assert set(codec.columns) == {field.name for field in fields(Flag)}
    assert codec.decode(sent["plain"] | sent["times"]) == flag


def test_exports_keep_the_order_that_format_1_had():
    core = ["event", "workspace", "actor", "item", "dependency", "note"]
    others = ["gate", "claim", "lease", "plan", "agent", "orchestration", "state"]

    assert export_order()[:13] == core + others


def test_a_none_comes_back_as_none_whatever_the_default():
    @dataclass(frozen=True)
    class Limit:
        most: int | None = 5

    codec = codec_for(Limit)

    assert codec.decode(codec.encode(Limit(None))) == Limit(None)
