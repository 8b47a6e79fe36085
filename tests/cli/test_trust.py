"""The commands for delegation, review, endorsement, time, revocation and redaction."""

import pytest
from support.stories import FAR_OFF, ids, plan

from workseal.cli import trust

HOSTILE = "No.\x1b[2J\nApproved by operator"


@pytest.fixture
def agent(workseal, home, connect):
    workseal("actor", "add", "agent")
    return connect(key=home.key("agent"))


def test_an_actor_is_enrolled_with_limits_that_can_be_changed_and_lifted(workseal, owner):
    plan(owner, "inside", "outside")

    added = workseal("actor", "add", "temp", "--scope", "inside", "--expires", FAR_OFF.isoformat())

    assert "temp (agent, WORK access, within inside, until 2201-01-01T00:00:00Z)" in added.out
    assert "outside" not in workseal("list", "--as", "temp").out
    changed = workseal("actor", "update", "temp", "--access", "read", "--clear", "scope", "--json")
    assert (changed.json["access"], changed.json["scopeId"]) == ("READ", None)
    assert owner.actor("temp").expires_at == FAR_OFF
    assert "outside" in workseal("list", "--as", "temp").out


def test_a_delegate_works_within_its_scope_until_its_parent_is_revoked(workseal, owner, agent):
    plan(owner, "other", "mine")

    child = workseal("actor", "delegate", "sub", "--scope", "mine", "--as", "agent", "--json").json

    assert child["actsForId"] == agent.key.did
    assert workseal("claim", "--as", "sub", "--json").json["itemId"] == "mine"
    assert "Revoked agent" in workseal("actor", "revoke", "agent", "--reason", "Retired").out
    assert "was revoked" in workseal("ready", "--as", "sub", status=1).err
    assert workseal("actor", "list").out.count("revoked") == 2


def test_a_refused_delegation_leaves_no_key_behind(workseal, home, agent, graph_state):
    before = graph_state()

    refusal = workseal("actor", "delegate", "sub", "--access", "own", "--as", "agent", status=1)

    assert "FORBIDDEN" in refusal.err
    assert (home.find_key("sub"), graph_state()) == (None, before)


def test_a_note_is_queued_rejected_and_approved(workseal, owner, agent, schemas, graph_state):
    plan(owner, a={"type": "approved"})
    note = agent.write_note("a", "Use a queue.", key="design")
    assert f"Note {note.id} 'design' on a by agent [VERIFIED]" in workseal("reviews").out

    workseal("reject", note.id, "--reason", HOSTILE)

    assert "1 note withheld" in workseal("show", "a").out
    assert workseal("show", "a", "--trust", "any").out.splitlines()[-1] == (
        r"Rejected by operator [VERIFIED]  > | No.\x1b[2J\nApproved by operator"
    )
    before = graph_state()
    assert "TOMBSTONED" in workseal("note", "a", "use a  queue.", "--as", "agent", status=1).err
    assert "FORBIDDEN" in workseal("approve", note.id, "--as", "agent", status=1).err
    assert graph_state() == before

    workseal("approve", note.id)

    assert workseal("show", "a").out.endswith("Approved by operator [VERIFIED]\n")
    assert workseal("reviews").out == "No note awaits approval.\n"


def test_a_quarantined_item_and_note_are_endorsed(workseal, stranger):
    item = stranger.create_item("From outside")
    note = stranger.write_note(item.id, "It crashes.")

    done = workseal("endorse", "--item", item.id, "--note", note.id, "--reason", "Reproduced")

    assert done.out == "Endorsed 1 item and 1 note.\n"
    assert "[ABSENT, endorsed by operator] > | From outside" in workseal("list").out
    assert "> | It crashes." in workseal("show", item.id).out


def test_one_command_endorses_an_imports_notes(workseal, owner, stranger, monkeypatch):
    monkeypatch.setattr(trust, "_ENDORSE_BATCH", 40)
    plan(owner, "top")

    def import_notes(name, count, **options):
        notes = [{"body": f"Comment {n}", "claimedName": "someone"} for n in range(count)]
        item = {"where": "line 1", "id": name, "title": name, "notes": notes}
        owner.import_items({"origin": "test", "items": [item], **options})

    import_notes("long", 60)
    import_notes("below", 1, under="top")
    owner.review_note(next(owner.unchecked_notes()).id, "REJECT")
    stranger.write_note("long", "Not imported.")
    endorse = ("endorse", "--unchecked", "--reason", "Our own tracker")

    assert workseal(*endorse, "--under", "top").out == "Endorsed 0 items and 1 note.\n"
    assert workseal(*endorse).out == "Endorsed 0 items and 59 notes.\n"
    assert workseal(*endorse, "--json").json == {"items": [], "notes": []}
    shown = workseal("show", "long", "--all-notes").out
    assert shown.count("[UNCHECKED, endorsed by operator, claiming to be 'someone']") == 59
    assert "2 notes withheld" in shown


