"""The columns that several of Task Orchestrator's tables have."""

from workseal.importers.checks import is_id
from workseal.importers.records import Record
from workseal.rules.work.roles import Role

ROLES = {role.lower(): role for role in Role}

_OLD_VERDICTS = {"unverified": "absent", "failed": "rejected"}


def id_in(row: Record, column: str) -> str:
    text = row.text(column)
    if text is None or not is_id(text):
        raise row.wrong(column, "a UUID")
    return text


def remark(row: Record) -> str | None:
    """What it made of the row's actor. Its proofs covered no text, so this proves nothing."""
    verdict = row.word("verification_status")
    said = {
        "verdict": verdict and _OLD_VERDICTS.get(verdict, verdict),
        "verifier": row.text("verification_verifier"),
        "reason": row.text("verification_reason"),
        "kind": row.text("actor_kind"),
        "parent": row.text("actor_parent"),
    }
    parts = ", ".join(f"{name} {text[:500]}" for name, text in said.items() if text)
    return f"Task Orchestrator recorded: {parts}" if parts else None
