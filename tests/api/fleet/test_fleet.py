"""Directors, workers and stewards: who they are, their sessions and their channels."""

import pytest
from support.fields import ask, rows
from support.stories import plan
from support.team import assign, channel_of, messages, verified
from support.trust import next_event, revoke

from workseal.client import Key


def names(client, field="agents", **arguments):
    return [row["name"] for row in rows(client, field, "name", **arguments)]


def session(client, agent, status, **more):
    wanted = "sessionStatus sessionId"
    return ask(client, "updateAgentSession", wanted, agentId=agent, status=status, **more)


def say(client, channel, body):
    return ask(client, "sendMessage", "id", channelId=channel, body=body)["id"]


def test_a_fleet_is_registered_and_found(owner, register):
    assert (ask(owner, "director"), ask(owner, "agent", id="nobody")) == (None, None)
    profile = {"provider": "acme", "model": "large", "executablePath": "/opt/run", "tags": ["x"]}
    director = register("director-main", "Director", agent=profile | {"maxConcurrentTasks": 5})
    below = {"reportsTo": "director-main"}
    worker = register("worker-001", by=director, agent=below)
    register("worker-002", by=director, workerMode="PERSISTENT")
    triggers = ["task_completed", "tests_passed"]
    register("merge-steward", "Steward", director, below, triggers=triggers, playbook="Rebase")

    wanted = f"{' '.join(profile)} actor {{ access kind maxConcurrentTasks }} createdBy {{ name }}"
    assert ask(owner, "director", wanted) == profile | {
        "actor": {"access": "MAINTAIN", "kind": "AGENT", "maxConcurrentTasks": 5},
        "createdBy": {"name": "operator"},
    }
    for key in ("worker-001", worker.key.did):
        assert ask(owner, "agent", "sessionStatus reportsTo { name } actor { access }", id=key) == {
            "sessionStatus": "IDLE",
            "reportsTo": {"name": "director-main"},
            "actor": {"access": "WORK"},
        }
    assert rows(owner, "agents", "triggers playbook", filter={"role": "STEWARD"}) == [
        {"triggers": triggers, "playbook": "Rebase"}
    ]
    session(worker, "worker-001", "RUNNING", sessionId="session-123")
    for wanted, found in [
        ({"role": "WORKER", "sessionStatus": "IDLE"}, ["worker-002"]),
        (below, ["worker-001", "merge-steward"]),
        ({"workerMode": "PERSISTENT"}, ["worker-002"]),
        ({"stewardFocus": "MERGE"}, ["merge-steward"]),
        ({"hasSession": True}, ["worker-001"]),
    ]:
        assert names(owner, filter=wanted) == found
    assert verified(owner).records["agent"] == 4


def test_registering_is_refused(owner, maintainer, worker, register, refuses):
    taken = register("taken")
    with refuses("FORBIDDEN"):
        register("new", by=worker)
    with refuses("FORBIDDEN"):
        register("boss", "Director", maintainer)
    for name in ("taken", "worker"):
        with refuses("CONFLICT"):
            register(name)
    with refuses("CONFLICT"):
        register("taken", agent={"id": taken.key.did})
    for name in ("1st", "two words", "SYSTEM", "a" * 101):
        with refuses("INVALID", saying="agent.name"):
            register(name)
    with refuses("INVALID", saying="itself"):
        register("new", agent={"reportsTo": "new"})
    with refuses("NOT_FOUND"):
        register("new", agent={"reportsTo": "worker"})
    with refuses("INVALID", saying="never happens"):
        register("new", "Steward", triggers=["task_complete"])
    with refuses("INVALID"):
        register("boss", "Director", agent={"reportsTo": "taken"})


def test_there_is_one_director_at_a_time(owner, register, refuses):
    register("first", "Director")
    with refuses("CONFLICT", saying="first"):
        register("second", "Director")
    revoke(owner, "first")
    register("second", "Director")
    assert names(owner) == ["second"]


def test_an_enrolled_agent_can_join_the_fleet_but_a_person_cannot(owner, worker, register, refuses):
    register("worker", agent={"id": worker.key.did})
    assert names(owner) == ["worker"]
    person = Key.generate().did
    owner.enroll_actor(person, "person", kind="PERSON")
    with refuses("CONFLICT"):
        register("person", agent={"id": person})


