"""How text is cut into words, for the index and for a query alike.

No stock Lucene analyzer finds stems, beginnings, identifiers and CJK text all at once, so the
index holds these tokens and splits at spaces alone. A token never needs escaping.
"""

import re
import unicodedata

import Stemmer

from workseal.refusals import Refusal, invalid, too_large

MOST_TOKENS = 64
SNIPPET_LENGTH = 200

_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
_TOKEN = re.compile(f"[{_CJK}]|[^\\W_{_CJK}]+")
_LONGEST_TOKEN = 64
_STEMMER = Stemmer.Stemmer("english")


def tokens(text: str) -> list[str]:
    folded = unicodedata.normalize("NFKC", text).casefold()
    return [token[:_LONGEST_TOKEN] for token in _TOKEN.findall(folded)]


def indexed(*texts: str | None) -> dict[str, str]:
    """The two properties that the full-text index covers. A bar keeps a phrase within one text."""
    words = [word for text in texts if text for word in ("|", *tokens(text))][1:]
    return {"words": " ".join(words), "stems": " ".join(_STEMMER.stemWords(words))}


def query(text: str) -> str:
    """Every word must match: one token by stem or beginning, several (`user_id`) as a phrase."""
    words = [parts for word in text.split() if (parts := tokens(word))]
    if not text.strip():
        raise Refusal(invalid("text", "is blank", "Give a word to look for."))
    if sum(map(len, words)) > MOST_TOKENS:
        raise Refusal(too_large("text", f"{MOST_TOKENS} words", "Use fewer."))
    clauses = [
        f'+(stems:"{_STEMMER.stemWord(parts[0])}" words:{parts[0]}*)'
        if len(parts) == 1
        else f'+words:"{" ".join(parts)}"'
        for parts in words
    ]
    # Punctuation alone matches nothing, and no token is an underscore.
    return " ".join(clauses) or '+words:"_"'


def snippet(text: str, wanted: str) -> str:
    """Plain text around the first place where a wanted word appears."""
    stems = _STEMMER.stemWords(tokens(wanted))
    # A stem may end in a letter that the word lacks: "query" becomes "queri".
    beginnings = "|".join(re.escape(stem[:-1] if len(stem) > 4 else stem) for stem in stems)
    match = re.search(beginnings, text, re.IGNORECASE)
    start = max(0, match.start() - SNIPPET_LENGTH // 4) if match else 0
    end = start + SNIPPET_LENGTH
    excerpt = " ".join(text[start:end].split())
    return f"{'…' if start else ''}{excerpt}{'…' if end < len(text) else ''}"
