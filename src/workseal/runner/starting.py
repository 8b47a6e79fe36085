"""Checks all that a run needs, before it writes anything, and puts its parts together."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import workseal
from workseal.client import Client, Home, Key, SetupError
from workseal.client.errors import no_such
from workseal.client.projects import Project
from workseal.repository.repository import Repository
from workseal.repository.sandbox import NoSandbox, Sandbox
from workseal.runner.context import Context, Say, code_of
from workseal.runner.crew import Crew
from workseal.runner.folders import RunFolder
from workseal.runner.notices import Notices
from workseal.runner.settings import RunSettings
from workseal.runner.supervisor import Supervisor

# A request is repeated under its idempotency key, which the server remembers for a day.
_PATIENCE_SECONDS = 23 * 3_600


@contextmanager
def open_runner(
    client: Client,
    project: Project,
    settings: RunSettings,
    home: Home,
    *,
    secrets: Sequence[Path],
    sandboxed: bool,
    under: str | None,
    say: Say,
) -> Iterator[Supervisor]:
    """`client` is the HOST's. `secrets` are hidden from agents and checks."""
    viewer, code = client.viewer(), code_of(client)
    if viewer is None or viewer.kind != "HOST" or viewer.access not in ("MAINTAIN", "OWN"):
        raise SetupError("Only a HOST with MAINTAIN runs agents, such as the `runner` of `init`.")
    if under and client.item(under) is None:
        raise no_such("item", under)
    repository = Repository(project.root)
    repository.tip_of(code.target, code.remote)
    folder = RunFolder.of(home, client.address.workspace)
    with ExitStack() as stack:

        def connect(key: Key | None) -> Client:
            patient = Client(client.address.url, key=key, retry_seconds=_PATIENCE_SECONDS)
            return stack.enter_context(patient)

        host = connect(client.key)
        crew = Crew(settings, project.root, home, folder, host, connect)
        hidden = [*secrets, repository.git_folder]
        readable = _readable(settings, project, crew, hidden)
        sandbox = Sandbox(repository.worktrees(), hidden, readable) if sandboxed else NoSandbox()
        stack.enter_context(folder.sole_runner())
        for line in _opening(settings, crew, code.target, sandboxed):
            say(line)
        crew.register()
        stack.callback(crew.dismiss, client)
        context = Context(settings, host, repository, folder, sandbox, secrets, say)
        yield Supervisor(context, crew, Notices(context, project.root), under)


def _readable(
    settings: RunSettings, project: Project, crew: Crew, hidden: Sequence[Path]
) -> list[Path]:
    named = [project.root / os.path.expanduser(path) for path in settings.readable]  # noqa: PTH111
    for path in named:
        if not path.exists():
            raise SetupError(f"`readable` under [run] names {path}, which doesn't exist.")
    found = [*named, *(path for driver in crew.drivers for path in driver.readable)]
    for path in found:
        if any(path.resolve().is_relative_to(secret.resolve()) for secret in hidden):
            raise SetupError(f"[run] names {path}, which is in a folder that agents may not read.")
    return [*found, Path(workseal.__file__).parent]


def _opening(settings: RunSettings, crew: Crew, target: str, sandboxed: bool) -> Iterator[str]:
    reviewer = crew.reviewing.title if crew.reviewing else "a person"
    titles = ", ".join(dict.fromkeys(driver.title for driver in crew.working))
    tokens = f" and {settings.budget_tokens:,} tokens" if settings.budget_tokens else ""
    yield f"Workers: {settings.slots}, running {titles}. Reviewer: {reviewer}. Target: {target}."
    yield (
        f"Each item has {settings.attempts} attempts of {settings.minutes:g} minutes. The budget"
        f" for 24 hours is ${settings.budget_usd:,.2f}{tokens}."
    )
    if not sandboxed:
        yield "Warning: there is no sandbox, so agents and checks have all your rights and keys."
    if unset := [name for name in settings.variables if name not in os.environ]:
        yield f"Warning: `variables` names {', '.join(unset)}, which this shell has not set."
    for title in dict.fromkeys(each.title for each in crew.drivers if each.reports_cost is False):
        remedy = "" if tokens else " Set `budget_tokens` under [run] to limit it."
        yield f"{title} reports tokens but no cost, so `budget_usd` doesn't limit it.{remedy}"
