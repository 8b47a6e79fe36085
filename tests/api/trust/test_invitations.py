"""Inviting a person, who then joins with keys of their own."""

from dataclasses import replace

import pytest
from support.fields import ask, head
from support.refusals import refused
from support.stories import at_once, attempt, eventually, plan, refusals, successes
from support.trust import next_event, revoke, update_actor
from support.wire import Wire, document, outcome

from workseal.client import Invitation, Key, SetupError


def join(client, invitation, **keys):
    ids = {name: Key.generate().did for name in ("agent", "reviewer", "runner")} | keys
    return client.join(invitation, **ids)


@pytest.fixture
def newcomer(connect):
    return connect(key=Key.generate())


def test_it_enrols_a_person_with_an_agent_and_a_reviewer(owner, newcomer):
    joined = join(newcomer, Invitation.from_code(owner.invite("alice", access="MAINTAIN").code))

    assert [(actor.name, actor.kind, actor.access) for actor in joined] == [
        ("alice", "PERSON", "MAINTAIN"),
        ("alice-agent", "AGENT", "WORK"),
        ("alice-reviewer", "AGENT", "WORK"),
    ]
    assert newcomer.viewer() == joined[0]
    assert [each.workspace for each in newcomer.memberships()] == [owner.address.workspace]
    assert {"default", owner.address.workspace} <= {w.workspace for w in owner.memberships()}


def test_a_runner_comes_only_from_an_owner_and_a_scope_binds_all(
    owner, maintainer, connect, refuses
):
    for more in ({"with_runner": True}, {"access": "MAINTAIN"}):
        with refuses("FORBIDDEN"):
            maintainer.invite("bob", **more)
    runner = join(connect(key=Key.generate()), owner.invite("alice", with_runner=True))[3]
    assert (runner.name, runner.kind, runner.access) == ("alice-runner", "HOST", "MAINTAIN")

    plan(owner, "epic")
    update_actor(owner, "maintainer", scope="epic")
    joined = join(connect(key=Key.generate()), maintainer.invite("bob", access="READ"))
    assert {(actor.scope_id, actor.access) for actor in joined} == {("epic", "READ")}


def test_it_works_once_though_many_try_and_a_lost_answer_may_be_asked_for_again(owner, connect):
    invitation, clients = owner.invite("alice"), [connect(key=Key.generate()) for _ in range(6)]
    ids = {"agent": Key.generate().did, "reviewer": Key.generate().did}

    outcomes = at_once(lambda client=client: client.join(invitation, **ids) for client in clients)

    [joined] = successes(outcomes)
    assert all("already used" in str(refusal) for refusal in refusals(outcomes))
    winner, before = clients[outcomes.index(joined)], head(owner)
    assert winner.join(invitation, **ids) == joined
    assert head(owner) == before


def test_each_way_that_it_can_end_is_named(owner, enrol, newcomer, refuses):
    replaced, brief = owner.invite("alice"), owner.invite("bob", ttl_seconds=1)
    revoked = owner.invite("alice")
    owner.revoke_invitation("alice")
    demoted, stolen = (enrol(name, access="MAINTAIN").invite(f"by-{name}") for name in "xy")
    update_actor(owner, "x", access="WORK")
    revoke(owner, "y", next_event(owner) - 2)
    own_key = {"agent": newcomer.key.did}  # It is refused for that until it has expired.
    eventually(lambda: "expired" in str(attempt(lambda: join(newcomer, brief, **own_key))))

    for invitation, code, why in [
        (replaced, "NOT_FOUND", "a newer one replaced it"),
        (replace(revoked, name="nobody"), "NOT_FOUND", "mistyped"),
        (revoked, "FORBIDDEN", "was revoked"),
        (brief, "FORBIDDEN", "expired at"),
        (demoted, "FORBIDDEN", "may no longer invite"),
        (stolen, "FORBIDDEN", "may no longer invite"),
    ]:
        with refuses(code, saying=why):
            join(newcomer, invitation)


def test_a_thiefs_guests_go_with_it(owner, maintainer, newcomer):
    since = next_event(owner)
    join(newcomer, maintainer.invite("mole"))

    revoke(owner, "maintainer", since)

    assert all(actor.revoked_at for actor in owner.actors() if actor.name.startswith("mole"))


def test_taken_names_and_keys_are_refused_and_leave_it_usable(owner, worker, newcomer, refuses):
    with refuses("CONFLICT"):
        owner.invite("worker")
    with refuses("INVALID"):
        owner.invite("alice smith")
    invitation = owner.invite("alice", with_runner=True)

    with refuses("CONFLICT"):
        join(newcomer, invitation, agent=worker.key.did)
    for keys in ({"agent": newcomer.key.did}, {"reviewer": owner.key.did}, {"runner": None}):
        with refuses("INVALID"):
            join(newcomer, invitation, **keys)

    assert len(join(newcomer, invitation)) == 4
    with refuses("INVALID", saying="already joined"):
        owner.revoke_invitation("alice")


def test_a_leaked_key_cannot_join(owner, enrol, connect, new_workspace, refuses):
    with connect(key=owner.key, workspace=new_workspace()) as elsewhere:
        leaked = Key.generate().did
        elsewhere.enroll_actor(leaked, "leaked")
        revoke(elsewhere, "leaked", 1)
    invitation = owner.invite("alice")

    with refuses("FORBIDDEN", saying="stolen"):
        join(connect(key=Key.generate()), invitation, agent=leaked)


def test_joining_is_all_that_a_newcomer_may_do(owner, connect, http, graph_state):
    invitation = owner.invite("alice")
    wire, before = Wire(http, owner.address.url, Key.generate()), graph_state()

    for query in (
        "{ join: __schema { types { name } } }",
        'mutation { join: createItem(input: {title: "x"}) { id } }',
    ):
        assert outcome(wire.post(document(query))) == (401, "UNVERIFIED")
    with refused("UNVERIFIED"):
        join(connect(), invitation)

    assert graph_state() == before
    assert invitation.secret not in str(before)
    assert ask(owner, "actors", "totalCount") == {"totalCount": 1}


def test_a_code_survives_a_mail_program_and_a_cut_one_is_refused(owner):
    invitation = owner.invite("alice")
    code = invitation.code

    assert Invitation.from_code(f' "{code[:50]}\n  {code[50:]}".') == invitation
    for broken in (code[:-9], "", "wsi_e30", "wsi_é"):
        with pytest.raises(SetupError, match="not a whole invitation"):
            Invitation.from_code(broken)
