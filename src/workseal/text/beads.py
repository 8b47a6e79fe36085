"""The words of a Beads file, which the importer reads and the export writes."""

import re

# An issue's fields, each with the other names that files give it.
FIELDS: dict[str, tuple[str, ...]] = {
    "id": (),
    "title": (),
    "description": ("body", "desc"),
    "status": ("state",),
    "priority": (),
    "issue_type": ("type",),
    "labels": ("tags",),
    "design": (),
    "acceptance_criteria": ("acceptance",),
    "notes": (),
    "close_reason": ("closed_reason", "resolution"),
    "comments": (),
    "created_at": ("created",),
    "updated_at": ("updated",),
    "closed_at": ("completed_at",),
    "defer_until": ("deferred_until",),
    "is_template": (),
    "wisp_plane": (),
    "dependencies": ("deps",),
    "blocked_by": ("blockers", "depends_on"),
    "blocks": (),
    "parent": ("parent_id",),
    "children": (),
    "duplicate_of": (),
    "superseded_by": (),
}
NOTE_FIELDS = ("design", "acceptance_criteria", "notes", "close_reason")

# The role that each status gives.
ROLES = {
    "open": "QUEUE",
    "in_progress": "WORK",
    "hooked": "WORK",
    "blocked": "BLOCKED",
    "deferred": "BLOCKED",
    "closed": "TERMINAL",
    "pinned": "TERMINAL",
    # Beads has none of these, but files that were written by hand do.
    "done": "TERMINAL",
    "completed": "TERMINAL",
    "cancelled": "TERMINAL",
    "canceled": "TERMINAL",
    "duplicate": "TERMINAL",
}

# Beads also keeps mail, templates and its agents' own state as issues. Nobody should claim those.
NOT_WORK_FLAGS = ("ephemeral", "wisp", "wisp_plane", "is_template", "pinned")
NOT_WORK_TYPES = ("gate", "merge-request", "message", "agent", "role", "rig")

# The edges by which an import takes a closed issue for cancelled.
REPLACING = ("duplicates", "supersedes")
# The id of a child, such as `e-1.1`, with its parent's.
DOTTED = re.compile(r"(.+)\.[0-9]+")
# An export sets these to true in `metadata.workseal`, where an import would infer the opposite.
CORRECTIONS = ("is_done", "is_work", "is_top_level")

# How a status or a close reason begins if the work was dropped. "Duplicate rows fixed" was done.
_DROPPED = re.compile(
    r"\W*(\w+ as )?(an? )?"
    r"(dup(e|licate)?|superseded|cancell?ed|obsolete|not[ _-]planned|won.?t[ _-]?(fix|do))"
    r"(\s*$|\s*[:;,.(\u2013\u2014]|\s+(-|(of|by|as|because)\b))",
    re.IGNORECASE,
)


def says_dropped(reason: str) -> bool:
    """Say whether a reason for closing tells that the work was not done."""
    return _DROPPED.match(reason) is not None


def role_of(status: str, *, has_date: bool) -> str:
    """A dated deferral ends by the clock. One with no date is a pause, like any unknown status."""
    return "QUEUE" if status == "deferred" and has_date else ROLES.get(status, "BLOCKED")
