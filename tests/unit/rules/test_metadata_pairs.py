"""The pairs that stand for an item's metadata stay small, whatever its keys."""

import pytest

from workseal.rules.work.metadata import pairs_in


@pytest.mark.parametrize(
    "key",
    ["k" * 95, "k" * 190, "\N{GRINNING FACE}" * 90, "k." * 2_000],
    ids=["kept", "long", "wide", "dotted"],
)
def test_the_largest_metadata_makes_less_than_a_megabyte_of_pairs(key):
    pairs = set(pairs_in({key: {f"{number:x}": 0 for number in range(7_000)}}))

    assert len(pairs) >= 7_000
    assert sum(len(pair.encode()) for pair in pairs) < 1_000_000
