"""What each level of access allows."""

import json
import re
import secrets
from functools import partial
from string import Template

import pytest
from support.shop import CONFIG, Shop, sha
from support.stories import FAR_OFF, LONG_AGO, QUARANTINE, SCHEMAS, move, plan
from support.team import channel_of

from workseal.client import Key
from workseal.resolvers.api import SCHEMA

LEVELS = ["READ", "WORK", "MAINTAIN", "OWN"]
MUTATIONS = SCHEMA._schema.mutation_type.fields

DELEGATE = Key.generate().did
NEW_AGENT = f'agent: {{id: "{Key.generate().did}", name: "new"}}'

# A call of each mutation that nothing but access can refuse.
CALLS = {
    "acknowledgeInbox": 'itemId: "a", noteIds: []',
    "acknowledgeMessages": 'channelId: "MADE", messageIds: []',
    "addDependency": 'input: {from: "a", to: "b"}',
    "addGate": 'input: {itemId: "a", kind: APPROVAL, label: "Go", keepers: ["enough"]}',
    "advanceItem": 'id: "a", trigger: START',
    "advanceItems": 'moves: [{id: "a", trigger: START}]',
    "answerQuestion": 'itemId: "a", answer: "Because"',
    "askQuestion": 'itemId: "a", question: "Why?"',
    "assignItem": 'itemId: "a", agentId: "crew"',
    "beginAttempt": 'itemId: "a", agentId: "crew", role: WORKER, attempts: 1',
    "claimItem": 'id: "a"',
    "claimNext": "start: true",
    "configure": 'yaml: "public_reads: true", drop: ["default", "staged", "db"]',
    "createItem": 'input: {title: "New"}',
    "createItems": 'items: [{title: "New"}]',
    "createWorkspace": f'name: "test-{secrets.token_hex(6)}"',
    "delegate": f'id: "{DELEGATE}", name: "helper"',
    "deleteItem": 'id: "a"',
    "deleteItems": 'ids: ["a"]',
    "dispatch": "limit: 1",
    "endAttempt": 'id: "MADE", outcome: FAILED',
    "endorse": 'itemIds: ["a"], reason: "Read it"',
    "enrollActor": f'input: {{id: "{Key.generate().did}", name: "new"}}',
    "excuseAttempt": 'id: "MADE", reason: "The target is red"',
    "finishTree": 'rootId: "a"',
    "forceReleaseLease": 'resource: "db", reason: "Hung"',
    "forget": 'id: "MADE", reason: "Wrong"',
    "handOff": 'itemId: "a", message: "Half done"',
    "sendImportPart": 'upload: "u", number: 1, input: {origin: "file", items: []}',
    "importItems": 'input: {origin: "file", items: [{where: "1", id: "i", title: "New"}]}',
    "passGate": 'id: "MADE"',
    "pinMemory": 'id: "MADE"',
    "proposeTaskState": 'itemId: "a", revision: 0, notes: []',
    "recordAction": """itemId: "a", receipt: {
        executionId: "x", toolName: "pay", outcome: SUCCEEDED, completion: SETTLED}""",
    "recordTestResult": 'itemId: "a", result: {passed: true}',
    "redactEvent": 'seq: 3, reason: "A secret"',
    "redactMemory": 'id: "MADE", reason: "A secret"',
    "redactNote": 'id: "MADE", reason: "A secret"',
    "registerDirector": NEW_AGENT,
    "registerSteward": f"{NEW_AGENT}, focus: MERGE",
    "registerWorker": f"{NEW_AGENT}, workerMode: EPHEMERAL",
    "releaseClaim": 'itemId: "a"',
    "remember": 'input: {body: "text"}',
    "removeDependency": 'from: "a", to: "b"',
    "removeGate": 'id: "MADE"',
    "reportRunner": "problems: []",
    "restoreTaskState": 'itemId: "a", revision: 0',
    "reviewMemory": 'id: "MADE", decision: APPROVE',
    "reviewNote": 'id: "MADE", decision: APPROVE',
    "revokeActor": 'id: "helper", reason: "Done"',
    "sendInboxNote": 'input: {from: "a", to: "b", body: "text"}',
    "sendMessage": 'channelId: "MADE", body: "text"',
    "setOrchestration": 'itemId: "a", meta: {branch: "fix"}',
    "invite": f'name: "alice", secretDigest: "{"0" * 64}"',
    "revokeInvitation": 'name: "alice"',
    "stashPlan": 'slug: "launch", markdown: "# Launch"',
    "stopAttempts": 'itemId: "a", reason: "Three failed"',
    "undeleteItem": 'id: "a"',
    "updateActor": 'id: "helper", patch: {access: READ}',
    "updateAgentSession": 'agentId: "enough", status: RUNNING',
    "updateAttempt": 'id: "MADE"',
    "updateItem": 'id: "a", patch: {priority: 0}',
    "updateOrchestration": 'itemId: "a", patch: {branch: "fix"}',
    "updateTaskState": 'itemId: "a", revision: 0, delta: {association: 1}',
    "writeNote": 'input: {itemId: "a", body: "text"}',
}
# The same for code. There `a` has a commit that is ready to land, and `b` is in WORK.
CODE_CALLS = {
    "abandonLanding": 'id: "$LANDING"',
    "beginLanding": """base: "$COMMIT", merges: [{submissionId: "$SUBMISSION", commit: "$COMMIT"}],
        envelopes: [$PASS]""",
    "endorseCommit": 'commit: "$COMMIT", reason: "My own push"',
    "finishLanding": 'id: "$LANDING"',
    "recordChecks": 'id: "a", commit: "$COMMIT", envelopes: [$PASS]',
    "reportCheck": 'id: "a", commit: "$COMMIT", name: "lint", passed: true',
    "returnSubmission": 'id: "$SUBMISSION", reason: CONFLICT',
    "reviewItem": 'id: "a", commit: "$COMMIT", verdict: APPROVE, message: "Sound"',
    "submitItem": 'id: "b", commit: "$COMMIT"',
    "waiveCode": 'id: "b", reason: "Only words"',
}
# What its caller does first, and what the owner makes for it to name as MADE.
FIRST = {
    **dict.fromkeys(
        ("acknowledgeInbox", "handOff", "proposeTaskState", "recordAction"), "claimItem"
    ),
    **dict.fromkeys(("recordTestResult", "setOrchestration", "updateOrchestration"), "claimItem"),
    "answerQuestion": "askQuestion",
    "askQuestion": "claimItem",
    "forceReleaseLease": "claimItem",
    "releaseClaim": "claimItem",
    "removeDependency": "addDependency",
    "revokeActor": "delegate",
    "revokeInvitation": "invite",
    "undeleteItem": "deleteItem",
    "updateActor": "delegate",
}
MADE_BY = {
    **dict.fromkeys(("pinMemory", "redactMemory", "reviewMemory"), "remember"),
    "passGate": "addGate",
    "redactNote": "writeNote",
    "removeGate": "addGate",
    "reviewNote": "writeNote",
}
# Those whose caller must be an agent of the fleet, or a host.
FOR_AGENTS = ("acknowledgeMessages", "sendMessage", "updateAgentSession")
ON_AN_ATTEMPT = ("updateAttempt", "endAttempt", "excuseAttempt")
FOR_HOSTS = ("restoreTaskState", "updateTaskState", "stopAttempts", "reportRunner")
FOR_HOSTS += ("beginAttempt", *ON_AN_ATTEMPT)


