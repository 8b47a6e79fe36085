"""What the server makes of Neo4j's failures, and of a busy actor among many."""

import asyncio
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest
from neo4j.exceptions import Neo4jError, ServiceUnavailable
from support.seeded import Seeded

from workseal.graph.database import Database
from workseal.graph.write import writer
from workseal.graph.write.saving import Overtaken
from workseal.local_neo4j.server import Address
from workseal.refusals import Refusal
from workseal.server import overload
from workseal.server.opening import explained
from workseal.server.settings import Settings


def failure_of(code, message="It failed"):
    """An error as the driver makes it from Neo4j's answer."""
    return Neo4jError._hydrate_neo4j(code=f"Neo.{code}", message=message)


def out_of_memory(setting):
    message = f"The allocation would use more than the limit. {setting} threshold reached"
    return failure_of("TransientError.General.MemoryPoolOutOfMemoryError", message)


@pytest.mark.parametrize(
    ("failure", "code", "tries"),
    [
        (ServiceUnavailable("Down"), "UNAVAILABLE", 2),
        (failure_of("ClientError.Transaction.LockClientStopped"), "UNAVAILABLE", 2),
        (failure_of("ClientError.Routing.RoutingFailed"), "UNAVAILABLE", 2),
        (failure_of("ClientError.Cluster.Routing"), "UNAVAILABLE", 2),
        (out_of_memory("db.memory.transaction.max"), "TOO_LARGE", 1),
        (out_of_memory("dbms.memory.transaction.total.max"), "TOO_LARGE", 2),
    ],
)
def test_a_read_is_tried_again_only_if_that_could_help(failure, code, tries):
    database = Database.__new__(Database)
    database.run = AsyncMock(side_effect=failure)

    with pytest.raises(Refusal) as refusal:
        asyncio.run(database.read("RETURN 1", {}))

    assert (refusal.value.obstacles[0].code, database.run.call_count) == (code, tries)


@pytest.mark.parametrize("code", ["Security.Unauthorized", "Database.DatabaseNotFound"])
def test_a_refused_start_on_aura_names_the_instances_id_as_user_and_database(code):
    def said(host):
        return explained(failure_of(f"ClientError.{code}"), Address(f"neo4j+s://{host}", "", ""))

    assert "its id, 1a2b3c4d, as its user" in said("1a2b3c4d.databases.neo4j.io")
    assert "Aura" not in said("neo4j.example.com")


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
