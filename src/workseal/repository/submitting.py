"""What an author and a reviewer need git for: pinning a commit, and naming the one they read."""

import re
from contextlib import suppress
from pathlib import Path

from workseal.client import Advance, Client, CodeSettings
from workseal.repository.errors import RepositoryError
from workseal.repository.repository import Repository
from workseal.text.hashes import is_hash

_NAMED_FILES = 5


def submit(
    client: Client,
    item_id: str,
    folder: Path,
    *,
    revision: str | None = None,
    summary: str | None = None,
) -> tuple[Advance, str | None]:
    """Submit an item with a commit of the repository at `folder`. Return the move and the commit.

    With no `revision` it is HEAD, or no commit if the item needs none and HEAD has no new work.
    """
    code = client.code_settings()
    if code is None and revision is not None:
        raise RepositoryError(
            "This workspace's workflow has no `code:`, so nothing could check or land a commit."
            " Submit without one."
        )
    if code is None or (revision is None and not _has_code(client, item_id, folder, code)):
        return client.submit(item_id, summary=summary), None
    repository = Repository(folder)
    if revision is None and (files := repository.uncommitted()):
        more = f" and {len(files) - _NAMED_FILES:,} more" * (len(files) > _NAMED_FILES)
        raise RepositoryError(
            f"There are uncommitted changes, in {', '.join(map(repr, files[:_NAMED_FILES]))}{more}."
            " Commit them, or name the commit to submit without them."
        )
    commit = repository.resolve("HEAD" if revision is None else revision)
    repository.keep(commit, code.remote)
    return client.submit(item_id, commit, summary=summary), commit


def commit_named(client: Client, item_id: str, folder: Path, revision: str) -> str:
    """Return a revision's whole hash. The start of the submitted hash needs no repository."""
    if is_hash(lowered := revision.lower()):
        return lowered
    if re.fullmatch("[0-9a-f]{7,}", lowered):
        submission = client.item_code(item_id).submission
        if submission and submission.commit.startswith(lowered):
            return submission.commit
    return Repository(folder).resolve(revision)


def _has_code(client: Client, item_id: str, folder: Path, code: CodeSettings) -> bool:
    if client.item_code(item_id).needs_commit:
        return True
    head = None
    with suppress(RepositoryError):
        repository = Repository(folder)
        head = repository.find("HEAD")
    return bool(head and not repository.contains(repository.tip_of(code.target, code.remote), head))
