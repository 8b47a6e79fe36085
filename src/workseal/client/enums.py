"""The API's enums, as the strings that they are on the wire."""

from typing import Literal

Access = Literal["READ", "WORK", "MAINTAIN", "OWN"]
ActorKind = Literal["PERSON", "AGENT", "HOST"]
BacklogFormat = Literal["beads", "csv"]
Binding = Literal["TOKEN", "REQUEST"]
Decision = Literal["APPROVE", "REJECT"]
DependencyKind = Literal["BLOCKS", "RELATES_TO", "DISCOVERED_FROM", "DUPLICATES", "SUPERSEDES"]
Direction = Literal["IN", "OUT"]
EdgeKind = Literal["CHILD_OF", DependencyKind]
GateKind = Literal["APPROVAL", "EXTERNAL"]
Grouping = Literal[
    "TYPE",
    "ROLE",
    "OUTCOME",
    "PRIORITY",
    "TAG",
    "PARENT",
    "CREATED_BY",
    "CLAIMED_BY",
    "MERGE_STATUS",
]
HoldEnd = Literal["RELEASED", "EXPIRED", "FINISHED", "FORCED"]
ItemOrder = Literal["OLDEST", "NEWEST", "PRIORITY", "RECENTLY_UPDATED"]
LogOrder = Literal["OLDEST", "NEWEST"]
Outcome = Literal["DONE", "CANCELLED"]
ProgressKind = Literal["IMPORT", "DELETION", "UNDELETION", "REQUEUING", "EXPORT"]
Role = Literal["QUEUE", "WORK", "REVIEW", "BLOCKED", "TERMINAL"]
UNFINISHED: tuple[Role, ...] = ("QUEUE", "WORK", "REVIEW", "BLOCKED")
Trigger = Literal["START", "SUBMIT", "RETURN", "COMPLETE", "BLOCK", "RESUME", "CANCEL", "REOPEN"]
Trust = Literal["ANY", "VERIFIED", "APPROVED"]
Verdict = Literal["ABSENT", "UNCHECKED", "VERIFIED", "REJECTED", "UNAVAILABLE"]
Way = Literal[
    "BLOCKERS",
    "DEPENDENTS",
    "ANCESTORS",
    "DESCENDANTS",
    "RELATED",
    "DISCOVERED_FROM",
    "DISCOVERIES",
    "DUPLICATE_OF",
    "DUPLICATES",
    "SUPERSEDED",
    "SUPERSEDED_BY",
]

AcknowledgeMode = Literal["EXPLICIT", "AUTO"]
Dirty = Literal["YES", "NO", "UNKNOWN"]

AgentRole = Literal["DIRECTOR", "WORKER", "STEWARD"]
MergeStatus = Literal[
    "PENDING",
    "TESTING",
    "TEST_FAILED",
    "AWAITING_APPROVAL",
    "MERGING",
    "MERGED",
    "CONFLICT",
    "FAILED",
    "NOT_APPLICABLE",
]
SessionStatus = Literal["IDLE", "RUNNING", "SUSPENDED", "TERMINATED"]
StewardFocus = Literal["MERGE", "DOCS", "GENERAL", "RECOVERY", "CUSTOM"]
WorkerMode = Literal["EPHEMERAL", "PERSISTENT"]

ActionOutcome = Literal["SUCCEEDED", "FAILED", "DENIED", "CANCELLED", "TIMED_OUT"]
ActionStatus = Literal[
    "PENDING",
    "BLOCKED",
    "IN_PROGRESS",
    "WAITING_EXTERNAL",
    "COMPLETED",
    "FAILED",
    "SKIPPED",
    "CANCELLED",
]
Authority = Literal["HOST", "PROPOSAL", "ASSUMPTION"]
Cancellation = Literal["NONE", "REQUESTED", "ACKNOWLEDGED"]
Completion = Literal["SETTLED", "UNKNOWN", "NOT_STARTED"]
StateCategory = Literal["OBJECTIVE", "CONSTRAINT", "DECISION", "QUESTION", "ARTIFACT"]

AttemptOutcome = Literal[
    "SUBMITTED",
    "COMPLETED",
    "PLANNED",
    "APPROVED",
    "CHANGES_REQUESTED",
    "ASKED",
    "PAUSED",
    "NO_RESULT",
    "FAILED",
    "TIMED_OUT",
    "SILENT",
    "FLOODED",
    "LOST",
    "RATE_LIMITED",
    "OVER_BUDGET",
    "UNUSABLE",
    "STOPPED",
]
AttemptRole = Literal["WORKER", "REVIEWER"]
ProblemKind = Literal["BUDGET", "PROGRAM", "TARGET_RED", "LANDING"]
DigestKind = Literal["LANDED", "FINISHED", "RETURNED", "NOTE", "MEMORY", "HANDOFF", "ADVICE"]
NeedKind = Literal["QUESTION", "PAUSED", "APPROVAL", "ATTEMPTS", "CONFLICT", ProblemKind]

LandingState = Literal["BEGUN", "FINISHED", "ABANDONED"]
ReturnReason = Literal[
    "CHECKS_FAILED", "CHANGES_REQUESTED", "CONFLICT", "FAILED_ON_TARGET", "NOTHING_TO_LAND"
]
ReviewVerdict = Literal["APPROVE", "REQUEST_CHANGES"]
SubmissionState = Literal["OPEN", "RETURNED", "LANDED", "VOID"]
