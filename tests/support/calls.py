"""Each call of the model: how to make one up, and how to send it to the server.

To add a call, give the model a method, and this file an entry of the same name in both tables.
"""

from dataclasses import dataclass
from itertools import islice

from support import team
from support.fields import ask
from support.model import ACTORS, FORWARD, MERGE_STEPS, NOTES, ORDER, TABLE
from support.stories import FAR_OFF, LONG_AGO, eventually
from support.workflow import add_gate, pass_gate

TRIGGERS = sorted({trigger for row in TABLE.values() for trigger in row})
KEYS = [key for notes in NOTES.values() for key in notes]
WORKERS = ("ann", "bob")
FOR_MAINTAINERS = ("move", "delete", "add_gate", "remove_gate", "force_release")
FOR_MAINTAINERS += ("assign", "merge", "host_note")


@dataclass
class Call:
    kind: str
    actor: str
    arguments: tuple


def _abandon(client, name):
    client.claim_item(name, ttl_seconds=1)
    eventually(lambda: client.details(name).claim is None)


def _gate_id(client, name, label):
    item = ask(client, "item", "gates { id label }", id=name) or {"gates": []}
    return next((gate["id"] for gate in item["gates"] if gate["label"] == label), "missing")


def _acknowledge(client, name, body):
    item = ask(client, "item", "inbox(unreadOnly: false) { nodes { id body } }", id=name)
    ids = {note["body"]: note["id"] for note in item["inbox"]["nodes"]} if item else {}
    return team.acknowledge(client, name, ids.get(body, "missing"))


def _host_note(client, name, revision, note_id):
    delta = {"notes": [team.state_note(note_id)]}
    return ask(client, "updateTaskState", itemId=name, revision=revision, delta=delta)


SEND = {
    "create": lambda client, name, type, priority, parent, blockers: client.create_item(
        name, id=name, type=type, priority=priority, parent_id=parent, blocked_by=blockers
    ),
    "move": lambda client, name, parent: client.update_item(name, parent_id=parent),
    "prioritise": lambda client, name, priority: client.update_item(name, priority=priority),
    "defer": lambda client, name, far: client.update_item(
        name, not_before=FAR_OFF if far else LONG_AGO
    ),
    "delete": lambda client, name, recursive: client.delete_item(name, recursive=recursive),
    "link": lambda client, blocker, name, at: client.add_dependency(blocker, name, unblock_at=at),
    "unlink": lambda client, blocker, name: client.remove_dependency(blocker, name),
    "note": lambda client, name, key, blank: client.write_note(
        name, " " if blank else "x", key=key
    ),
    "advance": lambda client, name, trigger: client.advance(name, trigger),
    "claim": lambda client, name, start: client.claim_item(name, start=start),
    "claim_next": lambda client, reviews: client.claim_next(
        {"roles": ["REVIEW"]} if reviews else None
    ),
    "release": lambda client, name: client.release_claim(name),
    "abandon": _abandon,
    "add_gate": lambda client, name, label, kind, before, keepers: add_gate(
        client, name, *keepers, label=label, kind=kind, before=before
    ),
    "pass_gate": lambda client, *gate: pass_gate(client, _gate_id(client, *gate), "Seen"),
    "remove_gate": lambda client, *gate: ask(client, "removeGate", id=_gate_id(client, *gate)),
    "force_release": lambda client: ask(client, "forceReleaseLease", resource="db", reason="Hung"),
    "assign": lambda client, name, to, start: team.assign(client, name, to, markAsStarted=start),
    "hand_off": lambda client, name: ask(client, "handOff", itemId=name, message="Half done"),
    "merge": team.merge,
    "send": team.send,
    "acknowledge": _acknowledge,
    "host_note": _host_note,
}


