"""Which working sets are kept for the next batch."""

import asyncio
from unittest.mock import MagicMock, Mock

import pytest

from workseal.graph.write.keeping import Kept, KeptSets


@pytest.mark.parametrize(
    ("events", "items", "notes", "is_kept"),
    [(2_000, 2_000, 16, True), (2_001, 0, 0, False), (0, 2_001, 0, False), (17, 1, 17, False)],
)
def test_only_a_small_one_is_kept(events, items, notes, is_kept):
    state = MagicMock(workspace=Mock(seq=events), items=range(items))
    state.notes.peek_all.return_value = [Mock(body="x" * 2**18)] * notes

    async def keep_and_take():
        sets = KeptSets()
        sets.keep(Kept(state, first_seq=0))
        return sets.take(state.name)

    assert (asyncio.run(keep_and_take()) is not None) == is_kept
