"""What the server makes of Neo4j's failures, and of a busy actor among many."""

import asyncio
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest
from neo4j.exceptions import ServiceUnavailable, TransientError
from support.seeded import Seeded

from workseal.graph.database import Database
from workseal.graph.write import writer
from workseal.graph.write.saving import Overtaken
from workseal.refusals import Refusal
from workseal.server import overload
from workseal.server.settings import Settings


class OutOfMemory(TransientError):
    message = "The limit was reached: db.memory.transaction.max threshold reached"


@pytest.mark.parametrize(
    ("failure", "code", "tries"),
    [(ServiceUnavailable("Down"), "UNAVAILABLE", 2), (OutOfMemory(), "TOO_LARGE", 1)],
)
def test_a_read_is_tried_again_only_if_that_could_help(failure, code, tries):
    database = Database.__new__(Database)
    database.run = AsyncMock(side_effect=failure)

    with pytest.raises(Refusal) as refusal:
        asyncio.run(database.read("RETURN 1", {}))

    assert (refusal.value.obstacles[0].code, database.run.call_count) == (code, tries)


@pytest.mark.parametrize(("failure", "reports"), [(Overtaken(), 0), (KeyError("half a commit"), 1)])
def test_a_batch_that_fails_without_the_lock_is_reported_and_runs_again(
    monkeypatch, failure, reports
):
    workspace, observer = Seeded().state.workspace, Mock()
    locks = AsyncMock(return_value=workspace)
    batch = SimpleNamespace(commit=AsyncMock(), state=SimpleNamespace(stored=workspace))
    monkeypatch.setattr(writer, "Batch", lambda *_: batch)
    monkeypatch.setattr(writer.Writer, "_lock", locks)
    job = Mock(**{"command.is_routine": False})
    runs = [["first"], ["second"], failure, ["third"]]
    monkeypatch.setattr(writer.Writer, "_run", AsyncMock(side_effect=runs))

    async def story():
        alone = writer.Writer(Mock(), Mock(), (), observer)
        return [await alone.write("shop", job) for _ in range(3)]

    assert asyncio.run(story()) == ["first", "second", "third"]
    assert (locks.call_count, observer.unlocked_batch_failed.call_count) == (3, reports)


def test_many_other_actors_do_not_reset_a_busy_actors_allowance(monkeypatch):
    monkeypatch.setattr(overload, "_MOST_ALLOWANCES", 3)
    monkeypatch.setattr(overload, "time", SimpleNamespace(monotonic=lambda: 0))
    throttle = overload.Throttle(Settings(actor_rate=1))
    throttle.admit("busy")

    for number in range(10):
        throttle.admit(f"other-{number}")
        with pytest.raises(overload.Overloaded):
            throttle.admit("busy")
