"""The saved analyses in `cypher/analytics/`. They are plain Cypher, which any tool can run."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class Analysis:
    name: str
    description: str
    query: str


@cache
def saved() -> list[Analysis]:
    """A file's first line is a comment that describes it."""
    found = []
    for file in files("workseal.cypher").joinpath("analytics").iterdir():
        comment, _, query = file.read_text(encoding="utf-8").partition("\n")
        name = file.name.removesuffix(".cypher").replace("_", "-")
        found.append(Analysis(name, comment.removeprefix("// "), query.strip()))
    return sorted(found, key=lambda analysis: analysis.name)
