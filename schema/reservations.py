"""The fields that claims and leases share. Either may have lapsed with no write."""

from datetime import datetime
from typing import Any

from workseal.rules.work.claims import HoldEnd, Reservation
from workseal.schema.context import Info, reader
from workseal.schema.declare import field


def ended_at() -> Any:
    def resolve(root: Reservation, info: Info) -> datetime | None:
        """Null while it is live."""
        return root.as_of(reader(info).view.now).ended_at

    return field(datetime | None)(resolve)


def end() -> Any:
    def resolve(root: Reservation, info: Info) -> HoldEnd | None:
        """How it ended. Null while it is live."""
        return root.as_of(reader(info).view.now).end

    return field(HoldEnd | None)(resolve)
