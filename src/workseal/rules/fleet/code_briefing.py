"""What a briefing says of code: why it came back, or what a reviewer must look at."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from workseal.rules.code.checks import Check
from workseal.rules.code.decisions import ReviewDecision
from workseal.rules.code.submissions import Submission, SubmissionState
from workseal.rules.events import Event
from workseal.rules.fleet.briefings import Entry, Rank, Section, named
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.items import Item
from workseal.rules.work.roles import Role

_OUTPUT = 2_000  # The characters of a failed check's output that belong to the core.
_FILES = 50
Author = Callable[[Attribution], str]


@dataclass(frozen=True, slots=True)
class CodeRecords:
    """Of the item's last submission, as much as the reader is shown."""

    submission: Submission | None = None
    inspected: Event | None = None
    returned: Event | None = None
    checks: Sequence[tuple[Check, str]] = ()  # Each with its output, if it failed.
    decisions: Sequence[ReviewDecision] = ()
    earlier_requests: Sequence[ReviewDecision] = ()  # For changes, in earlier rounds, newest first.
    target: str | None = None
    needs_decision: bool = False

    def attributions(self) -> list[Attribution]:
        records = (
            self.submission,
            self.inspected,
            self.returned,
            *self.decisions,
            *self.earlier_requests,
        )
        checked = [check.attribution for check, _ in self.checks]
        return [*(record.attribution for record in records if record), *checked]


def code_entries(item: Item, code: CodeRecords, by: Author) -> Iterator[Entry]:
    role = item.unpaused_role
    if role is Role.WORK:
        yield from _why_it_came_back(code, by)
    elif role is not Role.QUEUE:
        yield from _what_was_submitted(code, by)
    if item.role is Role.REVIEW and code.needs_decision:
        yield _how_to_review(item, code)


def _why_it_came_back(code: CodeRecords, by: Author) -> Iterator[Entry]:
    section, submission = Section.WHY_IT_CAME_BACK, code.submission
    if submission and code.returned:
        header = f"Commit {submission.commit} was returned: {submission.return_reason}"
        lines = [code.returned.detail.get("detail"), *_files(submission.conflict_files)]
        text = "\n".join(filter(None, lines))
        yield Entry(section, f"{header} · {by(code.returned.attribution)}", text)
    for check, output in code.checks:
        if not check.passed:
            yield _check(section, check, by)
            # A long entry is cut from its end, and a failure is usually told at the end.
            yield Entry(section, f"The end of the output of {named(check.name)}", output[-_OUTPUT:])
    yield from (_decision(section, each, by) for each in code.decisions if not each.approves)


def _what_was_submitted(code: CodeRecords, by: Author) -> Iterator[Entry]:
    section, submission = Section.SUBMITTED_WORK, code.submission
    if submission:
        merged = f" as {submission.merge_commit}" if submission.merge_commit else ""
        header = f"Commit {submission.commit} · {submission.state}{merged}"
        yield Entry(section, f"{header} · {by(submission.attribution)}")
    if submission and code.inspected:
        author = by(code.inspected.attribution)
        if submission.concerns:
            text = "\n".join(submission.concerns)
            yield Entry(section, f"Why a person must approve it · {author}", text)
        header = f"Changed files: {submission.file_count} · {author}"
        yield Entry(section, header, "\n".join(_files(submission.files)))
    yield from (_check(section, check, by) for check, _ in code.checks)
    yield from (_decision(section, each, by, Rank.CONTEXT) for each in code.decisions)
    for place, request in enumerate(code.earlier_requests):
        is_same = submission is not None and request.commit == submission.commit
        about = " to this same commit" if is_same else ""
        header = f"Changes requested earlier{about} · {by(request.attribution)}"
        rank = Rank.CORE if is_same or not place else Rank.CONTEXT
        yield Entry(section, header, request.message, rank)


def _how_to_review(item: Item, code: CodeRecords) -> Entry:
    """An item's id and a hash are safe in a shell. A branch's name may not be."""
    lines, commit = [], ""
    if (submission := code.submission) and submission.state is SubmissionState.OPEN:
        base = submission.base if code.inspected else shlex.quote(code.target or "HEAD")
        lines.append(f"git diff {base}...{submission.commit}")
        commit = f" --commit {submission.commit}"
    elif item.done_children:
        lines.append(
            f"workseal tree {item.id}  # Its children are its work. Do they do all it asks?"
        )
    for flag in ("--approve", "--request-changes"):
        lines.append(f"workseal review {item.id} {flag}{commit} -m 'What you found'")
    return Entry(Section.SUBMITTED_WORK, "To review it, if you didn't work on it", "\n".join(lines))


def _check(section: Section, check: Check, by: Author) -> Entry:
    parts = [f"Check {named(check.name)} {'passed' if check.passed else 'failed'}"]
    if check.total_tests is not None:
        counts = f"{check.failed_count or 0} failed, {check.skipped_count or 0} skipped"
        parts.append(f"{check.total_tests} tests, {counts}")
    parts += [f"exit status {check.exit_status}"] if check.exit_status else []
    parts += ["not sandboxed"] if check.sandboxed is False else []
    header = " · ".join([*parts, by(check.attribution)])
    return Entry(section, header, "\n".join(check.failed_tests))


def _decision(
    section: Section, decision: ReviewDecision, by: Author, rank: Rank = Rank.CORE
) -> Entry:
    verdict = "Approved" if decision.approves else "Changes requested"
    return Entry(section, f"{verdict} · {by(decision.attribution)}", decision.message, rank)


def _files(names: Sequence[str]) -> list[str]:
    """One to a line, so a name with a line break in it is quoted."""
    lines = [name if name.isprintable() else ascii(name) for name in names[:_FILES]]
    return [*lines, f"and {len(names) - _FILES} more"] if len(names) > _FILES else lines
