"""What the checker and the lander both work with, and how they say what became of a submission."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Literal

from workseal.client import CheckDefinition, Client, CodeSettings, Obstacle, Refused, Submission
from workseal.evidence.statements import CheckResult
from workseal.identity.envelopes import signed_envelope
from workseal.repository.changes import Change
from workseal.repository.errors import RepositoryError
from workseal.repository.git import named
from workseal.repository.repository import Repository
from workseal.repository.runs import CheckRunner
from workseal.repository.sandbox import NoSandbox, Sandbox
from workseal.repository.scratch import Scratch
from workseal.repository.temporary import remove_abandoned_folders, temporary_folder

# HELD: this run couldn't finish with it, and left it open. WAITING: it wasn't ready to be tried.
Status = Literal["PASSED", "LANDED", "RETURNED", "HELD", "WAITING", "TARGET_RED"]


@dataclass(frozen=True)
class Outcome:
    status: Status
    item_id: str | None  # None for the target itself.
    commit: str
    message: str
    details: tuple[str, ...] = ()  # Text that others wrote, such as tests' and files' names.
    obstacles: tuple[Obstacle, ...] = ()


@dataclass(frozen=True)
class Bench:
    client: Client
    host: str  # The caller's name.
    code: CodeSettings
    workflow: str
    repository: Repository
    scratch: Scratch
    runner: CheckRunner
    say: Callable[[str], None]  # For progress and warnings.

    def target(self) -> str:
        return self.repository.tip_of(self.code.target, self.code.remote)

    def change(self, base: str, commit: str) -> Change:
        return Change(self.scratch, self.code, self.workflow, base, commit)

    def checks_of(self, submissions: Iterable[Submission]) -> list[CheckDefinition]:
        names = {name for submission in submissions for name in submission.required_checks}
        return [check for check in self.code.checks if check.name in names]

    def envelopes(self, results: Iterable[CheckResult]) -> list[str]:
        return [signed_envelope(result, self.client.key) for result in results]

    def queue(self, item_ids: Sequence[str]) -> list[Submission]:
        """List the open submissions, oldest first: all, or those of these items."""
        listed = (each for each in self.client.merge_queue() if each.item_id)
        return [each for each in listed if not item_ids or each.item_id in item_ids]


@contextmanager
def open_bench(
    client: Client,
    folder: Path,
    *,
    secrets: Iterable[Path],
    sandboxed: bool = True,
    say: Callable[[str], None] = lambda _: None,
    stop: Event | None = None,
) -> Iterator[Bench]:
    """Get ready to run checks in the repository at `folder`, with `secrets` hidden from them.

    Setting `stop` ends the check that is running, which raises `Interrupted`.
    """
    code = client.code_settings()
    if code is None:
        raise RepositoryError("This workspace's workflow has no `code:`, so it has no submissions.")
    viewer = client.viewer()
    if viewer is None or viewer.kind != "HOST":  # The server would say so only after the checks.
        remedy = "Leave it to one. If there is none, tell the person who runs the workspace."
        raise Refused([Obstacle("FORBIDDEN", "Only a HOST checks and lands code.", remedy)])
    repository = Repository(folder)
    remove_abandoned_folders()
    hidden = [*secrets, repository.git_folder]
    sandbox = Sandbox(repository.worktrees(), hidden) if sandboxed else NoSandbox()
    with temporary_folder() as root:
        scratch = Scratch(repository, root)
        runner = CheckRunner(scratch, sandbox, say, stop or Event())
        workflow = client.workspace().config or ""
        yield Bench(client, viewer.name, code, workflow, repository, scratch, runner, say)


def outcome(
    status: Status,
    submission: Submission,
    message: str,
    details: Iterable[str] = (),
    obstacles: Iterable[Obstacle] = (),
) -> Outcome:
    return Outcome(
        status, submission.item_id, submission.commit, message, tuple(details), tuple(obstacles)
    )


def held_by(submission: Submission, error: RepositoryError | Refused) -> Outcome:
    """Describe an error that concerns one submission, so that the others can go on."""
    if isinstance(error, RepositoryError):
        return outcome("HELD", submission, str(error))
    if error.code in ("UNAVAILABLE", "UNVERIFIED"):
        raise error
    return outcome("HELD", submission, "The server refused.", obstacles=error.obstacles)


def the_checks(names: Sequence[str]) -> str:
    """Name checks in a sentence, where a bare name such as "tests" would read as a word."""
    return f"the check{'s' * (len(names) > 1)} {named([f'`{name}`' for name in names])}"


def failure_details(results: Iterable[CheckResult]) -> list[str]:
    """Return the first failed tests' names, or else the last lines of the output."""
    return [
        line
        for result in results
        for line in result.failed_tests[:10] or result.output.strip().splitlines()[-10:]
    ]
