"""Every declared kind of record. `declaration` explains the fields.

They are saved and exported in this order, so a kind comes after those that its edges point to.
Add a new kind at the end: an older export must still be in order.
"""

from typing import Any

from workseal.records import declaration
from workseal.records.codecs import GATE_CODEC, TASK_STATE_CODEC, codec_for
from workseal.records.declaration import KEEP, REFOLD, Amend, CodeEdge, Edge, RecordKind, Refold
from workseal.rules.code import checks, decisions, landings, submissions
from workseal.rules.events import kinds_about
from workseal.rules.fleet import agents, attempts, orchestration, runners, task_states
from workseal.rules.trust import invitations
from workseal.rules.work import claims, gates, leases, plans

KINDS = declaration.DECLARED  # Import it from here, where it has been filled.

GATES = RecordKind(
    name="gate",
    type=gates.Gate,
    label="Gate",
    key="id",
    events=kinds_about("gate"),
    key_in=lambda event: event.detail["gateId"],
    fold=gates.folded,
    item_edge="GUARDS",
    on_withdrawal=REFOLD,
    on_redaction=REFOLD,
    indexes=["before"],
    own_codec=GATE_CODEC,
)

# Claims and leases are history: they outlive their item, and a withdrawal doesn't change them.
CLAIMS = RecordKind(
    name="claim",
    type=claims.Claim,
    label="Claim",
    key="seq",
    events=kinds_about("claim"),
    key_in=lambda event: event.detail.get("claim", event.seq),
    fold=claims.folded,
    item_edge=None,
    on_withdrawal=KEEP,
    on_redaction=KEEP,
    edges=[Edge("ON", "Item", "item_id"), Edge("BY", "Actor", "actor_id")],
)

LEASES = RecordKind(
    name="lease",
    type=leases.Lease,
    label="Lease",
    key="seq",
    events=kinds_about("lease"),
    key_in=lambda event: event.detail.get("lease", event.seq),
    fold=leases.folded,
    item_edge=None,
    on_withdrawal=KEEP,
    on_redaction=KEEP,
    indexes=["open_resource"],
    own_codec=codec_for(leases.Lease, also_stored=["open_resource", "until"]),
)

PLANS = RecordKind(
    name="plan",
    type=plans.Plan,
    label="Plan",
    key="slug",
    events=kinds_about("plan"),
    key_in=lambda event: event.detail["slug"],
    fold=plans.folded,
    item_edge=None,
    on_withdrawal=Amend(plans.amended),
    on_redaction=Amend(plans.amended),
)

AGENTS = RecordKind(
    name="agent",
    type=agents.Agent,
    label="Agent",
    key="id",
    events=kinds_about("agent"),
    key_in=lambda event: event.detail["id"],
    fold=agents.folded,
    item_edge=None,
    on_withdrawal=Amend(agents.amended),
    on_redaction=Amend(agents.amended),
    edges=[Edge("IS", "Actor", "id"), Edge("REPORTS_TO", "Agent", "manager_id")],
    indexes=["channel_id"],
    exported_by="seq",  # So that a manager is restored before those who report to it.
)

ORCHESTRATIONS = RecordKind(
    name="orchestration",
    type=orchestration.Orchestration,
    label="Orchestration",
    key="item_id",
    events=kinds_about("orchestration"),
    key_in=lambda event: event.item_id,
    fold=orchestration.folded,
    item_edge="OF",
    on_withdrawal=Refold(orchestration.correction),
    on_redaction=REFOLD,
    copy_to_item=orchestration.copied_to,
)

TASK_STATES = RecordKind(
    name="state",
    type=task_states.TaskState,
    label="TaskState",
    key="item_id",
    events=kinds_about("state"),
    key_in=lambda event: event.item_id,
    fold=task_states.folded,
    item_edge="OF",
    on_withdrawal=Refold(task_states.correction),
    on_redaction=REFOLD,
    own_codec=TASK_STATE_CODEC,
)

_BY_AUTHOR = Edge("BY", "Actor", "actor_id")

# A landing outlives its items, since git still has their commits.
LANDINGS = RecordKind(
    name="landing",
    type=landings.Landing,
    label="Landing",
    key="id",
    events=kinds_about("landing"),
    key_in=lambda event: event.detail["landingId"],
    fold=landings.folded,
    item_edge=None,
    on_withdrawal=Amend(landings.amended),
    on_redaction=Amend(landings.amended),
    edges=[_BY_AUTHOR],
    code_edges=[CodeEdge("TESTED", "Commit", "tip")],
    indexes=["state"],
    exported_by="seq",
)

