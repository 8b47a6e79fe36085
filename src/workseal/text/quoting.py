"""Makes text harmless: nothing that a user wrote may move the cursor or pass for our own line.

The command line loads this at every start, so it imports nothing else of ours.
"""

import re

QUOTE = "> | "

_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_HAZARD = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029"  # Controls and line breaks. A tab is left.
    "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # These reorder what is shown.
    "\ud800-\udfff\U000e0000-\U000e007f]"  # Not text; and tags, which only a model would see.
)


def harmless(text: str) -> str:
    """One line, with whatever a terminal would act on spelt out as an escape."""
    return _HAZARD.sub(lambda hazard: hazard[0].encode("unicode_escape").decode(), text)


def quoted(text: str) -> list[str]:
    """Written text, with each of its lines marked as such."""
    return [QUOTE + line for line in _LINE_BREAK.split(text.rstrip("\r\n"))]


def own_lines(text: str) -> list[str]:
    """The lines of a text that the server has quoted already. Only its own line breaks count."""
    return text.rstrip("\n").split("\n")
