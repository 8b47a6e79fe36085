from contextlib import contextmanager

import pytest

from workseal.client import Refused


@contextmanager
def refused(*codes, ids=None, saying=None):
    """Expects exactly these obstacles, in order. `ids` are the first one's."""
    with pytest.raises(Refused) as caught:
        yield caught
    obstacles = caught.value.obstacles
    assert [obstacle.code for obstacle in obstacles] == list(codes), obstacles
    assert all(obstacle.remedy for obstacle in obstacles)
    if ids is not None:
        assert sorted(obstacles[0].ids) == sorted(ids)
    if saying is not None:
        assert saying in str(caught.value)
