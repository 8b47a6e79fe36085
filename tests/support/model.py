"""The rules over again, as simply as they can be put. It imports nothing of the product's.

Nothing derived is stored: readiness, capacity and cycles are worked out afresh each time. Each
call is a method that makes its change, or raises `No` with the codes and changes nothing.
"""

from dataclasses import dataclass, field

LEVELS = ["WORK", "MAINTAIN", "OWN"]
ACTORS = {"operator": ("OWN", None), "ann": ("WORK", 1), "bob": ("WORK", 2)}  # Access, capacity.
# Each type's required notes, with the role that owes them. They mirror `stories.SCHEMAS`.
NOTES = {
    None: {},
    "specified": {"spec": "QUEUE"},
    "evidenced": {"evidence": "WORK"},
    "reviewed": {"verdict": "REVIEW"},
    "automatic": {},
    "staged": {},  # It needs the one exclusive resource.
}
FORWARD = ["START", "SUBMIT", "COMPLETE"]
ORDER = ["QUEUE", "WORK", "REVIEW", "TERMINAL"]
_ENDINGS = {"COMPLETE": "TERMINAL", "BLOCK": "BLOCKED", "CANCEL": "TERMINAL"}
TABLE = {
    "QUEUE": {"START": "WORK", **_ENDINGS},
    "WORK": {"SUBMIT": "REVIEW", **_ENDINGS},
    "REVIEW": {"RETURN": "WORK", **_ENDINGS},
    "BLOCKED": {"RESUME": None, "CANCEL": "TERMINAL"},
    "TERMINAL": {"REOPEN": "QUEUE"},
}
SETTLED = ["MERGED", "NOT_APPLICABLE"]
MERGE_STEPS = {
    None: ["PENDING"],
    "PENDING": ["TESTING", "MERGING", "NOT_APPLICABLE"],
    "TESTING": ["TEST_FAILED", "MERGING", "AWAITING_APPROVAL", "PENDING"],
    "MERGING": [*SETTLED, "CONFLICT", "FAILED"],
    "AWAITING_APPROVAL": ["MERGED", "FAILED"],
    **{failed: ["PENDING"] for failed in ("TEST_FAILED", "CONFLICT", "FAILED")},
    **{settled: [] for settled in SETTLED},
}


class No(Exception):
    pass


def refuse(**reasons):
    if codes := sorted(code for code, applies in reasons.items() if applies):
        raise No(*codes)


def level(actor):
    return LEVELS.index(ACTORS[actor][0])


def maintains(actor):
    return level(actor) >= LEVELS.index("MAINTAIN")


@dataclass
class Note:
    author: str
    is_blank: bool
    is_since_submit: bool = True
    is_since_return: bool = True


@dataclass
class Edge:
    author: str
    threshold: str


@dataclass
class Gate:
    kind: str
    before: str
    keepers: tuple  # All of them must pass it.
    passes: set = field(default_factory=set)

    def is_open(self, workers):
        is_personal = self.kind == "APPROVAL" and self.before != "START"
        return self.passes - (workers if is_personal else set()) == set(self.keepers)


@dataclass
class Item:
    creator: str
    type: str | None
    priority: int
    parent: str | None
    placed_by: str
    role: str = "QUEUE"
    is_cancelled: bool = False
    is_deferred: bool = False
    has_lease: bool = False
    holder: str | None = None
    lapsed_holder: str | None = None  # Until something closes that claim.
    paused_from: str | None = None
    paused_by: str | None = None
    workers: set = field(default_factory=set)
    last_mover: str | None = None  # Who made its last forward move.
    was_submitted: bool = False
    notes: dict = field(default_factory=dict)
    gates: dict = field(default_factory=dict)  # By label.
    merge: str | None = None
    merge_set_by: str | None = None
    unread: dict = field(default_factory=dict)  # Whether each is proven, by body.
    read: set = field(default_factory=set)
    host_notes: list = field(default_factory=list)


