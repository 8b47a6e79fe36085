"""Text that must not show is planted, and every path through the schema is tried for a way to it.

It is unverified, withdrawn, rejected, redacted, or outside the reader's scope.

A new field is tried with no change here. These tests fail until they are told how to give it
arguments, and until support/planting.py makes something for it to return.
"""

import base64
import json
import re
import secrets
from dataclasses import replace
from functools import partial
from string import Template

import pytest
from graphql import build_client_schema, build_schema, get_introspection_query
from support import graphs
from support.paths import Paths
from support.planting import (
    GUEST,
    HOST,
    INSIDER,
    LAST_WORD,
    MARK,
    MARKS,
    OUTSIDE,
    OUTSIDE_MARKS,
    STRANGERS,
    planted,
)
from support.sockets import opened
from support.stories import FAR_OFF, SCHEMAS
from support.wire import Wire, document

from workseal.client import Key
from workseal.rules.config.reader import read_config

READS, WRITES = ("Query", "Subscription"), ("Mutation",)
WAYS = ("BLOCKERS", "DEPENDENTS", "ANCESTORS", "DESCENDANTS", "RELATED", "DISCOVERIES")
EVERY_WAY = f"along: [{', '.join(graphs.WAYS)}]"
NOTE = '{id: "x", category: QUESTION, text: "x", source: {label: "x"}}'
RECEIPT = '{executionId: "x", toolName: "x", outcome: FAILED, completion: SETTLED}'
INSPECTION = '{base: "$BASE", tree: "$BASE", files: [], fileCount: 0, concerns: []}'

NAMES = [*read_config(SCHEMAS).schemas, *read_config(SCHEMAS).traits, "code"]


def new_agent(name):
    return f'agent: {{id: "{Key.generate().did}", name: "{name}"}}'


