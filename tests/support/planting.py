"""A workspace with marked text in every place where a reader must not find it.

An id that starts with `v` is verified, and one with `q` is a stranger's or a thief's.
"""

import hashlib
import json
import re
from dataclasses import replace
from string import Template

from support.shop import sha
from support.stories import QUARANTINE, SCHEMAS
from support.wire import document
from workseal.client import Key
from workseal.evidence.statements import CheckResult
from workseal.identity.envelopes import signed_envelope
from workseal.rules.config.reader import read_config

CODE = "code: {reviews: 0}\nchecks: {tests: {run: ./test}}\n"

# Text that only `trust: ANY` shows. The redacted `plantedsecret` is absent, since nothing does.
MARK = re.compile(r"planted[a-z]+")
_UNVERIFIED = "title description type tag metadata key body name comment author"
_STOLEN = "item edit note label evidence summary plan review"
_STOLEN += " inbox host message playbook session branch failure state source receipt"
_STOLEN += " file diff concern output test decision detail conflict flaky tip waiver"
_STOLEN += " provider model briefing ending question problem memory path"
MARKS = {
    *(f"planted{text}" for text in (*_UNVERIFIED.split(), "rejectedkey", "rejectedbody")),
    *(f"plantedstolen{text}" for text in _STOLEN.split()),
}
# Text that lies outside `v`, which is the scope of the insider.
OUTSIDE = re.compile(r"outside[a-z]+")
_OUTSIDE = "title summary note label plan id inbox state failure message"
_OUTSIDE += " file diff concern output decision flaky waiver"
_OUTSIDE += " model briefing ending question problem memory"
OUTSIDE_MARKS = {f"outside{text}" for text in _OUTSIDE.split()}
# The last inbox note, message and event, after which a subscriber has heard all.
LAST_WORD = "The last word"

INSIDER, HELPER, CREW, AUTHOR, HOST, GUEST = (Key.generate() for _ in range(6))
STRANGERS = ("q", "q-child", "q-parent", "q-blocker")
_STRANGERS_ITEMS = [
    {text: f"planted{text}" for text in ("title", "description", "type", "metadata")}
    | {"id": name, "tags": ["plantedtag"]}
    | ({"parentId": "v"} if name == "q-child" else {"summary": "outsidesummary"})
    for name in STRANGERS
]

