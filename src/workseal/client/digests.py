"""What happened in a period."""

from datetime import datetime
from typing import Annotated

from workseal.client.actors import Attribution
from workseal.client.attempts import Spending
from workseal.client.calls import call
from workseal.client.enums import DigestKind, ReturnReason, Trust
from workseal.client.frozen import frozen
from workseal.client.records import From, Record, selection
from workseal.client.session import Session


@frozen
class CheckBrief(Record):
    name: str
    passed: bool
    failed_tests: tuple[str, ...]


@frozen
class SubmissionBrief(Record):
    id: str
    commit: str
    merge_commit: str | None
    file_count: int | None
    conflict_files: tuple[str, ...]
    checks: tuple[CheckBrief, ...]


@frozen
class DigestEntry(Record):
    kind: DigestKind
    item_id: Annotated[str | None, From("item", "id")]
    title: Annotated[str | None, From("item", "title")]
    attribution: Attribution
    text: str | None  # The first 1,000 characters of what someone wrote.
    note_id: str | None  # Of a note or a memory.
    is_cut: bool
    reason: ReturnReason | None
    submission: SubmissionBrief | None


@frozen
class DigestPart(Record):
    nodes: tuple[DigestEntry, ...]  # Newest first.
    total_count: int
    withheld_count: int


@frozen
class Digest(Record):
    since: datetime
    landed: DigestPart
    finished: DigestPart  # Completed with no landing.
    returned: DigestPart
    learnt: DigestPart
    spending: Spending


class Digests(Session):
    @call
    async def digest(
        self, since: datetime | None = None, *, first: int = 20, trust: Trust | None = None
    ) -> Digest:
        """Say what happened since then, by default in 12 hours. `first` bounds each part."""
        query = f"""query($since: DateTime, $first: Int, $trust: Trust) {{
            digest(since: $since, first: $first, trust: $trust) {{ {selection(Digest)} }}
        }}"""
        return Digest.parse(await self._field(query, since=since, first=first, trust=trust))
