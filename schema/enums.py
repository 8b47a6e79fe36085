"""The domain's enums, described for GraphQL."""

from enum import Enum

import strawberry

from workseal.graph.read.groups import Grouping
from workseal.graph.read.pages import LogOrder
from workseal.refusals import Code
from workseal.rules.code.decisions import ReviewVerdict
from workseal.rules.code.landings import LandingState
from workseal.rules.code.submissions import ReturnReason, SubmissionState
from workseal.rules.events import EventKind
from workseal.rules.fleet.agents import AgentRole, SessionStatus, StewardFocus, WorkerMode
from workseal.rules.fleet.attempts import AttemptOutcome, AttemptRole
from workseal.rules.fleet.digests import DigestKind
from workseal.rules.fleet.inboxes import AcknowledgeMode, Dirty
from workseal.rules.fleet.needs import NeedKind
from workseal.rules.fleet.runners import ProblemKind
from workseal.rules.fleet.task_states import (
    ActionOutcome,
    ActionStatus,
    Authority,
    Cancellation,
    Completion,
    StateCategory,
)
from workseal.rules.large_changes import ProgressKind
from workseal.rules.trust.actors import Access, ActorKind
from workseal.rules.trust.attribution import Binding, Trust, Verdict
from workseal.rules.work.claims import HoldEnd
from workseal.rules.work.dependencies import DependencyKind
from workseal.rules.work.gates import GateKind
from workseal.rules.work.items import ItemOrder, MergeStatus
from workseal.rules.work.notes import Decision
from workseal.rules.work.roles import Outcome, Role, Trigger
from workseal.rules.work.walks import EdgeKind, Way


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
    LogOrder: "Which end of a list of events or notes comes first.",
    Way: "Which edges a walk follows from an item. BLOCKERS: what it waits for, or an ancestor "
    "does. DEPENDENTS: what it blocks, with all below those. RELATED: RELATES_TO, in either "
    "direction. DISCOVERED_FROM: where it was found; DISCOVERIES: what was found in it. "
    "DUPLICATE_OF: its originals; DUPLICATES: its copies. SUPERSEDED: what it replaced; "
    "SUPERSEDED_BY: what replaced it.",
    EdgeKind: "A kind of dependency, or CHILD_OF. Reads `from KIND to`.",
    Grouping: "What to count items by. An item counts under each of its tags. PARENT, CREATED_BY "
    "and CLAIMED_BY give ids.",
    ProgressKind: "Work that can take long. All but EXPORT close the workspace meanwhile.",
    EventKind: "The kinds of event: ITEM_CREATED is `item.created`.",
    DependencyKind: "Reads `from KIND to`. Only BLOCKS holds work back.",
    GateKind: "APPROVAL: a decision, by keepers who didn't work on the item. EXTERNAL: a report, "
    "with evidence, from CI or a webhook.",
    Decision: "A reviewer's verdict on a note.",
    HoldEnd: "How a claim or a lease ended: released, lapsed, by its holder's move, or by another.",
    AcknowledgeMode: "EXPLICIT: it was read. AUTO: an unattended run acknowledged it.",
    Dirty: "Whether a checkout had uncommitted changes. UNKNOWN: it was no repository.",
    AgentRole: "A director plans and assigns, a worker does items, and a steward merges or tends.",
    WorkerMode: "Whether a worker lives for one item, or for many.",
    StewardFocus: "What a steward looks after. Only a MERGE steward may say that work is merged.",
    SessionStatus: "What an agent's process is doing. An IDLE or RUNNING worker is given work.",
    MergeStatus: "PENDING goes to TESTING, MERGING or NOT_APPLICABLE. TESTING goes to TEST_FAILED, "
    "MERGING, AWAITING_APPROVAL or PENDING. MERGING goes to MERGED, CONFLICT, FAILED or "
    "NOT_APPLICABLE. AWAITING_APPROVAL goes to MERGED or FAILED. A failure returns to PENDING.",
    SubmissionState: "OPEN: it waits for checks, reviews or the merge queue. RETURNED: a check, a "
    "reviewer or the queue sent it back. VOID: its item was moved by hand, or it was withdrawn.",
    ReturnReason: "Why a submission was sent back. FAILED_ON_TARGET: it passed alone, but not when "
    "merged. NOTHING_TO_LAND: it changes nothing, or the target has it already.",
    ReviewVerdict: "A reviewer's decision on submitted work.",
    LandingState: "BEGUN: the target is about to move, or has just. ABANDONED: it didn't.",
    AttemptRole: "Whether an agent is run to work on an item, or to review it. They count apart.",
    AttemptOutcome: "How an attempt ended. PLANNED: it wrote the QUEUE notes, or split the item. "
    "LOST: its runner died. UNUSABLE: its program is missing, not logged in or prints nonsense. "
    "APPROVED, CHANGES_REQUESTED and the last four don't count against the limit.",
    NeedKind: "PAUSED: by an agent or a host, with no question. APPROVAL: of a submission, a gate "
    "or a note. ATTEMPTS: it has used them all. The last four are a runner's problems.",
    DigestKind: "FINISHED: completed with no landing. ADVICE: an inbox note.",
    ProblemKind: "What stops a runner: its budget, an agent's program, a target that fails its own "
    "checks, or a landing that it can't make.",
    StateCategory: "What a note of protected state is about.",
    Authority: "Whose word a state note is. Only HOST binds; the others are the agent's own.",
    ActionOutcome: "What a tool reported.",
    Completion: "Whether a tool's effects are known to be over, unknown, or never began.",
    Cancellation: "How far the cancelling of a tool's call came.",
    ActionStatus: "What a host has confirmed of an action. The last four are final.",
}

for _enum, _description in _DESCRIPTIONS.items():
    strawberry.enum(_enum, description=_description)
strawberry.enum(Code, name="ErrorCode", description="The values of an error's `extensions.code`.")