_BEFORE = """
  configure(yaml: $$yaml) { seq }
  importItems(input: {origin: "file", items: [
    {where: "1", id: "v", title: "common", type: "evidenced",
     notes: [{body: "plantedcomment", claimedName: "plantedauthor"}]}
    {where: "2", id: "v-free", title: "common outsidetitle"}
    {where: "3", id: "v-next", title: "common outsidetitle", type: "approved"}
    {where: "4", id: "v-held", title: "common outsidetitle", type: "staged"}
    {where: "5", id: "v-branch", title: "common outsidetitle", type: "specified"}
    {where: "6", id: "v-twig", title: "common outsidetitle", parentId: "v-branch"}
    {where: "7", id: "v-outsideid", title: "common outsidetitle"}
    {where: "8", id: "v-crew", title: "common"}
  ]}) { items }
  a: enrollActor(input: {id: "$THIEF", name: "thief", kind: HOST, access: MAINTAIN}) { id }
  b: enrollActor(input: {id: "$INSIDER", name: "insider", kind: HOST, access: OWN, scope: "v"}) {
    id
  }
  c: enrollActor(input: {id: "$AUTHOR", name: "author"}) { id }
  d: enrollActor(input: {id: "$HOST", name: "host", kind: HOST, access: MAINTAIN}) { id }
  invite(name: "invited", secretDigest: "$DIGEST") { seq }
  e: invite(name: "guest", secretDigest: "$DIGEST") { seq }
  stashPlan(slug: "honest", markdown: "# Goal\\noutsideplan") { slug }
  registerDirector(agent: {id: "$LEAD", name: "lead"}) { id }
  CHANNEL: registerWorker(agent: {id: "$CREW", name: "crew", reportsTo: "lead",
    maxConcurrentTasks: 9}, workerMode: PERSISTENT) { channel { id } }
"""
_STRANGERS_PART = """
  createItems(items: $$items) { id }
  a: writeNote(input: {itemId: "v", key: "plantedkey", body: "plantedbody common"}) { id }
  b: writeNote(input: {itemId: "v", key: "evidence", body: "plantedbody"}) { id }
  c: writeNote(input: {itemId: "q", body: "plantedbody"}) { id }
"""
_LINKS = """
  updateItem(id: "v", patch: {parentId: "q-parent", paths: ["."]}) { id }
  createItems(items: [
    {id: "v-below", title: "common", parentId: "q-child"}
    {id: "v-tried", title: "common"} {id: "v-retry", title: "common"}
    {id: "v-asked", title: "common"} {id: "v-mine", title: "common", paths: ["outsidefile"]}
    {id: "v-twin", title: "common"} {id: "v-last", title: "common", blockedBy: ["v-twin"]}
    {id: "v-copy", title: "common", notes: [{key: "goal", plan: "honest", heading: "Goal"}]}
  ], dependencies: [
    {from: "q-blocker", to: "v"} {from: "v", to: "q", kind: RELATES_TO}
    {from: "v-free", to: "v-next"} {from: "v-free", to: "q-child"} {from: "v-free", to: "v"}
    {from: "q-blocker", to: "v-next"} {from: "q", to: "v-free", kind: DISCOVERED_FROM}
    {from: "v-twin", to: "v-held", kind: DUPLICATES} {from: "v-held", to: "v-copy"}
  ]) { id }
  a: claimItem(id: "q") { itemId }
  b: claimItem(id: "v-held") { itemId }
  l: claimItem(id: "v-mine") { itemId }
  m: claimItem(id: "v-asked") { itemId }
  askQuestion(itemId: "v-asked", question: "outsidequestion") { item { id } }
  c: writeNote(input: {itemId: "q", key: "plan", body: "common outsidenote"}) { id }
  d: writeNote(input: {itemId: "v", key: "evidence", body: "common"}) { id }
  e: writeNote(input: {itemId: "v", key: "evidence", body: "common"}) { id }
  PRAISED: writeNote(input: {itemId: "v", key: "aside", body: "common"}) { id }
  f: writeNote(input: {itemId: "v-next", key: "design", body: "common outsidenote"}) { id }
  n: remember(input: {body: "common outsidememory", key: "outsidememory"}) { id }
  o: remember(input: {body: "common outsidememory", under: "v-free"}) { id }
  q: remember(input: {body: "common", key: "lesson", under: "v"}) { id }
  MEMORY: remember(input: {body: "common again", key: "lesson", under: "v"}) { id }
  RETIRED: remember(input: {body: "common", under: "v"}) { id }
  FORGOTTEN: remember(input: {body: "common", under: "v"}) { id }
  SPARE_MEMORY: remember(input: {body: "common", under: "v"}) { id }
  delegate(id: "$HELPER", name: "helper", scope: "q") { id }
  GATE: addGate(input: {itemId: "q", kind: EXTERNAL, label: "outsidelabel", before: COMPLETE,
    keepers: ["operator", "thief"]}) { id }
  g: assignItem(itemId: "v-outsideid", agentId: "crew") { id }
  h: assignItem(itemId: "v-crew", agentId: "crew") { id }
  recordTestResult(itemId: "v-outsideid", result: {passed: false, errorMessage: "outsidefailure"}) {
    id
  }
  i: sendInboxNote(input: {from: "v", to: "v-free", body: "outsideinbox"}) { note { id } }
  SEEN: sendInboxNote(input: {from: "v", to: "q", body: "common"}) { note { id } }
  j: updateTaskState(itemId: "q-parent", revision: 0, delta: {notes: [
    {id: "a", category: CONSTRAINT, text: "outsidestate", source: {label: "outsidestate"}}
    {id: "binding", category: CONSTRAINT, text: "common", source: {label: "common"}}
  ], resolve: ["a"]}) { revision }
  recordAction(itemId: "v", receipt: {executionId: "a", toolName: "pay", outcome: SUCCEEDED,
    completion: SETTLED}) { revision }
  k: updateTaskState(itemId: "v", revision: 0, delta: {
    notes: [{id: "a", category: OBJECTIVE, text: "common", source: {label: "common"}}]
    confirmActions: [{executionId: "a", status: PENDING, source: {label: "common"}}]
  }) { revision }
"""
_SUBMITTED = {
    "CHECKED": "v-checked",
    "FAILED": "v-failed",
    "LANDED": "v-landed",
    "READY": "v-ready",
}
_AUTHORS_PART = "".join(
    f"""
  a{name}: createItem(input: {{id: "{item_id}", title: "common outsidetitle"}}) {{ id }}
  b{name}: advanceItem(id: "{item_id}", trigger: START) {{ item {{ id }} }}
  {name}: submitItem(id: "{item_id}", commit: "{sha(item_id)}") {{ item {{ submission {{ id }} }} }}
"""
    for name, item_id in _SUBMITTED.items()
)
_HOSTS_PART = """
  recordChecks(id: "v-ready", commit: "$READY_COMMIT", envelopes: [$READY_PASS], inspection: {
    base: "$BASE", tree: "$BASE", files: ["outsidefile"], fileCount: 1, diff: "outsidediff",
    concerns: []}) { id }
  a: recordChecks(id: "v-failed", commit: "$FAILED_COMMIT", inspection: {base: "$BASE",
    tree: "$BASE", files: [], fileCount: 0, concerns: ["outsideconcern"]}) { id }
  reviewItem(id: "v-ready", verdict: APPROVE, commit: "$READY_COMMIT", message: "outsidedecision") {
    id
  }
  LANDING: beginLanding(base: "$BASE", merges: [{submissionId: "$READY", commit: "$TIP"}],
    envelopes: [$TIP_PASS], flakyTests: ["outsideflaky"]) { id }
  ATTEMPT: beginAttempt(itemId: "v-tried", agentId: "crew", role: WORKER, attempts: 9,
    model: "outsidemodel") { id }
  ENDED: beginAttempt(itemId: "v-retry", agentId: "crew", role: WORKER, attempts: 9) { id }
"""
_HOSTS_NEXT_PART = """
  abandonLanding(id: "$LANDING") { id }
  a: updateAttempt(id: "$ATTEMPT", briefing: "outsidebriefing") { id }
  endAttempt(id: "$ENDED", outcome: FAILED, detail: "outsideending") { id }
  reportRunner(problems: [{kind: BUDGET, message: "outsideproblem", remedy: "outsideproblem"}])
"""
_THIEFS_PART = """
  HONEST_MEMORY: remember(input: {body: "common and honest", under: "v"}) { id }
  HONEST_NOTE: writeNote(input: {itemId: "v", key: "plan", body: "common"}) { id }
  REJECTED: writeNote(input: {itemId: "v", key: "plantedrejectedkey",
    body: "plantedrejectedbody common"}) { id }
  REJECTED_MEMORY: remember(input: {body: "plantedrejectedbody common", under: "v"}) { id }
  REDACTED_MEMORY: remember(input: {body: "plantedsecret common", under: "v"}) { id }
  REDACTED: writeNote(input: {itemId: "v", body: "plantedsecret common"}) { id }
  FIRST_STOLEN: writeNote(input: {itemId: "v", key: "plan", body: "plantedstolennote"}) {
    attribution { seq }
  }
  STOLEN_MEMORY: remember(input: {body: "plantedstolenmemory common", key: "plantedstolenmemory",
    paths: ["plantedstolenpath"], under: "v"}) { id }
  c: remember(input: {body: "plantedstolenmemory common", key: "lesson", under: "v"}) { id }
  d: remember(input: {body: "plantedstolenmemory common"}) { id }
  pinMemory(id: "$SPARE_MEMORY") { id }
  forget(id: "$FORGOTTEN", reason: "plantedstolenmemory") { id }
  ENDORSED: writeNote(input: {itemId: "v", body: "common"}) { id }
  stashPlan(slug: "stolen", markdown: "# Goal\\nplantedstolenplan") { slug }
  a: createItem(input: {id: "q-stalled", title: "plantedstolenitem", type: "evidenced",
    paths: ["plantedstolenitem"]}) { id }
  claimItem(id: "q-stalled") { itemId }
  createItem(input: {id: "q-stolen", title: "plantedstolenitem", type: "specified",
    notes: [{key: "spec", plan: "stolen", heading: "Goal"}]}) { id }
  updateItem(id: "v", patch: {title: "plantedstolenedit", tags: ["plantedstolenedit"],
    addLinks: ["plantedstolenedit"], addPaths: ["plantedstolenedit"]}) { id }
  reviewNote(id: "$PRAISED", decision: APPROVE, reason: "plantedstolenreview") { id }
  passGate(id: "$GATE", evidence: "plantedstolenevidence") { id }
  STOLEN_GATE: addGate(input: {itemId: "v", kind: EXTERNAL, label: "plantedstolenlabel",
    keepers: ["operator"]}) { id }
  addDependency(input: {from: "v-next", to: "v"}) { fromId }
  STOLEN_SEQ: advanceItem(id: "q-stolen", trigger: START, summary: "plantedstolensummary") {
    event { seq }
  }
  b: sendInboxNote(input: {from: "v-free", to: "v", body: "plantedstoleninbox",
    provenance: {base: "none", dirty: UNKNOWN, host: "plantedstolenhost"}}) { note { id } }
  STOLEN_INBOX: sendInboxNote(input: {from: "v", to: "v-held", body: "plantedstoleninbox"}) {
    note { id }
  }
  STOLEN_MESSAGE: sendMessage(channelId: "$CHANNEL", body: "plantedstolenmessage") { id }
  STOLEN_CHANNEL: registerSteward(agent: {id: "$MOLE", name: "mole", reportsTo: "crew"},
    focus: MERGE, playbook: "plantedstolenplaybook") { channel { id } }
  updateAgentSession(agentId: "crew", status: RUNNING, sessionId: "plantedstolensession") { id }
  updateOrchestration(itemId: "v", patch: {branch: "plantedstolenbranch"}) { id }
  recordTestResult(itemId: "v", result: {passed: false, errorMessage: "plantedstolenfailure"}) {
    id
  }
  recordAction(itemId: "v", receipt: {executionId: "b", toolName: "plantedstolenreceipt",
    outcome: SUCCEEDED, completion: SETTLED}) { revision }
  updateTaskState(itemId: "v", revision: 1, delta: {
    notes: [{id: "b", category: OBJECTIVE, text: "plantedstolenstate", supersedes: "a",
      source: {label: "plantedstolensource"}}]
    confirmActions: [{executionId: "a", status: COMPLETED, source: {label: "plantedstolensource"}}]
    association: "plantedstolenstate"
  }) { revision }
"""
# `Impact.files` names the files of landed code whoever inspected it, so those have no mark.
_THIEFS_CODE = """
  createItem(input: {id: "q-code", title: "plantedstolenitem"}) { id }
  advanceItem(id: "q-code", trigger: START) { item { id } }
  submitItem(id: "q-code", commit: "$CHECKED_COMMIT") { item { id } }
  a: recordChecks(id: "v-checked", commit: "$CHECKED_COMMIT", inspection: {base: "$BASE",
    tree: "$BASE", files: ["plantedstolenfile"], fileCount: 1, diff: "plantedstolendiff",
    concerns: ["plantedstolenconcern"]}) { id }
  b: reportCheck(id: "v-checked", commit: "$CHECKED_COMMIT", name: "tests", passed: true,
    output: "plantedstolenoutput") { id }
  reviewItem(id: "v-checked", verdict: APPROVE, commit: "$CHECKED_COMMIT",
    message: "plantedstolendecision") { id }
  returnSubmission(id: "$FAILED", reason: FAILED_ON_TARGET, detail: "plantedstolendetail",
    files: ["plantedstolenconflict"], envelopes: [$STOLEN_FAILURE]) { id }
  waiveCode(id: "v-failed", reason: "plantedstolenwaiver") { id }
  c: recordChecks(id: "v-landed", commit: "$LANDED_COMMIT", inspection: {base: "$BASE",
    tree: "$BASE", files: ["common"], fileCount: 1, diff: "plantedstolendiff", concerns: []}) { id }
  d: reportCheck(id: "v-landed", commit: "$LANDED_COMMIT", name: "tests", passed: true) { id }
  STOLEN_LANDING: beginLanding(base: "$BASE", merges: [{submissionId: "$LANDED", commit: "$TIP"}],
    envelopes: [$STOLEN_PASS], flakyTests: ["plantedstolenflaky"]) { id }
"""
_THIEFS_RUN = """
  d: createItem(input: {id: "q-done", title: "plantedstolenitem"}) { id }
  advanceItem(id: "q-done", trigger: COMPLETE, summary: "plantedstolensummary") { item { id } }
  createItem(input: {id: "q-paused", title: "plantedstolenitem"}) { id }
  claimItem(id: "q-paused") { itemId }
  askQuestion(itemId: "q-paused", question: "plantedstolenquestion") { item { id } }
  a: claimItem(id: "v-retry") { itemId }
  b: askQuestion(itemId: "v-retry", question: "plantedstolenquestion") { item { id } }
  c: createItem(input: {id: "q-tried", title: "plantedstolenitem"}) { id }
  STOLEN_ATTEMPT: beginAttempt(itemId: "q-tried", agentId: "crew", role: WORKER, attempts: 9,
    provider: "plantedstolenprovider", model: "plantedstolenmodel") { id }
  reportRunner(problems: [{kind: PROGRAM, message: "plantedstolenproblem", remedy: "common"}])
"""
_THIEFS_LAST_PART = """
  finishLanding(id: "$STOLEN_LANDING") { id }
  updateAttempt(id: "$STOLEN_ATTEMPT", briefing: "plantedstolenbriefing",
    briefedWith: ["$STOLEN_MEMORY", "$MEMORY"]) { id }
  endAttempt(id: "$STOLEN_ATTEMPT", outcome: FAILED, detail: "plantedstolenending") { id }
"""
_CREWS_PART = """
  a: sendMessage(channelId: "$CHANNEL", body: "outsidemessage") { id }
  b: sendMessage(channelId: "$CHANNEL", body: "$LAST_WORD") { id }
"""
_AFTER = """
  answerQuestion(itemId: "v-retry", answer: "common") { item { id } }
  registerWorker(agent: {id: "$CUB", name: "cub", reportsTo: "mole"}, workerMode: EPHEMERAL) { id }
  reviewNote(id: "$REJECTED", decision: REJECT) { id }
  reviewMemory(id: "$REJECTED_MEMORY", decision: REJECT) { id }
  redactMemory(id: "$REDACTED_MEMORY", reason: "A secret") { id }
  forget(id: "$RETIRED", reason: "common") { id }
  redactNote(id: "$REDACTED", reason: "A secret") { id }
  revokeActor(id: "thief", reason: "Stolen", compromisedSince: $FIRST_STOLEN) { id }
  endorse(noteIds: ["$ENDORSED"], reason: "Read it") { seq }
  addDependency(input: {from: "q-stolen", to: "q"}) { fromId }
  acknowledgeInbox(itemId: "q", noteIds: ["$SEEN"]) { id }
  waiveCode(id: "v-failed", reason: "outsidewaiver") { id }
  sendInboxNote(input: {from: "v-outsideid", to: "v", body: "$LAST_WORD"}) { note { id } }
"""


