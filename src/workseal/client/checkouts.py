"""Asks git about a folder, for the provenance of an inbox note."""

import socket
import subprocess
from pathlib import Path

from workseal.client.errors import SetupError
from workseal.client.inboxes import Provenance
from workseal.text.hashes import is_hash

_PRIMARY_BRANCHES = ("main", "master")  # Tried if the clone doesn't know origin's HEAD.


def provenance_of(folder: Path) -> Provenance:
    if not folder.is_dir():
        raise SetupError(f"{folder} is not a folder.")
    host = "-".join(socket.gethostname().split()) or "unknown"
    changes = _git(folder, "status", "--porcelain")
    if changes is None:
        return Provenance("none", dirty="UNKNOWN", host=host)
    commit = _git(folder, "rev-parse", "--verify", "HEAD")
    branch = commit and (_git(folder, "symbolic-ref", "--short", "HEAD") or "HEAD")
    return Provenance(
        base=commit or "unknown",
        base_branch=branch,
        base_mergebase=_fork_point(folder, branch) if branch else None,
        dirty="YES" if changes else "NO",
        host=host,
    )


def movement_since(folder: Path, seen: Provenance | None) -> tuple[int, int] | None:
    """Count the commits that a note's branch has gained and lost since the note's commit.

    Return None unless the repository at `folder` has both the commit and the branch.
    """
    if seen is None or not is_hash(seen.base):
        return None
    branch = seen.base_branch or "HEAD"
    refs = (
        ["HEAD"] if branch == "HEAD" else [f"refs/heads/{branch}", f"refs/remotes/origin/{branch}"]
    )
    for ref in refs:
        # Unlike rev-parse, show-ref takes the sender's text as a name, and never as an expression.
        if tip := _git(folder, "show-ref", "--verify", "--hash", ref):
            counts = _git(folder, "rev-list", "--left-right", "--count", f"{tip}...{seen.base}")
            gained, _, lost = (counts or "").partition("\t")
            return (int(gained), int(lost)) if counts else None
    return None


def _fork_point(folder: Path, branch: str) -> str | None:
    """Return the commit where the branch left the primary one, or None on the primary branch."""
    origins = _git(folder, "symbolic-ref", "--short", "refs/remotes/origin/HEAD")
    for primary in (origins,) if origins else _PRIMARY_BRANCHES:
        if branch == primary.removeprefix("origin/"):
            return None
        if commit := _git(folder, "merge-base", "HEAD", primary):
            return commit
    return None


def _git(folder: Path, *arguments: str) -> str | None:
    """Return what git prints, or None if it fails or isn't installed."""
    # Without its optional locks, git can't get in the way of whoever works in that checkout.
    command = ["git", "--no-optional-locks", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    except (OSError, ValueError):
        return None
    return done.stdout.strip() if done.returncode == 0 else None
