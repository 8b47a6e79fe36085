"""How well and how fast `similar` finds things. A server with a model and one without share a
database, so that both rank the same records."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median

import click

from benchmarks import workload
from benchmarks.service import Service
from benchmarks.stopwatch import stopwatch
from workseal.client import Client

CUTS = (1, 5, 10)
COLUMNS = (*(f"In the first {k}" for k in CUTS), "`add` names it", "`add` warns wrongly")

_WORDS, _BOTH = "BM25", "With the model"
_COUNT = "MATCH (e:Embedding) RETURN count(e)"
_PATIENCE_SECONDS = 300  # For the next embedding to appear.


@dataclass(frozen=True)
class Report:
    id: str
    title: str
    description: str
    duplicates: frozenset[str]


@dataclass
class Score:
    found: list[Sequence[bool]] = field(default_factory=list)  # For each query, by `CUTS`.
    named: list[bool] = field(default_factory=list)  # Whether `add` named a marked duplicate.
    warned: list[bool] = field(default_factory=list)  # For reports that have none.

    def cells(self) -> list[str]:
        return [
            *map(_share, zip(*self.found, strict=True)),
            _share(self.named),
            _share(self.warned),
        ]


def read_reports(file: Path) -> list[Report]:
    reports: dict[str, Report] = {}
    with file.open(encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            try:
                given = json.loads(line)
            except ValueError:
                click.echo(f"Line {number} is not JSON, and is left out.", err=True)
                continue
            earlier = frozenset(given["duplicates"]) & reports.keys()
            title, description = " ".join(given["title"].split()), given["description"] or ""
            reports[given["id"]] = Report(given["id"], title, description, frozenset(earlier))
    if not any(report.duplicates for report in reports.values()):
        raise SystemExit(f"No report in {file} names an earlier one as its duplicate.")
    return [*reports.values()]


def score(
    service: Service, semantic: Service, reports: Sequence[Report], every: int
) -> dict[str, Score]:
    """Loads all the reports, and then deletes them from the newest back. So each is looked for
    among the earlier ones alone, as when it was filed."""
    owner, scores = service.new_workspace(), {_WORDS: Score(), _BOTH: Score()}
    clients = {_WORDS: owner, _BOTH: _through(semantic, owner)}
    items = [
        item
        for start in range(0, len(reports), 100)
        for item in owner.create_items(
            {"id": f"r{each.id}", "title": each.title, "description": each.description}
            for each in reports[start : start + 100]
        )
    ]
    _wait_for_embeddings(owner, len(reports))
    tried = [n for n, report in enumerate(reports) if report.duplicates or n % every == 0]
    left = len(items)
    for n in reversed(tried):
        if later := [item.id for item in items[n + 1 : left]]:
            owner.delete_items(later)
        left, report, item = n + 1, reports[n], items[n]
        marked = {f"r{each}" for each in report.duplicates}
        for name, client in clients.items():
            likely = {each.id for each in client.likely_duplicates(item)}
            if not marked:
                scores[name].warned.append(bool(likely))
                continue
            text, others = f"{report.title}\n{report.description}", [item.id]
            hits = client.similar(text, {"not_": {"ids": others}}, first=max(CUTS)).nodes
            scores[name].found.append([any(h.item.id in marked for h in hits[:k]) for k in CUTS])
            scores[name].named.append(bool(likely & marked))
    return scores


def times(service: Service, semantic: Service | None, size: int, rounds: int) -> dict[str, float]:
    """The median seconds for ten hits. The ways take turns, and each round has another title."""
    owner = service.new_workspace()
    workload.load(owner, workload.make_graph(size))
    ways: dict[str, Callable[[int], bool]] = {
        "`search` for a word": partial(_ask, owner, "search", workload.word),
        "`search` for a title": partial(_ask, owner, "search", workload.title),
        "`similar` on a title": partial(_ask, owner, "similar", workload.title),
    }
    if semantic:
        _wait_for_embeddings(owner, size)
        ways[_BOTH] = partial(_ask, _through(semantic, owner), "similar", workload.title)
    found: dict[str, list[float]] = {name: [] for name in ways}
    for number in range(2 * rounds):
        for name, ask in ways.items():
            with stopwatch() as elapsed:
                has_hits = ask(number * 7919 % size)
            if not has_hits:
                raise SystemExit(f"{name} found nothing, so its time would mean nothing.")
            found[name].append(elapsed.seconds)
    return {name: median(each[rounds:]) for name, each in found.items()}


def _ask(client: Client, root: str, text: Callable[[int], str], n: int) -> bool:
    hits = f"{root}(text: $text, first: 10) {{ nodes {{ item {{ id title }} score }} }}"
    return bool(
        client.execute(f"query ($text: String!) {{ {hits} }}", {"text": text(n)})[root]["nodes"]
    )


def _through(service: Service, owner: Client) -> Client:
    return Client(service.url, key=owner.key, workspace=owner.address.workspace, timeout=600)


def _wait_for_embeddings(operator: Client, wanted: int) -> None:
    made, since = 0, time.monotonic()
    while (count := operator.cypher(_COUNT).rows[0][0]) < wanted:
        if count > made:
            made, since = count, time.monotonic()
        elif time.monotonic() - since > _PATIENCE_SECONDS:
            raise SystemExit(f"Only {made} of {wanted} items were embedded. See the log above.")
        time.sleep(1)


def _share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes) / max(1, len(outcomes)):.2f} ({sum(outcomes)} of {len(outcomes)})"
