"""The domain's enums, described for GraphQL."""

from enum import Enum

import strawberry

from workseal.graph.listings import Way
from workseal.rules.actors import Access, ActorKind
from workseal.rules.dependencies import DependencyKind
from workseal.rules.gates import GateKind
from workseal.rules.items import ItemOrder
from workseal.rules.notes import Decision
from workseal.rules.roles import Outcome, Role, Trigger
from workseal.rules.tenures import HoldEnd
from workseal.rules.trust import Binding, Trust, Verdict


class Direction(Enum):
    IN = "IN"
    OUT = "OUT"


_DESCRIPTIONS: dict[type[Enum], str] = {
    Trust: "How much proof a read asks for. Set on a root field, it binds everything below that "
    "field. Left out, it is the workspace's default.",
    Verdict: "What the server made of a claim of authorship. VERIFIED: a good proof from an "
    "enrolled actor. ABSENT: no proof. REJECTED: a bad proof, or not enrolled. UNAVAILABLE: its "
    "keys could not be fetched. UNCHECKED: named in an imported file.",
    Binding: "What a proof covered: the caller alone (TOKEN), or this very request (REQUEST).",
    ActorKind: "What an actor is. By default an AGENT holds one task, for 900 seconds at a time.",
    Access: "What an actor may do; each level includes those before it. READ: queries. WORK: "
    "create, claim and advance. MAINTAIN: whatever loosens a gate. OWN: configure and import.",
    Role: "Where an item stands. BLOCKED is a pause that somebody chose; an item that waits for "
    "a dependency keeps its role.",
    Outcome: "How a TERMINAL item ended.",
    Trigger: "A move between roles. START: QUEUE to WORK. SUBMIT: WORK to REVIEW. RETURN: REVIEW "
    "to WORK. COMPLETE and CANCEL: to TERMINAL. BLOCK pauses and RESUME undoes that. REOPEN: "
    "TERMINAL to QUEUE.",
    ItemOrder: "The order of a list of items.",
    Direction: "Which dependencies of an item: those that end at it (IN), or start there (OUT).",
    Way: "Which edges a traversal follows.",
    DependencyKind: "Reads `from KIND to`. Only BLOCKS holds work back.",
    GateKind: "APPROVAL: a decision, by keepers who didn't work on the item. EXTERNAL: a report, "
    "with evidence, from CI or a webhook.",
    Decision: "A reviewer's verdict on a note.",
    HoldEnd: "How a hold ended: let go, lapsed, ended by its holder's move, or ended by another.",
}

for _enum, _description in _DESCRIPTIONS.items():
    strawberry.enum(_enum, description=_description)
