"""An item's branch between attempts: a ref for each attempt's work, here and at the remote.

No ref is ever moved, so two runners can't overwrite each other's work.
"""

from collections.abc import Sequence

from workseal.client import Attempt, CodeSettings, Submission
from workseal.repository.errors import RepositoryError
from workseal.repository.repository import Repository
from workseal.runner.folders import file_name


def work_ref(item_id: str, attempt_id: str) -> str:
    return f"{_refs_of(item_id)}/{file_name(attempt_id)}"


def _refs_of(item_id: str) -> str:
    return f"refs/workseal/work/{file_name(item_id)}"


class Branches:
    def __init__(self, repository: Repository, code: CodeSettings) -> None:
        self._repository, self._remote = repository, code.remote

    def keep(self, item_id: str, attempt_id: str, commit: str) -> None:
        self._repository.git.run("update-ref", "--no-deref", work_ref(item_id, attempt_id), commit)

    def share(self, item_id: str) -> None:
        if self._remote:
            self._repository.push(self._remote, self._refspec(item_id))

    def latest(
        self, item_id: str, attempts: Sequence[Attempt], submission: Submission | None
    ) -> str | None:
        """Return the commit to go on from, if there is one. `attempts` has the newest first."""
        repository = self._repository
        if self._remote and attempts:
            repository.fetch(self._remote, self._refspec(item_id))
        saved = ((each, repository.find(work_ref(item_id, each.id))) for each in attempts)
        attempt, work = next((pair for pair in saved if pair[1]), (None, None))
        # Somebody may have submitted it by hand since.
        if submission and (attempt is None or submission.attribution.at > attempt.started_at):
            try:
                repository.require_submitted(submission.commit, self._remote)
            except RepositoryError:
                return work
            if not (work and repository.contains(work, submission.commit)):
                return submission.commit
        return work

    def remove(self, item_id: str) -> None:
        """For an item that has landed."""
        git, prefix = self._repository.git, _refs_of(item_id)
        refs = git.text("for-each-ref", "--format=%(refname)", prefix).split()
        git.run("update-ref", "--stdin", stdin="".join(f"delete {r}\n" for r in refs).encode())
        if self._remote:
            self._repository.push(self._remote, self._refspec(item_id), "--prune")

    def _refspec(self, item_id: str) -> str:
        return f"+{_refs_of(item_id)}/*:{_refs_of(item_id)}/*"
