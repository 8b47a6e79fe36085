"""Exports: a restored one answers as the original did, and no tampering passes `verify`."""

import io
import json
import random
import secrets
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from support import team
from support.histories import make_history
from support.refusals import refused
from support.shop import sha
from support.stories import plan
from support.whole_schema import answers

from workseal.audit import replay
from workseal.audit.export_format import VERSION, ArchiveReader, ArchiveWriter, Fault
from workseal.audit.verification import verify
from workseal.client import Key
from workseal.rules.work.items import Item as StoredItem

ITEM_A = "MATCH (i:Item {workspace: $w, id: 'a'})"
OF_A = f"{ITEM_A}<-[:OF]-(n"
EVENTS = "MATCH (n:Event {workspace: $w}) WHERE n.seq > 0"


def exported(client):
    file = io.BytesIO()
    client.export(file)
    return file.getvalue()


def read(data):
    return [(record.kind, record.data) for record in ArchiveReader(io.BytesIO(data))]


def check(data, head=None):
    return verify(io.BytesIO(data), head)


def resealed(records):
    """What a forger can do: recompute the links, and sign the head with a key of its own."""
    file = io.BytesIO()
    writer = ArchiveWriter(file)
    for kind, data in records:
        writer.write(kind, data)
    last = [data for kind, data in records if kind == "event"][-1]
    writer.close(Key.generate(), last["attribution"]["seq"], last["hash"])
    return file.getvalue()


@pytest.fixture
def history(owner, enrol, connect):
    return lambda seed=1, **options: make_history(seed, owner, enrol, connect, **options)


@pytest.fixture
def elsewhere(connect, operator_key):
    """The operator, in a workspace that doesn't exist yet."""
    return connect(key=operator_key, workspace=f"copy-{secrets.token_hex(6)}")


def edges(bolt, name):
    query = "MATCH (n {workspace: $name})-[r]->() RETURN type(r), count(*) ORDER BY type(r)"
    return bolt(query, name=name)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_restored_export_answers_as_the_original(seed, history, owner, elsewhere, bolt):
    history(seed)
    data = exported(owner)

    restored = elsewhere.restore(io.BytesIO(data))

    original = answers(owner)
    assert answers(elsewhere) == original
    assert all(text in str(original) for text in ("task-assignment", "fromVerified", "agent/crew/"))
    assert all(text in str(original) for text in ("CONFLICT", "LANDED", "payloadType", "+ line"))
    assert edges(bolt, restored.workspace) == edges(bolt, owner.address.workspace)
    elsewhere.write_note(elsewhere.create_item("Work goes on").id, "Signed for the new name")
    summary = check(exported(elsewhere), head=restored.head)
    assert summary.signatures == check(data).signatures + 1


def test_any_single_changed_dropped_added_or_swapped_line_is_named(history, owner):
    """The reader names each one. `verify` is far slower, so it gets one line of each kind."""
    history(steps=15)
    lines = exported(owner).splitlines(keepends=True)
    last_of_kinds = {json.loads(line)["type"]: n for n, line in enumerate(lines)}.values()
    chance = random.Random(1)
    assert check(b"".join(lines)).seq == owner.workspace().seq

    for n, line in enumerate(lines):
        at = chance.randrange(len(line) - 1)
        changed = line[:at] + bytes([line[at] ^ 1]) + line[at + 1 :]
        forgeries = [[changed, *lines[n + 1 :]], lines[n + 1 :], [lines[n - 1], *lines[n:]]]
        if n + 1 < len(lines):
            forgeries.append([lines[n + 1], line, *lines[n + 2 :]])
        for rest, reading in product(forgeries, [read, check] if n in last_of_kinds else [read]):
            with pytest.raises(Fault, match=rf"line {n + 1}\b|cut short"):
                reading(b"".join(lines[:n] + rest))


