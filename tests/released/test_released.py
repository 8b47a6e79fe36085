"""Two promises: the public surface only grows, and what a release stored opens in every later one.

`scripts/record-release` writes tests/released/. test_schema.py holds the schema to it.
"""

import asyncio
import io
import json
import secrets
from pathlib import Path

import pytest
from support import graph_model, stored
from support.refusals import refused
from support.stories import move, plan
from support.surface import broken, surface
from support.team import verified

from workseal.audit import export_format
from workseal.audit.verification import verify
from workseal.graph import backfills, queries
from workseal.graph.database import Database
from workseal.graph.migrations import migrate

RELEASED = Path(__file__).parent


def test_no_command_flag_setting_code_client_name_or_tool_is_lost():
    released = set((RELEASED / "surface.txt").read_text("utf-8").splitlines())

    assert {line.split()[0] for line in released} == {
        "command",
        "setting",
        "code",
        "client",
        "tool",
    }
    assert broken(released, surface()) == []


def test_a_loss_or_a_new_demand_is_a_break_and_growth_is_not():
    old = {"tool a", "tool a takes x", "tool a requires x"}

    assert broken(old, {"tool a", "tool a takes x", "tool b", "tool b requires y"}) == []
    assert broken(old, {"tool a", "tool a requires y"}) == ["tool a requires y", "tool a takes x"]


def test_the_present_format_is_recorded():
    assert (RELEASED / f"format-{max(queries.migrations())}").exists(), (
        "Run scripts/record-release."
    )


@pytest.fixture(params=sorted(RELEASED.glob("format-*")), ids=lambda folder: folder.name)
def folder(request):
    return request.param


@pytest.fixture
def expected(folder):
    return json.loads((folder / "expected.json").read_text("utf-8"))


def check_that_work_goes_on(client, expected):
    assert client.execute(expected["question"]) == expected["answer"]
    item = client.create_item("After the upgrade", blocked_by=["old"])
    client.claim_item(item.id)
    client.write_note(item.id, "Still signed")
    client.advance(item.id, "COMPLETE")

    export = io.BytesIO()
    client.export(export)
    export.seek(0)
    records = verify(export, expected["head"]).records
    assert all(records[kind] >= count for kind, count in expected["records"].items())


def test_an_old_export_verifies_and_restores(folder, expected, connect, operator_key):
    client = connect(key=operator_key, workspace=f"copy-{secrets.token_hex(6)}")

    with (folder / "export.jsonl").open("rb") as export:
        assert verify(export, expected["head"]).records == expected["records"]
        export.seek(0)
        client.restore(export)

    check_that_work_goes_on(client, expected)


def start(database, replicas=1):
    """Migrates, as this many servers would that start together."""

    async def run():
        connection = Database(database.uri, database.user, database.password, "neo4j")
        try:
            await migrate(connection)
        finally:
            await connection.close()

    async def together():
        await asyncio.gather(*(run() for _ in range(replicas)))

    asyncio.run(together())


def upgrade(database, bolt, version, replicas=1):
    bolt("MATCH (f:Format) SET f.version = $version", version=version)
    start(database, replicas)


def load(folder, bolt):
    """Puts a recorded database back as it was stored, and gives the name of its workspace."""
    name = json.loads((folder / "expected.json").read_text("utf-8"))["workspace"]
    stored.remove(bolt, name)
    stored.load(bolt, (folder / "stored.jsonl").read_text("utf-8"))
    return name


def restored(folder, connect, operator_key):
    client = connect(key=operator_key, workspace=f"copy-{secrets.token_hex(6)}")
    with (folder / "export.jsonl").open("rb") as export:
        client.restore(export)
    return client


def test_an_old_database_opens(folder, expected, connect, operator_key, database, bolt):
    load(folder, bolt)

    upgrade(database, bolt, expected["format"])

    check_that_work_goes_on(connect(key=operator_key, workspace=expected["workspace"]), expected)


def test_an_old_database_becomes_what_its_export_is_restored_as(
    folder, expected, connect, operator_key, database, bolt, state_of
):
    copy = restored(folder, connect, operator_key)
    name = load(folder, bolt)

    upgrade(database, bolt, expected["format"])

    state = state_of(name)
    graph_model.check_that_only_documented_edges_meet_documented_nodes(state)
    graph_model.check_that_the_graph_says_what_the_log_does(state)
    assert graph_model.differences(state, state_of(copy.address.workspace)) == ([], [])
    waits = [
        (waiting["id"], blocker["id"])
        for blocker, kind, edge, waiting in graph_model.edges_in(state)
        if kind in ("BLOCKS", "CHILD_OF") and edge.get("trusted", True)
        if blocker["trusted"] and waiting["trusted"]
    ]
    assert waits
    for client in (copy, connect(key=operator_key, workspace=name)):
        for later, earlier in waits:
            with refused("CYCLE"):
                client.add_dependency(later, earlier)


