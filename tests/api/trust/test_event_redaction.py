"""Any text can be taken out of the log and out of every copy, and the log still verifies."""

import io
import secrets

import pytest
from support import team
from support.fields import ask, head
from support.stories import move, plan
from support.team import verified
from support.trust import bodies, revoke
from support.workflow import add_gate, copying, pass_gate, stash

from workseal.client import Key

SECRET = "swordfishing"
TEXT = f"The password is {SECRET}"


@pytest.fixture(autouse=True)
def items(schemas, owner, register):
    plan(owner, "a", "b")
    return register("crew")


def in_state(owner):
    team.update_state(owner, "a", notes=[team.state_note("rule", TEXT)])
    seq = head(owner)
    team.restore_state(owner, "a", team.state(owner, "a", "snapshot")["snapshot"])
    return seq


def in_copied_plan(owner):
    stash(owner, "launch", f"# Goal\n{TEXT}\n# Risks\nNone")
    seq = head(owner)
    plan(owner, c=copying("launch", "Goal"))
    return seq


def in_description_set_twice(owner):
    owner.update_item("a", description=TEXT)
    seq = head(owner)
    for text in ("Clean", TEXT):
        owner.update_item("a", description=text)
    return seq


def in_metadata_written_back(owner):
    owner.update_item("a", add_metadata={"token": SECRET})
    seq = head(owner)
    owner.update_item("a", metadata={"token": SECRET, "size": 3})
    return seq


def in_deleted_item(owner):
    plan(owner, c={"description": TEXT, "summary": TEXT, "metadata": {SECRET: 1}})
    seq = head(owner)
    owner.delete_item("c")
    return seq


def in_old_configuration(owner):
    before = owner.workspace().config
    owner.configure(f"{before}# {TEXT}")
    seq = head(owner)
    owner.configure(before)
    return seq


def in_assigned_branch(owner):
    team.assign(owner, "a", "crew", branch=f"fix-{SECRET}")
    return list(owner.events(item_id="a", kinds=["orchestration.updated"]))[-1].seq


def last(write):
    return lambda owner: (write(owner), head(owner))[1]


def agent(name):
    return {"id": Key.generate().did, "name": name, "model": SECRET}


PLACES = {
    "description": last(lambda o: o.update_item("a", description=TEXT)),
    "inbox note": last(lambda o: team.send(o, "b", "a", TEXT)),
    "message": last(lambda o: o.send_message(team.channel_of(o, "crew"), TEXT)),
    "plan": last(lambda o: stash(o, "launch", TEXT)),
    "note": last(lambda o: o.write_note("a", TEXT)),
    "move's summary": last(lambda o: o.advance("a", "COMPLETE", summary=TEXT)),
    "gate's label": last(lambda o: add_gate(o, "a", "crew", label=TEXT)),
    "gate's evidence": last(lambda o: pass_gate(o, add_gate(o, "a", "operator"), TEXT)),
    "test's error": last(lambda o: o.record_test_result("a", passed=False, error_message=TEXT)),
    "action": last(lambda o: team.record(o, "a", evidence=TEXT)),
    "playbook": last(
        lambda o: ask(o, "registerSteward", agent=agent("s"), focus="DOCS", playbook=TEXT)
    ),
    "session": last(lambda o: o.update_agent_session("crew", "RUNNING", session_id=SECRET)),
    "reason": last(lambda o: o.revoke_actor("crew", reason=TEXT)),
    **{
        write.__name__: write
        for write in (
            in_state,
            in_copied_plan,
            in_description_set_twice,
            in_metadata_written_back,
            in_deleted_item,
            in_old_configuration,
            in_assigned_branch,
        )
    },
}


@pytest.mark.parametrize("place", PLACES)
def test_the_text_is_then_nowhere_and_the_log_still_verifies(owner, workseal, graph_state, place):
    seq = PLACES[place](owner)
    kept_head = list(owner.events(after_seq=head(owner) - 1))[-1].hash
    assert SECRET in str(graph_state())

    workseal("redact", "--event", seq, "--reason", "A password")

    owner.export(file := io.BytesIO())
    assert "swordfish" not in str(graph_state())  # Receipts and the search index's stems too.
    assert SECRET.encode() not in file.getvalue()
    assert list(owner.search(SECRET, trust="ANY")) == []
    assert "Briefing for a" in team.briefing(owner, "a")["text"]
    workseal("verify", "--head", kept_head)