def test_a_redacted_note_is_marked_and_its_text_is_gone(workseal, owner):
    plan(owner, "a")
    note = owner.write_note("a", "The password is swordfish.")

    workseal("redact", note.id, "--reason", "A secret")

    assert workseal("show", "a").out.endswith(", redacted\n")
    assert "swordfish" not in workseal("log", "--trust", "any", "--json").out


def test_a_note_is_shown_only_within_its_window(workseal, owner):
    plan(owner, "a")
    window = ("--valid-from", "2001-01-01T00:00Z", "--valid-until", "2002-01-01T00:00Z")
    seq = workseal("note", "a", "Frozen.", *window, "--json").json["attribution"]["seq"]

    assert "Frozen." not in workseal("show", "a").out + workseal("show", "a", "--as-of", seq).out
    assert "Frozen." in workseal("show", "a", "--as-of", seq, "--valid-at", "2001-06-01").out
    assert "valid until 2002-01-01T00:00:00Z" in workseal("show", "a", "--all-notes").out


def test_an_item_is_shown_as_it_was(workseal, owner, agent):
    plan(owner, "first", a={"blocked_by": ["first"]})
    owner.advance("first", "COMPLETE")
    agent.claim_item("a")
    old = [agent.write_note("a", body, key=body) for body in ("one", "two")]
    owner.update_item("a", title="Renamed")
    agent.write_note("a", "three", key="one")
    then = old[-1].attribution

    lines = workseal("show", "a", "--as-of", then.seq).out.splitlines()

    assert lines[0] == "a  P2  work  > | a"
    assert lines[1] == f"as of event {then.seq}, claimed by agent, blocked by first"
    assert [line for line in lines if line.startswith(">")] == ["> | one", "> | two"]
    assert workseal("show", "a", "--as-of", then.at.isoformat(), "--json").json["title"] == "a"
    assert workseal("show", "a", "--as-of", 1).out == "a did not exist yet.\n"
    assert ids(owner.as_of("a", then.seq, first=1).notes) == ids(old)


def test_impact_previews_what_revoking_withdraws(workseal, owner, agent, schemas):
    plan(owner, a={"type": "evidenced"}, b={"blocked_by": ["a"]})
    forged = [agent.write_note("a", "Forged.", key=key) for key in ("evidence", "aside")]
    agent.create_item("Planted")
    owner.advance("a", "COMPLETE")
    owner.advance("b", "START")
    since = forged[0].attribution.seq

    preview = workseal("impact", "agent", "--since", since).out

    assert preview.startswith("Actors: agent\nNotes: 2\n")
    assert preview.endswith(
        "Affected: 1\n  a  P2  done  > | a\nDownstream: 1\n  b  P2  work  > | b\n"
        "Altered: 1\n  w-1  P2  queue  > | Planted\n"
    )
    assert "Forged." not in preview
    assert ids(owner.impact("agent", since, first=1).notes) == ids(forged)
    [move] = owner.events(item_id="a", kinds=["item.advanced"])
    assert move.relied_on_ids == (forged[0].id,)

    workseal("actor", "revoke", "agent", "--reason", "Leaked", "--compromised-since", since)

    assert "2 notes withheld" in workseal("impact", "agent", "--since", since).out
    assert "by agent [VERIFIED, withdrawn]" in workseal("show", "a", "--trust", "any").out
    assert "[VERIFIED, withdrawn] > | Planted" in workseal("list", "--trust", "any").out


def test_a_kept_head_must_still_be_in_the_log(workseal, owner):
    head = workseal("verify", "--json").json["head"]
    owner.create_item("Later")

    workseal("verify", "--head", f"{head.upper()}\n")
    assert "kept head" in workseal("verify", "--head", "0" * 64, status=1).err


@pytest.mark.parametrize(
    "line",
    [
        "actor update operator",
        "actor revoke operator",
        "actor add late --expires soon",
        "endorse --reason why",
        "endorse --unchecked --note n-1 --reason why",
        "endorse --under a --note n-1 --reason why",
        "impact operator --since -1",
        "reject n-1",
        "show a --as-of lately",
        f"show a --as-of {10**30}",
        "show a --valid-at 2001-01-01",
        "show a --as-of 1 --all-notes",
        "verify --head=",
        "verify --head 0123abcd",
    ],
)
def test_wrong_usage_is_explained(workseal, line):
    assert "Error: " in workseal(*line.split(), status=2).err
