"""Which of an event's text can be taken out of the log, and what then stands in its place.

An event's hash covers one salted digest of all its text. So what remains is sealed anew, and the
event `event.redacted` vouches for that seal. Ids, types and tags are hashed in the clear, and stay.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

import orjson

from workseal.refusals import Code, Obstacle, invalid
from workseal.rules.events import Event, EventKind
from workseal.text.quoting import harmless, quoted

PLACEHOLDER = "[redacted]"

_RECOGNISED_BY = 60  # Characters.
_LISTS = ("links", "addLinks", "removeLinks", "paths", "addPaths", "removePaths")
# Where an event's text also holds what the rules read, only these fields of it can go.
_ONLY = {
    "item": ("title", "summary", "description", "metadata", "addMetadata", *_LISTS),
    "agent": (
        "playbook",
        "playbookId",
        "provider",
        "model",
        "executablePath",
        "roleDefinitionRef",
        "sessionId",
    ),
    "orchestration": ("branch", "worktree", "sessionId", "mergeFailureReason", "lastTestResult"),
}
_METADATA = ("metadata", "addMetadata")
_UNSET = ("branch", "worktree", "sessionId")  # A program would try to use a placeholder.
# The text within protected state and within a test's result.
_NESTED = ("text", "uncertainty", "label", "turnId", "evidence", "association", "errorMessage")

Path = tuple[str | int, ...]
Text = dict[str, Any]


class Piece(NamedTuple):
    """One value in an event's text."""

    path: Path  # It begins with the field.
    identity: tuple[str, str, bytes]  # Whose it is, its name and its value: the same in a copy.


def text_of(event: Event) -> Text:
    text: Text = orjson.loads(event.seal.text) if event.seal and event.seal.text else {}
    return text


def pieces(event: Event) -> list[Piece]:
    """All that can still be taken out of it."""
    family, found = event.kind.partition(".")[0], list[Piece]()
    for name, value in text_of(event).items():
        if name not in _ONLY.get(family, (name,)):
            continue
        if family == "state" or name == "lastTestResult":
            found += _nested((name,), value, owner="")
        elif family == "item" and name in _METADATA and isinstance(value, dict):
            found += [_piece((name, key), "metadata", inner) for key, inner in value.items()]
        elif family == "item" and name in _LISTS:
            whose = name[-5:].lower()  # The same for a list, and for what is added or removed.
            entries = ((n, entry) for n, entry in enumerate(value or ()) if entry != PLACEHOLDER)
            found += [Piece((name, n), (whose, "", orjson.dumps(entry))) for n, entry in entries]
        elif value not in (None, PLACEHOLDER):
            found.append(_piece((name,), "", value))
    return found


def _nested(path: Path, value: Any, owner: str) -> Iterator[Piece]:
    if path[-1] in _NESTED:
        yield from [_piece(path, owner, value)] if value not in (None, PLACEHOLDER) else ()
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _nested((*path, index), inner, owner)
    elif isinstance(value, dict):
        owner = value.get("id") or value.get("executionId") or owner
        for key, inner in value.items():
            yield from _nested((*path, key), inner, owner)


def _piece(path: Path, owner: str, value: Any) -> Piece:
    return Piece(path, (owner, str(path[-1]), orjson.dumps(value)))


def chosen(event: Event, fields: Collection[str] | None) -> list[Piece]:
    """The pieces of these fields, or by default of all but the title."""
    if fields is None:
        return [piece for piece in pieces(event) if piece.path[0] != "title"]
    return [piece for piece in pieces(event) if piece.path[0] in fields]


def copies(event: Event, originals: Iterable[Piece]) -> list[Piece]:
    """The pieces of this event that repeat any of those."""
    identities = {piece.identity for piece in originals}
    return [piece for piece in pieces(event) if piece.identity in identities]


def without(event: Event, gone: Iterable[Piece]) -> Text:
    text = text_of(event)
    for (*above, last), _ in gone:
        holder: Any = text
        for step in above:
            holder = holder[step]
        if above and above[0] in _METADATA:
            del holder[last]
        elif last == "association" or (isinstance(holder[last], str) and last not in _UNSET):
            holder[last] = PLACEHOLDER
        else:
            holder[last] = None
    return text


def start_when_quoted(value: object) -> str | None:
    """How a briefing that quotes this text would begin it. The rest may have been cut."""
    lines = quoted(value.strip("\r\n")) if isinstance(value, str) and value.strip() else ()
    return harmless(lines[0][:_RECOGNISED_BY]) if lines else None


def check_fields(event: Event, fields: Collection[str] | None) -> Obstacle | None:
    """A field that is already gone may be named again, so that a repeat is harmless."""
    only = _ONLY.get(event.kind.partition(".")[0])
    names = [name for name in text_of(event) if only is None or name in only]
    if not names:
        remedy = "Find the event that has the text. Ids, types and tags can't be redacted."
        return invalid(f"Event {event.seq}", f"({event.kind}) has no text to redact", remedy)
    remedy = f"Name any of its fields: {', '.join(names)}."
    if fields is None:
        is_only_title = names == ["title"]
        return invalid(f"Event {event.seq}", "has only a title", remedy) if is_only_title else None
    if not fields:
        return invalid("fields", "is empty", remedy)
    unknown = [name for name in fields if name not in names]
    return invalid(f"Event {event.seq}", f"has no {unknown[0][:80]!r}", remedy) if unknown else None


def configuration_in_force(event: Event, config: str | None) -> Obstacle | None:
    if event.kind != EventKind.WORKSPACE_CONFIGURED or text_of(event)["yaml"] != config:
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"Event {event.seq} holds the configuration that is in force.",
        remedy="Apply one without that text first, and then redact this one.",
    )