# A word after a `$` stands for the id of a record that was planted.
ARGUMENTS = {
    "Query.item": [f'id: "{item_id}"' for item_id in ("v", "v-free", "q-stolen", *STRANGERS)],
    "Query.items": ["first: 25", 'filter: {ids: ["q", "v"]}', 'filter: {claimedBy: "operator"}'],
    "Query.itemCounts": ["by: [TYPE, TAG, PARENT]", 'by: [TYPE], filter: {not: {ids: ["v"]}}'],
    "Query.subgraph": [
        f'from: ["v"], {EVERY_WAY}',
        f'from: ["v"], {EVERY_WAY}, asOf: "{FAR_OFF.isoformat()}"',
    ],
    "Query.path": ['from: "v-free", to: "v-below"', 'from: "v-free", to: "q-child"'],
    "Query.note": ['id: "$REJECTED"', 'id: "$PRAISED"'],
    "Query.notes": [
        "includeSuperseded: true",
        *(f"filter: {{{by}}}" for by in ('actorId: "thief"', 'key: "plantedkey"', 'under: "v"')),
    ],
    "Actor.notes": ["includeSuperseded: true"],
    "Item.workers": ["includeDescendants: true"],
    "Query.ready": ["", 'filter: {tags: ["plantedtag"]}'],
    "Query.search": ['text: "plant"', 'text: "common", filter: {ids: ["v", "q"]}'],
    "Query.similar": [
        'text: "plantedbody plant common"',
        'text: "common", filter: {ids: ["v", "q"]}',
    ],
    "Query.recall": ['text: "plant common", first: 30'],
    "Query.memory": [f'id: "${name}MEMORY"' for name in ("", "STOLEN_", "REJECTED_")],
    "Query.memories": ["includeRetired: true", 'key: "plantedstolenmemory"', 'under: "v"'],
    "Query.briefedAttempts": ['noteId: "$MEMORY"', 'noteId: "$STOLEN_MEMORY"'],
    "Query.actors": ["includeExpired: true"],
    "Query.actor": ['id: "operator"', 'id: "helper"', 'id: "thief"'],
    "Query.enrolments": ['id: "$THIEF"'],
    "Query.blocked": ["", 'filter: {tags: ["plantedtag"]}'],
    "Query.stalled": ["", 'filter: {tags: ["plantedtag"]}'],
    "Query.plan": ['slug: "stolen"', 'slug: "honest"'],
    "Query.insight": ["", 'under: "v"'],
    "Query.cypher": ['query: "RETURN 1"'],  # It ignores trust by design, and is for analysts.
    "Query.impact": ['actorId: "thief", sinceSeq: 1', 'actorId: "operator", sinceSeq: 1'],
    "Query.events": [
        *(f"afterSeq: {seq}" for seq in range(0, 200, 20)),
        'itemId: "q"',
        'under: "v"',
        'actorId: "operator"',
    ],
    "Query.agent": ['id: "crew"', 'id: "mole"'],
    "Query.agents": ["", 'filter: {reportsTo: "crew"}'],
    "Query.channel": ['id: "$CHANNEL"', 'id: "$STOLEN_CHANNEL"'],
    "Query.submissions": ['commit: "$CHECKED_COMMIT"', 'commit: "$TIP"'],
    "Query.landings": ["", "state: FINISHED"],
    "Query.attempt": ['id: "$ATTEMPT"', 'id: "$STOLEN_ATTEMPT"'],
    "Query.digest": ["first: 40"],
    "Query.attempts": ["", 'itemId: "q-tried"', 'since: "2020-01-01T00:00:00Z"'],
    "Subscription.events": ["afterSeq: 0"],
    "Subscription.inbox": ['itemId: "v"'],
    "Subscription.messages": ['channelId: "$CHANNEL"'],
    "Item.inbox": ["unreadOnly: false"],
    "Item.briefing": ["maxTokens: 20000"],
    "Item.obstacles": ["trigger: START", "trigger: COMPLETE"],
    "Item.dependencies": ["direction: IN", "direction: OUT"],
    "Item.traverse": [f"along: {way}" for way in WAYS],
    "Item.notes": ["includeSuperseded: true"],
    "Item.asOf": ["seq: $STOLEN_SEQ"],
    "Mutation.createItem": ['input: {title: "x", parentId: "q", blockedBy: ["q-blocker"]}'],
    "Mutation.createItems": [
        'items: [{id: "x", title: "x"}], dependencies: [{from: "x", to: "q"}]'
    ],
    "Mutation.updateItem": ['id: "v", patch: {priority: 0}', 'id: "q", patch: {}'],
    "Mutation.advanceItem": [
        'id: "v-free", trigger: COMPLETE',
        'id: "q", trigger: RESUME',
        'id: "v-twin", trigger: CANCEL',
    ],
    "Mutation.deleteItem": ['id: "q-parent", recursive: true', 'id: "q-parent"'],
    "Mutation.deleteItems": ['ids: ["v-held", "v-free"]', 'ids: ["v-below"]'],
    "Mutation.undeleteItem": ['id: "q-parent"'],
    "Mutation.addDependency": ['input: {from: "q", to: "q-child"}', 'input: {from: "q", to: "v"}'],
    "Mutation.removeDependency": ['from: "q-blocker", to: "v"'],
    "Mutation.writeNote": ['input: {itemId: "q", body: "x"}', 'input: {itemId: "v", body: "x"}'],
    "Mutation.claimNext": ['filter: {ids: ["q-blocker", "v-free"]}'],
    "Mutation.claimItem": ['id: "q-blocker"', 'id: "q-child"'],
    "Mutation.releaseClaim": ['itemId: "q"'],
    "Mutation.enrollActor": [f'input: {{id: "{Key.generate().did}", name: "new"}}'],
    "Mutation.sendImportPart": ['upload: "u", number: 1, input: {origin: "file", items: []}'],
    "Mutation.importItems": [
        'input: {origin: "file", items: [{where: "1", id: "q", title: "x"}]}',
        """input: {origin: "file", items: [], dependencies: [
            {where: "1", from: "v", to: "q-blocker"}]}""",
    ],
    "Mutation.advanceItems": ['moves: [{id: "v-twig", trigger: START}]'],
    "Mutation.finishTree": ['rootId: "v-twig"', 'rootId: "q-parent"'],
    "Mutation.forceReleaseLease": ['resource: "db", reason: "x"'],
    "Mutation.addGate": ['input: {itemId: "q", kind: APPROVAL, label: "x", keepers: ["helper"]}'],
    "Mutation.passGate": [f'id: "${gate}", evidence: "x"' for gate in ("GATE", "STOLEN_GATE")],
    "Mutation.removeGate": ['id: "$STOLEN_GATE"'],
    "Mutation.stashPlan": [f'slug: "{slug}", markdown: "x"' for slug in ("stolen", "new")],
    "Mutation.delegate": [f'id: "{Key.generate().did}", name: "newer", scope: "q"'],
    "Mutation.updateActor": ['id: "helper", patch: {scope: "q-child"}'],
    "Mutation.revokeActor": [f'id: "{name}", reason: "x"' for name in ("helper", "lead")],
    "Mutation.reviewNote": ['id: "$HONEST_NOTE", decision: APPROVE'],
    "Mutation.endorse": ['itemIds: ["v"], noteIds: ["$HONEST_NOTE"], reason: "x"'],
    "Mutation.redactNote": ['id: "$HONEST_NOTE", reason: "x"'],
    "Mutation.remember": ['input: {body: "x", key: "lesson", under: "v"}'],
    "Mutation.forget": [f'id: "${name}_MEMORY", reason: "x"' for name in ("SPARE", "STOLEN")],
    "Mutation.pinMemory": ['id: "$FORGOTTEN"', 'id: "$STOLEN_MEMORY", pinned: false'],
    "Mutation.reviewMemory": ['id: "$HONEST_MEMORY", decision: APPROVE'],
    "Mutation.redactMemory": ['id: "$HONEST_MEMORY", reason: "x"'],
    "Mutation.redactEvent": ['seq: $STOLEN_SEQ, reason: "x"'],
    "Mutation.configure": [f'yaml: "public_reads: true", drop: {json.dumps(NAMES)}'],
    "Mutation.invite": [f'name: "guest", secretDigest: "{"0" * 64}"'],
    "Mutation.revokeInvitation": ['name: "guest"'],
    "Mutation.join": ['name: "invited", secret: "secret", agentId: "$A_KEY", reviewerId: "$B_KEY"'],
    "Mutation.createWorkspace": ['name: "$NEW_NAME"'],
    "Mutation.sendInboxNote": ['input: {from: "q", to: "v-held", body: "x"}'],
    "Mutation.acknowledgeInbox": ['itemId: "v-held", noteIds: ["$STOLEN_INBOX"]'],
    "Mutation.registerDirector": [new_agent("director")],
    "Mutation.registerWorker": [f"{new_agent('worker')}, workerMode: EPHEMERAL"],
    "Mutation.registerSteward": [f"{new_agent('steward')}, focus: DOCS"],
    "Mutation.updateAgentSession": ['agentId: "crew", status: IDLE'],
    "Mutation.assignItem": [f'itemId: "{i}", agentId: "crew"' for i in ("v-crew", "q-stalled")],
    "Mutation.dispatch": ["limit: 1"],
    "Mutation.handOff": [f'itemId: "{i}", message: "x"' for i in ("v-crew", "q-stalled")],
    "Mutation.setOrchestration": ['itemId: "v", meta: {}'],
    "Mutation.updateOrchestration": ['itemId: "v", patch: {}'],
    "Mutation.recordTestResult": ['itemId: "v", result: {passed: true}'],
    "Mutation.sendMessage": ['channelId: "$CHANNEL", body: "x"'],
    "Mutation.acknowledgeMessages": ['channelId: "$CHANNEL", messageIds: ["$STOLEN_MESSAGE"]'],
    "Mutation.updateTaskState": ['itemId: "v", revision: 3, delta: {}'],
    "Mutation.proposeTaskState": [f'itemId: "q", revision: 0, notes: [{NOTE}]'],
    "Mutation.recordAction": [f'itemId: "v", receipt: {RECEIPT}'],
    "Mutation.restoreTaskState": ['itemId: "q-parent", revision: 1'],
    "Mutation.submitItem": [f'id: "{i}", commit: "$TIP"' for i in ("v-failed", "q-stalled")],
    "Mutation.recordChecks": [
        f'id: "v-ready", commit: "$READY_COMMIT", inspection: {INSPECTION}',
        'id: "v-checked", commit: "$CHECKED_COMMIT", envelopes: [$CHECKED_PASS]',
        'id: "q-code", commit: "$CHECKED_COMMIT", envelopes: [$CHECKED_PASS]',
    ],
    "Mutation.reportCheck": [
        'id: "v-checked", commit: "$CHECKED_COMMIT", name: "tests", passed: true'
    ],
    "Mutation.reviewItem": [
        'id: "v-checked", verdict: APPROVE, commit: "$CHECKED_COMMIT", message: "x"'
    ],
    "Mutation.waiveCode": [f'id: "{i}", reason: "x"' for i in ("v-failed", "q-code")],
    "Mutation.returnSubmission": [
        'id: "$CHECKED", reason: FAILED_ON_TARGET, envelopes: [$TIP_FAILURE]'
    ],
    "Mutation.beginLanding": [
        f"""base: "$BASE", merges: [{{submissionId: "${name}", commit: "$TIP"}}],
            envelopes: [$TIP_PASS]"""
        for name in ("CHECKED", "READY")
    ],
    "Mutation.abandonLanding": ['id: "$LANDING"', 'id: "$STOLEN_LANDING"'],
    "Mutation.finishLanding": ['id: "$LANDING"', 'id: "$STOLEN_LANDING"'],
    "Mutation.endorseCommit": ['commit: "$TIP", reason: "x"'],
    "Mutation.beginAttempt": [
        f'itemId: "{i}", agentId: "crew", role: WORKER, attempts: 9' for i in ("v-retry", "q-tried")
    ],
    "Mutation.updateAttempt": ['id: "$ATTEMPT"'],
    "Mutation.endAttempt": [f'id: "${a}", outcome: FAILED' for a in ("ATTEMPT", "STOLEN_ATTEMPT")],
    "Mutation.excuseAttempt": [f'id: "${a}", reason: "x"' for a in ("ENDED", "STOLEN_ATTEMPT")],
    "Mutation.stopAttempts": ['itemId: "v-tried", reason: "x"'],
    "Mutation.reportRunner": ["problems: []"],
    "Mutation.askQuestion": ['itemId: "v-mine", question: "x"'],
    "Mutation.answerQuestion": ['itemId: "v-asked", answer: "x"'],
}
# The operator is a PERSON, so a HOST sends these in its place.
FOR_HOSTS = {"Mutation.recordChecks", "Mutation.reportCheck", "Mutation.returnSubmission"}
FOR_HOSTS |= {f"Mutation.{step}Landing" for step in ("begin", "abandon", "finish")}
FOR_HOSTS |= {f"Mutation.{step}Attempt" for step in ("begin", "update", "end", "excuse")}
FOR_HOSTS |= {"Mutation.stopAttempts", "Mutation.reportRunner"}
USAGE = {"model", "inputTokens", "outputTokens", "costUsd"}
# Arguments that can't bring more text into an answer. The tests set `trust` themselves.
LEFT_OUT = {
    **{f"Query.{name}": {"trust"} for name in ("item", "items", "ready", "similar")},
    **{f"Query.{name}": {"trust"} for name in ("blocked", "stalled", "plan", "impact")},
    **{f"Query.{name}": {"trust"} for name in ("insight", "gated", "channel")},
    **{f"Query.{name}": {"trust"} for name in ("mergeQueue", "submissions", "landings")},
    **{f"Subscription.{name}": {"trust"} for name in ("inbox", "messages")},
    **{f"Query.{name}": {"trust"} for name in ("itemCounts", "path", "note", "notes")},
    **{f"Query.{name}": {"trust"} for name in ("recall", "memory", "briefedAttempts")},
    "Query.memories": {"trust", "awaitingApproval"},
    "Mutation.reviewMemory": {"reason"},
    "Query.search": {"trust", "countItems"},
    "Mutation.releaseClaim": {"ifHeldBy"},
    "Mutation.writeNote": {"ifUnchangedSince"},
    **{f"Mutation.{name}": {"ifVersion"} for name in ("answerQuestion", "reviewItem")},
    "Query.subgraph": {"trust", "depth"},
    "Actor.notes": {"key"},
    "Subscription.events": {"trust", "kinds", "under"},
    "Channel.messages": {"unreadOnly"},
    "Mutation.acknowledgeInbox": {"mode"},
    "Mutation.registerWorker": {"playbook"},
    "Mutation.registerSteward": {"triggers", "playbook", "playbookId"},
    "Mutation.updateAgentSession": {"sessionId"},
    "Mutation.assignItem": {"markAsStarted", "sessionId", "branch", "worktree"},
    "Mutation.dispatch": {"filter"},
    "Mutation.updateOrchestration": {"ifMergeStatus"},
    "Mutation.proposeTaskState": {"asAssumption"},
    "Mutation.restoreTaskState": {"snapshot"},
    "Query.cypher": {"parameters", "maxRows"},
    "Query.leases": {"resource", "at"},
    "Query.leaseHistory": {"resource", "itemId"},
    "Item.asOf": {"time"},
    "ItemSnapshot.notes": {"validAt"},
    "Mutation.finishTree": {"trigger", "summary"},
    "Mutation.invite": {"access", "withRunner", "ttlSeconds"},
    "Mutation.join": {"runnerId"},
    "Mutation.delegate": {"access", "ttlSeconds"},
    "Mutation.revokeActor": {"compromisedSince"},
    "Mutation.reviewNote": {"reason"},
    "Query.events": {"trust", "kinds", "since"},
    "Item.dependencies": {"kinds"},
    "Item.traverse": {"depth", "filter"},
    "Item.notes": {"key"},
    "Mutation.updateItem": {"ifVersion"},
    "Mutation.advanceItem": {"summary", "ifVersion"},
    "Mutation.removeDependency": {"kind"},
    "Mutation.claimNext": {"ttlSeconds", "start", "waitSeconds"},
    "Mutation.claimItem": {"ttlSeconds", "start"},
    "Mutation.importItems": {"dryRun", "update", "upload"},
    "Mutation.deleteItems": {"recursive"},
    "Mutation.configure": {"ifFingerprint"},
    "Mutation.redactEvent": {"fields"},
    "Mutation.submitItem": {"summary"},
    "Mutation.reportCheck": {"junit", "output"},
    "Mutation.returnSubmission": {"detail", "files"},
    "Mutation.beginLanding": {"flakyTests"},
    **{f"Query.{name}": {"trust"} for name in ("attempt", "needs")},
    "Query.digest": {"trust", "since"},
    "Query.attempts": {"trust", "isOpen", "runner"},
    "Query.spending": {"since"},
    "Mutation.beginAttempt": {"provider", "model", "commit", "ttlSeconds"}
    | {"budgetUsd", "budgetTokens"},
    "Mutation.updateAttempt": {"briefing", "briefedWith", "ttlSeconds", *USAGE},
    "Mutation.endAttempt": {"detail", *USAGE},
    "Mutation.reportRunner": {"personReviews"},
}
# Fields of a type that can hold unverified text, but which by their nature never give any here.
ALWAYS_VERIFIED = {
    "Note.supersedes",  # Unverified notes supersede nothing and are never superseded.
    *("Note.supersededBy", "Memory.supersedes"),
    *(f"Mutation.{name}" for name in ("remember", "forget", "reviewMemory", "redactMemory")),
    *("Memory.attribution", "Memory.supersededBy", "Memory.forgotten"),
    "Overlap.item",  # Nothing unverified keeps work apart.
    *("Dependency.attribution", "Gate.passes", "Plan.attribution", "Review.attribution"),
    "Digest.landed",  # Its entries have no text of their own.
    "Cascade.item",  # No cascade reaches an unverified item.
    "Query.reviewQueue",  # It is read as VERIFIED, whatever the workspace's default.
    "Mutation.passGate",  # A withdrawn gate can't be passed.
    *("Advance.unblocked", "Deletion.unblocked", "Item.wouldFree"),
    *("Item.rootCauses", "Bottleneck.item"),  # Nothing unverified holds work back.
    # These give what the verified caller has just written.
    *("Advance.item", "Advance.event", "Mutation.removeDependency", "Mutation.writeNote"),
    *("Mutation.createItem", "Mutation.createItems", "Mutation.stashPlan", "Mutation.endorse"),
    *("Mutation.invite", "Mutation.revokeInvitation"),
    *("Mutation.addGate", "Mutation.removeGate", "Mutation.reviewNote", "Mutation.redactNote"),
    *("Mutation.registerDirector", "Mutation.registerWorker", "Mutation.registerSteward"),
    *("InboxDelivery.note", "Mutation.sendMessage", "Mutation.updateAgentSession"),
    # The team's records take no unverified write, so none has a claimed name.
    *(f"{kind}.attribution" for kind in ("InboxNote", "Acknowledgement", "Message", "StateNote")),
    *("Mutation.setOrchestration", "Mutation.updateOrchestration", "Mutation.recordTestResult"),
    *("Mutation.assignItem", "Mutation.handOff"),
    # An agent that a thief registered is revoked with it.
    *("Query.agents", "Query.availableWorkers", "Query.director", "Orchestration.assignedAgent"),
    # Nor do the records of code take an unverified write.
    *(f"{kind}.attribution" for kind in ("Submission", "Check", "ReviewDecision", "Waiver")),
    "Landing.attribution",
    "Attempt.attribution",
    # These give a record that is the verified caller's, since a withdrawn one is refused.
    *("Mutation.reviewItem", "Mutation.endorseCommit"),
    *(f"Mutation.{step}Attempt" for step in ("begin", "update", "end", "excuse")),
    *(f"Mutation.{step}Landing" for step in ("begin", "abandon", "finish")),
}

