"""Which words of a report or a question are looked for, and how alike it and another text are.

BM25 says which hit is best, but its score grows with the query and the database, so it can't say
whether that hit is any good. The measures here lie between 0 and 1 at any size.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from workseal.text.search import stems_in

READ_CHARACTERS = 100_000
MOST_TERMS = 400  # Lucene takes 1,024 clauses.
SAMPLE = 50  # How many of the best hits show which words are common.

_SAME_TITLE = 0.76  # Two titles of four words that differ in one are not the same.
_SAME_TEXT = 0.9
_K3 = 8  # BM25's usual limit on what repeating a word in the query can add.
_FILLERS = frozenset(
    stems_in(
        """a about after all also am an and any are as at be because been before being both but by
        can could d did do does doing each for from had has have having he her here him his how i
        if in into is it its just ll m may me might more most must my of on only or other our re s
        shall she should so some such t than that the their them then there these they this those
        to too us ve very was we were what when where which while who whom why will with would you
        your"""
    )
)


@dataclass(frozen=True, slots=True)
class Wanted:
    """A text for which similar ones are wanted. Its first line counts as its title."""

    text: str
    title: frozenset[str]
    terms: Mapping[str, int]  # The stems to look for, each with how often it came.

    @classmethod
    def of(cls, text: str) -> "Wanted":
        text = text.strip()[:READ_CHARACTERS]
        title = telling(stems_in(text.partition("\n")[0]))
        # The title counts twice, as it does in the index.
        counts = Counter(title + telling(stems_in(text))) if "\n" in text else Counter(title)
        # Of a long text, keep the first words and the most repeated others. Later ones win a tie.
        first, rest = [*counts][: MOST_TERMS // 2], [*counts][MOST_TERMS // 2 :]
        rest = sorted(rest, key=counts.__getitem__)[-(MOST_TERMS // 2) :]
        return cls(text, frozenset(title), {stem: counts[stem] for stem in first + rest})

    def query(self) -> str:
        """For Lucene. Any one word is enough to match."""
        boosts = {stem: (_K3 + 1) * n / (_K3 + n) for stem, n in self.terms.items()}
        clauses = [f'stems:"{stem}"^{boost:.3f}' for stem, boost in boosts.items()]
        return f"+({' '.join(clauses)})" if clauses else '+words:"_"'


def telling(stems: list[str]) -> list[str]:
    """Without words such as `the`, unless there are no others."""
    return [stem for stem in stems if stem not in _FILLERS] or stems


class Weights:
    """The idf of each wanted word among the best hits that the reader is shown.

    The index's own would depend on its size, on other workspaces and on withheld text. Here a word
    that few of the hits hold weighs the same, whether there are three records or a million.
    """

    def __init__(self, wanted: Wanted, held_by_hits: Iterable[Collection[str]]) -> None:
        self._wanted = wanted
        self._holders = Counter(stem for held in held_by_hits for stem in held)

    def coverage(self, held: Collection[str]) -> float:
        """The share of the wanted words' weight that a hit holds."""
        return self._weight(held) / self._weight(self._wanted.terms) if held else 0

    def rarity(self, stem: str) -> float:
        """It is 1 for a word that only one hit holds, and about 0.2 for one that all do."""
        return self._weight([stem]) / math.log(1 + SAMPLE)

    def is_duplicate(self, text: str) -> bool:
        """Whether an item with this text probably says the same as the wanted one.

        Titles say most, since reports made from one template share most of their other words.
        Embeddings can't tell such reports apart either, so they have no say.
        """
        other = Wanted.of(text)
        return (
            self._overlap(self._wanted.title, other.title) >= _SAME_TITLE
            or self._overlap(self._wanted.terms, other.terms) >= _SAME_TEXT
        )

    def _overlap(self, ours: Collection[str], theirs: Collection[str]) -> float:
        """The cosine of two sets of weighted words."""
        shared = self._weight([stem for stem in ours if stem in theirs])
        return shared and shared / math.sqrt(self._weight(ours) * self._weight(theirs))

    def _weight(self, stems: Iterable[str]) -> float:
        return sum(math.log(1 + SAMPLE / max(1, self._holders[stem])) for stem in stems)
