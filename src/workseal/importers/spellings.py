"""Field names as people and agents write them, such as `blockedBy` for `blocked_by`."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from workseal.importers.records import Record, is_empty


class Spellings:
    """A format's fields, each with its synonyms. Case, `_`, `-` and spaces make no difference."""

    def __init__(self, **synonyms: tuple[str, ...]) -> None:
        self._usual = {
            _letters(spelling): name
            for name, others in synonyms.items()
            for spelling in (name, *others)
        }

    def record(self, where: str, fields: Mapping[str, Any]) -> Record:
        """Each field gets its usual name, unless another field has a value under that name.

        Two lists that mean the same are joined, so that neither loses a blocker.
        """
        renamed, written = dict(fields), {}
        for name, value in fields.items():
            usual = self._usual.get(_letters(name), name)
            if usual == name or name.startswith("_") or isinstance(value, dict):
                continue
            if is_empty(renamed.get(usual)):
                renamed[usual], written[usual] = renamed.pop(name), name
            elif isinstance(value, list) and isinstance(renamed[usual], list):
                renamed[usual] = [*renamed[usual], *renamed.pop(name)]
        return Record(where, renamed, written=written)


@lru_cache(maxsize=1024)
def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()
