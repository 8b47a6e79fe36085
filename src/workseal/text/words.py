"""How text is cut into words, for the index and for a query alike.

No stock Lucene analyzer finds stems, beginnings, parts of identifiers and scripts without spaces
all at once, so the index holds these tokens and splits at spaces alone. A token holds no space,
quote or backslash, so it can stand between quotes in a Lucene query as it is.
"""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import Stemmer

_LONGEST_TOKEN = 64
_STEMMER = Stemmer.Stemmer("english", 0)

# Written without spaces: Thai, Lao, Burmese, Khmer, kana and Chinese characters. Korean is here
# too, since it joins its particles to its words.
_UNSPACED = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e80-\u0ecf\u1000-\u103f\u1050-\u109f\u1780-\u17d3"
    "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
# What people leave out when they type a word: accents, Hebrew and Arabic vowel signs, and
# invisible characters. The marks of other scripts are letters of the word, and stay.
_OPTIONAL = re.compile(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
    "\u0640\u064b-\u065f\u0670\u00ad\u200c\u200d\u2060\ufe00-\ufe0f\U000e0100-\U000e01ef]+"
)
# Letters that Unicode doesn't take apart into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})
_LANGUAGE = r"[A-Za-z](?:\+\+|#(?!\w))"  # C++ and C#.
_ASCII_WORD = re.compile(f"{_LANGUAGE}|[A-Za-z0-9]+")
# Where a part begins: parse|User, HTTP|Server and S3|Client, but not UR|Ls. It matches a word's
# shape, in which A is a capital, 0 a digit, s the letter s, and a any other character.
_PART = re.compile("(?<=[as])A|(?<=[A0])A(?=a|s[as])")


class Word(NamedTuple):
    """Each field is tokens with spaces between them."""

    whole: str  # The word itself, or in a script without spaces, each of its characters.
    stems: str  # Those of the word and of its parts, or each pair of such characters.
    parts: str  # Of an identifier such as parseUserToken. Otherwise empty.


def words_in(text: str) -> list[Word]:
    found = (_ASCII_WORD if text.isascii() else _any_word()).findall(without_accents(text))
    return [_usual_word(each) if len(each) <= _LONGEST_TOKEN else _word(each) for each in found]


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _OPTIONAL.sub("", unicodedata.normalize("NFKD", text)))


def lower(text: str) -> str:
    return text.lower() if text.isascii() else text.casefold().translate(_PLAIN_LETTERS)


def _word(written: str) -> Word:
    if _IS_UNSPACED.match(written):
        characters = [each[:_LONGEST_TOKEN] for each in _character().findall(written)]
        pairs = [a + b for a, b in pairwise(characters)]
        return Word(" ".join(characters), " ".join(pairs or characters), "")
    whole = lower(written)[:_LONGEST_TOKEN]
    parts = [lower(part) for part in _parts(written[: 2 * _LONGEST_TOKEN])]
    return Word(whole, " ".join(_STEMMER.stemWords([whole, *parts])), " ".join(parts))


_usual_word = lru_cache(maxsize=2**15)(_word)


def _parts(written: str) -> list[str]:
    rest = written[1:]
    if rest == rest.lower() or written.isupper():
        return []
    shape = "".join(
        "A" if c.isupper() else "0" if c.isdigit() else "s" if c == "s" else "a" for c in written
    )
    starts = [match.start() for match in _PART.finditer(shape)]
    return [written[a:b] for a, b in pairwise([0, *starts, len(written)])] if starts else []


@cache
def _marks() -> str:
    """The combining marks, which `re` has no class for, and doesn't count as part of a word."""
    planes = map(chr, chain(range(0x300, 0x3400), range(0xA000, 0xAC00), range(0xFB00, 0x1F000)))
    return "".join(c for c in planes if unicodedata.category(c).startswith("M"))


@cache
def _any_word() -> re.Pattern[str]:
    letters = f"[^\\W_{_UNSPACED}]"
    # The quick test before the marks spares each word's end a walk through them.
    marks = f"(?=[^\\x00-\\u02ff])[{_marks()}]+"
    return re.compile(f"[{_UNSPACED}]+|{_LANGUAGE}|{letters}+(?:{marks}{letters}*)*")


@cache
def _character() -> re.Pattern[str]:
    return re.compile(f".(?:(?![\\u3400-\\u9fff])[{_marks()}])*")
