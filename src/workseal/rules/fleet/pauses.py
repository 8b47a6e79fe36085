"""Pauses that wait for a person, and the answer that ends one.

The answer is a host's note in the item's protected state. The question stays in the event that
paused the item, which the note's id names. So the agent's words never pass for the host's, and a
withdrawal or a redaction has no copy to miss.
"""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from workseal.refusals import Obstacle
from workseal.rules import values
from workseal.rules.events import Event, EventKind
from workseal.rules.fleet.task_states import Authority, Source, StateCategory, StateNote

TEXT_LENGTH = 2_000  # That of a note of protected state.


class PauseCause(StrEnum):
    QUESTION = "QUESTION"
    ATTEMPTS = "ATTEMPTS"


def check_text(field: str, text: str) -> Obstacle | None:
    return values.short_text(field, text, TEXT_LENGTH)


def cause_in(move: Mapping[str, Any]) -> PauseCause | None:
    cause = move.get("pausedFor")
    return PauseCause(cause) if cause else None


def is_question_on(event: Event, item_id: str) -> bool:
    is_move = event.kind == EventKind.ITEM_ADVANCED and event.item_id == item_id
    return is_move and cause_in(event.detail) is PauseCause.QUESTION


def answer_note(text: str, paused_seq: int) -> StateNote:
    return StateNote(
        id=f"answer-{paused_seq}",
        category=StateCategory.DECISION,
        text=text,
        authority=Authority.HOST,
        source=Source("A person's answer"),
    )


def answered_by(note: StateNote) -> int | None:
    """The event of the pause that this note answers, if it is an answer."""
    named = re.match(r"answer-([0-9]{1,15})\b", note.id)
    return int(named[1]) if named and note.authority is Authority.HOST else None
