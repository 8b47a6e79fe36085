"""Who wrote something, and how far that is proven."""

from workseal.client import Attribution


def author(by: Attribution) -> str:
    """Return the author's name and, in brackets, how far it is proven."""
    if by.actor_name is not None:
        return f"{by.actor_name} [{_trust_marks(by)}]"
    claimed = f", claiming to be {by.claimed_name!r}" if by.claimed_name else ""
    return f"unknown [{_trust_marks(by)}{claimed}]"


def trust_prefix(by: Attribution) -> str:
    """Return a mark such as `[UNCHECKED] ` to put before text, unless it is simply verified."""
    marks = _trust_marks(by)
    return "" if marks == "VERIFIED" else f"[{marks}] "


def _trust_marks(by: Attribution) -> str:
    marks = [
        by.verdict,
        by.stale_key_seconds is not None and f"on a key cached {by.stale_key_seconds:,} s before",
        by.withdrawn and "withdrawn",
        by.endorser_name and f"endorsed by {by.endorser_name}",
    ]
    return ", ".join(mark for mark in marks if isinstance(mark, str))
