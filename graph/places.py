"""A cap on how many of something may be under way, in all and for each caller."""

from collections import Counter


class Places:
    """There are `most` places, and one caller may hold `share` of them."""

    def __init__(self, most: int, share: float) -> None:
        self.most, self.share = most, share
        self._by_caller = Counter[str | None]()
        self._count = 0

    def count(self) -> int:
        """How many this process holds."""
        return self._count

    def take(self, caller: str | None = None) -> bool:
        if self._count >= self.most or self._by_caller[caller] >= self.share:
            return False
        self._count += 1
        self._by_caller[caller] += 1
        return True

    def give_back(self, caller: str | None = None) -> None:
        self._count -= 1
        self._by_caller[caller] -= 1
        if not self._by_caller[caller]:
            del self._by_caller[caller]
