"""Whether a memory or an earlier note has to do with an item.

A ranker always has a best hit, however poor. These rules say whether a hit is worth an agent's
attention, so that a briefing brings nothing when nothing fits.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from workseal.rules.memory.memories import Memory
from workseal.rules.work.items import Item, ItemText
from workseal.rules.work.notes import Note
from workseal.text.likeness import Wanted, telling
from workseal.text.search import stems_in

_READ_CHARACTERS = 2_000  # The beginning of a text says what it is about.
_HEADING_WEIGHT = 2
_MOST_WORDS = 40
_LEAST_FOR_A_MEMORY = 0.09  # It was written to be used again, so less is enough.
_LEAST_FOR_A_NOTE = 0.2
# A word is common in a backlog if this share of its items hold it, and at least so many.
_COMMON_SHARE, _COMMON_COUNT = 0.25, 5
_NO_SUBJECT = re.compile(r"\d+|[ぁ-ゟ]+")  # A number, or hiragana, which spell Japanese grammar.
_DECISION = frozenset(stems_in("decide decision"))
# Words that nearly any item or note might have, whatever it is about.
_EVERYDAY = frozenset(
    stems_in(
        """add added allow already always any approve avoid before bug but call case change check
        code commit complete correct create current do done each ensure every exist fail feature
        file first fix get go good handle implement instead issue item keep let like look made make
        many much need never new no not note now old once one only out pass please project put
        remove review run same see set show so src still support sure take task test thing time try
        two up update use used using via want way well without work write
        across against along around between during over per since through under until within"""
    )
)


Rarity = Callable[[str], float]  # From 0 to 1: how few of the best hits hold a word.


def _subject_words(text: str) -> list[str]:
    stems = dict.fromkeys(telling(stems_in(text[:_READ_CHARACTERS])))
    return [stem for stem in stems if stem not in _EVERYDAY and not _NO_SUBJECT.fullmatch(stem)]


@dataclass(frozen=True, slots=True)
class Topic:
    """What an item is about. A word of its title or its tags weighs double."""

    wanted: Wanted
    common: frozenset[str] = frozenset()  # Its words that much of the backlog has too.

    @classmethod
    def of(cls, item: Item, long: ItemText) -> "Topic":
        heading = " ".join([*item.title.split(), *item.tags])
        parts = (heading, long.summary, long.description, *item.paths)
        text = "\n".join(filter(None, parts))[:_READ_CHARACTERS]
        top = frozenset(_subject_words(heading))
        words = _subject_words(text)[:_MOST_WORDS]
        return cls(Wanted(text, top, {w: _HEADING_WEIGHT if w in top else 1 for w in words}))

    def among(self, held_by_others: Sequence[Collection[str]]) -> "Topic":
        """Mark its words that many other items hold, such as `patient` in a clinic's backlog."""
        holders = Counter(word for held in held_by_others for word in held)
        least = max(_COMMON_COUNT, _COMMON_SHARE * len(held_by_others))
        return replace(self, common=frozenset(w for w, n in holders.items() if n >= least))

    def fits(self, note: Note, rarity: Rarity) -> bool:
        """It must share two words, and not only common ones. For a memory, one word of the title
        or the tags will do."""
        is_memory, words = isinstance(note, Memory), _subject_words(note.body)
        shared = self._shared(words)
        least = _LEAST_FOR_A_MEMORY if is_memory else _LEAST_FOR_A_NOTE
        return (
            (len(shared) >= 2 or (is_memory and not self.wanted.title.isdisjoint(shared)))
            and not self.common.issuperset(shared)
            and self._likeness(words, rarity) >= least
        )

    def fits_upstream(self, note: Note) -> bool:
        """For what was written on work that the item rests on. Its decisions always fit."""
        words = _subject_words(f"{note.key or ''} {note.body}")
        return bool(self._shared(words) or _DECISION.intersection(words))

    def _shared(self, words: Sequence[str]) -> list[str]:
        return [word for word in words if word in self.wanted.terms]

    def _likeness(self, words: Sequence[str], rarity: Rarity) -> float:
        """The cosine of its words and a text's, in which a common word counts for less."""
        weights = self.wanted.terms
        shared = sum(weights[word] * rarity(word) for word in self._shared(words))
        size = sum(weight**2 for weight in weights.values())
        return shared and shared / math.sqrt(size * len(words))
