"""`init`."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.setup import extras, workflows
from workseal.cli.setup.proposals import Tests, proposed
from workseal.client import Client, Refused, Unverified, WorksealError
from workseal.client.addresses import DEFAULT_WORKSPACE, Address, is_loopback
from workseal.client.enums import Access, ActorKind
from workseal.client.home import AGENT, OPERATOR, REVIEWER, RUNNER
from workseal.client.local_server import LocalServer, port_taken
from workseal.client.projects import FILE, WORKFLOW, Project, main_worktree
from workseal.render.errors import Failure, explanation
from workseal.repository.git import Git, fields

_PERSON_ONLY = "It is set up already. Only a person can apply or enrol anything now."
_ALONE = (
    "This workspace is new, and has none of the work of whoever wrote workseal.toml. To share"
    " theirs, ask them for an invitation, and run `workseal join CODE`."
)
_ACTORS: dict[str, tuple[ActorKind, Access]] = {
    RUNNER: ("HOST", "MAINTAIN"),
    AGENT: ("AGENT", "WORK"),
    REVIEWER: ("AGENT", "WORK"),
}


@click.command()
@click.option("--test", "test_command", metavar="COMMAND", help="What runs the project's tests.")
@click.option("--yes", "-y", is_flag=True, help="Accept all that it offers, and ask nothing.")
@with_invocation
def init(call: Invocation, test_command: str | None, yes: bool) -> None:
    """Set up the git repository that you are in.

    It starts the local server, makes a workspace, writes workseal.toml and workseal.yaml, and
    enrols a runner, an agent and a reviewer. It never overwrites a file. A person can run it again,
    to apply an edited workflow. Run again by a program, it applies and enrols nothing.
    """
    if test_command is not None and not test_command.strip():
        raise click.BadParameter("It is empty. Give a command.", param_hint="--test")
    project = _project(call, _top_of_repository())
    workflows.require_own_file(project)
    setting_up = _SettingUp(call, project, test_command, yes)
    setting_up.run()
    value = {
        "workspace": project.workspace,
        "applied": setting_up.has_applied,
        "enrolled": setting_up.enrolled,
        "files": setting_up.files,
    }
    call.answer(value, setting_up.report())


def _top_of_repository() -> Path:
    git = Git(Path())
    if not (top := git.maybe("rev-parse", "--show-toplevel")):
        raise Failure(
            f"{Path.cwd()} is not in a git repository, or git doesn't trust its owner.",
            "Go to your repository, or make one with `git init`.",
        )
    if git.maybe("rev-parse", "--verify", "HEAD") is None:
        raise Failure(
            "This repository has no commit yet, so there is no branch to land work on.",
            "Make one with `git commit --allow-empty -m Start`, and run this again.",
        )
    return Path(top).resolve()


def _project(call: Invocation, top: Path) -> Project:
    """Return the existing project, or else a new one whose file is yet to be written."""
    if found := call.project:
        if call.workspace != found.workspace:
            raise Failure(
                f"{found.root / FILE} names the workspace {found.workspace}, not {call.workspace}.",
                "Leave out --workspace and WORKSEAL_WORKSPACE.",
            )
        return found
    folder = (main_worktree(top) or top).name
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", folder).strip("._-")[:64]
    if not (workspace := call.workspace or name):
        raise Failure(f"{folder} can't be a workspace's name.", "Give one with --workspace.")
    url = replace(call, named_workspace=workspace).named_url()
    shared = Address.parse(url).server if url and not is_loopback(url) else None
    return Project(top, workspace, top / WORKFLOW, shared)


@dataclass
class _SettingUp:
    call: Invocation
    project: Project
    test_command: str | None
    yes: bool
    has_applied: bool = False
    enrolled: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def run(self) -> None:
        repository, home = self.project.repository, self.call.home
        # Otherwise a program could point the project at a new workspace, with gates of its choice.
        if home.has_set_up(repository) and not self.call.is_person:
            self.notes.append(_PERSON_ONLY)
            if self.call.project is None:
                raise Failure(f"{self.project.root / FILE} is gone.", "Restore it from git.")
            return
        owner = self._owner()
        client = owner.client_with(owner.key())
        applied, has_items = self._contents(owner, client)
        is_first = applied is None and not has_items
        if not (is_first or self.call.project or self.call.workspace):
            raise Failure(
                f"There is already a workspace {self.project.workspace}, with other work or rules.",
                "Give a new name with --workspace, or that name to share it.",
            )
        if is_first and self.call.project and not owner.named_url():
            self.notes.append(_ALONE)
        viewer = client.viewer()
        if not (is_first or self.call.is_person):
            self.notes.append(_PERSON_ONLY)
        elif viewer is None or viewer.access != "OWN":
            self.notes.append("It is set up already. Only an owner can apply or enrol anything.")
        elif not (is_first or home.has_set_up(repository) or self.call.named_workspace):
            raise Failure(
                f"{FILE} names the workspace {self.project.workspace}, which was set up from"
                " another folder. Nothing was changed.",
                f"If this is the same project, add --workspace {self.project.workspace}.",
                f"If not, give it a name of its own in {FILE}.",
            )
        else:
            # The agent comes after the workflow, so that it never works without its gates.
            self._apply_workflow(client, applied)
            self._enrol(client)
            self._write(self.project.root / FILE, self.project.as_toml())
            home.save_set_up(repository)
            if not owner.named_url():
                home.save_own(self.project.workspace)
            self._make_offers(owner, has_items)
        self._write(self.project.root / FILE, self.project.as_toml())

    def _owner(self) -> Invocation:
        """The invocation as this home's person, with a server to talk to."""
        owner, home = replace(self.call, named_workspace=self.project.workspace), self.call.home
        joined = home.joined(self.project.workspace)
        if not owner.named_url():
            home.ensure_key(OPERATOR)
            LocalServer(home).start_if_down(self.call.progress)
        return replace(owner, actor=owner.actor or (joined.person if joined else OPERATOR))

    def _contents(self, owner: Invocation, client: Client) -> tuple[str | None, bool]:
        """The workflow in force, and whether there are items. It creates a missing workspace."""
        try:
            try:
                return client.workspace().config, bool(client.items(first=1, trust="ANY").nodes)
            except Refused as refused:
                if refused.code != "NOT_FOUND":
                    raise
            owner.client_with(client.key, DEFAULT_WORKSPACE).create_workspace(
                self.project.workspace
            )
        except Unverified:
            if owner.named_url() or self.call.actor:
                raise
            raise port_taken(client.address.server, "another home's Workseal") from None
        return None, False

    def _apply_workflow(self, client: Client, applied: str | None) -> None:
        path = self.project.workflow
        if path.exists() or applied:
            text = workflows.read_workflow(path) if path.exists() else applied or ""
            if self.test_command:
                self.notes.append(f"--test was not used: {path.name} has the workflow. Edit that.")
        else:
            text = workflows.first_workflow(_target(self.project.root), self._tests())
        if changes := workflows.differences(applied, text):
            for line in changes if applied or path.exists() else ():
                self.call.progress(line)
            # Its commands will run on this machine, and somebody else may have written them.
            is_asked = not applied and path.exists() and self._may_ask
            if is_asked and not self._agrees(f"Apply {path.name}?", default=False):
                raise Failure(f"{path} was not applied.", "Edit it, and run `workseal init` again.")
            if applied and not self._agrees(f"Apply these changes in {path.name}?", default=False):
                self.notes.append(f"{path.name} was not applied.")
                return
            try:
                client.configure(text)
            except Refused as refused:
                advice = (*explanation(refused), "Correct that, and run `workseal init` again.")
                raise Failure(f"{path} can't be applied.", *advice) from None
            self.has_applied = True
        self._write(path, text)

    def _tests(self) -> Tests | None:
        if self.test_command:
            return Tests(self.test_command)
        root = self.project.root
        listed = Git(root).run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        tests = proposed(root, fields(listed.stdout))
        if self._may_ask:
            prompt = "The command that runs the tests, or `none`"
            typed = click.prompt(prompt, default=tests.run if tests else "none", err=True).strip()
            if typed.lower() == "none":
                tests = None
            elif tests is None or typed != tests.run:
                tests = Tests(typed, tests.setup if tests else None)
        if tests is None:
            self.notes.append(
                f"It has no tests, so work needs no commit, check or review. {WORKFLOW} says how to"
                " require those."
            )
        else:
            self.notes.append(f"Work needs a commit, one review and: {tests.run}")
        return tests

    def _enrol(self, client: Client) -> None:
        home = self.call.home
        if home.joined(self.project.workspace):  # Its invitation enrolled what it may have.
            return
        for name, (kind, access) in _ACTORS.items():
            did = home.ensure_key(name).did
            namesake = client.actor(name)
            found = client.actor(did) or (None if namesake and namesake.revoked_at else namesake)
            if found is None:
                client.enroll_actor(did, name, kind=kind, access=access)
                self.enrolled.append(name)
            elif found.id != did or found.kind != kind or found.revoked_at:
                self.notes.append(
                    f"The workspace's {found.name} is revoked, or is not the {kind} whose key is"
                    f" {home.key_path(name)}. It was left as it is."
                )

    def _make_offers(self, owner: Invocation, has_items: bool) -> None:
        for offer in extras.offers(owner, self.project.root, has_items=has_items):
            if not self._agrees(offer.question, default=True):
                self.notes.append(f"Not done: {offer.question.rstrip('?')}.")
                continue
            try:
                self.files += [self._name_of(path) for path in offer.do()]
            except WorksealError as error:  # The project works without it.
                self.notes += [f"Not done: {offer.question.rstrip('?')}.", *explanation(error)]

    @property
    def _may_ask(self) -> bool:
        return not self.yes and self.call.is_person and sys.stdin.isatty()

    def _agrees(self, question: str, *, default: bool) -> bool:
        return click.confirm(question, default=default, err=True) if self._may_ask else self.yes

    def _write(self, path: Path, text: str) -> None:
        """Write a new file. Do nothing if a file or a link already has its name."""
        if not (path.exists() or path.is_symlink()):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8", newline="") as file:
                file.write(text)
            self.files.append(self._name_of(path))

    def _name_of(self, path: Path) -> str:
        return path.relative_to(self.project.root).as_posix()

    def report(self) -> Iterator[str]:
        project = self.project
        yield f"{project.root} uses the workspace {project.workspace}."
        if self.has_applied:
            yield f"Applied {project.workflow.name}."
        if self.enrolled:
            yield f"Enrolled {', '.join(self.enrolled)}."
        yield from self.notes
        yield "Next:"
        if self.files:
            paths = (os.path.relpath(project.root / name) for name in self.files)
            yield f"  git add {shlex.join(paths)}"
            yield '  git commit -m "Use Workseal"'
        yield '  workseal add "A first task"'
        yield "  workseal ready"
        yield "Then start a coding agent here, or let `workseal run` start them for you."
        yield "`workseal open` shows the work in a browser."


def _target(root: Path) -> str:
    """The branch that the remote calls its main one, or else one that has a usual name."""
    git = Git(root)
    remotes = git.maybe("symbolic-ref", "--short", "refs/remotes/origin/HEAD") or ""
    for name in (remotes.removeprefix("origin/"), "main", "master"):
        if name and git.maybe("rev-parse", "--verify", f"refs/heads/{name}"):
            return name
    return git.maybe("symbolic-ref", "--short", "HEAD") or "main"