def send(client, name, made="", field="__typename"):
    selection = "" if name in ("deleteItem", "reportRunner", "sendImportPart") else f"{{ {field} }}"
    arguments = CALLS[name].replace("MADE", made)
    return client.execute(f"mutation {{ {name}({arguments}) {selection} }}")[name]


def needed_by(name):
    [needed] = re.findall(r"Needs (\w+) access\.", MUTATIONS[name].description)
    return needed


# `join` is for a key that has no access yet. test_invitations.py has what it takes instead.
@pytest.mark.parametrize("name", [name for name in MUTATIONS if name not in {*CODE_CALLS, "join"}])
def test_a_mutation_needs_the_access_that_it_states(
    name, owner, enrol, register, connect, stranger, refuses
):
    description, needed = MUTATIONS[name].description, needed_by(name)
    plan(owner, "b", a={"type": "staged"})
    if name in FOR_AGENTS:
        enough = register("enough")
    else:
        kind = "HOST" if name in FOR_HOSTS else "PERSON" if name == "answerQuestion" else "AGENT"
        enough = owner if "operators" in description else enrol("enough", access=needed, kind=kind)
    if name in ("assignItem", "dispatch", "beginAttempt", *ON_AN_ATTEMPT):
        register("crew")
    for earlier in filter(None, (FIRST.get(FIRST.get(name)), FIRST.get(name))):
        send(enough, earlier)
    made = send(owner, MADE_BY[name], field="id")["id"] if name in MADE_BY else ""
    made = send(enough, "beginAttempt", field="id")["id"] if name in ON_AN_ATTEMPT else made
    made = send(enough, "remember", field="id")["id"] if name == "forget" else made
    call = partial(send, made=channel_of(owner, "enough") if name in FOR_AGENTS else made)

    for level in LEVELS[: LEVELS.index(needed)]:
        below = enrol(level, access=level)
        with refuses("FORBIDDEN", saying=needed):
            call(below, name)
    for unverified in (stranger, connect(key=Key.generate())):
        if "has a quarantine" in description:
            assert call(unverified, name)
        else:
            with refuses("UNVERIFIED"):
                call(unverified, name)
    owner.configure(f"{SCHEMAS}unverified_writes: refuse\npublic_reads: true")
    with refuses("UNVERIFIED"):
        call(stranger, name)

    assert call(enough, name) is not None