# These take away what other mutations need, so they are walked last.
LAST = ["finishLanding", "submitItem"]
LAST += ["dispatch", "finishTree", "removeDependency", "deleteItem", "undeleteItem"]
LAST += ["deleteItems", "revokeActor"]
LAST += ["registerDirector", "configure"]  # The first of these needs the director revoked.


@pytest.fixture(scope="module")
def plant(http, server, operator_key, new_workspace):
    return lambda setting: planted(
        Wire(http, f"{server.url}/graphql/{new_workspace()}", operator_key), setting
    )


@pytest.fixture(scope="module")
def paths(plant):
    introspection = plant("")[0].post(document(get_introspection_query())).json()["data"]
    return Paths(build_client_schema(introspection), ARGUMENTS, LEFT_OUT)


def ask(workspace, operation, step, **headers):
    """Yields each part of the step that fits in a request, with its value and its answers' text."""
    has_answered = False
    for part in step.parts():
        is_repeat = has_answered and operation == "mutation"
        value, text = ask_part(workspace, operation, part, is_repeat, **headers)
        has_answered = has_answered or bool(value)
        yield part, value, text


def ask_part(workspace, operation, step, is_repeat, **headers):
    """Gives the last answer's value, and all the answers' text.

    An error wipes out the fields around it, which might hide a leak. So the fields that failed
    are dropped, and the rest asked again: in a fresh workspace, if a mutation can't be repeated.
    """
    texts, is_spent = [], False
    while True:
        wire, names = workspace(is_spent)
        query = Template(f"{operation} {{ root: {step} }}")
        body = document(query.substitute(names, NEW_NAME=secrets.token_hex(8)))
        is_live = operation == "subscription"
        answer = heard(wire, body, **headers) if is_live else wire.post(body, **headers).json()
        texts.append(json.dumps(answer))
        assert "data" in answer, (step.call, answer)
        failed = [error["path"][1:] for error in answer.get("errors", ())]
        below = [path for path in failed if any(isinstance(part, str) for part in path)]
        value = (answer["data"] or {}).get("root")
        if not (value or below or is_spent) and (is_repeat or len(texts) > 1):
            is_spent = True
        elif not below:
            return value, " ".join(texts)
        for path in below:
            step.drop(path)


