"""Memories, and what `recall` finds."""

from collections.abc import Iterable, Iterator

from workseal.client import BriefedAttempt, Memory, Recollection
from workseal.render.attempts import attempt_line
from workseal.render.trust import author
from workseal.render.words import timestamp
from workseal.render.work import note_lines, review_lines
from workseal.text.quoting import QUOTE, quoted

NOTHING_RECALLED = "No memory or note has any of those words."


def memory_heading(memory: Memory) -> str:
    key = f" {memory.key!r}" if memory.key else ""
    parts = [
        f"Memory {memory.id}{key} by {author(memory.attribution)}",
        timestamp(memory.attribution.at),
        memory.under and f"for all under {memory.under}",
        memory.learnt_on and f"learnt on {memory.learnt_on}",
        memory.valid_from and f"valid from {timestamp(memory.valid_from)}",
        memory.valid_until and f"valid until {timestamp(memory.valid_until)}",
        memory.is_pinned and "pinned",
        memory.is_stale and "stale: its files have changed since",
        memory.awaits_approval and "awaits approval",
        memory.superseded_by_id and f"superseded by {memory.superseded_by_id}",
        memory.redacted and "redacted",
    ]
    return ", ".join(part for part in parts if isinstance(part, str))


def memory_lines(memory: Memory) -> Iterator[str]:
    yield memory_heading(memory)
    if memory.paths:
        yield f"paths {QUOTE}{', '.join(memory.paths)}"
    if not memory.redacted:
        yield from quoted(memory.body)
    yield from review_lines(memory.review)
    if memory.forgotten:
        yield f"Forgotten  {QUOTE}{memory.forgotten['reason']}"


def remembered_line(memory: Memory) -> str:
    older = f", superseding {memory.supersedes_id}" if memory.supersedes_id else ""
    waits = " Briefings get it once a maintainer approves it." * memory.awaits_approval
    return f"Remembered as {memory.id}{older}.{waits}"


def recollection_lines(found: Recollection) -> Iterator[str]:
    if found.memory:
        yield from memory_lines(found.memory)
    elif found.note:
        yield from note_lines(found.note, with_item=True)


def briefed_lines(attempts: Iterable[BriefedAttempt]) -> Iterator[str]:
    for attempt in attempts:
        landed = f"landed in {attempt.landed_commit}" if attempt.landed_commit else "not landed"
        yield f"  {attempt.item_id}  {landed}  {attempt_line(attempt)}"
