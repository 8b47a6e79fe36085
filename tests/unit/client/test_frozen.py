"""The client's records behave as frozen dataclasses do, though their methods come late."""

import dataclasses
import pickle
from dataclasses import field

import pytest

from workseal.client import Briefing
from workseal.client.frozen import frozen


@pytest.fixture
def kinds():
    @frozen
    class Point:
        x: int
        tags: tuple = field(default_factory=tuple)
        hidden: int = field(default=0, repr=False, compare=False, kw_only=True)

    @frozen
    class Deep(Point):
        z: int = 3

    return Point, Deep


def test_it_is_made_compared_and_shown_as_usual(kinds):
    point, deep = kinds

    assert repr(deep(1)).endswith("Deep(x=1, tags=(), z=3)")
    assert {point(1, hidden=5), point(x=1)} == {point(1)}
    assert point(1) not in (point(2), deep(1))
    assert dataclasses.replace(deep(1), z=4) == deep(1, (), 4)
    with pytest.raises(TypeError, match="missing 1 required"):
        point()
    with pytest.raises(dataclasses.FrozenInstanceError):
        point(1).x = 2


def test_a_parsed_record_equals_one_that_was_made():
    data = {"text": "T", "tokens": 1, "omittedCount": 0, "withheldCount": 0, "noteIds": ["n1"]}

    parsed = Briefing.parse(data)

    assert parsed == pickle.loads(pickle.dumps(parsed)) == Briefing("T", 1, 0, 0, ("n1",))
