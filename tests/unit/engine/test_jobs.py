"""What wraps every command: access, idempotency, timing, and the shape of stored results."""

import orjson
import pytest
from support.seeded import Seeded

from workseal.engine.work.claims import ClaimItem
from workseal.engine.work.deletion import DeleteItem, DeleteItems, UndeleteItem
from workseal.engine.work.item_creation import CreateItems
from workseal.engine.work.moves import AdvanceItem
from workseal.refusals import Refusal
from workseal.rules.work.item_creation import NewItem
from workseal.rules.work.roles import Trigger

CREATE = CreateItems([NewItem({"title": "New"})])


@pytest.fixture
def shop():
    return Seeded()


def test_a_command_needs_its_access_and_an_enrolled_caller(shop):
    shop.add("a")

    assert shop.refused(DeleteItem("a"), "ann") == ["FORBIDDEN"]
    assert shop.refused(CREATE, "stranger") == ["UNVERIFIED"]


def test_a_quarantine_takes_a_strangers_item_and_does_not_trust_it():
    shop = Seeded("unverified_writes: quarantine")

    [item_id] = shop.run(CREATE, "stranger")

    assert not shop.item(item_id).trusted
    assert shop.refused(ClaimItem(item_id), "stranger") == ["UNVERIFIED"]


def test_a_repeated_key_gives_the_same_result_and_writes_nothing(shop):
    assert [shop.run(CREATE, key="k") for _ in range(2)] == [["w-1"], ["w-1"]]
    assert shop.item("w-2") is None
    with pytest.raises(Refusal, match="already used for a different request"):
        shop.run(ClaimItem("w-1"), key="k")


def test_each_command_is_timed_under_the_name_of_its_mutation(shop):
    shop.run(CREATE)
    shop.refused(ClaimItem("missing"))

    assert (shop.timed["createItems"], shop.timed["claimItem"]) == (1, 1)


def test_results_keep_the_shapes_that_receipts_have_stored(shop):
    shop.add("top", a={"parent_id": "top"}, b={"blocked_by": ["a"]})
    seq = shop.state.workspace.seq + 1
    commands = [
        AdvanceItem("a", Trigger.COMPLETE),
        ClaimItem("b", start=False),
        DeleteItems(["b"]),
        UndeleteItem("b"),
        DeleteItem("b"),
    ]

    stored = [orjson.loads(orjson.dumps(shop.run(command))) for command in commands]

    cascades = [{"item_id": "top", "obstacles": []}]
    assert stored == [
        [{"item_id": "a", "seq": seq, "unblocked": ["b"], "cascades": cascades, "passed_on": []}],
        seq + 2,
        {"ids": ["b"], "claims": [seq + 2], "unblocked": []},
        {"ids": ["b"], "left_out": []},
        ["b"],
    ]