def test_a_forger_who_seals_the_file_again_is_caught_by_the_log(history, owner):
    history(steps=15)
    records = read(exported(owner))
    alterations = {
        "event": {"facts": "{}"},
        "workspace": {"config": "{}"},
        "actor": {"access": "READ"},
        "item": {"title": "Forged"},
        "dependency": {"unblock_at": "QUEUE"},
        "note": {"body": "Forged"},
        "gate": {"needed": 0},
        "claim": {"actor_id": "forged"},
        "lease": {"resource": "forged"},
        "plan": {"markdown": "Forged"},
        "agent": {"playbook": "Forged"},
        "orchestration": {"merge_status": "MERGED"},
        "state": {"revision": 99},
        "landing": {"tip": sha("forged")},
        "submission": {"commit": sha("forged")},
        "check": {"passed": False},
        "decision": {"by_person": True},
        "waiver": {"why": "Forged"},
        "endorsement": {"commit": sha("forged")},
        "invitation": {"access": "OWN"},
        "attempt": {"cost_usd": 0.0},
        "runner": {"person_reviews": False},
    }
    assert {kind for kind, _ in records} == set(alterations)
    assert check(resealed(records)).seq == owner.workspace().seq

    for n, (kind, data) in enumerate(records):
        if kind == "event" and n % 4 != 1:  # Each costs three whole checks, and they are alike.
            continue
        altered = [[(kind, data | alterations[kind])]] if data | alterations[kind] != data else []
        for instead in (*altered, [], [(kind, data)] * 2):
            with pytest.raises(Fault):
                check(resealed(records[:n] + instead + records[n + 1 :]))


def test_events_that_fail_to_replay_are_a_fault_though_their_record_is_missing(owner, monkeypatch):
    owner.create_item("A")
    records = [record for record in read(exported(owner)) if record[0] != "item"]
    monkeypatch.setitem(replay.EXPECTED, "item", lambda events: events[0].detail["no such key"])

    with pytest.raises(Fault, match="missing record is malformed"):
        check(resealed(records))


