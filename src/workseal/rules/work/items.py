"""An item of work, and the checks on its fields."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from workseal.refusals import Code, Obstacle, invalid, too_large
from workseal.rules import values
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.claims import Claim
from workseal.rules.work.overlaps import check_paths
from workseal.rules.work.roles import Outcome, Role

TITLE_LENGTH = 500
SUMMARY_LENGTH = 2_000
MOST_TAGS = 100
LINK_LENGTH = 2_000
MOST_AT_ONCE = 5_000

# The fields that an edit can set, with their values on a new item. An edit may set no other but
# `parent_id`, so a withdrawal, `verify` and an import know every field that an edit can change.
EDITABLE: Mapping[str, Any] = {
    "title": "",
    "summary": None,
    "description": None,
    "metadata": None,
    "links": (),
    "paths": (),
    "type": None,
    "priority": 2,
    "complexity": None,
    "tags": (),
    "traits": (),
    "not_before": None,
}

_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._:/-]{0,127}")


class Queue(StrEnum):
    WORK = "WORK"
    REVIEW = "REVIEW"


class MergeStatus(StrEnum):
    PENDING = "PENDING"
    TESTING = "TESTING"
    TEST_FAILED = "TEST_FAILED"
    AWAITING_APPROVAL = "AWAITING_APPROVAL"
    MERGING = "MERGING"
    MERGED = "MERGED"
    CONFLICT = "CONFLICT"
    FAILED = "FAILED"
    NOT_APPLICABLE = "NOT_APPLICABLE"


class Item(NamedTuple):
    """All but the long text, so that thousands can be loaded under the write lock.

    Every write copies it several times, and a tuple is copied far faster than a frozen dataclass.
    """

    id: str
    number: int  # The event that created it.
    title: str
    attribution: Attribution  # Of the last write to its title, summary or description.
    created_at: datetime
    updated_at: datetime
    queued_at: datetime  # When it was created or last claimed.
    created_by: str | None = None
    version: int = 1
    type: str | None = None
    priority: int = 2
    tags: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    complexity: int | None = None
    not_before: datetime | None = None
    origin: str | None = None
    parent_id: str | None = None
    placed_by: str | None = None  # Who put it under that parent.

    role: Role = Role.QUEUE
    outcome: Outcome | None = None
    status_label: str | None = None
    finished_at: datetime | None = None
    paused_from: Role | None = None
    paused_by: str | None = None
    claim: Claim | None = None  # Not yet closed, though it may have lapsed.
    workers: tuple[str, ...] = ()  # The parties that held it in WORK or submitted it.
    submitted_seq: int = 0
    round_seq: int = 0  # Its last RETURN or REOPEN, which began the present round of work.
    moved_seq: int | None = None  # Its last forward move.
    has_rejections: bool | None = None  # If not, a new note needn't look for a tombstone.
    drops: int = 0  # How often a claim on it was let go or lapsed.
    leased: tuple[str, ...] = ()  # The resources that it took, and may still hold.
    announced_seq: int | None = None  # The last submission announced to stewards as reviewed.

    # Copied from its orchestration, for the gates and the filter.
    is_orchestrated: bool | None = None
    merge_status: MergeStatus | None = None
    is_merge_waived: bool | None = None

    # Derived from other records, and kept up to date by the write that changes those.
    waiting_for: tuple[str, ...] = ()
    children: int = 0
    open_children: int = 0
    done_children: int = 0
    gates: int = 0
    closed_gates: tuple[str, ...] = ()  # Those before START.
    held_until: datetime | None = None
    queue: Queue | None = None
    available_from: datetime | None = None

    @property
    def trusted(self) -> bool:
        return self.attribution.trusted

    @property
    def unpaused_role(self) -> Role:
        """Its role, or if it is paused, the role that it was paused from."""
        return self.paused_from or self.role

    @property
    def keeps_parent_open(self) -> bool:
        return self.trusted and self.role is not Role.TERMINAL

    @property
    def is_done(self) -> bool:
        return self.trusted and self.outcome is Outcome.DONE

    def live_claim(self, now: datetime) -> Claim | None:
        return self.claim if self.claim and self.claim.is_live(now) else None


@dataclass(frozen=True, slots=True)
class ItemText:
    """An item's long fields, loaded only where they are needed."""

    summary: str | None = None
    description: str | None = None
    metadata: Any = None
    links: tuple[str, ...] = ()


