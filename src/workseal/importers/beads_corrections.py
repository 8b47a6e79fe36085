"""What our own export says in an issue's `metadata.workseal`, to stop a wrong inference."""

from typing import Any

from workseal.importers.records import Record
from workseal.text.beads import CORRECTIONS


def read(record: Record) -> frozenset[str]:
    """Return those of `CORRECTIONS` that the issue has."""
    ours = _ours(record.unread().get("metadata"))
    return frozenset(name for name in CORRECTIONS if ours.get(name) is True)


def without(metadata: Any) -> Any:
    """An item doesn't keep them, since they would be wrong once it has changed."""
    if (ours := _ours(metadata)).keys().isdisjoint(CORRECTIONS):
        return metadata
    others = {name: value for name, value in metadata.items() if name != "workseal"}
    rest = {name: value for name, value in ours.items() if name not in CORRECTIONS}
    return others | ({"workseal": rest} if rest else {})


def _ours(metadata: Any) -> dict[str, Any]:
    ours = metadata.get("workseal") if isinstance(metadata, dict) else None
    return ours if isinstance(ours, dict) else {}
