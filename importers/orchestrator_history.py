"""Task Orchestrator's transitions and leases, as events."""

from workseal.importers.checks import check_event
from workseal.importers.orchestrator_rows import id_in, remark
from workseal.importers.records import Record
from workseal.rules.backlog import ImportedEvent


def transition(row: Record) -> ImportedEvent:
    return _event(row, "transition", item="item_id", actor="actor_id", time="transitioned_at")


def lease(row: Record) -> ImportedEvent:
    return _event(
        row, "lease", item="holder_item_id", actor="acquired_by_actor_id", time="acquired_at"
    )


def open_lease(row: Record) -> tuple[str, str]:
    """Its place, and why it is left out: a lease here is taken by a verified actor's move."""
    held = f"the lease of {id_in(row, 'holder_item_id')} on {row.text('resource_key')}"
    return row.where, f"{held}: claiming the item takes it anew"


def _event(row: Record, kind: str, *, item: str, actor: str, time: str) -> ImportedEvent:
    """The arguments name columns. The rest go into the detail under their own names."""
    item_id, name, said, at = id_in(row, item), row.text(actor), remark(row), row.time(time)
    if at is None:
        raise row.wrong(time, "a time")
    rest = {column: value for column, value in row.unasked().items() if column != "id"}
    # In one zone and at one precision, so that the text sorts as the times do.
    detail = {"at": at.isoformat(timespec="milliseconds"), **rest}
    return check_event(ImportedEvent(row.where, kind, item_id, detail, name, said))
