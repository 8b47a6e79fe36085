"""The table in which a server's fronts count their rates and caps together."""

import asyncio
from types import SimpleNamespace

import pytest

from workseal.graph.places import Places
from workseal.server import shared_limits
from workseal.server.shared_limits import SharedPlaces, SharedSemaphore, Table


@pytest.fixture
def tables(monkeypatch):
    """Two fronts' views of a table that has only one group of rows."""
    monkeypatch.setattr(shared_limits, "_GROUPS", 1)
    with shared_limits.new_file(2) as file:
        yield Table(file.fileno(), 2), Table(file.fileno(), 2)


@pytest.fixture
def places(tables):
    return [SharedPlaces(table, n, "reads", Places(3, 2)) for n, table in enumerate(tables)]


def test_a_callers_share_and_the_cap_count_every_front(places):
    one, other = places

    assert [one.take("a"), other.take("a"), other.take("a")] == [True, True, False]
    assert [other.take("b"), one.take("c")] == [True, False]
    assert (one.count(), other.count()) == (1, 2)

    other.give_back("b")

    assert one.take("c")


def test_a_dead_fronts_places_are_freed_and_no_others(tables, places):
    one, other = places
    assert all([one.take("a"), one.take("a"), other.take("b")])

    tables[1].give_back_all(0)

    assert [other.take("a"), other.take("a"), other.take("c")] == [True, True, False]


def test_many_other_names_displace_neither_a_busy_actor_nor_a_place(tables, places, monkeypatch):
    times = iter(range(1, 1000))
    monkeypatch.setattr(shared_limits, "time", SimpleNamespace(monotonic=lambda: next(times) / 1e6))
    assert all([places[0].take("a"), places[0].take("a")])
    assert tables[0].spend("busy", 1, 1) == 0

    for number in range(50):
        assert tables[0].spend(f"other-{number}", 1, 1) == 0
        assert tables[1].spend("busy", 1, 1) > 0

    assert not places[1].take("a")


def test_with_a_place_held_in_every_row_a_new_name_is_refused(tables):
    taken = [tables[0].take(0, {f"name-{n}": 1}) for n in range(9)]

    assert taken == [True] * 8 + [False]
    assert tables[0].spend("new", 1, 1) > 0


def test_a_semaphore_makes_another_front_wait_its_turn(tables):
    one, other = (SharedSemaphore(table, n, "whole", 1) for n, table in enumerate(tables))
    steps = []

    async def hold(semaphore, name):
        async with semaphore:
            steps.append(f"{name} in")
            await asyncio.sleep(0)
            steps.append(f"{name} out")

    async def story():
        await asyncio.gather(hold(one, "one"), hold(other, "other"))

    asyncio.run(story())

    assert steps == ["one in", "one out", "other in", "other out"]