class Inventor:
    """Makes up calls that are mostly plausible, since wholly random ones are nearly all refused."""

    def __init__(self, random, model, fresh_names):
        self.random, self.model, self.fresh_names = random, model, fresh_names
        # Calls that are made together aim at the same few items, so that they collide.
        names = list(model.items)
        self.focus = random.sample(names, min(3, len(names))) or ["missing"]

    def opening(self):
        """A branch that is held back and one that is free: chance alone seldom builds either."""
        blocker, held, mid, leaf, free, twig = islice(self.fresh_names, 6)
        parents = {blocker: None, held: None, mid: held, leaf: mid, free: None, twig: free}
        for name, parent in parents.items():
            blockers = [blocker] if name == held else []
            yield Call("create", self.pick(ACTORS), (name, self.type(), 1, parent, blockers))

    def contest(self):
        """Two items ask for the resource, and the second may lie below the first."""
        first, second = islice(self.fresh_names, 2)
        for name, parent in ((first, None), (second, self.pick([None, first]))):
            yield Call("create", "operator", (name, "staged", 1, parent, []))
            yield Call("claim", self.pick(ACTORS), (name, True))

    def siege(self):
        """A worker tries each way to finish an item of its own that has been given a gate."""
        parent, child = islice(self.fresh_names, 2)
        worker, gate = self.pick(WORKERS), self.new_gate(parent)
        yield Call("create", worker, (parent, "automatic", 1, None, []))
        yield Call("add_gate", "operator", gate)
        yield Call("create", worker, (child, None, 1, parent, []))
        yield Call("advance", worker, (child, "COMPLETE"))
        for keeper in (worker, *gate[-1]):
            yield Call("pass_gate", keeper, gate[:2])
            yield Call("advance", worker, (parent, self.pick(["COMPLETE", "CANCEL"])))

    def errand(self):
        """An assigned item gets advice, and its worker tries to finish it before its merge."""
        name, sender, body = islice(self.fresh_names, 3)
        worker = self.pick(WORKERS)
        for each in (name, sender):
            yield Call("create", "operator", (each, self.pick([None, "reviewed"]), 1, None, []))
        yield Call("assign", "operator", (name, worker, True))
        yield Call("send", self.pick(ACTORS), (sender, name, body))
        yield Call("acknowledge", worker, (name, body))
        yield Call("advance", worker, (name, "COMPLETE"))
        yield Call("merge", worker, (name, "NOT_APPLICABLE"))
        yield Call("advance", worker, (name, "SUBMIT"))
        for status in ("MERGING", "MERGED"):
            yield Call("merge", "operator", (name, status))

    def call(self, kind=None):
        kinds, weights = list(ARGUMENTS), [weight for weight, _ in ARGUMENTS.values()]
        kind = kind or self.random.choices(kinds, weights)[0]
        name = self.pick(self.focus)
        item = self.model.items.get(name)
        likely = "operator" if kind in FOR_MAINTAINERS else item and item.holder
        actor = likely if likely and self.chance(0.7) else self.pick(ACTORS)
        return Call(kind, actor, ARGUMENTS[kind][1](self, name))

    def pick(self, choices):
        return self.random.choice(list(choices))

    def chance(self, probability):
        return self.random.random() < probability

    def other(self, probability=1):
        return self.pick(self.model.items or self.focus) if self.chance(probability) else None

    def new_item(self, _):
        blockers = list(filter(None, [self.other(0.2), self.other(0.1)]))
        return next(self.fresh_names), self.type(), self.pick(range(3)), self.other(0.45), blockers

    def new_gate(self, name):
        kind, keepers = self.pick(["APPROVAL", "EXTERNAL"]), self.random.sample(list(ACTORS), 2)
        label = next(self.fresh_names)
        return name, label, kind, self.pick(FORWARD), tuple(keepers[: self.pick([1, 1, 2])])

    def gate(self, name):
        gates = [(each, label) for each, item in self.model.items.items() for label in item.gates]
        return self.pick(gates or [(name, "missing")])

    def merge_step(self, name):
        name = self.pick([each for each, item in self.model.items.items() if item.merge] or [name])
        item = self.model.items.get(name)
        steps = MERGE_STEPS[item.merge] if item and self.chance(0.8) else None
        return name, self.pick(steps or MERGE_STEPS)

    def advice(self, name):
        items = self.model.items.items()
        sent = [(each, body) for each, item in items for body in (*item.unread, *sorted(item.read))]
        return self.pick(sent or [(name, "missing")])

    def host_note(self, name):
        item = self.model.items.get(name)
        revision = len(item.host_notes) if item and self.chance(0.8) else 1
        return name, revision, next(self.fresh_names)

    def type(self):
        return self.pick([None, "reviewed", "staged", *NOTES])

    def branch(self, name):
        """Often an item that has children, since moving it changes what holds them back."""
        parents = sorted(filter(None, self.model.parents().values()))
        return self.pick(parents) if parents and self.chance(0.6) else name

    def trigger(self, name):
        item = self.model.items.get(name)
        if not item or self.chance(0.15):
            return self.pick(TRIGGERS)
        return self.pick(TABLE[item.role]) if self.chance(0.6) else next(iter(TABLE[item.role]))

    def key(self, name):
        item = self.model.items.get(name)
        return self.pick((item and NOTES[item.type]) or KEYS)


# How often each is made, and its arguments.
ARGUMENTS = {
    "create": (3, Inventor.new_item),
    "move": (5, lambda make, name: (make.branch(name), make.other(0.8))),
    "prioritise": (1, lambda make, name: (name, make.pick(range(5)))),
    "defer": (1, lambda make, name: (name, make.chance(0.4))),
    "delete": (1, lambda make, name: (name, make.chance(0.6))),
    "link": (4, lambda make, name: (make.pick(make.focus), make.other(), make.pick(ORDER))),
    "unlink": (2, lambda make, name: make.pick(make.model.edges or [(name, name)])),
    "note": (3, lambda make, name: (name, make.key(name), make.chance(0.15))),
    "advance": (14, lambda make, name: (name, make.trigger(name))),
    "claim": (3, lambda make, name: (name, make.chance(0.7))),
    "claim_next": (4, lambda make, name: (make.chance(0.25),)),
    "release": (2, lambda make, name: (name,)),
    "add_gate": (2, Inventor.new_gate),
    "pass_gate": (4, Inventor.gate),
    "remove_gate": (1, Inventor.gate),
    "force_release": (1, lambda make, name: ()),
    "assign": (3, lambda make, name: (name, make.pick(WORKERS), make.chance(0.7))),
    "hand_off": (1, lambda make, name: (name,)),
    "merge": (4, Inventor.merge_step),
    "send": (2, lambda make, name: (make.other(), name, next(make.fresh_names))),
    "acknowledge": (1, Inventor.advice),
    "host_note": (1, Inventor.host_note),
    "abandon": (0, lambda make, name: (name,)),
}