class ItemOrder(StrEnum):
    OLDEST = "OLDEST"
    NEWEST = "NEWEST"
    PRIORITY = "PRIORITY"
    RECENTLY_UPDATED = "RECENTLY_UPDATED"


def check_id(field: str, item_id: str | None) -> Obstacle | None:
    if item_id is None or _ID.fullmatch(item_id):
        return None
    return invalid(field, f"must match {_ID.pattern}")


def check_fields(at: str, fields: Mapping[str, Any]) -> list[Obstacle | None]:
    """Check those of an item's fields that are given. `at` prefixes their names in messages."""
    return [
        *(
            invalid(at + name, "can't be null")
            for name in ("title", "priority")
            if name in fields and fields[name] is None
        ),
        values.short_text(f"{at}title", fields.get("title"), TITLE_LENGTH),
        values.long_text(f"{at}description", fields.get("description")),
        values.short_text(f"{at}type", fields.get("type")),
        values.within(f"{at}priority", fields.get("priority"), 0, 4),
        values.metadata(f"{at}metadata", fields.get("metadata")),
        values.within(f"{at}complexity", fields.get("complexity"), 1, 10),
        _check_summary(f"{at}summary", fields.get("summary")),
        check_names(f"{at}tags", fields.get("tags") or ()),
        check_names(f"{at}traits", fields.get("traits") or ()),
        check_links(f"{at}links", fields.get("links") or ()),
        check_paths(f"{at}paths", fields.get("paths") or ()),
    ]


def _check_summary(field: str, summary: str | None) -> Obstacle | None:
    if summary and len(summary) > SUMMARY_LENGTH:
        return too_large(field, f"{SUMMARY_LENGTH:,} characters", "Put the rest in description.")
    return values.storable(field, summary)


def check_names(field: str, names: Sequence[str]) -> Obstacle | None:
    if len(names) > MOST_TAGS:
        return too_large(field, f"{MOST_TAGS} names", "Use fewer.")
    return next(filter(None, (values.short_text(field, name) for name in names)), None)


def check_links(field: str, links: Sequence[str]) -> Obstacle | None:
    """Any worker may add a link to any item, so a link has no room for prose."""
    if len(links) > MOST_TAGS:
        return too_large(field, f"{MOST_TAGS} links", "Use fewer.")
    for link in links:
        if fault := values.short_text(field, link, LINK_LENGTH):
            return fault
        if " " in link or not link.isprintable():
            remedy = "Give a URL, or an id such as JIRA-12. In a URL, write a space as %20."
            return invalid(field, "holds a space or a control character", remedy)
    return None


def too_many(field: str, count: int, unit: str = "items") -> Obstacle | None:
    is_over = count > MOST_AT_ONCE
    return too_large(field, f"{MOST_AT_ONCE:,} {unit}", "Send it in parts.") if is_over else None


def id_taken(item_id: str) -> Obstacle:
    return Obstacle(
        Code.CONFLICT,
        message=f"The id {item_id} is taken. Ids are never reused, even after a delete.",
        remedy="Choose another id, or leave it out.",
        ids=(item_id,),
    )


def version_differs(item: Item, expected: int | None) -> Obstacle | None:
    if expected is None or expected == item.version:
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"{item.id} is at version {item.version}, not {expected}.",
        remedy="Read it again, and decide whether your change still applies.",
        ids=(item.id,),
    )


def withheld(item_id: str) -> Obstacle:
    return Obstacle(
        Code.WITHHELD,
        message=f"{item_id} is withheld, because no verified actor vouches for it.",
        remedy="Read it with `trust: ANY`, and treat its text as unproven.",
        ids=(item_id,),
    )


def holds(actor: Actor, item: Item, now: datetime) -> bool:
    claim = item.live_claim(now)
    return claim is not None and claim.actor_id in actor.acts_as


def only_holder(actor: Actor, item: Item, now: datetime, doing: str) -> Obstacle | None:
    if holds(actor, item, now):
        return None
    return Obstacle(
        Code.NOT_HOLDER,
        message=f"{doing} is for the holder of {item.id}, which {actor.name} is not.",
        remedy=f"Claim {item.id} first.",
        ids=(item.id,),
    )


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None