def planted(wire, setting):
    """Gives the wire, and the id or number that each field with a name in capitals gave."""
    thief = Key.generate()  # Once it is revoked, no other workspace can enrol it.
    names = {
        "THIEF": thief.did,
        "INSIDER": INSIDER.did,
        "HELPER": HELPER.did,
        "CREW": CREW.did,
        "AUTHOR": AUTHOR.did,
        "HOST": HOST.did,
        "LAST_WORD": LAST_WORD,
        **_names_of_code(thief),
    }
    names |= {name: Key.generate().did for name in ("LEAD", "MOLE", "CUB", "A_KEY", "B_KEY")}
    names["DIGEST"] = hashlib.sha256(b"secret").hexdigest()
    yaml = f"{SCHEMAS}{CODE}{QUARANTINE}public_reads: true\n{setting}"
    stranger = {"authorization": None, "workseal_claimed_name": "plantedname"}
    for sender, variables, fields, headers in (
        (wire, "($yaml: String!)", _BEFORE, {}),
        (wire, "($items: [ItemInput!]!)", _STRANGERS_PART, stranger),
        (wire, "", _LINKS, {}),
        (replace(wire, key=AUTHOR), "", _AUTHORS_PART, {}),
        (replace(wire, key=HOST), "", _HOSTS_PART, {}),
        (replace(wire, key=HOST), "", _HOSTS_NEXT_PART, {}),
        (replace(wire, key=thief), "", _THIEFS_PART, {}),
        (replace(wire, key=thief), "", _THIEFS_CODE, {}),
        (replace(wire, key=thief), "", _THIEFS_RUN, {}),
        (replace(wire, key=thief), "", _THIEFS_LAST_PART, {}),
        (replace(wire, key=CREW), "", _CREWS_PART, {}),
        (wire, "", _AFTER, {}),
    ):
        query = f"mutation{variables} {{ {Template(fields).substitute(names)} }}"
        answer = sender.post(document(query, yaml=yaml, items=_STRANGERS_ITEMS), **headers).json()
        assert "errors" not in answer, answer["errors"]
        names |= {name: _leaf(value) for name, value in answer["data"].items() if name.isupper()}
    return wire, names


def _names_of_code(thief):
    """Commits, and envelopes as GraphQL strings."""
    definition = read_config(CODE).code.checks["tests"].digest
    names = {f"{name}_COMMIT": sha(item_id) for name, item_id in _SUBMITTED.items()}
    names |= {"BASE": sha("base"), "TIP": sha("tip")}

    def envelope(key, commit, output, *failed):
        found = {"commit": names[commit], "output": output, "failed_tests": failed}
        result = CheckResult(name="tests", definition=definition, passed=not failed, **found)
        return json.dumps(signed_envelope(result, key))

    return names | {
        "READY_PASS": envelope(HOST, "READY_COMMIT", "outsideoutput"),
        "CHECKED_PASS": envelope(HOST, "CHECKED_COMMIT", "common"),
        "TIP_PASS": envelope(HOST, "TIP", "outsideoutput"),
        "TIP_FAILURE": envelope(HOST, "TIP", "common", "common"),
        "STOLEN_PASS": envelope(thief, "TIP", "plantedstolentip"),
        "STOLEN_FAILURE": envelope(thief, "TIP", "plantedstolenoutput", "plantedstolentest"),
    }


def _leaf(value):
    return _leaf(*value.values()) if isinstance(value, dict) else value
