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
}
ORDER = ["QUEUE", "WORK", "REVIEW", "TERMINAL"]
_ENDINGS = {"COMPLETE": "TERMINAL", "BLOCK": "BLOCKED", "CANCEL": "TERMINAL"}
TABLE = {
    "QUEUE": {"START": "WORK", **_ENDINGS},
    "WORK": {"SUBMIT": "REVIEW", **_ENDINGS},
    "REVIEW": {"RETURN": "WORK", **_ENDINGS},
    "BLOCKED": {"RESUME": None, "CANCEL": "TERMINAL"},
    "TERMINAL": {"REOPEN": "QUEUE"},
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


@dataclass
class Edge:
    author: str
    threshold: str


@dataclass
class Item:
    creator: str
    type: str | None
    priority: int
    parent: str | None
    placed_by: str
    role: str = "QUEUE"
    is_deferred: bool = False
    holder: str | None = None
    lapsed_holder: str | None = None  # Until something closes that claim.
    paused_from: str | None = None
    paused_by: str | None = None
    workers: set = field(default_factory=set)
    notes: dict = field(default_factory=dict)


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
        }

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

    def is_this_rounds(self, item, note):
        return note.is_since_submit and (item.paused_from or item.role) in ORDER[2:]

    def has_note(self, item, key):
        note = item.notes.get(key)
        if note is None or note.is_blank:
            return False
        is_sound_review = self.is_this_rounds(item, note) and note.author not in item.workers
        return NOTES[item.type][key] != "REVIEW" or is_sound_review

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
        if trigger in ("START", "SUBMIT", "COMPLETE"):
            passed = ORDER[ORDER.index(item.role) : ORDER.index(TABLE[item.role][trigger])]
            owed = [key for key, role in NOTES[item.type].items() if role in passed]
            reasons |= self.holds(name)
            reasons["NOTES_MISSING"] = not all(self.has_note(item, key) for key in owed)
            skips_review = trigger == "COMPLETE" and item.role != "REVIEW"
            reasons["REVIEW_REQUIRED"] = skips_review and "REVIEW" in NOTES[item.type].values()
        if trigger == "START":
            reasons["CHILDREN_OPEN"] &= item.holder != actor
            reasons["AT_CAPACITY"] = item.holder != actor and self.is_full(actor, name)
        return reasons

    def loosens(self, actor, name, trigger):
        item = self.items[name]
        if trigger == "CANCEL":
            waiting = {edge.author for (blocker, _), edge in self.edges.items() if blocker == name}
            return {item.creator, *waiting, item.placed_by if item.parent else actor} != {actor}
        return trigger == "REOPEN" or (trigger == "RESUME" and item.paused_by not in (None, actor))

    def claim_obstacles(self, actor, name):
        item = self.items[name]
        if item.holder == actor:
            return {}
        if item.role in ("BLOCKED", "TERMINAL"):
            return {"INVALID_TRANSITION": True}
        return self.holds(name) | {
            "ALREADY_CLAIMED": item.holder,
            "FORBIDDEN": item.role == "REVIEW" and actor in item.workers,
            "AT_CAPACITY": self.is_full(actor, name),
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
        if old := item.notes.get(key):
            is_stale = NOTES[item.type].get(key) == "REVIEW" and not self.is_this_rounds(item, old)
            refuse(FORBIDDEN=level(old.author) > level(actor) and not is_stale)
        item.notes[key] = Note(actor, is_blank)

    def advance(self, actor, name, trigger):
        item = self.find(name)
        refuse(**self.move_obstacles(actor, name, trigger))
        role = TABLE[item.role][trigger] or item.paused_from
        item.paused_from, item.paused_by = (item.role, actor) if role == "BLOCKED" else (None, None)
        item.role, item.holder = role, actor if trigger == "START" else None
        item.lapsed_holder = None
        if trigger in ("START", "SUBMIT"):
            item.workers.add(actor)
        if trigger == "SUBMIT":
            for note in item.notes.values():
                note.is_since_submit = False

    def claim(self, actor, name, start):
        item = self.find(name)
        refuse(**self.claim_obstacles(actor, name))
        item.holder, item.lapsed_holder = actor, None
        if start and not any(self.move_obstacles(actor, name, "START").values()):
            self.advance(actor, name, "START")
        if item.role == "WORK":
            item.workers.add(actor)

    def claim_next(self, actor, reviews, given):
        """The model has no clock, so it takes the server's choice among the most urgent."""
        offered = self.available("REVIEW") if reviews else self.ready()
        free = {n: self.items[n].priority for n in offered}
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
