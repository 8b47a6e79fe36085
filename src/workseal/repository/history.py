"""Reads the target's history against the graph: for `trace`, and for `verify --repo`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from workseal.client import Client, Submission
from workseal.repository.errors import RepositoryError
from workseal.repository.repository import Repository


@dataclass(frozen=True)
class Stray:
    """A commit about which git and the graph disagree."""

    commit: str
    why: str


def commit_behind(repository: Repository, place: str) -> str:
    """Return the commit that last changed a file or a line of it, or that a revision names."""
    git = repository.git.without_filters()
    path, _, line = place.rpartition(":")
    if (git.folder / place).exists() or not (line.isdecimal() and path):
        if not (git.folder / place).exists() and (commit := repository.find(place)):
            return commit
        if commit := git.maybe("rev-list", "-1", "HEAD", "--", place):
            return commit
        raise RepositoryError(f"{place!r} names no commit, and no file that was ever committed.")
    options = ("--porcelain", "--no-textconv", "--ignore-revs-file=", f"-L{int(line)},{int(line)}")
    commit = git.text("blame", *options, "--", path).partition(" ")[0]
    if not commit.strip("0"):
        raise RepositoryError(f"Line {line} of {path!r} is not committed yet.")
    return commit


def submissions_behind(client: Client, repository: Repository, commit: str) -> list[Submission]:
    """Find the submission that landed a commit or, failing that, any that pinned it."""
    own = client.submissions(commit)
    code = client.code_settings()
    if code and not any(each.state == "LANDED" for each in own):
        tip = local_tip(repository, code.target)
        if merge := _merge_that_brought(repository, commit, tip):
            own += [each for each in client.submissions(merge) if each.merge_commit == merge]
    return [each for each in own if each.state == "LANDED"] or own


def local_tip(repository: Repository, branch: str) -> str:
    """Return the newest that this repository knows of a branch, without asking a remote."""
    remotes = repository.git.text("remote").splitlines()
    refs = [f"refs/heads/{branch}", *(f"refs/remotes/{remote}/{branch}" for remote in remotes)]
    tips = [tip for ref in refs if (tip := repository.find(ref))]
    newest = (tip for tip in tips if all(repository.contains(tip, other) for other in tips))
    return next(newest, None) or (tips[0] if tips else repository.tip_of(branch, None))


def _merge_that_brought(repository: Repository, commit: str, tip: str) -> str | None:
    later = set(repository.git.text("rev-list", "--ancestry-path", f"{commit}..{tip}").split())
    line = _first_parent_line(repository, tip, commit)
    merges = list(takewhile(later.__contains__, line))
    # If the oldest one's first parent is the commit, that was made on the target itself.
    return merges[-1] if merges and line[merges[-1]][0] != commit else None


def strays(
    repository: Repository,
    tip: str,
    landings: Sequence[Mapping[str, Any]],
    endorsed: Collection[str],
) -> tuple[int, list[Stray]]:
    """Compare the target's first-parent line with an export's landings, which are oldest first.

    Return how many commits the line has had since the first landing, and those in doubt.
    """
    first = landings[0]["base"]
    line = _first_parent_line(repository, tip, first if repository.find(first) else None)
    expected: dict[str, list[str]] = {}
    doubted: dict[str, str] = {}
    found = []
    for landing in landings:
        merges, name = landing["merge_commits"], landing["id"]
        is_finished = landing["state"] == "FINISHED"
        if landing["tip"] not in line:
            if is_finished and landing["tip"] not in endorsed:
                found.append(Stray(landing["tip"], f"{name} landed it, and the branch has lost it"))
            # The merges before a tip were never tested without it.
            doubted |= dict.fromkeys(merges, f"it is only a part of {name}, and was not tested")
        elif landing["state"] == "ABANDONED":
            doubted |= dict.fromkeys(merges, f"its landing {name} was abandoned")
        elif not landing["attribution"]["trusted"] or (
            is_finished and not landing["is_finish_trusted"]
        ):
            doubted |= dict.fromkeys(merges, f"its landing {name} was withdrawn")
        else:
            parents = zip([landing["base"], *merges], landing["commits"], strict=False)
            expected |= dict(zip(merges, map(list, parents), strict=True))
    for commit, parents_now in reversed(line.items()):
        if commit in expected and expected[commit] != parents_now:
            doubted[commit] = "its parents are not those that its landing recorded"
        if expected.get(commit) != parents_now and commit not in endorsed:
            found.append(Stray(commit, doubted.get(commit, "no landing made it")))
    return len(line), found


def _first_parent_line(repository: Repository, tip: str, since: str | None) -> dict[str, list[str]]:
    """Return each commit's parents, newest first."""
    bounds = [tip, f"^{since}"] if since else [tip]
    listed = repository.git.text("rev-list", "--first-parent", "--parents", *bounds)
    return {commit: parents for commit, *parents in map(str.split, listed.splitlines())}
