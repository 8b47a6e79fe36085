"""An item's roles, and the moves between them."""

from enum import StrEnum


class Role(StrEnum):
    QUEUE = "QUEUE"
    WORK = "WORK"
    REVIEW = "REVIEW"
    BLOCKED = "BLOCKED"
    TERMINAL = "TERMINAL"


class Outcome(StrEnum):
    DONE = "DONE"
    CANCELLED = "CANCELLED"


class Trigger(StrEnum):
    START = "START"
    SUBMIT = "SUBMIT"
    RETURN = "RETURN"
    COMPLETE = "COMPLETE"
    BLOCK = "BLOCK"
    RESUME = "RESUME"
    CANCEL = "CANCEL"
    REOPEN = "REOPEN"


ACTIVE = (Role.QUEUE, Role.WORK, Role.REVIEW)
PROGRESS = (*ACTIVE, Role.TERMINAL)
FORWARD = (Trigger.START, Trigger.SUBMIT, Trigger.COMPLETE)
BACKWARD = (Trigger.RETURN, Trigger.REOPEN)  # Each begins a new round of work.

SOURCES: dict[Trigger, tuple[Role, ...]] = {
    Trigger.START: (Role.QUEUE,),
    Trigger.SUBMIT: (Role.WORK,),
    Trigger.RETURN: (Role.REVIEW,),
    Trigger.COMPLETE: ACTIVE,
    Trigger.BLOCK: ACTIVE,
    Trigger.RESUME: (Role.BLOCKED,),
    Trigger.CANCEL: (*ACTIVE, Role.BLOCKED),
    Trigger.REOPEN: (Role.TERMINAL,),
}

# RESUME is absent: it returns to the role that the item was paused from.
TARGETS: dict[Trigger, Role] = {
    Trigger.START: Role.WORK,
    Trigger.SUBMIT: Role.REVIEW,
    Trigger.RETURN: Role.WORK,
    Trigger.COMPLETE: Role.TERMINAL,
    Trigger.BLOCK: Role.BLOCKED,
    Trigger.CANCEL: Role.TERMINAL,
    Trigger.REOPEN: Role.QUEUE,
}


def triggers_from(role: Role) -> list[Trigger]:
    return [trigger for trigger, sources in SOURCES.items() if role in sources]


def passed(role: Role, trigger: Trigger) -> tuple[Role, ...]:
    """The roles that a forward move leaves or skips."""
    return PROGRESS[PROGRESS.index(role) : PROGRESS.index(TARGETS[trigger])]


def has_reached(role: Role, threshold: Role) -> bool:
    """A paused item has reached nothing."""
    return role is not Role.BLOCKED and PROGRESS.index(role) >= PROGRESS.index(threshold)
