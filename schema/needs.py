"""What needs a person."""

from datetime import datetime

from strawberry import ID

from workseal.graph.read import lookups
from workseal.rules.fleet import needs
from workseal.rules.fleet.needs import NeedKind
from workseal.schema import refs
from workseal.schema.connections import connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output

_TEXT_LENGTH = 4_000


@output
class Need:
    """Something that waits for a person."""

    key: ID = doc("The same for as long as it lasts, and different for a new one.")
    kind: NeedKind = doc("What it waits for.")
    item: refs.Item | None = doc("Null for a runner's problem, and for a memory.")
    note_id: ID | None = doc("For an APPROVAL of a note, that note.")
    memory_id: ID | None = doc("For an APPROVAL of a memory, that memory.")
    gate_id: ID | None = doc("For an APPROVAL at a gate, that gate.")
    message: str = doc("What it is, in the server's own words.")

    @field(str | None)
    @staticmethod
    async def text(root: needs.Need, info: Info) -> str | None:
        """The first 4,000 characters of what someone wrote, such as the question or the reason."""
        text = root.text
        if pause := await reader(info).shown(lookups.EVENT, root.pause_seq):
            text = pause.detail.get("summary")
        if note := await reader(info).shown(lookups.NOTE_WITH_BODY, root.note_id):
            text = note.body
        return text[:_TEXT_LENGTH] if text else None

    command: str = doc("The shell command that deals with it. It holds nobody's text.")
    since: datetime = doc("When it began.")


NeedConnection = connection_type("NeedConnection", Need, "A page of needs.")