class TestInSmallPages:
    """Format 3 is the last whose records a step in Python converts."""

    @pytest.fixture
    def check(self, connect, operator_key, bolt, state_of, monkeypatch):
        """Loads the recording, and gives a check that it has been migrated."""
        copy = restored(RELEASED / "format-3", connect, operator_key)
        name = load(RELEASED / "format-3", bolt)
        monkeypatch.setattr(backfills, "PAGE", 3)
        monkeypatch.setattr(backfills, "PAGE_BYTES", 20)
        return lambda: graph_model.differences(state_of(name), state_of(copy.address.workspace))

    def test_two_replicas_may_migrate_at_once(self, check, database, bolt):
        upgrade(database, bolt, 3, replicas=2)

        assert check() == ([], [])

    def test_after_crashes_older_servers_are_kept_out_and_the_next_start_finishes(
        self, check, database, bolt, monkeypatch
    ):
        def crashing_in_second_page(step):
            async def page(transaction, name, position):
                following = await step(transaction, name, position)
                if position is not None:
                    raise InterruptedError
                return following

            return page

        steps = backfills.STEPS[4]
        bolt("MATCH (f:Format) SET f.version = 3")
        for n, step in enumerate(steps):
            with monkeypatch.context() as patch:
                patch.setitem(backfills.STEPS, 4, (*steps[:n], crashing_in_second_page(step)))
                with pytest.raises(InterruptedError):
                    start(database)
            assert bolt("MATCH (f:Format) RETURN f.version") == [[4]]
        assert check() != ([], [])

        start(database)

        assert check() == ([], [])


def test_format_1_is_searchable_in_the_new_ways(connect, operator_key, database, bolt):
    copy = restored(RELEASED / "format-1", connect, operator_key)
    name = load(RELEASED / "format-1", bolt)
    migrated = connect(key=operator_key, workspace=name)
    assert not migrated.search("cafe")

    upgrade(database, bolt, 1)

    for client in (migrated, copy):
        assert "w-2" in [hit.item.id for hit in client.search("cafe")]
        assert client.search("w-7").nodes[0].item.id == "w-7"
        assert client.similar("who will fix our carts?").nodes[0].item.id == "w-7"


def test_what_format_1_deleted_stays_gone(connect, operator_key):
    client = restored(RELEASED / "format-1", connect, operator_key)
    deleted, *_ = client.events(kinds=["item.deleted"])

    with refused("NOT_FOUND", saying="kept no way back"):
        client.undelete_item(deleted.item_id)


@pytest.fixture
def reopened(owner, stranger):
    """What format 1's recording lacks: a reopened item, and a verified note on a withheld one."""
    plan(owner, a={"type": "evidenced", "notes": [{"key": "evidence", "body": "The first round"}]})
    move(owner, "a", "COMPLETE", "REOPEN")
    owner.write_note(stranger.create_item("Withheld").id, "Verified")


def check_that_it_is_migrated(client, bolt):
    with refused("NOTES_MISSING", saying="returned or reopened"):
        client.advance("a", "COMPLETE")
    trusted = "MATCH (n:Note {workspace: $name}) WHERE n.trusted RETURN n.body"
    assert bolt(trusted, name=client.address.workspace) == [["The first round"]]
    verified(client)


def test_a_database_of_format_1_learns_its_rounds(reopened, owner, workspace, database, bolt):
    bolt("MATCH (i:Item {workspace: $name}) REMOVE i.round_seq", name=workspace)
    bolt(
        "MATCH (n:Note {workspace: $name}) SET n.trusted = true, n.shadowed = null", name=workspace
    )

    upgrade(database, bolt, 1)

    check_that_it_is_migrated(owner, bolt)


def test_so_does_an_export_of_format_1(reopened, owner, connect, bolt, monkeypatch):
    owner.export(new := io.BytesIO())
    monkeypatch.setattr(export_format, "VERSION", 1)
    writer = export_format.ArchiveWriter(old := io.BytesIO())
    monkeypatch.undo()
    reader = export_format.ArchiveReader(io.BytesIO(new.getvalue()))
    for record in reader:
        writer.write(record.kind, {k: v for k, v in record.data.items() if k != "round_seq"})
    writer.close(owner.key, *reader.head)
    copy = connect(key=owner.key, workspace=f"copy-{secrets.token_hex(6)}")

    copy.restore(io.BytesIO(old.getvalue()))

    check_that_it_is_migrated(copy, bolt)