def test_a_log_rewritten_whole_is_caught_by_a_kept_head(
    owner, connect, operator_key, new_workspace
):
    kept = check(exported(owner)).head
    owner.create_item("Later work")
    assert check(exported(owner), head=kept).head != kept

    another = connect(key=operator_key, workspace=new_workspace())
    with pytest.raises(Fault, match="no event with the kept head"):
        check(exported(another), head=kept)


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        ("MATCH (n:Item {workspace: $w, id: 'b'}) SET n.title = 'Forged'", "item b.*title"),
        ("MATCH (n:Item {workspace: $w, id: 'b'}) SET n.role = 'TERMINAL'", "item b.*role"),
        ("MATCH (n:Item {workspace: $w, id: 'b'}) SET n.role = 'NONSENSE'", "item b.*malformed"),
        ("MATCH (n:Item {workspace: $w, id: 'b'})-[r:CHILD_OF]->() DELETE r", "item b.*parent"),
        ("MATCH (n:Item {workspace: $w, id: 'b'}) DETACH DELETE n", "item b was removed"),
        ("MATCH (n:Item {workspace: $w})-[r:BLOCKS]->() DELETE r", "a BLOCKS b was removed"),
        ("MATCH (n:Item {workspace: $w, trusted: false}) SET n.trusted = true", "attribution"),
        ("MATCH (n:Item {workspace: $w, id: 'b'}) REMOVE n.waiting_for", "b.*waiting_for"),
        ("MATCH (n:Item {workspace: $w, id: 'top'}) REMOVE n.open_children", "top.*open_children"),
        ("MATCH (n:Item {workspace: $w, id: 'a'}) REMOVE n.workers", "item a.*workers"),
        (f"{ITEM_A} SET i.paused_from = 'REVIEW'", "item a.*paused_from"),
        (f"{ITEM_A} REMOVE i.moved_seq", "item a.*moved_seq"),
        (f"{ITEM_A} REMOVE i.holder_id", "item a.*holder_id"),
        (f"{ITEM_A} SET i.holder_id = 'another'", "item a.*holder_id"),
        (f"{ITEM_A} SET i.claim_expires_at = datetime()", "item a.*claim_expires_at"),
        ("MATCH (n:Note {workspace: $w}) SET n.party = 'another'", "note n-.*party"),
        ("MATCH (n:Note {workspace: $w}) SET n.body = 'Forged'", "note n-.*text"),
        ("MATCH (n:Note {workspace: $w}) DETACH DELETE n", r"note n-\d+ was removed"),
        ("MATCH (n:Actor {workspace: $w, name: 'worker'}) SET n.access = 'OWN'", "actor.*access"),
        ("MATCH (n:Event {workspace: $w, seq: 5}) SET n.kind = 'item.deleted'", "event 5.*hash"),
        ("MATCH (n:Event {workspace: $w, seq: 5}) DETACH DELETE n", "doesn't follow event 4"),
        ("MATCH (n:Event {workspace: $w, trusted: false}) SET n.trusted = true", "is trusted"),
        ("MATCH (n:Workspace {name: $w}) SET n.config = '{}'", "workspace.*config"),
    ],
)
def test_an_edit_over_bolt_is_caught(edit, named, owner, worker, connect, bolt, workspace):
    owner.configure("unverified_writes: quarantine")
    below = {"id": "b", "title": "B", "parent_id": "top", "blocked_by": ["a"]}
    worker.create_items([{"id": "top", "title": "Top"}, {"id": "a", "title": "A"}, below])
    worker.write_note(worker.claim_item("a").item_id, "Honest")
    worker.claim_item("a", ttl_seconds=3600)
    connect().create_item("A stranger's")
    assert check(exported(owner)).signatures == 1

    bolt(edit, w=workspace)

    with pytest.raises(Fault, match=named):
        check(exported(owner))


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        ("MATCH (n:Agent {workspace: $w}) SET n.steward_focus = 'MERGE'", "agent.*steward_focus"),
        ("MATCH (n:Agent {workspace: $w}) DETACH DELETE n", "agent.*was removed"),
        (f"{OF_A}:Orchestration) SET n.merge_status = 'MERGED'", "orchestration a.*merge_status"),
        (f"{OF_A}:Orchestration) DETACH DELETE n", "orchestration a was removed"),
        (f"{ITEM_A} SET i.merge_status = 'MERGED'", "item a.*merge_status"),
        (f"{ITEM_A} REMOVE i.is_orchestrated", "item a.*is_orchestrated"),
        (f"{OF_A}:TaskState) SET n.content = replace(n.content, '40', '99')", "state a.*notes"),
        (f"{OF_A}:TaskState) DETACH DELETE n", "state a was removed"),
        (f"{EVENTS} AND n:InboxNote SET n.text = replace(n.text, 'cache', 'x')", "event.*hash"),
        (f"{EVENTS} AND n:Message SET n.text = replace(n.text, 'yours', 'x')", "event.*hash"),
    ],
)
def test_an_edit_to_a_team_record_is_caught(edit, named, owner, register, bolt, workspace):
    plan(owner, "a", "b")
    register("crew")
    team.assign(owner, "a", "crew")
    team.send(owner, "b", "a")
    team.update_state(owner, "a", notes=[team.state_note("budget")])
    assert check(exported(owner))

    bolt(edit, w=workspace)

    with pytest.raises(Fault, match=named):
        check(exported(owner))


def test_an_item_made_to_forget_its_rejections_is_caught(owner, worker, bolt, workspace):
    note = worker.write_note(owner.create_item("A", id="a").id, "Wrong")
    owner.execute(f'mutation {{ reviewNote(id: "{note.id}", decision: REJECT) {{ id }} }}')
    assert check(exported(owner))

    bolt(f"{ITEM_A} REMOVE i.has_rejections", w=workspace)

    with pytest.raises(Fault, match=r"item a.*has_rejections"):
        check(exported(owner))


def test_an_item_that_was_imported_paused_verifies_before_and_after_it_resumes(owner):
    paused = {"where": "", "id": "a", "title": "A", "role": "BLOCKED", "pausedFrom": "WORK"}
    owner.import_items({"origin": "test", "items": [paused]})
    assert check(exported(owner))
    assert owner.advance("a", "RESUME").item.role == "WORK"
    assert check(exported(owner))


def test_an_export_has_every_field_of_an_item(owner):
    owner.create_item("A")
    records = map(json.loads, exported(owner).splitlines())
    [item] = [record["data"] for record in records if record["type"] == "item"]
    assert set(StoredItem._fields) - set(item) == {"claim"}  # That is `holder_id` and the like.


def test_a_redacted_note_leaves_no_text_in_an_export_that_still_verifies(owner):
    note = owner.write_note(owner.create_item("Deploy").id, "The password is swordfish")
    assert b"swordfish" in exported(owner)

    owner.execute(f'mutation {{ redactNote(id: "{note.id}", reason: "A secret") {{ id }} }}')

    data = exported(owner)
    assert b"swordfish" not in data
    assert note.signature.encode() not in data
    assert check(data).records["note"] == 1


