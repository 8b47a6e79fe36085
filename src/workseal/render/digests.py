"""What happened in a period."""

from collections.abc import Iterator

from workseal.client import Digest, DigestEntry, DigestPart
from workseal.render.attempts import spending_phrase
from workseal.render.trust import author
from workseal.render.words import counted, timestamp
from workseal.text.quoting import QUOTE, quoted

_REASONS = {
    "CHECKS_FAILED": "its checks failed",
    "CHANGES_REQUESTED": "a reviewer requested changes",
    "CONFLICT": "it conflicts with the target",
    "FAILED_ON_TARGET": "it passed alone, and failed once merged with the target",
    "NOTHING_TO_LAND": "it changes nothing",
}
_MOST_LINES = 8
_MOST_NAMES = 5


def digest_lines(digest: Digest) -> Iterator[str]:
    yield f"Since {timestamp(digest.since)}: {spending_phrase(digest.spending)}."
    yield from _part(digest.landed, "Landed", "Nothing landed.")
    yield from _part(digest.finished, "Done without a commit", None)
    yield from _part(digest.returned, "Came back", "Nothing came back.")
    yield from _part(
        digest.learnt, "Learnt", "No memories, notes, handoffs or advice were written."
    )


def why_returned(entry: DigestEntry) -> str:
    return _REASONS.get(entry.reason or "", f"{author(entry.attribution)} returned it")


def evidence_lines(entry: DigestEntry) -> Iterator[str]:
    """What someone wrote, and for a return the tests that failed or the files that conflict."""
    lines = quoted(entry.text) if entry.text else []
    yield from lines[:_MOST_LINES]
    if entry.is_cut or len(lines) > _MOST_LINES:
        yield f"The text goes on. See it with `workseal {_where(entry)}`."
    if entry.kind == "RETURNED" and (found := entry.submission):
        failed = (check for check in found.checks if not check.passed)
        tests = dict.fromkeys(name for c in failed for name in c.failed_tests or [c.name])
        for label, names in (("failed", [*tests]), ("files", [*found.conflict_files])):
            more = f" (the first {_MOST_NAMES})" * (len(names) > _MOST_NAMES)
            yield from [f"{label}{more} {QUOTE}{', '.join(names[:_MOST_NAMES])}"] * bool(names)


def _where(entry: DigestEntry) -> str:
    if entry.kind == "MEMORY":
        return f"memories --id {entry.note_id}"
    if entry.kind in ("NOTE", "HANDOFF"):
        return f"show {entry.item_id} --all-notes"
    return f"log {entry.item_id} --json"


def _part(part: DigestPart, heading: str, if_empty: str | None) -> Iterator[str]:
    if part.total_count or part.withheld_count:
        yield from ("", f"{heading}: {part.total_count:,}")
    elif if_empty:
        yield from ("", if_empty)
    for entry in part.nodes:
        if entry.kind == "MEMORY":
            yield f"  {entry.note_id}  {_what(entry)}"
        else:
            yield f"  {entry.item_id}  {_what(entry)}  {QUOTE}{entry.title}"
        yield from (f"    {line}" for line in evidence_lines(entry))
    if earlier := part.total_count - len(part.nodes):
        yield f"  {earlier:,} earlier left out. See more with --limit."
    if part.withheld_count:
        yield f"  {part.withheld_count:,} withheld, as unverified. See them with --trust any."


def _what(entry: DigestEntry) -> str:
    if entry.kind == "RETURNED":
        return why_returned(entry)
    if entry.kind == "LANDED" and (found := entry.submission):
        files = f", {counted(found.file_count, 'file')}" if found.file_count else ""
        return f"as {(found.merge_commit or found.commit)[:12]}{files}"
    noun = "" if entry.kind in ("LANDED", "FINISHED") else f"{entry.kind.lower()} "
    return f"{noun}by {author(entry.attribution)}"