def heard(wire, body, **headers):
    """A subscription's answers as one, up to the last word or the first error."""
    with opened(wire.url) as socket:
        token = None if "authorization" in headers else wire.token()
        socket.send("connection_init", payload={"token": token})
        socket.receive()
        socket.send("subscribe", id="1", payload=json.loads(body))
        values, errors = [], []
        while not (errors or LAST_WORD in str(values[-1:])):
            frame = socket.receive()
            if frame["type"] == "error":
                return {"data": None, "refusal": frame["payload"]}
            values.append((frame["payload"]["data"] or {}).get("root"))
            errors = frame["payload"].get("errors", [])
    return {"data": {"root": values}, "errors": errors}


def walk(paths, plant, roots, setting, trust="", key=None, **headers):
    """Yields each call of each of the roots' fields, with its value and its answers' text."""
    shared = plant(setting)

    def workspace(name, is_spent):
        wire, names = plant(setting) if is_spent else shared
        usual = GUEST if name == "Mutation.join" else HOST if name in FOR_HOSTS else wire.key
        return replace(wire, key=key or usual), names

    fields, last = paths.fields(), [f"Mutation.{name}" for name in LAST]
    for name in [name for name in fields if name not in last] + last:
        definition = fields[name]
        root = name.partition(".")[0]
        if root in roots and (not trust or "trust" in definition.args):
            for arguments in ARGUMENTS.get(name, [""]):
                step = paths.step(name, f"{arguments} {trust}".strip())
                yield from ask(partial(workspace, name), root.lower(), step, **headers)


