"""Inbox notes: advice from one item to another.

A note and its acknowledgement are each one event of the log. So neither can change, "unread" is
worked out from them, and withdrawing an acknowledgement makes the note unread again.
"""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from workseal.refusals import Code, Obstacle, invalid, too_large
from workseal.rules import values
from workseal.rules.documents import document
from workseal.text.hashes import is_hash

BODY_BYTES = 8 * 1024


class AcknowledgeMode(StrEnum):
    EXPLICIT = "EXPLICIT"
    AUTO = "AUTO"


class Dirty(StrEnum):
    YES = "YES"
    NO = "NO"
    UNKNOWN = "UNKNOWN"


@document
@dataclass(frozen=True, slots=True)
class Provenance:
    """The sender's claim about the recipient's checkout."""

    base: str  # A full commit id; "none" with no repository, and "unknown" with no commits.
    base_branch: str | None = None
    base_mergebase: str | None = None
    dirty: Dirty | None = None
    host: str | None = None
    migrated: bool = False
    claimed_at: datetime | None = None


def check_body(body: str) -> Obstacle | None:
    if len(body.encode(errors="surrogatepass")) > BODY_BYTES:
        return too_large("input.body", "8 KiB", "Put the rest in a note, and point to it.")
    return (
        values.storable("input.body", body) if body.strip() else invalid("input.body", "is blank")
    )


def check_provenance(given: Provenance) -> list[Obstacle | None]:
    is_real = is_hash(given.base)
    faults = {
        "base must be a full commit id in lower case, `none` or `unknown`": not is_real
        and given.base not in ("none", "unknown"),
        "baseBranch goes with a commit id, and only with one": is_real
        != (given.base_branch is not None),
        "baseMergebase must be a full commit id, and base one too": given.base_mergebase is not None
        and not (is_real and is_hash(given.base_mergebase)),
        "claimedAt goes with migrated, and only with it": given.migrated
        != (given.claimed_at is not None),
        **(_unmeasured(given) if given.migrated else _measured(given)),
    }
    return [
        values.short_text("input.provenance.baseBranch", given.base_branch, 255),
        values.short_text("input.provenance.host", given.host, 255),
        *(invalid("input.provenance:", fault) for fault, applies in faults.items() if applies),
    ]


def _unmeasured(given: Provenance) -> dict[str, bool]:
    return {"a migrated note has no dirty or host": (given.dirty, given.host) != (None, None)}


def _measured(given: Provenance) -> dict[str, bool]:
    is_unknown = given.dirty is Dirty.UNKNOWN
    return {
        "dirty is needed, and is UNKNOWN exactly when base is `none`": given.dirty is None
        or is_unknown != (given.base == "none"),
        "host is needed, with no white space": not re.fullmatch(r"\S+", given.host or ""),
    }


def not_enrolled_there(workspace: str) -> Obstacle:
    message = f"The caller is not enrolled in the sender's workspace, {workspace}."
    return Obstacle(Code.FORBIDDEN, message, "Enrol it in both.", (workspace,))
