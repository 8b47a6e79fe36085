"""Which transactions count as those of a frozen server."""

import pytest

from workseal.graph.write.frozen import SILENT_SECONDS, Silences

HOLDER = {"id": "neo4j-transaction-7", "status": "Running", "is_ours": True, "is_planning": False}
WAITER = HOLDER | {"id": "neo4j-transaction-8", "status": "Blocked by: [neo4j-transaction-7]"}


def frozen_after(seconds, holder=HOLDER, waiter=WAITER, signs=0):
    silences = Silences()
    assert silences.frozen([holder | {"signs": 0}, waiter | {"signs": 0}], 100) == []
    return silences.frozen([holder | {"signs": signs}, waiter | {"signs": 0}], 100 + seconds)


def test_one_that_blocks_another_in_silence_is_frozen():
    assert frozen_after(SILENT_SECONDS - 1) == []
    assert frozen_after(SILENT_SECONDS) == [HOLDER["id"]]


@pytest.mark.parametrize(
    "difference",
    [
        {"signs": 1},
        {"holder": HOLDER | {"is_ours": False}},
        {"holder": HOLDER | {"is_planning": True}},
        {"holder": HOLDER | {"status": "Blocked by: [neo4j-transaction-2]"}},
        {"waiter": WAITER | {"status": "Blocked by: [neo4j-transaction-77]"}},
    ],
)
def test_any_other_is_left_alone(difference):
    assert frozen_after(600, **difference) == []
