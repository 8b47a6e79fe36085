"""Imports, deletions and undeletions that take many transactions, and exports beside writers."""

import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import team
from support.backlogs import large_backlog
from support.fields import ask
from support.refusals import refused
from support.stories import attempt, eventually
from support.team import verified

from workseal.audit.verification import verify
from workseal.client import Refused

SIZE = 1_100  # Too many for one transaction.
COUNTS = """{
    items { totalCount } ready { totalCount } notes(trust: ANY) { totalCount } workspace { seq }
}"""
SEND_PART = """mutation($input: ImportInput!) {
    sendImportPart(upload: "u", number: 1, input: $input)
}"""


def counts(client):
    return [count for field in client.execute(COUNTS).values() for count in field.values()][:3]


def watched(client, work):
    """Gives the result of `work`, every answer that a reader had meanwhile, and the progress."""
    seen, progress = set(), []
    with ThreadPoolExecutor() as pool:
        running = pool.submit(work)
        while not running.done():
            answer = attempt(lambda: counts(client))
            seen.add(answer.code if isinstance(answer, Refused) else tuple(answer))
            progress += client.progress()
    return running.result(), seen, progress


def test_a_large_tree_is_imported_deleted_and_brought_back_all_or_nothing(owner, bolt, workspace):
    for name in ("first", "last"):
        owner.create_item(name, id=name)
    backlog = large_backlog(SIZE)
    # These come after the tree is there, and change the readiness of all of it.
    backlog["items"].append({"where": "end", "id": "late", "title": "Late"})
    backlog["dependencies"] += [
        {"where": "end", "from": "late", "to": "top"},
        {"where": "end", "from": "i-7", "to": "last"},
    ]
    empty, whole = (2, 2, 0), (SIZE + 3, 2, SIZE)

    report, seen, progress = watched(owner, lambda: owner.import_items(backlog))

    assert (report.items, report.notes, report.skipped) == (SIZE + 1, SIZE, ())
    assert report.dependencies == len(backlog["dependencies"])
    assert {"UNAVAILABLE"} <= seen <= {empty, "UNAVAILABLE", whole}
    assert tuple(counts(owner)) == whole
    assert {each.kind for each in progress} == {"IMPORT"}
    assert [each.done for each in progress] == sorted(each.done for each in progress)
    assert 0 < progress[-1].done <= progress[-1].total
    assert owner.import_items(backlog).unchanged == SIZE + 1

    gone, seen, _ = watched(owner, lambda: owner.delete_items(["top"], recursive=True))

    assert {"UNAVAILABLE"} <= seen <= {whole, "UNAVAILABLE", (3, 3, 0)}
    assert (len(gone.ids), [item.id for item in gone.unblocked]) == (SIZE, ["last"])

    owner.add_dependency("last", "late")
    back, seen, _ = watched(owner, lambda: owner.undelete_item("top"))

    assert back.ids == gone.ids
    assert back.not_restored == ("late BLOCKS top: it would now close a cycle",)
    whole = (SIZE + 3, 1 + SIZE // 50, SIZE)  # The first item of each epic is ready.
    assert {"UNAVAILABLE"} <= seen <= {(3, 2, 0), "UNAVAILABLE", whole}
    assert tuple(counts(owner)) == whole
    assert verified(owner).records["item"] == SIZE + 3
    assert bolt("MATCH (p:Part {workspace: $name}) RETURN p", name=workspace) == []


def test_a_fault_in_the_last_part_refuses_the_whole_file(owner, refuses):
    owner.create_item("Mine", id=f"i-{SIZE - 1}")
    backlog = large_backlog(SIZE)

    assert owner.import_items(large_backlog(SIZE - 1), dry_run=True).items == SIZE - 1
    with refuses("CONFLICT", ids=[f"i-{SIZE - 1}"]):
        owner.import_items(backlog)
    backlog["items"][-1]["id"] = "i-1"
    with refuses("INVALID", saying="repeats the ids i-1"):
        owner.import_items(backlog)


def test_an_upload_must_be_whole_and_the_callers_own(owner, enrol):
    other = enrol("other", access="OWN")
    given = {"origin": "beads:a.jsonl", "items": [{"where": "line 1", "id": "a", "title": "A"}]}
    owner.execute(SEND_PART, {"input": given})
    last = {"origin": "beads:a.jsonl", "items": []}

    for client, parts in ((other, 1), (owner, 2)):
        with refused("NOT_FOUND", saying=f"no part {parts}"):
            ask(client, "importItems", "items", input=last, upload={"id": "u", "parts": parts})

    upload = {"id": "u", "parts": 1}
    assert ask(owner, "importItems", "items", input=last, upload=upload) == {"items": 1}


def test_a_revocation_waits_out_a_thiefs_large_deletion_and_brings_the_tree_back(owner, enrol):
    owner.import_items(large_backlog(SIZE, with_notes=False))
    thief, before, since = enrol("thief", access="MAINTAIN"), counts(owner), owner.workspace().seq
    thief.create_item("Planted")

    with ThreadPoolExecutor() as pool:
        deleting = pool.submit(attempt, lambda: thief.delete_item("top", recursive=True))
        eventually(lambda: deleting.done() or owner.progress())
        owner.revoke_actor("thief", reason="Stolen", compromised_since=since + 1)

    eventually(lambda: not isinstance(attempt(lambda: verified(owner)), Refused), seconds=120)
    assert counts(owner) == before


@pytest.mark.parametrize("through", ["server", "replica"])
def test_an_export_beside_writers_is_of_one_moment(request, through, owner, connect, operator_key):
    owner.import_items(large_backlog(300))
    writer = connect(request.getfixturevalue(through).url, key=operator_key, retry_seconds=5)
    files = [io.BytesIO() for _ in range(3)]

    with ThreadPoolExecutor() as pool:
        exporting, rounds = pool.submit(lambda: [owner.export(file) for file in files]), 0
        while not exporting.done():
            name = f"a-{(rounds := rounds + 1)}"
            writer.create_item(name, id=name, blocked_by=["i-9"], parent_id="i-1")
            writer.write_note("i-2", name, key="plan")
            team.send(writer, "i-3", name)
            writer.advance("top", "BLOCK" if rounds % 2 else "RESUME")
            writer.delete_item(name) if rounds % 2 else writer.undelete_item(f"a-{rounds - 1}")
    exporting.result()

    summaries = [verify(io.BytesIO(file.getvalue())) for file in files]
    assert summaries[0].seq < summaries[-1].seq
    assert json.loads(files[-1].getvalue().splitlines()[-1])["data"]["seq"] == summaries[-1].seq
    assert owner.progress() == []
