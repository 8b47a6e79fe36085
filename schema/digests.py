"""What happened in a period."""

from datetime import datetime
from typing import Any

from strawberry import ID

from workseal.graph.read import code, lookups
from workseal.rules.code import submissions
from workseal.rules.code.submissions import ReturnReason
from workseal.rules.fleet.digests import DigestKind, Entry
from workseal.rules.work import items
from workseal.schema import refs
from workseal.schema.attempts import Spending
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.submissions import Submission


@output
class DigestEntry:
    """One thing that happened."""

    kind: DigestKind = doc("What happened.")

    @field(refs.Item | None)
    @staticmethod
    async def item(root: Entry, info: Info) -> items.Item | None:
        """For advice, the item that it was sent to. For a memory, its `under`."""
        return await reader(info).shown(lookups.ITEM, root.item_id)

    attribution: refs.Attribution = doc("Who did it, and when.")
    text: str | None = doc("The first 1,000 characters of the note, the advice or the reason.")
    note_id: ID | None = doc("The note, the handoff's note or the memory.")
    is_cut: bool = doc("Whether that text goes on.")
    reason: ReturnReason | None = doc("Why it came back, if a check, review or landing sent it.")

    @field(Submission | None)
    @staticmethod
    async def submission(root: Entry, info: Info) -> submissions.Submission | None:
        """The one that landed or came back."""
        return await reader(info).shown(code.SUBMISSION, root.submission_id)


@output
class DigestPart:
    """The newest things of one sort."""

    nodes: list[DigestEntry] = doc("Newest first.")
    total_count: int = doc("How many the caller can see, with those that `first` left out.")
    withheld_count: int = doc("How many the trust level hid.")


def _part(description: str) -> Any:
    """Its size is the `first` of the field above."""
    return doc(description, metadata={"sized_above": True})


@output
class Digest:
    """What happened in a period. An item that has since been deleted counts only in `spending`."""

    since: datetime = doc("When the period began.")
    landed: DigestPart = _part("The submissions that landed.")
    finished: DigestPart = _part("The items that were completed with no landing.")
    returned: DigestPart = _part("Each time that an item came back from REVIEW.")
    learnt: DigestPart = _part("Current memories and notes, handoffs and inbox advice.")
    spending: Spending = doc("Of the attempts that were open at any time in the period.")