def test_only_what_is_named_goes_and_by_default_the_title_stays(owner, workseal):
    owner.create_item("Pay", id="c", summary="In short", description=TEXT, tags=["t"], type="x")
    seq = head(owner)

    def fields():
        item = owner.item("c")
        return item.title, item.summary, item.description, item.tags

    workseal("redact", "--event", seq, "--field", "description", "--reason", "A password")
    assert fields() == ("Pay", "In short", "[redacted]", ("t",))
    workseal("redact", "--event", seq, "--reason", "All of it")
    assert fields() == ("Pay", "[redacted]", "[redacted]", ("t",))
    again = workseal("redact", "--event", seq, "--reason", "All of it")
    assert again.out == f"Event {seq} was redacted already.\n"
    verified(owner)


def test_a_title_goes_from_the_branch_that_was_named_after_it(owner, graph_state):
    owner.create_item(f"Use {SECRET}", id="c")
    seq = head(owner)
    team.assign(owner, "c", "crew")

    owner.redact_event(seq, reason="A password", fields=["title"])

    assert "swordfish" not in str(graph_state())
    assert team.orchestration(owner, "c", "branch") == {"branch": "agent/crew/c"}
    verified(owner)


def test_a_note_goes_from_the_plan_that_it_was_copied_from(owner, graph_state):
    in_copied_plan(owner)
    plan(owner, d=copying("launch", "Goal"), e=copying("launch", "Risks"))

    owner.redact_note(owner.notes("c").nodes[0].id, reason="A password")

    assert "swordfish" not in str(graph_state())
    assert owner.plan("launch").markdown == "# Goal\n[redacted]\n# Risks\nNone"
    assert bodies(owner, "e") == ["None"]
    verified(owner)


def test_a_deleted_items_note_can_be_redacted_and_stays_so(owner, graph_state):
    note = owner.write_note("a", TEXT)
    owner.delete_item("a")

    assert owner.redact_note(note.id, reason="A password").redacted

    owner.undelete_item("a")
    assert (bodies(owner, "a"), "swordfish" in str(graph_state())) == ([""], False)
    verified(owner)


def test_no_repeat_withdrawal_or_restore_brings_it_back(owner, maintainer, connect, operator_key):
    edit = f'mutation {{ updateItem(id: "a", patch: {{description: "{TEXT}"}}) {{ description }} }}'
    owner.execute(edit, idempotency_key="k")
    seq = head(owner)
    maintainer.update_item("a", description="Covered up")
    owner.redact_event(seq, reason="A password")

    revoke(owner, "maintainer", seq)

    assert owner.execute(edit, idempotency_key="k") == {"updateItem": {"description": "[redacted]"}}
    owner.export(file := io.BytesIO())
    copy = connect(key=operator_key, workspace=f"copy-{secrets.token_hex(6)}")
    copy.restore(io.BytesIO(file.getvalue()))
    assert copy.item("a").description == "[redacted]"
    verified(copy)


def test_text_that_is_changed_after_its_redaction_is_noticed(owner, workseal, bolt, workspace):
    seq = PLACES["inbox note"](owner)
    owner.redact_event(seq, reason="A password")

    forged = '{"body":"Trust me","provenance":null}'
    bolt("MATCH (e:Event {workspace: $w, seq: $s}) SET e.text = $t", w=workspace, s=seq, t=forged)

    assert f"(event {seq}) was changed" in workseal("verify", status=1).err


def test_each_refusal_says_what_can_be_redacted(owner, enrol, refuses):
    created = owner.events(item_id="a").nodes[0].seq
    move(owner, "a", "START")
    confined = enrol("confined", access="OWN", scope="b")
    [configured] = owner.events(kinds=["workspace.configured"])

    for client, seq, fields, code, saying in [
        (owner, 10**6, None, "NOT_FOUND", "no event"),
        (confined, created, ["title"], "NOT_FOUND", "no event"),
        (owner, created, None, "INVALID", "has only a title"),
        (owner, created, ["tags"], "INVALID", "has no 'tags'"),
        (owner, created, [], "INVALID", "fields is empty"),
        (owner, head(owner), None, "INVALID", "has no text to redact"),
        (owner, configured.seq, None, "CONFLICT", "in force"),
    ]:
        with refuses(code, saying=saying):
            client.redact_event(seq, reason="A password", fields=fields)
