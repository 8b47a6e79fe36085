"""What the full-text index holds, and the query that asks it for every word of a text."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from workseal.refusals import Refusal, invalid, too_large
from workseal.text.words import Word, lower, without_accents, words_in

MOST_TOKENS = 64
SNIPPET_LENGTH = 200


def indexed(*texts: str | None, name: str = "") -> dict[str, str]:
    """The two properties that hold a record's words. A `|` stops a phrase from spanning two texts.

    `search` finds the `name` too. It gets no stems, so `similar` ignores it.
    """
    found = [words_in(text) for text in texts if text]
    stems = " ".join([word.stems for words in found for word in words])
    found.append(words_in(name))
    phrases = [" ".join([word.whole for word in words]) for words in found if words]
    phrases += dict.fromkeys([word.parts for words in found for word in words if word.parts])
    return {"words": " | ".join(phrases), "stems": stems}


def require_text(text: str) -> None:
    if not text.strip():
        raise Refusal(invalid("text", "is blank", "Give a word to look for."))


def query(text: str) -> str:
    """Every word must match: one token by stem or beginning, several (`user_id`) as a phrase."""
    require_text(text)
    clauses, tokens = [], 0
    for words in filter(None, map(words_in, text.split())):
        tokens += sum(word.whole.count(" ") + 1 for word in words)
        if tokens > MOST_TOKENS:
            raise Refusal(too_large("text", f"{MOST_TOKENS} words", "Use fewer, or `similar`."))
        clauses.append(f"+({' '.join(_ways_to_match(words))})")
    # Punctuation alone matches nothing, and no token is an underscore.
    return " ".join(clauses) or '+words:"_"'


def _ways_to_match(words: list[Word]) -> Iterable[str]:
    whole = " ".join(word.whole for word in words)
    if " " in whole or whole.endswith(("+", "#")):
        yield f'words:"{whole}"'
    else:
        yield f'stems:"{words[0].stems.split()[0]}" words:{whole}*'
    if any(word.parts for word in words):
        yield f'words:"{" ".join(word.parts or word.whole for word in words)}"'


def stems_in(text: str) -> list[str]:
    return " ".join([word.stems for word in words_in(text)]).split()


def snippet(text: str, stems: Iterable[str]) -> str:
    """Plain text around the first place where a word with one of these stems appears."""
    # A stem may end in a letter that the word lacks: "query" becomes "queri".
    beginnings = "|".join(re.escape(stem[:-1] if len(stem) > 4 else stem) for stem in stems)
    folded = _folded(text)
    place = match.start() if (match := re.search(beginnings, folded)) else 0
    if place and len(folded) != len(text):
        place = bisect_left(range(len(text)), place, key=lambda end: len(_folded(text[:end])))
    start = max(0, place - SNIPPET_LENGTH // 4)
    end = start + SNIPPET_LENGTH
    excerpt = " ".join(text[start:end].split())
    return f"{'…' if start else ''}{excerpt}{'…' if end < len(text) else ''}"


def _folded(text: str) -> str:
    return lower(without_accents(text))
