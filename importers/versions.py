"""A merge can leave several records with one id."""

from datetime import UTC, datetime

from workseal.importers.reading import Omissions
from workseal.importers.records import Record

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Latest:
    """For each id the record that was updated last, or else that comes later in the file."""

    def __init__(self, time_field: str, omissions: Omissions) -> None:
        self._time_field = time_field
        self._omissions = omissions
        self.records: dict[str, Record] = {}

    def offer(self, item_id: str, record: Record) -> None:
        self._updated_at(record)  # A bad time must refuse this record before it displaces another.
        if earlier := self.records.pop(item_id, None):
            loser, record = sorted((earlier, record), key=self._updated_at)
            self._omissions.skip(loser.where, "the file has a later version of this item")
        self.records[item_id] = record

    def _updated_at(self, record: Record) -> datetime:
        return record.time(self._time_field) or _LONG_AGO