@pytest.mark.parametrize("name", CODE_CALLS)
def test_a_mutation_of_code_needs_the_access_that_it_states(name, owner, enrol, connect, refuses):
    shop, needed = Shop(owner, enrol, connect, CONFIG + QUARANTINE), needed_by(name)
    kind = "PERSON" if name == "endorseCommit" else "HOST"
    enough = (
        shop.host
        if (kind, needed) == ("HOST", "WORK")
        else enrol("enough", access=needed, kind=kind)
    )
    plan(owner, "a", "b")
    move(owner, "b", "START")
    owner.release_claim("b")
    shop.prepare("a")
    arguments = Template(CODE_CALLS[name]).substitute(
        COMMIT=sha("a"),
        SUBMISSION=shop.submission("a").id,
        PASS=json.dumps(shop.envelope(sha("a"))),
        LANDING=shop.begin("a").id if "$LANDING" in CODE_CALLS[name] else None,
    )
    mutation = f"mutation {{ {name}({arguments}) {{ __typename }} }}"

    for level in LEVELS[: LEVELS.index(needed)]:
        below = enrol(level, access=level, kind=kind)
        with refuses("FORBIDDEN", saying=needed):
            below.execute(mutation)
    for unverified in (connect(claimed_name="stranger"), connect(key=Key.generate())):
        with refuses("UNVERIFIED"):
            unverified.execute(mutation)

    assert enough.execute(mutation)[name]


def test_a_reader_reads_and_is_told_that_it_cannot_move(owner, enrol):
    plan(owner, "a")
    reader = enrol("reader", access="READ")

    assert reader.item("a").title == "a"
    assert [obstacle.code for obstacle in reader.obstacles("a")] == ["FORBIDDEN"]


def test_whatever_loosens_a_gate_needs_maintain(schemas, worker, other, maintainer, refuses):
    plan(worker, "done", "moved", "typed", "paused", "held", "blocker")
    plan(worker, later={"not_before": FAR_OFF}, tagged={"tags": ["reviewed"]})
    plan(other, "theirs", waits={"blocked_by": ["blocker"]})
    move(worker, "done", "COMPLETE")
    move(other, "paused", "BLOCK")
    other.claim_item("held")

    for loosen in (
        lambda client: client.advance("done", "REOPEN"),
        lambda client: client.advance("paused", "RESUME"),
        lambda client: client.update_item("moved", parent_id="typed"),
        lambda client: client.update_item("moved", parent_id=None),
        lambda client: client.update_item("typed", type="chore"),
        lambda client: client.update_item("tagged", tags=["evidenced", "reviewed"]),
        lambda client: client.update_item("later", not_before=FAR_OFF.replace(year=2200)),
        lambda client: client.update_item("later", not_before=None),
        lambda client: client.remove_dependency("blocker", "waits"),
        lambda client: client.release_claim("held"),
        lambda client: client.update_item("theirs", title="Reworded"),
        lambda client: client.update_item("theirs", description="Reworded"),
        lambda client: client.advance("theirs", "CANCEL"),
    ):
        with refuses("FORBIDDEN", saying="MAINTAIN"):
            loosen(worker)
        loosen(maintainer)

    assert [claim.end for claim in worker.claims_on("held")] == ["FORCED"]


def test_work_is_enough_to_edit_the_rest_of_anothers_item(schemas, owner, worker):
    plan(owner, a={"not_before": LONG_AGO, "tags": ["reviewed"]})

    worker.update_item("a", not_before=None, priority=0, metadata={}, tags=["x", "reviewed"])

    assert worker.update_item("a", not_before=FAR_OFF).version == 3


def test_an_actor_may_undo_its_own_mistakes(worker):
    plan(worker, "a", b={"blocked_by": ["a"]}, c={"blocked_by": ["a"]}, d={"parent_id": "c"})

    assert worker.update_item("a", title="Reworded").title == "Reworded"
    assert move(worker, "a", "BLOCK", "RESUME").role == "QUEUE"
    assert worker.remove_dependency("a", "b").kind == "dependency.removed"
    assert {move(worker, item_id, "CANCEL").outcome for item_id in "ad"} == {"CANCELLED"}


def test_an_actor_cannot_cancel_what_another_made_something_wait_for(owner, worker, refuses):
    plan(worker, "blocker", "child")
    plan(owner, "epic", waits={"blocked_by": ["blocker"]})
    owner.update_item("child", parent_id="epic")

    for item_id in ("blocker", "child"):
        with refuses("FORBIDDEN", ids=[item_id]):
            worker.advance(item_id, "CANCEL")


def test_a_maintainer_enrols_up_to_work_and_an_owner_at_any_level(enrol, maintainer, refuses):
    second_owner = enrol("second", access="OWN")

    for level in LEVELS[:2]:
        assert maintainer.enroll_actor(Key.generate().did, level, access=level).access == level
    for level in LEVELS[2:]:
        with refuses("FORBIDDEN"):
            maintainer.enroll_actor(Key.generate().did, level, access=level)
        assert second_owner.enroll_actor(Key.generate().did, level, access=level).access == level
