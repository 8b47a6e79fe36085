"""Ranking by meaning, on a second server that has the real model. The first run downloads it.

Most writes go through the usual server, which has none.
"""

import secrets
import socket

import pytest
from support.servers import serving, using
from support.stories import eventually, plan
from support.trust import next_event, revoke

from workseal.client import Client
from workseal.records.indexing import realm
from workseal.text.meaning import DEFAULT_MODEL

LOGIN, QUESTION = "Login fails when the session cookie has expired", "users can't sign in"
BACKLOG = {
    "login": {"title": LOGIN},
    "worker": {"title": "Tidy up", "notes": [{"key": "k", "body": "The job runs out of RAM."}]},
    "prices": {"title": "Round prices to cents"},
    "thai": {"title": "ระบบชำระเงินล้มเหลว"},
}


def like(client, text, **options):
    return [hit.item.id for hit in client.similar(text, **options).nodes]


@pytest.fixture(scope="module")
def vectors(bolt):
    """A workspace's stored vectors, by the id of each item or note."""
    query = "MATCH (e:Embedding {realm: $realm}) RETURN e.id, e.vector"
    return lambda client: dict(bolt(query, realm=realm(client.address.workspace)))


@pytest.fixture(scope="module")
def earlier(server, operator_key, bolt):
    """Written before the model came, with a vector of another model's, and a stray one."""
    name = f"a-{secrets.token_hex(6)}"  # Workspaces are checked in the order of their names.
    with Client(server.url, key=operator_key, workspace="default") as operator:
        operator.create_workspace(name)
    with Client(server.url, key=operator_key, workspace=name) as owner:
        plan(owner, **BACKLOG)
        bolt(
            """MATCH (i:Item {workspace: $name, id: 'login'})
            UNWIND [$realm, 'not ' + $realm] AS realm
            CREATE (:Embedding {realm: realm, kind: 'ITEM', id: i.id, wording: i.wording,
              model: 'another', vector: [1.0, 0.0]})""",
            name=name,
            realm=realm(name),
        )
        yield owner


@pytest.fixture(scope="module")
def semantic(server, database, earlier, vectors):
    with serving(server.home, **using(database), embedding_model=DEFAULT_MODEL) as running:
        eventually(lambda: len(vectors(earlier)) == 5, 300)
        yield running
    assert '"fault"' not in running.log.read_text(), running.log.read_text()


@pytest.fixture
def reader(semantic, connect, operator_key):
    return connect(semantic.url, key=operator_key)


@pytest.mark.parametrize(
    ("text", "by_words", "by_both"),
    [
        (QUESTION, [], ["login"]),
        ("memory leak in a background process", [], ["worker"]),
        ("cents", ["prices"], ["prices"]),
        ("what is the walrus for", [], []),
        ("แมวนอนหลับ", [], []),  # An English model would take any two Thai texts for the same.
        ("ชำระเงิน", ["thai"], ["thai"]),
    ],
)
def test_text_from_before_the_model_is_found_by_its_meaning(
    semantic, earlier, connect, text, by_words, by_both
):
    reader = connect(semantic.url, key=earlier.key, workspace=earlier.address.workspace)

    page = reader.similar(text, count_total=True)

    assert ([hit.item.id for hit in page.nodes], page.total_count) == (by_both, len(by_both))
    assert like(earlier, text) == by_words


def test_embeddings_change_nothing_else_and_reach_no_export(
    owner, reader, graph_state, vectors, workseal, tmp_path
):
    plan(owner, **BACKLOG)
    before = graph_state()

    eventually(lambda: len(vectors(owner)) == 5)

    assert graph_state() == before
    workseal("export", tmp_path / "export.jsonl")
    assert "vector" not in (tmp_path / "export.jsonl").read_text()
    workseal("verify")


