"""A redacted note's text is nowhere, and the fact that it existed stays."""

import pytest
from support.fields import ask, rows
from support.stories import move, plan
from support.trust import bodies, next_event, note_fields, review, revoke

SECRET = "Swordfishing"


@pytest.fixture(autouse=True)
def item(schemas, owner):
    plan(owner, a={"type": "evidenced"})


def redact(client, note):
    return ask(client, "redactNote", "body redacted", id=note.id, reason="A password")


@pytest.mark.parametrize("fate", ["current", "superseded", "rejected", "withdrawn", "relied on"])
def test_no_property_keeps_the_text_or_confirms_a_guess(
    owner, worker, graph_state, bolt, workspace, fate
):
    since = next_event(owner)
    note = worker.write_note("a", SECRET, key="evidence")
    {
        "current": lambda: None,
        "superseded": lambda: worker.write_note("a", "Clean", key="evidence"),
        "rejected": lambda: review(owner, note, "REJECT"),
        "withdrawn": lambda: revoke(owner, "worker", since),
        "relied on": lambda: move(worker, "a", "COMPLETE"),
    }[fate]()
    [kept] = bolt(
        "MATCH (n:Note {workspace: $name, id: $id}) RETURN n.salt, n.tombstone, n.stems",
        name=workspace,
        id=note.id,
    )
    traces = [SECRET, note.signature, *filter(None, kept)]
    assert all(trace in str(graph_state()) for trace in traces)

    assert redact(owner, note) == {"body": "", "redacted": True}

    stored = str(graph_state()).lower()
    assert [trace for trace in traces if trace.lower() in stored] == []
    assert list(owner.search(SECRET, trust="ANY")) == []


def test_the_note_and_the_log_stay_and_it_meets_no_gate(owner, worker, refuses):
    note = worker.write_note("a", SECRET, key="evidence")
    log = rows(owner, "events", "hash")

    redact(owner, note)
    redact(owner, note)

    assert note_fields(owner, "a", "key signature attribution { actor { name } }") == [
        {"key": "evidence", "signature": None, "attribution": {"actor": {"name": "worker"}}}
    ]
    assert rows(owner, "events", "hash")[:-1] == log
    with refuses("NOTES_MISSING"):
        worker.advance("a", "COMPLETE")


def test_a_repeat_of_the_request_that_wrote_it_does_not_give_it_back(owner):
    write = f'mutation {{ writeNote(input: {{itemId: "a", body: "{SECRET}"}}) {{ body }} }}'
    owner.execute(write, idempotency_key="k")

    redact(owner, *owner.notes("a"))

    assert owner.execute(write, idempotency_key="k") == {"writeNote": {"body": ""}}


@pytest.mark.parametrize("time", [{}, {"createdAt": "2020-01-01T09:00:00+02:00"}])
def test_importing_its_file_again_does_not_bring_it_back(owner, bolt, workspace, graph_state, time):
    notes = [{"body": body, "claimedName": "an author", **time} for body in ("Hello", SECRET)]
    backlog = {"origin": "file", "items": [{"where": "1", "id": "b", "title": "b", "notes": notes}]}
    owner.import_items(backlog)
    query = "MATCH (n:Note {workspace: $name, body: $body}) RETURN n.import_key"
    [[hash_of_text]] = bolt(query, name=workspace, body=SECRET)

    redact(owner, owner.notes("b", trust="ANY").nodes[1])
    owner.import_items(backlog)

    assert bodies(owner, "b", trust="ANY") == ["Hello", ""]
    assert hash_of_text not in str(graph_state())
