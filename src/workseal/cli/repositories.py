"""The part of `verify` that compares a repository with a verified export."""

from dataclasses import dataclass
from pathlib import Path
from typing import IO

from workseal.client import CodeSettings
from workseal.render.errors import Failure
from workseal.render.words import counted
from workseal.repository.history import local_tip, strays
from workseal.repository.repository import Repository

_NAMED = 100


@dataclass(frozen=True)
class Accounted:
    target: str | None  # None if nothing has landed.
    commits: int

    def __str__(self) -> str:
        if self.target is None:
            return "Nothing has landed yet, so the repository has no commit to account for."
        return (
            f"{self.target} has {counted(self.commits, 'commit')} since the first landing, each"
            " landed with a tested tip or endorsed."
        )


def verify_repository(export: IO[bytes], folder: Path, code: CodeSettings | None) -> Accounted:
    """Check that each commit on the target was landed or endorsed.

    `code` is the live workspace's settings. Without them, no remote is asked for the target's tip.
    """
    from workseal.audit.export_format import ArchiveReader

    repository, landings, endorsed = Repository(folder), [], set()
    export.seek(0)
    for record in ArchiveReader(export):
        if record.kind == "landing":
            landings.append(record.data)
        elif record.kind == "endorsement" and record.data["attribution"]["trusted"]:
            endorsed.add(record.data["commit"])
    landings.sort(key=lambda landing: landing["attribution"]["seq"])
    while landings and landings[0]["state"] == "ABANDONED":
        del landings[0]
    if not landings:
        return Accounted(None, 0)
    target = landings[-1]["target"]
    tip = repository.tip_of(target, code.remote) if code else local_tip(repository, target)
    ours = [landing for landing in landings if landing["target"] == target]
    count, found = strays(repository, tip, ours, endorsed)
    if found:
        raise Failure(
            f"The repository fails. The graph doesn't account for {counted(len(found), 'commit')}"
            f" of {target}: {' '.join(stray.commit[:12] for stray in found[:_NAMED])}",
            *(f"{stray.commit}: {stray.why}." for stray in found[:_NAMED]),
            "A person who meant it says so with `workseal endorse --commit REV --reason WHY`.",
        )
    return Accounted(target, count)
