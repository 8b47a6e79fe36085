"""The tools for memories. Their docstrings are what the model reads."""

from workseal.mcp_server.answers import MAX_TEXT, Effect, Lines, Tools, excerpt
from workseal.mcp_server.session import Session
from workseal.render.memories import NOTHING_RECALLED, memory_heading, remembered_line
from workseal.render.words import split_paths
from workseal.render.work import note_heading

_MOST_RECALLED = 20


def remember(
    session: Session, text: str, key: str = "", paths: list[str] | None = None, under: str = ""
) -> Lines:
    """Keep a short lesson that the code doesn't show. Briefings bring it to the items that it fits.
    The same key supersedes. paths are the files that it is about; under limits it to a subtree."""
    given = split_paths(paths or [])
    yield remembered_line(
        session.client.remember(text, key=key or None, paths=given, under=under or None)
    )


def recall(session: Session, question: str, limit: int = 5) -> Lines:
    """Find the memories and notes that best answer a question, with their authors."""
    found = session.client.recall(question, first=max(1, min(limit, _MOST_RECALLED)))
    for each in found:
        share = MAX_TEXT // len(found)
        if memory := each.memory:
            yield memory_heading(memory)
            yield from excerpt(memory.body, share, "Lower the limit.")
        elif note := each.note:
            yield note_heading(note, with_item=True)
            yield from excerpt(note.body, share, "query_notes has the rest.")
    if not found:
        yield NOTHING_RECALLED


def forget(session: Session, memory_id: str, reason: str) -> Lines:
    """Retire a memory that is wrong or out of date."""
    yield f"Forgot {session.client.forget(memory_id, reason=reason).id}."


TOOLS: Tools = {remember: Effect.OVERWRITES, recall: Effect.READS, forget: Effect.OVERWRITES}
