"""Task Orchestrator's rows as items and notes."""

import json
from typing import Any

from workseal.importers.orchestrator_rows import ROLES, id_in, remark
from workseal.importers.reading import Omissions
from workseal.importers.records import Record
from workseal.rules.backlog import ImportedItem, ImportedNote
from workseal.rules.roles import Outcome, Role

_PRIORITIES = {"high": 1, "medium": 2, "low": 3}
_BOOKKEEPING = ("root_id", "depth", "version", "claimed_at", "original_claimed_at")


def read(row: Record, omissions: Omissions) -> ImportedItem:
    item_id, title = id_in(row, "id"), row.text("title")
    role, label = row.choice("role", ROLES), row.text("status_label")
    if title is None:
        raise row.wrong("title", "text")
    if role is None:
        raise row.wrong("role", "a role")
    # It has no outcomes, but no configuration can change the label that cancelling leaves.
    outcome = Outcome.CANCELLED if label == "cancelled" else Outcome.DONE
    moved_at, previous_role = row.time("role_changed_at"), row.choice("previous_role", ROLES)
    properties = _properties(row)
    traits = tuple(dict.fromkeys(properties.texts("traits")))
    tags = (tag.strip() for tag in (row.text("tags") or "").split(","))
    _report_claim(item_id, row, omissions)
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
        traits=traits,
        role=role,
        outcome=outcome if role is Role.TERMINAL else None,
        status_label=label,
        paused_from=previous_role if role is Role.BLOCKED else None,
        parent_id=id_in(row, "parent_id") if row.value("parent_id") else None,
        created_at=row.time("created_at"),
        updated_at=row.time("modified_at"),
        finished_at=moved_at if role is Role.TERMINAL else None,
        metadata=_metadata(row, properties),  # Last, as it takes what nothing above did.
    )


def note(row: Record) -> ImportedNote:
    """Writing a key again overwrote its body, so the text dates from `modified_at`."""
    return ImportedNote(
        body=row.text("body") or "",
        key=row.text("key"),
        claimed_name=row.text("actor_id"),
        created_at=row.time("modified_at") or row.time("created_at"),
        remark=remark(row),
    )


def _properties(row: Record) -> Record:
    """Any text was allowed there, though only an object's `traits` meant anything."""
    text = row.text("properties")
    try:
        parsed = json.loads(text or "{}")
    except (ValueError, RecursionError):
        parsed = None
    return Record(row.where, parsed if isinstance(parsed, dict) else {"text": text}, "properties.")


def _report_claim(item_id: str, row: Record, omissions: Omissions) -> None:
    holder, until = row.text("claimed_by"), row.time("claim_expires_at")
    if holder:
        claim = f"the claim of {holder} on {item_id}"
        claim += f", until {until:%Y-%m-%dT%H:%M:%SZ}" if until else ""
        omissions.skip(row.where, f"{claim}: the item comes in unclaimed")


def _metadata(row: Record, properties: Record) -> dict[str, Any] | None:
    more = {
        "requires_verification": row.flag("requires_verification"),
        "properties": properties.unasked(),
    }
    kept = {name: value for name, value in row.unasked().items() if name not in _BOOKKEEPING}
    return kept | {name: value for name, value in more.items() if value} or None
