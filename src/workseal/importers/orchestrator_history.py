"""Task Orchestrator's transitions and leases, as events."""

import re

from workseal.importers.checks import check_event
from workseal.importers.orchestrator_tables import Tables, id_in, remark
from workseal.importers.records import Record
from workseal.rules.imports.backlog import ImportedEvent

_MOVED_COLUMNS = {
    "item_id": "entity_id",
    "transitioned_at": "occurred_at",
    "actor_id": "principal_id",
    "actor_kind": "principal_kind",
    "verification_status": "proof_status",
    "seat": "seat",
}
_NOT_KEPT = ("id", "backfilled", "actor_proof_sha256", "actor_proof_claims")


def read(tables: Tables) -> list[ImportedEvent]:
    """Return the history. If both `role_transitions` and `events` have the moves, use the first."""
    logged = tables.read("events", _logged_transition)
    if others := sum(event is None for event in logged):
        reason = f"{others:,} events that are not transitions: their outcome is in the items"
        tables.diagnostics.skip("events", reason)
    events = tables.read("role_transitions", _transition) or list(filter(None, logged))
    events += tables.read("resource_lease_history", _lease)
    return sorted(events, key=lambda event: event.detail["at"])


def _logged_transition(row: Record) -> ImportedEvent | None:
    """Version 4.0 keeps in an event's `data` what were the columns of `role_transitions`."""
    if row.word("type") != "item.transitioned":
        return None
    data = row.embedded("data").unread()
    fields = {re.sub("(?=[A-Z])", "_", name).lower(): value for name, value in data.items()}
    fields["verification_verifier"] = fields.pop("verifier", None)
    fields |= {column: row.value(name) for column, name in _MOVED_COLUMNS.items()}
    return _transition(Record(row.where, fields))


def _transition(row: Record) -> ImportedEvent:
    return _event(row, "transition", item="item_id", actor="actor_id", time="transitioned_at")


def _lease(row: Record) -> ImportedEvent:
    return _event(
        row, "lease", item="holder_item_id", actor="acquired_by_actor_id", time="acquired_at"
    )


def open_lease(row: Record) -> tuple[str, str]:
    """Return a live lease's place, and why it is skipped: only a verified move takes one here."""
    held = f"the lease of {id_in(row, 'holder_item_id')} on {row.text('resource_key')}"
    return row.where, f"{held}: claiming the item takes it anew"


def _event(row: Record, kind: str, *, item: str, actor: str, time: str) -> ImportedEvent:
    """Make an event of a row. `item`, `actor` and `time` name columns, and the rest are detail."""
    item_id, name, said, at = id_in(row, item), row.text(actor), remark(row), row.time(time)
    if at is None:
        raise row.invalid(time, "a time")
    rest = {column: value for column, value in row.unread().items() if column not in _NOT_KEPT}
    # In one zone and at one precision, so that the text sorts as the times do.
    detail = {"at": at.isoformat(timespec="milliseconds"), **rest}
    return check_event(ImportedEvent(row.where, kind, item_id, detail, name, said))
