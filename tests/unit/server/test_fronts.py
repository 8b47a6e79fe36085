"""The main process's side of a write that came through a front."""

import asyncio
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

from workseal.server.fronts import Fronts


@pytest.mark.parametrize("unfinished", [None, "large_change", "withdrawals"])
def test_it_finishes_what_a_write_began_though_the_front_never_asks(unfinished):
    left = {"large_change": None, "withdrawals": (), **({unfinished: "some"} if unfinished else {})}
    store, setup = Mock(), SimpleNamespace(settings=SimpleNamespace(processes=2))
    store.writer.write = AsyncMock(return_value=Mock(workspace=SimpleNamespace(seq=1, **left)))
    fronts = Fronts(store, Mock(), setup)

    with fronts._limits:
        asyncio.run(fronts._write(SimpleNamespace(writes={}), "shop", Mock(), None, 1))

    assert store.upkeep.finish.call_args_list == ([(("shop",),)] if unfinished else [])