def test_a_truncated_or_newer_export_is_refused_before_anything_is_written(owner, elsewhere, bolt):
    owner.create_item("Kept")
    data = exported(owner)
    bad = {
        "cut short": data[: data.rindex(b"\n", 0, -1)],
        "not a whole record": data[:-40],
        "newer Workseal": data.replace(b'"version":%d' % VERSION, b'"version":99', 1),
        "not a Workseal export": b"id,title\n",
    }
    for saying, content in bad.items():
        with refused("INVALID", saying=saying):
            elsewhere.restore(io.BytesIO(content))
    stored = "MATCH (n) WHERE $name IN [n.workspace, n.name] RETURN n"
    assert bolt(stored, name=elsewhere.address.workspace) == []


def test_an_export_survives_an_editors_line_ends(owner):
    data = exported(owner)
    assert check(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n") == check(data)


def test_a_restore_needs_an_operator_and_an_empty_workspace(owner, enrol, connect, refuses):
    data = exported(owner)
    second_owner = enrol("second", access="OWN")
    owner.create_item("Not to be lost")

    with refuses("CONFLICT", saying="not empty"):
        owner.restore(io.BytesIO(data))
    with refuses("UNVERIFIED", saying="only an operator"):
        second_owner.restore(io.BytesIO(data))


def test_an_export_needs_an_owner(maintainer, connect, owner):
    owner.configure("public_reads: true")
    with refused("FORBIDDEN"):
        exported(maintainer)
    with refused("UNVERIFIED"):
        exported(connect())


def test_a_restore_that_was_cut_short_stays_closed_until_it_is_run_again(owner, elsewhere, bolt):
    owner.create_item("Kept")
    data = exported(owner)
    name = elsewhere.restore(io.BytesIO(data)).workspace
    bolt("MATCH (w:Workspace {name: $name}) SET w.seq = -1, w.restore = 'gone'", name=name)

    with refused("UNAVAILABLE", saying="being restored"):
        elsewhere.items()
    with refused("UNAVAILABLE", saying="being restored"):
        elsewhere.create_item("Too soon")
    elsewhere.restore(io.BytesIO(data))

    assert [item.title for item in elsewhere.items()] == ["Kept"]
    assert check(exported(elsewhere)).head == check(data).head


def test_an_export_made_during_writes_is_consistent(owner, worker):
    with ThreadPoolExecutor(4) as pool:
        writes = [pool.submit(worker.create_item, f"Item {n}") for n in range(40)]
        summaries = [check(exported(owner)) for _ in range(3)]
    assert len({write.result().id for write in writes}) == 40
    assert all(summary.records["item"] == summary.seq - 3 for summary in summaries)


@pytest.mark.parametrize(
    ("edit", "part"),
    [
        ("MATCH (:InboxNote {workspace: $w})-[r:TO]->() DELETE r", "TO edge"),
        ("MATCH (:Message {workspace: $w})-[r:TO]->() DELETE r", "TO edge"),
        ("MATCH (n:Message {workspace: $w}) REMOVE n:Message", "TO edge"),
        ("MATCH (n:Message {workspace: $w}) SET n.channel_id = 'c-1'", "channel"),
        ("MATCH (:InboxNote {workspace: $w})<-[r:ACKNOWLEDGES]-() DELETE r", "ACKNOWLEDGES edge"),
        (
            f"{ITEM_A} MATCH (n:Message {{workspace: $w}}) CREATE (i)-[:ACKNOWLEDGES]->(n)",
            "ACKNOWLEDGES edge",
        ),
    ],
)
def test_hiding_mail_over_bolt_is_noticed(owner, register, bolt, workspace, edit, part):
    register("crew")
    plan(owner, "a", "b")
    owner.claim_item("a")
    team.acknowledge(owner, "a", team.send(owner, "b", "a")["note"]["id"])
    owner.send_message(team.channel_of(owner, "crew"), "Hello")
    check(exported(owner))

    bolt(edit, w=workspace)

    with pytest.raises(Fault, match=f"its {part} doesn't fit the log"):
        check(exported(owner))
