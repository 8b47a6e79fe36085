"""Task Orchestrator's rows as items and notes."""

from typing import Any

from workseal.importers.orchestrator_tables import ROLES, id_in, remark
from workseal.importers.reading import Diagnostics
from workseal.importers.records import Record
from workseal.rules.imports.backlog import ImportedItem, ImportedNote
from workseal.rules.work.roles import Outcome, Role

_PRIORITIES = {"high": 1, "medium": 2, "low": 3}
_BOOKKEEPING = (
    *("root_id", "depth", "version", "claimed_at", "original_claimed_at", "claim_assignment_id"),
    *("pinned_server_cfg", "pinned_root_cfg", "pinned_schema_layer", "pinned_at", "blocked_ref"),
)


def read(row: Record, traits: list[str], diagnostics: Diagnostics) -> ImportedItem:
    """Turn a row into an item. Traits are in `traits`, or before 4.0 in the row's `properties`."""
    item_id, title = id_in(row, "id"), row.text("title")
    role, label = row.choice("role", ROLES), row.text("status_label")
    if title is None:
        raise row.invalid("title", "text")
    if role is None and row.word("lifecycle") == "none":
        # A reference page. It is made finished, so that it is never offered and blocks nothing.
        role, label = Role.TERMINAL, "reference"
    if role is None:
        raise row.invalid("role", "a role")
    # Task Orchestrator has no outcomes, but cancelling always leaves this label.
    outcome = Outcome.CANCELLED if label == "cancelled" else Outcome.DONE
    moved_at, previous_role = row.time("role_changed_at"), row.choice("previous_role", ROLES)
    properties = row.embedded("properties")
    tags = (tag.strip() for tag in (row.text("tags") or "").split(","))
    _report_claim(item_id, row, diagnostics)
    return ImportedItem(
        where=row.where,
        id=item_id,
        title=title,
        summary=row.text("summary"),
        description=row.text("description"),
        type=row.text("type"),
        priority=row.choice("priority", _PRIORITIES) or _PRIORITIES["medium"],
        complexity=row.number("complexity"),
        tags=tuple(dict.fromkeys(filter(None, tags))),
        traits=tuple(dict.fromkeys([*traits, *properties.texts("traits")])),
        role=role,
        outcome=outcome if role is Role.TERMINAL else None,
        status_label=label,
        paused_from=previous_role if role is Role.BLOCKED else None,
        parent_id=id_in(row, "parent_id") if row.value("parent_id") else None,
        created_at=row.time("created_at"),
        updated_at=row.time("modified_at"),
        finished_at=moved_at if role is Role.TERMINAL else None,
        # Last, since it takes every column that is still unread.
        metadata=_metadata(row, properties, diagnostics),
    )


def note(row: Record) -> ImportedNote:
    """Turn a row into a note.

    Rewriting a key overwrote its body, so it dates from `modified_at`.
    """
    return ImportedNote(
        body=row.text("body") or "",
        key=row.text("key"),
        claimed_name=row.text("actor_id"),
        created_at=row.time("modified_at") or row.time("created_at"),
        remark=remark(row),
    )


def decision(row: Record) -> ImportedNote:
    """Turn a request for a decision, with its answer if it has one, into a comment."""
    parts = {
        f"Decision request ({row.word('status')})": row.text("question"),
        "Context": row.text("context"),
        "Options": row.text("options"),
        "Recommended": row.text("recommended"),
        "Chosen": row.text("answer_option"),
        "Answer": row.text("answer_text"),
        "Because": row.text("answer_rationale"),
        "Answered by": row.text("answered_by_id"),
    }
    return ImportedNote(
        body="\n".join(f"{name}: {text}" for name, text in parts.items() if text),
        claimed_name=row.text("raised_by_id") or "unknown",
        created_at=row.time("answered_at") or row.time("raised_at"),
    )


def _report_claim(item_id: str, row: Record, diagnostics: Diagnostics) -> None:
    holder, until = row.text("claimed_by"), row.time("claim_expires_at")
    if holder:
        claim = f"the claim of {holder} on {item_id}"
        claim += f", until {until:%Y-%m-%dT%H:%M:%SZ}" if until else ""
        diagnostics.skip(row.where, f"{claim}: the item comes in unclaimed")


def _metadata(row: Record, properties: Record, diagnostics: Diagnostics) -> dict[str, Any] | None:
    more = {
        "requires_verification": row.flag("requires_verification"),
        "properties": properties.unread(),
    }
    kept = {name: value for name, value in row.unread().items() if name not in _BOOKKEEPING}
    diagnostics.metadata_fields.update(kept.keys() - {"metadata"})
    return kept | {name: value for name, value in more.items() if value} or None