def test_an_embedding_goes_with_its_text_and_comes_back_with_it(owner, maintainer, reader, vectors):
    plan(owner, **{name: {"title": LOGIN} for name in ("edited", "deleted")})
    created = next_event(owner)
    owner.create_item("Untitled", id="redacted", description=LOGIN)
    owner.create_item("Untitled", id="noted")
    note = owner.write_note("noted", LOGIN)
    eventually(lambda: len(like(reader, QUESTION)) == 4)
    old = [vector for key, vector in vectors(owner).items() if key != "noted"]

    since = next_event(owner)
    maintainer.update_item("edited", title="Round prices to cents")
    owner.delete_items(["deleted"])
    owner.redact_event(created, reason="A secret")
    owner.redact_note(note.id, reason="A secret")

    assert [vector for vector in vectors(owner).values() if vector in old] == []
    assert like(reader, QUESTION, trust="ANY") == []
    eventually(lambda: like(reader, "how is money stored, dollars or pennies?") == ["edited"])

    revoke(owner, "maintainer", since)
    owner.undelete_item("deleted")
    eventually(lambda: sorted(like(reader, QUESTION)) == ["deleted", "edited"])


def test_hidden_text_neither_shows_nor_crowds_out(
    semantic, owner, reader, worker, stranger, enrol, connect, new_workspace, vectors
):
    plan(owner, "ours", real={"parent_id": "ours", "title": LOGIN})
    insider = connect(semantic.url, key=enrol("insider", scope="ours").key)
    elsewhere = connect(key=owner.key, workspace=new_workspace())

    def flood(client, count):
        known = len(vectors(client))
        client.create_items({"title": f"{QUESTION} {n}"} for n in range(count))
        eventually(lambda: len(vectors(client)) >= known + count)

    def check(client):
        page = client.similar(QUESTION, first=1, count_total=True)
        assert [(hit.item.id, hit.note) for hit in page.nodes] == [("real", None)]
        assert page.total_count == 1

    eventually(lambda: len(vectors(owner)) == 2)
    since = next_event(owner)
    worker.write_note("real", QUESTION)
    stranger.create_item(QUESTION)
    eventually(lambda: len(vectors(owner)) == 4)
    flood(worker, 200)
    revoke(owner, "worker", since)
    check(reader)  # So small a workspace does without the index.

    owner.create_items({"title": str(n)} for n in range(800))
    check(reader)  # The index's first answer is full of withdrawn items.

    flood(elsewhere, 600)
    check(reader)  # So is its widest, of another workspace's.

    flood(owner, 10)
    check(insider)
    assert len(like(reader, QUESTION)) == 11


def test_a_hub_that_never_answers_stops_nothing(
    server, database, connect, operator_key, workseal, tmp_path, monkeypatch
):
    with socket.create_server(("127.0.0.1", 0)) as hub:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with serving(server.home, **using(database), embedding_model=DEFAULT_MODEL) as waiting:
            hub.settimeout(120)
            call, _ = hub.accept()
            client = connect(waiting.url, key=operator_key)
            plan(client, **BACKLOG)
            monkeypatch.setenv("WORKSEAL_URL", waiting.url)

            assert like(client, "cents") == ["prices"]
            assert "has not loaded its embedding model" in workseal("doctor", status=None).out
        call.close()
    assert waiting.process.returncode == 0


def test_a_memory_that_is_near_in_meaning_is_recalled_and_briefed(owner, reader, vectors):
    plan(owner, login={"title": QUESTION}, logo={"title": "Make the logo blue"})
    memory = owner.remember(LOGIN)
    eventually(lambda: memory.id in vectors(owner))

    assert [each.memory for each in reader.recall(QUESTION)] == [memory]
    assert [reader.briefing(each).note_ids for each in ("login", "logo")] == [(memory.id,), ()]
    assert owner.briefing("login").note_ids == ()


def test_memories_that_are_near_in_meaning_leave_room_for_one_that_shares_a_word(
    owner, reader, vectors
):
    plan(owner, login={"title": "Users cannot sign in to their account on staging"})
    failure = "Login to a profile fails with a wrong password {} times."
    near = {owner.remember(failure.format(n)).id for n in range(2, 12)}
    by_word = owner.remember("Staging takes a snapshot of each table nightly.")
    eventually(lambda: near | {by_word.id} <= set(vectors(owner)))

    brought = set(reader.briefing("login").note_ids)

    assert (brought - near, len(brought)) == ({by_word.id}, 8)
