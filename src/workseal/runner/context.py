"""What all parts of one run share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from workseal.client import Client, CodeSettings, SetupError
from workseal.repository.repository import Repository
from workseal.repository.sandbox import NoSandbox
from workseal.runner.branches import Branches
from workseal.runner.clones import Clone
from workseal.runner.folders import RunFolder
from workseal.runner.settings import RunSettings

Say = Callable[[str], None]


@dataclass(frozen=True)
class Context:
    settings: RunSettings
    host: Client  # The runner's own. It waits out an outage of the server.
    repository: Repository
    folder: RunFolder
    sandbox: NoSandbox  # The agents'.
    secrets: Sequence[Path]
    say: Say
    stop: Event = field(default_factory=Event)

    def code(self) -> CodeSettings:
        """Read it anew for each attempt, since an owner may have changed the workflow."""
        return code_of(self.host)

    def branches(self, code: CodeSettings) -> Branches:
        return Branches(self.repository, code)

    def clone(self, folder: Path, code: CodeSettings) -> Clone:
        return Clone(folder, self.folder.attempts, self.repository, code, self.sandbox)


def code_of(host: Client) -> CodeSettings:
    if code := host.code_settings():
        return code
    raise SetupError(
        "This workspace's workflow has no `code:`, so nothing could check or land an agent's work."
        " Add it to the workflow file, as its comments say, and apply that with `workseal init`."
    )
