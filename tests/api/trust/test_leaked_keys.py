"""A leaked key dies everywhere, stays dead, and what its thief took away comes back."""

import secrets

import pytest
from support.fields import of_item
from support.refusals import refused
from support.stories import ids, line, move, plan
from support.team import verified
from support.trust import bodies, next_event, revoke
from support.workflow import add_gate, open_gates, pass_gate


@pytest.fixture
def thief(enrol):
    return enrol("thief", access="MAINTAIN")


@pytest.fixture
def second(connect, operator_key, new_workspace, thief):
    """Makes another workspace that enrols the thief's key. Gives its operator, and the thief."""

    def made():
        name = new_workspace()
        operator = connect(key=operator_key, workspace=name)
        operator.enroll_actor(thief.key.did, "alias")
        plan(operator, "a")
        return operator, connect(key=thief.key, workspace=name)

    return made


def test_it_is_revoked_and_withdrawn_in_every_workspace_from_that_time(
    owner, thief, second, workseal
):
    there, alias = second()
    plan(owner, "a")
    alias.write_note("a", "Honest")
    since = thief.write_note("a", "Forged").attribution.seq
    forged = alias.write_note("a", "Forged there").attribution.seq

    out = workseal("actor", "revoke", "thief", "--compromised-since", since, "--reason", "Leak").out

    assert out.splitlines()[1:] == [
        f"Withdrew what it wrote from event {since} on.",
        f"Revoked it in the workspace {there.address.workspace} too.",
        f"  Withdrew what it wrote from event {forged} on.",
    ]
    assert bodies(there, "a") == ["Honest"]
    with refused("UNVERIFIED"):
        alias.items()
    verified(there)


def test_an_ordinary_revocation_stays_in_its_workspace(
    owner, thief, second, connect, operator_key, new_workspace
):
    _, alias = second()

    revoke(owner, "thief")

    assert ids(alias.items()) == ["a"]
    connect(key=operator_key, workspace=new_workspace()).enroll_actor(thief.key.did, "again")


def test_an_owner_reaches_only_what_it_owns_and_bars_nothing(
    owner, enrol, thief, second, workspace
):
    boss = enrol("boss", access="OWN")
    (owned, _), (maintained, alias) = second(), second()
    owned.enroll_actor(boss.key.did, "boss", access="OWN")
    maintained.enroll_actor(boss.key.did, "boss", access="MAINTAIN")

    revoke(boss, "thief", next_event(owner))

    reached = [each.workspace for each in boss.revocations("thief")]
    assert reached == [workspace, owned.address.workspace]
    assert ids(alias.items()) == ["a"]
    second()


def test_after_an_operators_revocation_no_workspace_enrols_it(
    owner, thief, connect, operator_key, new_workspace, state_of
):
    revoke(owner, "thief", next_event(owner))
    name, did = new_workspace(), thief.key.did
    there = connect(key=operator_key, workspace=name)
    before = state_of(name)

    for enrolling in (there.enroll_actor, there.delegate, there.register_worker):
        with refused("FORBIDDEN", ids=[did], saying="as stolen"):
            enrolling(did, "again")

    assert state_of(name) == before


def test_a_restore_revokes_it_anew(owner, thief, delegate, connect, workseal, tmp_path):
    plan(owner, "a")
    helper = delegate(thief, "helper")
    thief.write_note("a", "Honest")
    since = thief.write_note("a", "Forged").attribution.seq
    workseal("export", backup := tmp_path / "backup.jsonl")
    revoke(owner, "thief", since)
    name = f"copy-{secrets.token_hex(6)}"

    assert thief.key.did in workseal("restore", backup, "--workspace", name).out

    for client in (thief, helper):
        with refused("UNVERIFIED"):
            connect(key=client.key, workspace=name).items()
    assert bodies(connect(key=owner.key, workspace=name), "a") == ["Honest"]
    workseal("verify", "--workspace", name)


def test_what_a_thief_deleted_or_removed_comes_back(owner, thief, other, workseal):
    line(owner, "epic", "task")
    plan(owner, "a", b={"blocked_by": ["a"]}, c={"blocked_by": ["a", "task"]})
    owner.write_note("task", "Months of work")
    closed, passed = (add_gate(owner, "a", "other") for _ in range(2))
    pass_gate(other, passed)
    since = next_event(owner)
    thief.delete_item("epic", recursive=True)
    for waiting in "bc":
        thief.remove_dependency("a", waiting)
    thief.add_dependency("a", "c", unblock_at="QUEUE")  # It looks the same, and holds nothing.
    for gate in (closed, passed):
        thief.remove_gate(gate)

    out = workseal("actor", "revoke", "thief", "--compromised-since", since, "--reason", "Leak").out

    assert f"Brought back: epic, task, the gate {closed} on a," in out
    assert bodies(owner, "task") == ["Months of work"]
    assert (ids(owner.ready()), open_gates(owner, "a")) == (["task"], [passed])
    assert [obstacle.ids for obstacle in owner.obstacles("c")] == [("a", "task")]
    assert of_item(owner, "b", "asOf { blockerIds }") == {"blockerIds": ["a"]}
    verified(owner)


def test_what_cannot_come_back_is_named(owner, thief):
    line(owner, "epic", "task")
    line(owner, "home", "stray")
    plan(owner, "a", "gone", b={"blocked_by": ["a", "gone"]})
    since = next_event(owner)
    thief.delete_item("task")
    thief.update_item("stray", parent_id=None)
    for blocker in ("a", "gone"):
        thief.remove_dependency(blocker, "b")
    move(owner, "epic", "COMPLETE")
    owner.add_dependency("b", "a")
    owner.delete_item("gone")

    revoke(owner, "thief", since)

    [revocation] = owner.revocations("thief")
    assert revocation.restored == ()
    assert revocation.not_restored == (
        "task is unfinished, and its parent, epic, has finished. Reopen epic first.",
        "stray was moved from under home. Move it back.",
        "gone BLOCKS b: gone is deleted",
        "a BLOCKS b: it would now close a cycle",
    )
    owner.undelete_item("gone")
    assert [obstacle.ids for obstacle in owner.obstacles("b")] == [("gone",)]
    verified(owner)


def test_what_a_thief_added_goes_though_another_has_added_since(owner, thief):
    plan(owner, a={"tags": ["old"], "metadata": {"old": 1}})
    since = next_event(owner)
    thief.update_item("a", add_tags=["forged"], add_metadata={"forged": 1})
    owner.update_item("a", add_tags=["new"], add_metadata={"new": 1})

    revoke(owner, "thief", since)

    item = owner.item("a")
    assert (item.tags, item.metadata) == (("old", "new"), {"old": 1, "new": 1})
    assert "forged" not in str(list(owner.events(item_id="a")))
    verified(owner)
