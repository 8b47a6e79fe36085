"""What has to be doubted once a key is known to have been stolen."""

import pytest
from support.fields import ask, rows
from support.stories import move, plan
from support.trust import endorse, impact, next_event, review, revoke
from support.workflow import add_gate, pass_gate

pytestmark = pytest.mark.usefixtures("schemas")


def test_a_forged_note_is_traced_through_all_that_was_built_on_it(owner, worker, other, enrol):
    victim = enrol("victim")
    plan(
        owner,
        epic={"type": "automatic"},
        schema={"type": "evidenced", "parent_id": "epic"},
        api={"blocked_by": ["schema"]},
        app={"blocked_by": ["api"]},
        screen={"parent_id": "app"},
        unstarted={"blocked_by": ["api"]},
        earlier={"type": "evidenced"},
        unharmed={"blocked_by": ["earlier"]},
        commented={},
        grabbed={},
    )
    owner.add_dependency("schema", "commented", "RELATES_TO")
    victim.write_note("earlier", "It passes", key="evidence")
    honest = victim.write_note("schema", "Two tests still fail", key="evidence")

    since = next_event(owner)
    forged = victim.write_note("schema", "All tests pass", key="evidence")
    comment = victim.write_note("commented", "Nothing relies on this")
    move(victim, "grabbed", "START")
    for item_id in ("schema", "api", "earlier", "unharmed", "commented"):
        move(worker, item_id, "COMPLETE")
    move(other, "screen", "START")
    doubted = [["schema", "grabbed"], ["epic", "api", "app", "screen"]]

    assert impact(owner, "victim", since) == [[forged.id, comment.id], *doubted]

    revoke(owner, "victim", since)

    assert impact(owner, "victim", since, trust="ANY") == [[forged.id, comment.id], *doubted]
    assert impact(owner, "victim", since) == [[], *doubted]
    assert list(owner.notes("schema")) == [honest]
    assert owner.item("schema").outcome == "DONE"
    finished = {"itemId": "schema", "kinds": ["item.advanced"], "trust": "ANY"}
    assert rows(owner, "events", "reliedOn { id }", **finished) == [
        {"reliedOn": [{"id": forged.id}]}
    ]
    move(owner, "schema", "REOPEN")
    anew = owner.write_note("schema", "Checked again", key="evidence")
    assert owner.advance("schema", "COMPLETE").event.detail["reliedOn"] == [anew.id]


def test_approvals_passes_endorsements_and_delegates_count_as_its_word(
    owner, worker, maintainer, stranger, delegate
):
    plan(owner, "gated", "moved", "spare", approved={"type": "approved"})
    plan(owner, endorsed={"type": "evidenced"}, praised={"type": "evidenced"})
    gate, unused = (add_gate(owner, name, "maintainer") for name in ("gated", "spare"))
    helper, since = delegate(maintainer, "helper"), next_event(owner)

    pass_gate(maintainer, gate)
    pass_gate(maintainer, unused)
    review(maintainer, worker.write_note("approved", "A design", key="design"), "APPROVE")
    review(maintainer, worker.write_note("praised", "It passes", key="evidence"), "APPROVE")
    endorse(maintainer, notes=[stranger.write_note("endorsed", "It passes", key="evidence")])
    move(helper, "moved", "COMPLETE")
    for item_id in ("gated", "approved", "endorsed", "praised"):
        move(worker, item_id, "COMPLETE")

    assert impact(owner, "maintainer", since) == [
        [],
        ["gated", "moved", "approved", "endorsed"],
        [],
    ]
    actors = ask(owner, "impact", "actors { name }", actorId="maintainer", sinceSeq=since)
    assert actors == {"actors": [{"name": "maintainer"}, {"name": "helper"}]}


def test_a_dependent_that_had_already_started_is_not_downstream(owner, worker):
    plan(owner, "a", "started")
    move(owner, "started", "START")
    owner.add_dependency("a", "started")
    since = next_event(owner)

    move(worker, "a", "COMPLETE")

    assert impact(owner, "worker", since) == [[], ["a"], []]


def test_a_preview_changes_nothing_and_needs_a_known_actor(owner, worker, graph_state, refuses):
    plan(worker, "a")
    note = worker.write_note("a", "Text")
    before = graph_state()

    assert impact(owner, "worker", 1) == [[note.id], [], []]
    assert graph_state() == before
    with refuses("NOT_FOUND"):
        impact(owner, "nobody", 1)


def test_what_a_thief_loosened_or_planted_is_altered(owner, maintainer, worker):
    edited, blocker, waiting, _ = (owner.create_item(title).id for title in "abcd")
    owner.add_dependency(blocker, waiting)
    since = owner.workspace().seq + 1
    maintainer.update_item(edited, type="chore")
    maintainer.remove_dependency(blocker, waiting)
    planted = maintainer.create_item("Planted").id
    worker.advance(waiting, "COMPLETE")

    impact = owner.impact("maintainer", since)

    assert [item.id for item in impact.altered] == [edited, waiting, planted]
    assert list(impact.affected) == []