def test_a_session_takes_any_status_from_its_agent_or_a_maintainer(
    owner, register, other, delegate, refuses
):
    agent = register("w")
    assert session(agent, "w", "RUNNING", sessionId="s")["sessionId"] == "s"
    assert session(owner, "w", "TERMINATED") == {"sessionStatus": "TERMINATED", "sessionId": None}
    assert session(delegate(agent, "part"), "w", "IDLE")["sessionStatus"] == "IDLE"
    assert ask(owner, "agent", "lastActivityAt", id="w")["lastActivityAt"]
    with refuses("FORBIDDEN"):
        session(other, "w", "SUSPENDED")
    with refuses("NOT_FOUND"):
        session(owner, "other", "IDLE")


def test_a_maintainer_with_a_scope_sets_no_session(owner, register, enrol, refuses):
    plan(owner, "a")
    register("w")
    confined = enrol("confined", access="MAINTAIN", scope="a")
    with refuses("FORBIDDEN"):
        session(confined, "w", "SUSPENDED")


def test_a_delegate_with_a_scope_cannot_terminate_its_agent(owner, register, delegate, refuses):
    plan(owner, "a")
    part = delegate(register("w"), "part", scope="a")
    assert session(part, "w", "RUNNING")["sessionStatus"] == "RUNNING"
    with refuses("FORBIDDEN"):
        session(part, "w", "TERMINATED")


def test_a_terminated_agent_holds_nothing(owner, register, delegate):
    plan(owner, "a", "b")
    agent = register("w")
    assign(owner, "a", "w")
    delegate(agent, "part").claim_item("b")
    session(owner, "w", "TERMINATED")
    assert [item.id for item in owner.ready()] == ["a", "b"]


def test_a_worker_is_available_while_it_is_at_work_and_has_room(owner, register):
    plan(owner, "a", "b")
    for name in ("idle", "running", "suspended", "full"):
        register(name)
    register("roomy", agent={"maxConcurrentTasks": 2})
    register("steward", "Steward")
    session(owner, "running", "RUNNING")
    session(owner, "suspended", "SUSPENDED")
    assign(owner, "a", "full")
    assign(owner, "b", "roomy")
    assert names(owner, "availableWorkers") == ["idle", "running", "roomy"]


def test_a_channel_is_for_the_agent_its_manager_and_maintainers(owner, register, other, refuses):
    lead = register("lead")
    agent = register("w", agent={"reportsTo": "lead"})
    channel = channel_of(other, "w")
    for member, body in ((owner, "secret one"), (lead, "secret two"), (agent, "secret three")):
        say(member, channel, body)
    assert len(messages(lead, "w")) == 3

    with refuses("FORBIDDEN"):
        say(other, channel, "Hello")
    with refuses("FORBIDDEN"):
        messages(other, "w")
    with refuses("FORBIDDEN"):
        ask(other, "acknowledgeMessages", channelId=channel, messageIds=[])
    with refuses("NOT_FOUND"):
        say(owner, "c-1", "Hello")
    assert "secret" not in str(rows(other, "events", "detail"))


def test_a_manager_cannot_mark_a_message_read_for_its_agent(owner, register, refuses):
    agent = register("w")
    channel = channel_of(owner, "w")
    order, reply = say(owner, channel, "order"), say(agent, channel, "reply")

    def acknowledge(client, *ids):
        done = ask(client, "acknowledgeMessages", "id", channelId=channel, messageIds=ids)
        return [message["id"] for message in done]

    assert messages(owner, "w", "body", unread=True) == [("reply",)]
    assert acknowledge(owner, order, reply) == [order, reply]
    assert messages(owner, "w", "body", unread=True) == []
    assert messages(agent, "w", "body", unread=True) == [("order",)]
    with refuses("NOT_FOUND"):
        acknowledge(agent, order, "m-1")
    assert (acknowledge(agent, order), acknowledge(agent, order)) == ([order], [])
    assert messages(agent, "w", "body", unread=True) == []


@pytest.mark.parametrize("thief", ["maintainer", "w"])
def test_withdrawal_undoes_a_session(owner, maintainer, register, thief):
    agent = register("w")
    since = next_event(owner)
    session({"w": agent, "maintainer": maintainer}[thief], "w", "SUSPENDED", sessionId="planted")
    revoke(owner, thief, since)
    assert ask(owner, "agent", "sessionStatus sessionId", id="w") == {
        "sessionStatus": "IDLE",
        "sessionId": None,
    }
    assert verified(owner).records["agent"] == 1