def with_payloads(text):
    """An envelope's statement is in Base64, which would hide a mark."""
    payloads = set(re.findall(r'payload\\*": ?\\*"([\w+/=]+)', text))
    return " ".join([text, *(base64.b64decode(each).decode() for each in payloads)])


def leaks(answers, mark=MARK):
    found = {}
    for step, _, text in answers:
        for leaked in mark.findall(with_payloads(text)):
            found.setdefault(step.call, set()).add(leaked)
    return found


def test_every_argument_is_known_here(paths):
    assert paths.unknown_arguments() == []


def test_an_unknown_argument_is_noticed():
    grown = build_schema("type Query { item(id: ID, raw: Boolean): ID, peek(id: ID): ID }")

    unknown = Paths(grown, ARGUMENTS, LEFT_OUT).unknown_arguments()

    assert unknown == ["Query.item(raw)", "Query.peek(id)"]


@pytest.mark.parametrize("caller", [{}, {"authorization": None}], ids=["owner", "anonymous"])
def test_no_query_leaks(paths, plant, caller):
    assert leaks(walk(paths, plant, READS, "", **caller)) == {}


def test_no_query_that_asks_for_verified_leaks(paths, plant):
    assert leaks(walk(paths, plant, READS, "default_trust: any", "trust: VERIFIED")) == {}


