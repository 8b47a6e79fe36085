"""What blocks an item, and its place in the ready queue. The gates read the same `Blockage`."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from workseal.rules.work.filters import ItemFilter, parts_of
from workseal.rules.work.items import Item, Queue
from workseal.rules.work.roles import Role

EARLIEST = datetime.min.replace(tzinfo=UTC)
LATEST = datetime.max.replace(tzinfo=UTC)

_PRIORITY_SHIFT = 59
ALL_RANKS = (0, 2**63 - 1)

_QUEUES = {Role.QUEUE: Queue.WORK, Role.WORK: Queue.WORK, Role.REVIEW: Queue.REVIEW}


@dataclass(frozen=True, slots=True)
class Blockage:
    """The blockers, pauses, gates and deferral that stop an item, its own or inherited."""

    blockers: tuple[str, ...] = ()
    paused: tuple[str, ...] = ()
    gates: tuple[str, ...] = ()
    deferral: tuple[datetime, str] | None = None  # The latest notBefore, and whose it is.

    @property
    def needs_a_write(self) -> bool:
        """Whether it can end only by a change. A deferral ends by the clock."""
        return bool(self.blockers or self.paused or self.gates)


NO_BLOCKAGE = Blockage()


def blockage_of(item: Item, from_above: Blockage) -> Blockage:
    if not (item.waiting_for or item.closed_gates or item.not_before):
        return from_above
    deferrals = (from_above.deferral, (item.not_before, item.id) if item.not_before else None)
    return replace(
        from_above,
        blockers=item.waiting_for + from_above.blockers,
        gates=item.closed_gates + from_above.gates,
        deferral=max(filter(None, deferrals), default=None),
    )


def passed_down(item: Item, from_above: Blockage) -> Blockage:
    """What an item's children inherit.

    A finished item passes nothing down. An unverified one passes on only what it inherited.
    """
    if item.role is Role.TERMINAL:
        return NO_BLOCKAGE
    if not item.trusted:
        return from_above
    blockage = blockage_of(item, from_above)
    return (
        replace(blockage, paused=(item.id, *blockage.paused))
        if item.role is Role.BLOCKED
        else blockage
    )


def placed(item: Item, blockage: Blockage) -> Item:
    """The item with `queue`, `available_from` and `held_until` worked out."""
    held_until = _held_until(item, blockage)
    queue, available_from = _QUEUES.get(item.role), None
    lapses_at = item.claim.expires_at if item.claim else EARLIEST
    if queue is None or lapses_at is None or item.open_children or blockage.needs_a_write:
        queue = None
    else:
        available_from = max(lapses_at, held_until or EARLIEST)
    if (queue, available_from, held_until) == (item.queue, item.available_from, item.held_until):
        return item
    return item._replace(queue=queue, available_from=available_from, held_until=held_until)


def _held_until(item: Item, blockage: Blockage) -> datetime | None:
    if item.role is Role.TERMINAL:
        return None
    if item.role is Role.BLOCKED or blockage.needs_a_write:
        return LATEST
    return blockage.deferral[0] if blockage.deferral else None


def is_available(item: Item, now: datetime) -> bool:
    """Whether it can be claimed now, for work or for review."""
    return item.available_from is not None and item.available_from <= now


def is_ready(item: Item, now: datetime) -> bool:
    return item.queue is Queue.WORK and is_available(item, now)


def rank(item: Item) -> int | None:
    """Priority, then the time it was created or last claimed, as one integer to index."""
    if item.queue is None:
        return None
    waited_from = (item.queued_at - EARLIEST) // timedelta(microseconds=1)
    return (item.priority << _PRIORITY_SHIFT) + waited_from


def ranks_of(priority: int) -> tuple[int, int] | None:
    """The lowest rank of this priority, and that of the next. None if no rank could hold it."""
    low, high = priority << _PRIORITY_SHIFT, (priority + 1) << _PRIORITY_SHIFT
    return (low, high) if low >= ALL_RANKS[0] and high <= ALL_RANKS[1] else None


def queues_for(wanted: ItemFilter | None) -> list[Queue]:
    """Items in REVIEW are offered only to a caller who asks for them."""
    roles = wanted.roles if wanted else None
    if roles is None:
        inner = (role for part in parts_of(wanted, negated_too=False) for role in part.roles or ())
        roles = (Role.WORK, *inner)
    return sorted({_QUEUES[role] for role in roles if role in _QUEUES})