SUBMISSIONS = RecordKind(
    name="submission",
    type=submissions.Submission,
    label="Submission",
    key="id",
    events=kinds_about("submission"),
    key_in=lambda event: event.detail["submissionId"],
    fold=submissions.folded,
    item_edge="FOR",
    on_withdrawal=REFOLD,
    on_redaction=REFOLD,
    edges=[_BY_AUTHOR, Edge("LANDED_IN", "Landing", "landing_id")],
    code_edges=[
        CodeEdge("PINS", "Commit", "commit"),
        CodeEdge("MERGED_AS", "Commit", "merge_commit"),
        CodeEdge("CHANGES", "File", "files"),
        CodeEdge("CONFLICTS_IN", "File", "conflict_files"),
    ],
    indexes=["commit", "merge_commit", "state"],
    exported_by="seq",
)

CHECKS = RecordKind(
    name="check",
    type=checks.Check,
    label="Check",
    key="id",
    events=kinds_about("check"),
    key_in=lambda event: event.detail["checkId"],
    fold=checks.folded,
    item_edge="FOR",
    on_withdrawal=REFOLD,
    on_redaction=REFOLD,
    edges=[_BY_AUTHOR, Edge("CHECKS", "Submission", "submission_id")],
    code_edges=[CodeEdge("TESTED", "Commit", "commit")],
    exported_by="seq",
)

DECISIONS = RecordKind(
    name="decision",
    type=decisions.ReviewDecision,
    label="ReviewDecision",
    key="id",
    events=kinds_about("review"),
    key_in=lambda event: event.detail["decisionId"],
    fold=decisions.folded,
    item_edge="FOR",
    on_withdrawal=REFOLD,
    on_redaction=REFOLD,
    edges=[_BY_AUTHOR, Edge("REVIEWS", "Submission", "submission_id")],
    exported_by="seq",
)

WAIVERS = RecordKind(
    name="waiver",
    type=decisions.Waiver,
    label="Waiver",
    key="id",
    events=kinds_about("waiver"),
    key_in=lambda event: event.detail["waiverId"],
    fold=decisions.folded_waiver,
    item_edge="FOR",
    on_withdrawal=REFOLD,
    on_redaction=REFOLD,
    edges=[_BY_AUTHOR],
    exported_by="seq",
)

ENDORSEMENTS = RecordKind(
    name="endorsement",
    type=landings.Endorsement,
    label="Endorsement",
    key="id",
    events=kinds_about("commit"),
    key_in=lambda event: f"e-{event.seq}",
    fold=landings.folded_endorsement,
    item_edge=None,
    on_withdrawal=Amend(lambda _, event: landings.endorsed(event)),
    on_redaction=KEEP,
    edges=[_BY_AUTHOR],
    code_edges=[CodeEdge("ENDORSES", "Commit", "commit")],
    exported_by="seq",
)

INVITATIONS = RecordKind(
    name="invitation",
    type=invitations.Invitation,
    label="Invitation",
    key="name",
    events=kinds_about("invitation"),
    key_in=lambda event: event.detail["name"],
    fold=invitations.folded,
    item_edge=None,
    on_withdrawal=Amend(invitations.amended),
    on_redaction=KEEP,
)

# An attempt outlives its item, so that deleting that gives back no attempts and no money.
ATTEMPTS = RecordKind(
    name="attempt",
    type=attempts.Attempt,
    label="Attempt",
    key="id",
    events=kinds_about("attempt"),
    key_in=lambda event: event.detail["attemptId"],
    fold=attempts.folded,
    item_edge=None,
    on_withdrawal=Amend(attempts.amended),
    on_redaction=Amend(attempts.amended),
    edges=[Edge("ON", "Item", "item_id"), Edge("RAN", "Actor", "agent_id"), _BY_AUTHOR],
    indexes=["item_id", "is_open", "until"],
    exported_by="seq",
    own_codec=codec_for(attempts.Attempt, also_stored=["is_open", "is_counted", "until"]),
)

RUNNERS = RecordKind(
    name="runner",
    type=runners.Runner,
    label="Runner",
    key="id",
    events=kinds_about("runner"),
    key_in=lambda event: event.detail["id"],
    fold=runners.folded,
    item_edge=None,
    on_withdrawal=Amend(runners.amended),
    on_redaction=Amend(runners.amended),
    edges=[Edge("IS", "Actor", "id")],
    indexes=["is_for_a_person"],
    own_codec=codec_for(runners.Runner, also_stored=["is_for_a_person"]),
)

GATES_BY_ITEM = GATES.by("item_id")
OPEN_LEASES = LEASES.by("open_resource")
AGENTS_BY_CHANNEL = AGENTS.by("channel_id")
ATTEMPTS_BY_ITEM = ATTEMPTS.by("item_id")


def kind_called(name: str) -> RecordKind[Any] | None:
    return next((kind for kind in KINDS if kind.name == name), None)


def kinds_of_items() -> list[RecordKind[Any]]:
    """The kinds whose records belong to an item."""
    return [kind for kind in KINDS if kind.item_edge]


def export_order() -> list[str]:
    """The log comes first, so that `verify` can check each other record as it arrives."""
    return [*declaration.CORE, *(kind.name for kind in KINDS)]