def test_no_mutation_leaks(paths, plant):
    assert leaks(walk(paths, plant, WRITES, "")) == {}


@pytest.mark.parametrize(
    ("name", "arguments", "caller"),
    [
        ("updateItem", 'id: "own", patch: {priority: 0}', {}),
        ("advanceItem", 'id: "own", trigger: COMPLETE', {}),
        ("createItem", 'input: {title: "ours", parentId: "q"}', {"authorization": None}),
        ("writeNote", 'input: {itemId: "q", body: "ours"}', {"authorization": None}),
    ],
)
def test_a_caller_sees_the_unverified_record_that_it_wrote_and_no_other(
    paths, plant, name, arguments, caller
):
    def workspace(is_spent):
        wire, names = plant("")
        create = 'createItem(input: {id: "own", title: "ours", parentId: "q"}) { id }'
        wire.post(document(f"mutation {{ {create} }}"), authorization=None)
        return wire, names

    answers = list(ask(workspace, "mutation", paths.step(f"Mutation.{name}", arguments), **caller))

    assert all("ours" in str(value) for _, value, _ in answers)
    assert leaks(answers) == {}


@pytest.mark.parametrize("roots", [READS, WRITES], ids=["reads", "writes"])
def test_nothing_outside_a_scope_leaks_at_any_level_of_trust_or_access(paths, plant, roots):
    answers = list(walk(paths, plant, roots, "default_trust: any", key=INSIDER))

    assert leaks(answers, OUTSIDE) == {}
    assert leaks(answers), "It should see the unverified text within its scope."


