"""Status labels: the word that a workspace shows for an item's last move."""

from workseal.rules.config import Config
from workseal.rules.roles import Trigger

_DEFAULTS = {"start": "in-progress", "complete": "done", "cascade": "done", "block": "blocked"}


def label_after(
    trigger: Trigger, before: str | None, config: Config, is_cascade: bool
) -> str | None:
    """A move with no label clears it, but for a pause. Configured labels replace all defaults."""
    labels = _DEFAULTS if config.status_labels is None else config.status_labels
    match trigger:
        case Trigger.CANCEL:
            return "cancelled"
        case Trigger.BLOCK:
            return labels.get("block") or before
        case Trigger.COMPLETE if is_cascade:
            return labels.get("cascade", labels.get("complete"))
        case Trigger.REOPEN if is_cascade:  # It goes back to WORK, not to QUEUE.
            return labels.get("start")
        case Trigger.SUBMIT | Trigger.RETURN:  # Task Orchestrator's `start` covers these too.
            return labels.get(trigger.lower(), labels.get("start"))
        case _:
            return labels.get(trigger.lower())