@dataclass
class Model:
    items: dict = field(default_factory=dict)
    edges: dict = field(default_factory=dict)  # By blocker and dependent.

    # What follows from the state.

    def line(self, name):
        """The item and its ancestors, up to the first that has finished."""
        parent = self.items[name].parent
        return [name, *(self.line(parent) if parent and not self.is_done(parent) else [])]

    def ancestors(self, name):
        parent = self.items[name].parent
        return [parent, *self.ancestors(parent)] if parent else []

    def children(self, name):
        return [child for child, item in self.items.items() if item.parent == name]

    def is_done(self, name):
        return self.items[name].role == "TERMINAL"

    def is_met(self, blocker, edge):
        return self.items[blocker].role in ORDER[ORDER.index(edge.threshold) :]

    def holds(self, name):
        line = self.line(name)
        waits = [(blocker, edge) for (blocker, to), edge in self.edges.items() if to in line]
        return {
            "BLOCKED": not all(self.is_met(*wait) for wait in waits),
            "PAUSED": any(self.items[above].role == "BLOCKED" for above in line[1:]),
            "DEFERRED": any(self.items[each].is_deferred for each in line),
            "CHILDREN_OPEN": not all(map(self.is_done, self.children(name))),
            "GATE_CLOSED": any(self.is_gated(each, "START") for each in line),
        }

    def has_done_child(self, name):
        return any(self.is_done(c) and not self.items[c].is_cancelled for c in self.children(name))

    def workers(self, name):
        """Those who worked on it or below it."""
        found = set(self.items[name].workers)
        for other, below in self.items.items():
            if name in self.ancestors(other):
                found |= below.workers or (
                    set() if self.has_done_child(other) else {below.last_mover}
                )
        return found

    def is_gated(self, name, trigger, mover=None):
        item, due = self.items[name], FORWARD[: FORWARD.index(trigger) + 1]
        is_untouched = not item.workers and not self.has_done_child(name)
        is_work = trigger == "SUBMIT" or (trigger == "COMPLETE" and is_untouched)
        workers = self.workers(name) | ({mover} if is_work else set())
        return any(g.before in due and not g.is_open(workers) for g in item.gates.values())

    def is_worker(self, actor, name):
        item = self.items[name]
        return actor in self.workers(name) or (item.holder == actor and item.role != "REVIEW")

    def lessees(self):
        return {name for name, item in self.items.items() if item.has_lease}

    def is_busy(self, name):
        item = self.items[name]
        others = self.lessees() - set(self.ancestors(name))
        return item.type == "staged" and not item.has_lease and bool(others)

    def available(self, *roles):
        return {
            name
            for name, item in self.items.items()
            if item.role in roles and not item.holder and not any(self.holds(name).values())
        }

    def ready(self):
        return self.available("QUEUE", "WORK")

    def is_full(self, actor, wanting=None):
        held = {name for name, item in self.items.items() if item.holder == actor}
        if ACTORS[actor][1] is None or (wanting and held & set(self.ancestors(wanting))):
            return False
        return sum(not held & set(self.ancestors(name)) for name in held) >= ACTORS[actor][1]

    def is_outdated(self, item, key):
        note, role = item.notes[key], NOTES[item.type].get(key)
        if role == "REVIEW":
            return not (note.is_since_submit and (item.paused_from or item.role) in ORDER[2:])
        return role == "WORK" and not note.is_since_return

    def has_note(self, name, key):
        item = self.items[name]
        note = item.notes.get(key)
        if note is None or note.is_blank or self.is_outdated(item, key):
            return False
        return NOTES[item.type][key] != "REVIEW" or note.author not in self.workers(name)

    def find(self, *names):
        refuse(NOT_FOUND=any(name not in self.items for name in names if name))
        return self.items.get(names[0])

    def parents(self):
        return {name: item.parent for name, item in self.items.items()}

    def move_obstacles(self, actor, name, trigger):
        item = self.items[name]
        reasons = {"FORBIDDEN": not maintains(actor) and self.loosens(actor, name, trigger)}
        if trigger not in TABLE[item.role]:
            return reasons | {"INVALID_TRANSITION": True}
        overrules = trigger in ("BLOCK", "CANCEL") and maintains(actor)
        reasons["NOT_HOLDER"] = item.holder not in (None, actor) and not overrules
        if trigger == "CANCEL":
            reasons["CHILDREN_OPEN"] = self.holds(name)["CHILDREN_OPEN"]
        if trigger in FORWARD:
            reasons |= self.gate_obstacles(actor, name, trigger)
        if (TABLE[item.role][trigger] or item.paused_from) == "WORK":
            reasons["RESOURCE_BUSY"] = self.is_busy(name)
        if trigger == "START":
            reasons["CHILDREN_OPEN"] &= item.holder != actor
            reasons["AT_CAPACITY"] = item.holder != actor and self.is_full(actor, name)
        return reasons

    def gate_obstacles(self, actor, name, trigger):
        item, reasons = self.items[name], self.holds(name)
        passed = ORDER[ORDER.index(item.role) : FORWARD.index(trigger) + 1]
        passed += ["WORK"] if "REVIEW" in passed and item.was_submitted else []
        owed = [key for key, role in NOTES[item.type].items() if role in passed]
        skips_review = trigger == "COMPLETE" and item.role != "REVIEW"
        return reasons | {
            "GATE_CLOSED": reasons["GATE_CLOSED"] or self.is_gated(name, trigger, actor),
            "NOTES_MISSING": not all(self.has_note(name, key) for key in owed),
            "REVIEW_REQUIRED": skips_review and "REVIEW" in NOTES[item.type].values(),
            "NOT_MERGED": trigger == "COMPLETE" and item.merge not in (None, *SETTLED),
        }

    def review_obstacles(self, name):
        item = self.items[name]
        is_submitted = item.role == "REVIEW"
        return {
            "REVIEW_REQUIRED": not is_submitted and "REVIEW" in NOTES[item.type].values(),
            "NOTES_MISSING": is_submitted
            and self.gate_obstacles(None, name, "COMPLETE")["NOTES_MISSING"],
            "GATE_CLOSED": self.holds(name)["GATE_CLOSED"] or self.is_gated(name, "COMPLETE"),
        }

    def awaits_merge(self, name):
        item = self.items[name]
        is_reviewed = item.role == "REVIEW" and not any(self.review_obstacles(name).values())
        return is_reviewed and item.merge not in (None, *SETTLED)

    def loosens(self, actor, name, trigger):
        item = self.items[name]
        if trigger == "CANCEL":
            if self.holds(name)["GATE_CLOSED"] or self.is_gated(name, "COMPLETE"):
                return True
            waiting = {edge.author for (blocker, _), edge in self.edges.items() if blocker == name}
            return {item.creator, *waiting, item.placed_by if item.parent else actor} != {actor}
        return trigger == "REOPEN" or (trigger == "RESUME" and item.paused_by not in (None, actor))

    def claim_obstacles(self, actor, name, start=True):
        item = self.items[name]
        is_busy = (item.role == "WORK" or (item.role == "QUEUE" and start)) and self.is_busy(name)
        if item.holder == actor:
            return {"RESOURCE_BUSY": is_busy}
        if item.role in ("BLOCKED", "TERMINAL"):
            return {"INVALID_TRANSITION": True}
        return self.holds(name) | {
            "ALREADY_CLAIMED": item.holder,
            "FORBIDDEN": item.role == "REVIEW" and actor in self.workers(name),
            "AT_CAPACITY": self.is_full(actor, name),
            "RESOURCE_BUSY": is_busy,
        }

    # The calls.

    def create(self, actor, name, type, priority, parent, blockers):
        refuse(
            NOT_FOUND=any(other not in self.items for other in (parent, *blockers) if other),
            INVALID=parent in self.items and self.is_done(parent),
        )
        edges = self.edges | {(blocker, name): Edge(actor, "TERMINAL") for blocker in blockers}
        refuse(CYCLE=not can_all_finish(self.parents() | {name: parent}, edges))
        self.items[name], self.edges = Item(actor, type, priority, parent, actor), edges

    def move(self, actor, name, parent):
        item = self.find(name)
        if parent != item.parent:
            self.find(parent)
            refuse(FORBIDDEN=not maintains(actor), INVALID=parent and self.is_done(parent))
            refuse(CYCLE=not can_all_finish(self.parents() | {name: parent}, self.edges))
            moving = {each for each in self.lessees() if name in (each, *self.ancestors(each))}
            above = {parent, *self.ancestors(parent)} if parent else set()
            refuse(RESOURCE_BUSY=moving and self.lessees() - moving - above)
            item.parent, item.placed_by = parent, actor

    def prioritise(self, actor, name, priority):
        self.find(name).priority = priority

    def defer(self, actor, name, is_deferred):
        item = self.find(name)
        refuse(FORBIDDEN=item.is_deferred and not is_deferred and not maintains(actor))
        item.is_deferred = is_deferred

    def delete(self, actor, name, recursive):
        refuse(FORBIDDEN=not maintains(actor))
        self.find(name)
        refuse(INVALID=self.children(name) and not recursive)
        gone = {other for other in self.items if name in (other, *self.ancestors(other))}
        self.items = {other: item for other, item in self.items.items() if other not in gone}
        self.edges = {ends: edge for ends, edge in self.edges.items() if gone.isdisjoint(ends)}

    def link(self, actor, blocker, name, threshold):
        self.find(blocker, name)
        edge = self.edges.get((blocker, name), Edge(actor, threshold))
        refuse(CONFLICT=edge.threshold != threshold)
        refuse(CYCLE=not can_all_finish(self.parents(), [*self.edges, (blocker, name)]))
        self.edges[blocker, name] = edge

    def unlink(self, actor, blocker, name):
        refuse(NOT_FOUND=(blocker, name) not in self.edges)
        refuse(FORBIDDEN=self.edges[blocker, name].author != actor and not maintains(actor))
        del self.edges[blocker, name]

    def note(self, actor, name, key, is_blank):
        item = self.find(name)
        role = NOTES[item.type].get(key)
        is_anothers = role == item.role == "WORK" and item.holder not in (None, actor)
        refuse(NOT_HOLDER=is_anothers and not maintains(actor))
        if (old := item.notes.get(key)) and old.author != actor:
            refuse(FORBIDDEN=role == "REVIEW" and self.is_worker(actor, name))
            refuse(FORBIDDEN=level(old.author) > level(actor) and not self.is_outdated(item, key))
        item.notes[key] = Note(actor, is_blank)
        if role == "WORK" and (item.paused_from or item.role) == "REVIEW":
            for gate in item.gates.values():
                if gate.kind == "APPROVAL" and gate.before != "START":
                    gate.passes.clear()

    def advance(self, actor, name, trigger):
        item = self.find(name)
        refuse(**self.move_obstacles(actor, name, trigger))
        role = TABLE[item.role][trigger] or item.paused_from
        item.holder, item.lapsed_holder = actor if trigger == "START" else None, None
        self.put(actor, item, trigger, role)
        item.has_lease = role == "WORK" and item.type == "staged"
        for above in self.ancestors(name):
            if trigger == "REOPEN" and self.is_done(above):
                self.put(actor, self.items[above], "REOPEN", "WORK")
            elif role == "WORK":
                self.follow_start(actor, above)
            elif role == "TERMINAL" and not self.follow_finish(actor, above):
                break

    def put(self, actor, item, trigger, role):
        if item.merge and trigger in ("RETURN", "REOPEN"):
            item.merge = "PENDING"
        item.paused_from, item.paused_by = (item.role, actor) if role == "BLOCKED" else (None, None)
        item.role, item.is_cancelled, item.has_lease = role, trigger == "CANCEL", False
        if trigger == "SUBMIT" or (role == "WORK" and item.holder):
            item.workers.add(actor)
        item.last_mover = actor if trigger in FORWARD else item.last_mover
        if trigger == "SUBMIT":
            item.was_submitted = True
            for note in item.notes.values():
                note.is_since_submit = False
        if trigger in ("RETURN", "REOPEN"):
            for note in item.notes.values():
                note.is_since_return = False
            for gate in item.gates.values():
                gate.passes.clear()

    def follow_start(self, actor, name):
        item = self.items[name]
        if item.role == "QUEUE" and item.holder in (None, actor):
            reasons = self.gate_obstacles(actor, name, "START") | {"CHILDREN_OPEN": False}
            if not any(reasons.values()):
                self.put(actor, item, "START", "WORK")

    def follow_finish(self, actor, name):
        """Gives whether it moved. A parent with no type has a manual lifecycle."""
        item = self.items[name]
        is_for_review = "REVIEW" in NOTES[item.type].values() and item.role != "REVIEW"
        trigger, role = ("SUBMIT", "REVIEW") if is_for_review else ("COMPLETE", "TERMINAL")
        if (
            item.type is None
            or item.holder
            or item.role in ("BLOCKED", "TERMINAL")
            or all(self.items[child].is_cancelled for child in self.children(name))
            or any(self.gate_obstacles(actor, name, trigger).values())
        ):
            return False
        item.lapsed_holder = None
        self.put(actor, item, trigger, role)
        return True

    def add_gate(self, actor, name, label, kind, before, keepers):
        refuse(FORBIDDEN=not maintains(actor))
        self.find(name).gates[label] = Gate(kind, before, keepers)

    def pass_gate(self, actor, name, label):
        item = self.find(name)
        refuse(NOT_FOUND=label not in item.gates)
        gate = item.gates[label]
        has_worked = self.is_worker(actor, name)
        if actor not in gate.passes:
            refuse(FORBIDDEN=actor not in gate.keepers or (gate.kind == "APPROVAL" and has_worked))
        gate.passes.add(actor)

    def remove_gate(self, actor, name, label):
        refuse(FORBIDDEN=not maintains(actor))
        refuse(NOT_FOUND=label not in self.find(name).gates)
        del self.items[name].gates[label]

    def force_release(self, actor):
        refuse(FORBIDDEN=not maintains(actor))
        refuse(NOT_FOUND=not self.lessees())
        for item in self.items.values():
            item.has_lease = False

    def claim(self, actor, name, start):
        item = self.find(name)
        refuse(**self.claim_obstacles(actor, name, start))
        item.holder, item.lapsed_holder = actor, None
        if start and not any(self.move_obstacles(actor, name, "START").values()):
            self.advance(actor, name, "START")
        if item.role == "WORK":
            item.workers.add(actor)
            item.has_lease = item.type == "staged"

    def claim_next(self, actor, reviews, given):
        """The model has no clock, so it takes the server's choice among the most urgent."""
        offered = self.available("REVIEW") if reviews else self.ready()
        free = {n: self.items[n].priority for n in offered if not self.awaits_merge(n)}
        free = {n: p for n, p in free.items() if not any(self.claim_obstacles(actor, n).values())}
        refuse(AT_CAPACITY=not free and self.is_full(actor))
        if free or given:
            refuse(NOT_THE_BEST=given not in free or free[given] > min(free.values()))
            self.claim(actor, given, start=True)

    def release(self, actor, name):
        item = self.find(name)
        holder = item.holder or item.lapsed_holder
        refuse(NOT_FOUND=not holder)
        refuse(FORBIDDEN=holder != actor and not maintains(actor))
        item.holder = item.lapsed_holder = None

    def abandon(self, actor, name):
        """A claim that is left to lapse."""
        self.claim(actor, name, start=True)
        self.items[name].holder, self.items[name].lapsed_holder = None, actor

    def assign(self, actor, name, agent, start):
        refuse(FORBIDDEN=not maintains(actor))
        self.claim(agent, name, start)
        item = self.items[name]
        item.merge = item.merge or "PENDING"
        if item.role == "QUEUE":
            item.workers.add(agent)

    def hand_off(self, actor, name):
        item = self.find(name)
        is_forced = maintains(actor) and (item.holder or item.lapsed_holder)
        refuse(NOT_HOLDER=item.holder != actor and not is_forced)
        item.holder = item.lapsed_holder = None

    def merge(self, actor, name, status):
        item = self.find(name)
        refuse(FORBIDDEN=(item.holder != actor or status in SETTLED) and not maintains(actor))
        if item.merge in ("TESTING", "MERGING") and item.merge_set_by != actor:
            is_merging = "MERGING" in (item.merge, status) and maintains(item.merge_set_by)
            refuse(CONFLICT=status == item.merge or (is_merging and not maintains(actor)))
        if status is None and item.merge:
            refuse(FORBIDDEN=not maintains(actor) or actor in self.workers(name))
        elif status != item.merge:
            begins = status in ("MERGING", "MERGED") and item.merge != "MERGING"
            unmet = self.review_obstacles(name) if begins else {}
            refuse(INVALID_TRANSITION=status not in MERGE_STEPS[item.merge], **unmet)
            is_merge = status in ("MERGING", *SETTLED) and maintains(actor)
            refuse(FORBIDDEN=is_merge and actor in self.workers(name))
        item.merge, item.merge_set_by = status, actor
        if item.role == "BLOCKED":
            return
        reasons = self.move_obstacles(actor, name, "COMPLETE") | {"NOT_HOLDER": False}
        if status in SETTLED and not any(reasons.values()):
            item.holder = None
            self.advance(actor, name, "COMPLETE")

    def send(self, actor, sender, name, body):
        refuse(INVALID=sender == name)
        item = self.find(name, sender)
        item.unread[body] = self.items[sender].holder == actor

    def acknowledge(self, actor, name, body):
        item = self.find(name)
        refuse(NOT_HOLDER=item.holder != actor)
        refuse(NOT_FOUND=body not in (*item.unread, *item.read))
        item.unread.pop(body, None)
        item.read.add(body)

    def host_note(self, actor, name, revision, note_id):
        refuse(FORBIDDEN=not maintains(actor))
        item = self.find(name)
        refuse(STATE_CONFLICT=revision != len(item.host_notes))
        item.host_notes.append(note_id)


def can_all_finish(parents, edges):
    """There is no cycle if a team that began everything anew could finish it."""
    begun, finished = {None}, set()
    while True:
        before = len(begun) + len(finished)
        for name, parent in parents.items():
            if parent in begun and all(blocker in finished for blocker, to in edges if to == name):
                begun.add(name)
            if name in begun and all(c in finished for c, p in parents.items() if p == name):
                finished.add(name)
        if len(begun) + len(finished) == before:
            return len(finished) == len(parents)
