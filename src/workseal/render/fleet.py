"""Inbox notes, messages, and an item's orchestration."""

from collections.abc import Iterator

from workseal.client import (
    InboxDelivery,
    InboxNote,
    Message,
    OrchestratedItem,
    Orchestration,
    Provenance,
    TestResult,
)
from workseal.render.trust import author
from workseal.render.words import counted, enum_word, labelled_lines, timestamp
from workseal.render.work import item_lines
from workseal.text.quoting import QUOTE, quoted


def inbox_heading(note: InboxNote) -> str:
    proof = "which its author held" if note.from_verified else "not proven"
    parts = [
        f"Inbox note {note.id} from {note.from_id} ({proof}) by {author(note.attribution)}",
        timestamp(note.attribution.at),
    ]
    if read := note.acknowledgement:
        how = " automatically" if read.mode == "AUTO" else ""
        parts.append(f"acknowledged{how} by {author(read.attribution)}")
    return ", ".join(parts)


def inbox_lines(note: InboxNote, movement: tuple[int, int] | None = None) -> Iterator[str]:
    """`movement` is what `movement_since` says of the note's commit."""
    yield inbox_heading(note)
    if note.provenance:
        yield f"checkout {QUOTE}{_checkout(note.provenance)}"
    if movement:
        yield _movement(*movement)
    yield from quoted(note.body)


def _movement(gained: int, lost: int) -> str:
    if lost:
        return (
            f"That commit is no longer on its branch, which has lost {counted(lost, 'commit')}"
            f" and gained {gained:,} since."
        )
    if gained:
        return f"Its branch has moved {counted(gained, 'commit')} since."
    return "Its branch has not moved since."


def _checkout(seen: Provenance) -> str:
    parts = [
        {"none": "no repository", "unknown": "no commits"}.get(seen.base, seen.base[:12]),
        seen.base_branch and f"on {seen.base_branch}",
        seen.base_mergebase and f"forked at {seen.base_mergebase[:12]}",
        "with uncommitted changes" if seen.dirty == "YES" else None,
        seen.host and f"at {seen.host}",
        f"migrated, and dated {timestamp(seen.claimed_at)}" if seen.claimed_at else None,
    ]
    return ", ".join(filter(None, parts))


def delivery_lines(sent: InboxDelivery, to: str) -> Iterator[str]:
    holder = sent.holder.name if sent.holder else "nobody"
    yield f"Sent a note from {sent.note.from_id} to {to}, which {holder} holds."
    if not sent.note.from_verified:
        yield f"Its sender is not proven, since you don't hold {sent.note.from_id}."


def message_heading(message: Message) -> str:
    by = message.attribution
    return f"Message {message.id} ({message.kind}) by {author(by)}, {timestamp(by.at)}"


def orchestrated_lines(result: OrchestratedItem) -> Iterator[str]:
    yield from item_lines([result.item])
    yield from orchestration_lines(result.orchestration)


def orchestration_lines(data: Orchestration | None) -> Iterator[str]:
    if data is None:
        return
    tested = data.last_test_result
    parts = [
        data.assigned_agent_name and f"assigned to {data.assigned_agent_name}",
        data.merge_status and f"merge {enum_word(data.merge_status)}",
        _tests(tested, data.test_run_count) if tested else None,
    ]
    if any(parts):
        yield ", ".join(filter(None, parts))
    written = {
        "branch": data.branch,
        "worktree": data.worktree,
        "session": data.session_id,
        "merge failure": data.merge_failure_reason,
        "test error": tested.error_message if tested else None,
    }
    yield from labelled_lines(written)


def _tests(result: TestResult, runs: int) -> str:
    counts = {
        "in all": result.total_tests,
        "passed": result.passed_tests,
        "failed": result.failed_tests,
        "skipped": result.skipped_tests,
    }
    figures = ", ".join(f"{n:,} {name}" for name, n in counts.items() if n is not None)
    verdict = f"tests {'passed' if result.passed else 'failed'} in run {runs}"
    return f"{verdict} ({figures})" if figures else verdict
