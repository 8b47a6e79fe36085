"""A submission pins the commit that an item's work is, and follows it until it lands or ends."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import reduce

from workseal.refusals import Obstacle, invalid, too_large
from workseal.rules import values
from workseal.rules.events import Event, EventKind, PartyOf
from workseal.rules.trust.attribution import Attribution
from workseal.rules.trust.redaction import PLACEHOLDER
from workseal.rules.values import LARGEST_INT
from workseal.text.hashes import is_hash

MOST_FILES = 1_000
MOST_CONCERNS = 50
LONGEST_DIFF = 64_000


class SubmissionState(StrEnum):
    OPEN = "OPEN"
    RETURNED = "RETURNED"
    LANDED = "LANDED"
    VOID = "VOID"


class ReturnReason(StrEnum):
    CHECKS_FAILED = "CHECKS_FAILED"
    CHANGES_REQUESTED = "CHANGES_REQUESTED"
    CONFLICT = "CONFLICT"
    FAILED_ON_TARGET = "FAILED_ON_TARGET"
    NOTHING_TO_LAND = "NOTHING_TO_LAND"


@dataclass(frozen=True, slots=True, kw_only=True)
class Submission:
    id: str
    item_id: str
    repository: str
    commit: str
    party: str
    by_person: bool
    attribution: Attribution
    state: SubmissionState = SubmissionState.OPEN

    # From a host's inspection. If that is withdrawn, they stay to say what is in doubt.
    inspected_seq: int | None = None
    inspected_under: str | None = None  # The settings' digest. None once it is withdrawn.
    base: str | None = None
    tree: str | None = None
    files: tuple[str, ...] = ()
    file_count: int | None = None
    concerns: tuple[str, ...] = ()  # Why a person must approve it.
    concerned_seq: int | None = None  # The inspection that found the newest of them.
    # The other submissions whose commits it contains: their events, and their authors' parties.
    included_seqs: tuple[int, ...] = ()
    contributors: tuple[str, ...] = ()
    follows: tuple[str, ...] = ()  # Its commits that were submitted for other items too.

    returned_seq: int | None = None
    return_reason: ReturnReason | None = None
    conflict_files: tuple[str, ...] = ()

    landed_seq: int | None = None
    landing_id: str | None = None
    merge_commit: str | None = None
    is_landing_trusted: bool = False
    rests_on: tuple[int, ...] = ()  # The events that let it land.


@dataclass(frozen=True, slots=True)
class Inspection:
    """What a host found in a submitted commit."""

    base: str
    tree: str
    files: Sequence[str]
    file_count: int
    concerns: Sequence[str] = ()
    diff: str | None = None
    includes: Sequence[str] | None = None  # The other commits between its base and it.


def folded(events: Sequence[Event], party_of: PartyOf) -> Submission | None:
    if not events or events[0].kind != EventKind.SUBMISSION_MADE:
        return None
    return reduce(after, events[1:], made(events[0], party_of(events[0])))


def made(event: Event, party: str) -> Submission:
    detail = event.detail
    return Submission(
        id=detail["submissionId"],
        item_id=event.item_id or "",
        repository=detail["repository"],
        commit=detail["commit"],
        party=party,
        by_person=detail["byPerson"],
        attribution=event.attribution,
        state=SubmissionState.OPEN if event.attribution.trusted else SubmissionState.VOID,
    )


def after(submission: Submission, event: Event) -> Submission:
    """The submission after one more event. Withdrawing one undoes no move and no merge."""
    detail = event.detail
    match event.kind:
        case EventKind.SUBMISSION_INSPECTED:
            return _inspected(submission, event)
        case EventKind.SUBMISSION_RETURNED:
            return replace(
                submission,
                state=SubmissionState.RETURNED,
                returned_seq=event.seq,
                return_reason=ReturnReason(detail["reason"]),
                conflict_files=tuple(detail.get("files") or ()),
            )
        case EventKind.SUBMISSION_LANDED:
            return replace(
                submission,
                state=SubmissionState.LANDED,
                landed_seq=event.seq,
                landing_id=detail["landingId"],
                merge_commit=detail["mergeCommit"],
                is_landing_trusted=event.attribution.trusted,
                rests_on=(*detail["restsOn"], event.seq),
            )
    return replace(submission, state=SubmissionState.VOID)


def _inspected(submission: Submission, event: Event) -> Submission:
    """Concerns add up, so that inspecting again can't take one away. Nor can a redaction."""
    detail, is_trusted = event.detail, event.attribution.trusted
    if submission.inspected_under and not is_trusted:
        return submission
    earlier = submission.concerns if submission.inspected_under == detail["under"] else ()
    concerns = detail["concerns"] or ([PLACEHOLDER] if detail["needsPerson"] else [])
    return replace(
        submission,
        concerned_seq=event.seq if set(concerns) - set(earlier) else submission.concerned_seq,
        follows=tuple(dict.fromkeys((*submission.follows, *detail["follows"]))),
        inspected_seq=event.seq,
        inspected_under=detail["under"] if is_trusted else None,
        base=detail["base"],
        tree=detail["tree"],
        files=tuple(detail["files"] or ()),
        file_count=detail["fileCount"],
        concerns=tuple(dict.fromkeys((*earlier, *concerns)))[:MOST_CONCERNS] if is_trusted else (),
        included_seqs=tuple(dict.fromkeys((*submission.included_seqs, *detail["includes"]))),
        contributors=tuple(dict.fromkeys((*submission.contributors, *detail["contributors"]))),
    )


def check_hash(field: str, value: str | None) -> Obstacle | None:
    if value is None or is_hash(value):
        return None
    remedy = "Give all of it, in lower case, as `git rev-parse` prints it."
    return invalid(field, "is not a full hash", remedy)


def check_texts(field: str, texts: Sequence[str], most: int, length: int) -> Obstacle | None:
    """A file's name may be nothing but spaces, so a blank text is allowed."""
    if len(texts) > most:
        return too_large(field, f"{most:,} entries", "Send the first of them.")
    if any(len(text) > length for text in texts):
        return too_large(f"An entry of {field}", f"{length:,} characters", "Shorten it.")
    return values.storable(field, "".join(texts))


def check_files(field: str, files: Sequence[str]) -> Obstacle | None:
    if any(len(name.encode(errors="surrogatepass")) > 4_096 for name in files):
        return too_large(f"An entry of {field}", "4,096 bytes", "Shorten it.")
    return check_texts(field, files, MOST_FILES, 4_096)


def check_inspection(given: Inspection) -> list[Obstacle | None]:
    includes = given.includes or ()
    bad_hashes = (check_hash("inspection.includes", commit) for commit in includes)
    return [
        check_hash("inspection.base", given.base),
        check_hash("inspection.tree", given.tree),
        check_files("inspection.files", given.files),
        values.within("inspection.fileCount", given.file_count, len(given.files), LARGEST_INT),
        check_texts("inspection.concerns", given.concerns, MOST_CONCERNS, 1_000),
        check_texts("inspection.diff", [given.diff or ""], 1, LONGEST_DIFF),
        check_texts("inspection.includes", includes, MOST_FILES, 64)
        or next(filter(None, bad_hashes), None),
    ]