def test_trust_any_shows_all_that_was_planted_but_for_what_was_redacted(paths, plant):
    answers = list(walk(paths, plant, READS, "", "trust: ANY"))

    assert set().union(*leaks(answers).values()) == MARKS
    assert set().union(*leaks(answers, OUTSIDE).values()) == OUTSIDE_MARKS


def test_with_no_filter_every_field_is_reached_and_leads_to_planted_text(paths, plant):
    """This is what gives the silence of the other tests its meaning."""
    reached, gives, marked = set(), {}, set()
    for roots in (READS, WRITES):
        for top, value, _ in walk(paths, plant, roots, "default_trust: any"):
            reached |= {top.name} if value is not None else set()
            for step, record in top.records(value):
                scalars = {key: s for key, s in step.below.items() if not s.gives}
                reached |= {step.name, *(s.name for s in scalars.values())}
                if step.name.endswith(".nodes"):
                    continue  # Its rows count for the field that gave the page.
                rows, row = record.get("nodes", [record]), step.below.get("nodes", step)
                gives[step.name] = row.gives
                own = [r[key] for r in rows for key, s in row.below.items() if not s.gives]
                marked |= {step.name} if MARK.search(str(own)) else set()

    # These exist only during a large change, and are an enum and two counts.
    assert set(paths.fields()) - reached == {"Progress.kind", "Progress.done", "Progress.total"}
    can_hold_text = {gives[name] for name in marked}
    assert {name for name in gives if gives[name] in can_hold_text} - marked == ALWAYS_VERIFIED
