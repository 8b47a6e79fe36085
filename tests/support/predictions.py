"""What the model predicts and what the server showed, in forms that can be compared."""

from support.calls import WORKERS
from support.fields import ask
from support.model import ACTORS, NOTES, No
from support.stories import SCHEMAS, codes
from workseal.client import Refused

EVERYTHING = """query($after: Seq) {
  workspace { seq }
  events(afterSeq: $after, first: 500) { nodes {
    seq hash previousHash detail attribution { at actor { name } }
  } }
  ready(first: 500) { nodes { id } }
  items(first: 200) { nodes {
    id role outcome priority parentId isReady createdAt claim { actor { name } }
    leases { resource } gates { label isOpen } orchestration { mergeStatus }
    inbox { nodes { body fromVerified } } taskState { notes { id } }
    claims(first: 100) { nodes { claimedAt } } expectedNotes { role required isMet }
  } }
}"""


def set_up(owner, keys):
    """Make a new workspace what the model takes it to be."""
    owner.configure(SCHEMAS)
    for actor in WORKERS:
        agent = {"id": keys[actor].did, "name": actor, "maxConcurrentTasks": ACTORS[actor][1]}
        ask(owner, "registerWorker", agent=agent, workerMode="PERSISTENT")


def verdict_of(outcome):
    return sorted(set(codes(outcome.obstacles))) if isinstance(outcome, Refused) else []


def predict(model, call, outcome):
    """Makes the call on the model, and gives the codes that it is refused with."""
    given = [getattr(outcome, "item_id", None)] if call.kind == "claim_next" else []
    try:
        getattr(model, call.kind)(call.actor, *call.arguments, *given)
    except No as no:
        return list(no.args)
    return []


def expected_state(model):
    ready = model.ready()
    items = {
        name: (
            item.role,
            item.priority,
            item.parent,
            item.holder,
            name in ready,
            [model.has_note(name, key) for key in NOTES[item.type]],
            item.is_cancelled,
            item.has_lease,
            {label: gate.is_open(model.workers(name)) for label, gate in item.gates.items()},
            item.merge,
            item.unread,
            item.host_notes,
        )
        for name, item in model.items.items()
    }
    return items, {ends: edge.threshold for ends, edge in model.edges.items()}


def observed_item(item):
    holder = item["claim"] and item["claim"]["actor"]["name"]
    notes = [expected["isMet"] for expected in item["expectedNotes"] if expected["required"]]
    gates = {gate["label"]: gate["isOpen"] for gate in item["gates"]}
    place = item["role"], item["priority"], item["parentId"], holder, item["isReady"]
    unread = {note["body"]: bool(note["fromVerified"]) for note in item["inbox"]["nodes"]}
    host_notes = [note["id"] for note in (item["taskState"] or {"notes": []})["notes"]]
    team = merge_status(item), unread, host_notes
    return *place, notes, item["outcome"] == "CANCELLED", bool(item["leases"]), gates, *team


def merge_status(item):
    return item["orchestration"] and item["orchestration"]["mergeStatus"]
