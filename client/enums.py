"""The API's enums, as the strings that they are on the wire."""

from typing import Literal

Access = Literal["READ", "WORK", "MAINTAIN", "OWN"]
ActorKind = Literal["PERSON", "AGENT", "HOST"]
Binding = Literal["TOKEN", "REQUEST"]
Decision = Literal["APPROVE", "REJECT"]
DependencyKind = Literal["BLOCKS", "RELATES_TO", "DISCOVERED_FROM", "DUPLICATES", "SUPERSEDES"]
Direction = Literal["IN", "OUT"]
GateKind = Literal["APPROVAL", "EXTERNAL"]
HoldEnd = Literal["RELEASED", "EXPIRED", "FINISHED", "FORCED"]
ItemOrder = Literal["OLDEST", "NEWEST", "PRIORITY", "RECENTLY_UPDATED"]
Outcome = Literal["DONE", "CANCELLED"]
Role = Literal["QUEUE", "WORK", "REVIEW", "BLOCKED", "TERMINAL"]
Trigger = Literal["START", "SUBMIT", "RETURN", "COMPLETE", "BLOCK", "RESUME", "CANCEL", "REOPEN"]
Trust = Literal["ANY", "VERIFIED", "APPROVED"]
Verdict = Literal["ABSENT", "UNCHECKED", "VERIFIED", "REJECTED", "UNAVAILABLE"]
Way = Literal["BLOCKERS", "DEPENDENTS", "ANCESTORS", "DESCENDANTS"]
