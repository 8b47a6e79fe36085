"""The user's repository: finding commits, keeping submitted ones, and moving the target."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from workseal.client import CodeSettings
from workseal.repository.errors import RepositoryError, TargetMoved
from workseal.repository.git import Git, fields, printable
from workseal.text.hashes import is_hash

SUBMITTED = "refs/workseal/submissions"
# The files that name a branch that is being rebased or bisected. Meanwhile git doesn't list that
# branch as checked out.
_IN_PROGRESS = {
    "rebase-merge/head-name": "rebase",
    "rebase-merge/update-refs": "rebase",
    "rebase-apply/head-name": "rebase",
    "BISECT_START": "bisect",
}


class Repository:
    """`folder` is any folder in a checkout, a linked worktree or a bare repository."""

    def __init__(self, folder: Path) -> None:
        self.git = Git(folder.absolute())
        found = self.git.run(
            "rev-parse", "--path-format=absolute", "--git-common-dir", ok=range(256)
        )
        if found.returncode:
            said = found.stderr.decode(errors="replace").partition("\n")[0]
            raise RepositoryError(
                f"{self.git.folder} is not in a git repository that can be used ({said})."
                " Run this in the project's folder."
            )
        self.git_folder = Path(fields(found.stdout.removesuffix(b"\n") + b"\0")[0])

    @cached_property
    def object_format(self) -> str:
        return self.git.text("rev-parse", "--show-object-format")

    def find(self, revision: str) -> str | None:
        """Return the hash of the commit that a revision names, or None."""
        named: str | None = revision
        if not is_hash(revision):
            named = self.git.maybe("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
        if named is None or not named.isalnum():  # `^main` is a range.
            return None
        return self.git.maybe("rev-parse", "--verify", "--quiet", f"{named}^{{commit}}")

    def resolve(self, revision: str) -> str:
        if commit := self.find(revision):
            return commit
        raise RepositoryError(f"{revision!r} names no commit in {self.git.folder}.")

    def contains(self, tip: str, commit: str) -> bool:
        """Whether `commit` is in the history of `tip`."""
        if self.find(commit) != commit:
            return False
        return not self.git.run("merge-base", "--is-ancestor", commit, tip, ok=(0, 1)).returncode

    def uncommitted(self) -> list[str]:
        """List the changed and the new files, whatever the user's settings hide."""
        options = ("--porcelain", "-z", "--no-renames", "--untracked-files=normal")
        return [printable(entry[3:]) for entry in fields(self.git.run("status", *options).stdout)]

    def worktrees(self) -> dict[Path, str | None]:
        """Return each checkout's folder, with the ref of its branch."""
        found: dict[Path, str | None] = {}
        for line in fields(self.git.run("worktree", "list", "--porcelain", "-z").stdout):
            key, _, value = line.partition(" ")
            if key == "worktree":
                found[folder := Path(value)] = None
            elif key == "branch":
                found[folder] = value
            elif key in ("bare", "prunable"):
                del found[folder]
        return found

    def keep(self, commit: str, remote: str | None) -> None:
        """Put a commit under a ref, so that it outlives its branch and reaches the checker."""
        ref = f"{SUBMITTED}/{commit}"
        self.git.run("update-ref", "--no-deref", ref, commit)
        if remote:
            self.push(remote, f"+{commit}:{ref}")

    def require_submitted(self, commit: str, remote: str | None) -> None:
        """Make sure that a submitted commit is here, fetching it if need be."""
        if remote and self.find(commit) != commit:
            self.fetch(remote, f"+{SUBMITTED}/{commit}:{SUBMITTED}/{commit}", commit)
        if self.find(commit) != commit:
            raise RepositoryError(
                f"The commit {commit} is not in this repository{f' or at {remote}' * bool(remote)}."
                " Its author must submit it with `workseal submit`, which keeps it for the checker."
            )

    def tip_of(self, branch: str, remote: str | None) -> str:
        """Return where a branch is now: at the remote, if there is one."""
        ref = f"refs/heads/{branch}"
        if remote is None:
            tip = self.git.maybe("show-ref", "--verify", "--hash", ref)
        else:
            listed = self.git.text("ls-remote", "--", self._known(remote), ref).splitlines()
            tips = [line.partition("\t")[0] for line in listed if line.endswith(f"\t{ref}")]
            if (tip := next(iter(tips), None)) and not self.find(tip):
                self.fetch(remote, ref)
                tip = self.resolve(tip)
        if tip is None:
            raise RepositoryError(
                f"There is no branch {branch} {f'at {remote}' if remote else 'in this repository'}."
                " Make it, or change `code.target` in the workflow."
            )
        return tip

    def move_target(self, code: CodeSettings, old: str, new: str) -> None:
        """Move the target forward, only if it is still at `old`. If this raises, nothing landed."""
        ref = f"refs/heads/{code.target}"
        try:
            if code.remote:
                self.push(code.remote, f"{new}:{ref}", f"--force-with-lease={ref}:{old}")
            else:
                self.move_branch(code.target, old, new)
        except RepositoryError:
            now = self.tip_of(code.target, code.remote)
            if self.contains(now, new):  # Only the answer was lost.
                return
            if now != old:
                raise TargetMoved(f"{code.target} keeps moving. Run `land` again.") from None
            raise

    def move_branch(self, branch: str, old: str, new: str) -> None:
        """Fast-forward a local branch, and the folder where it is checked out."""
        self.require_at_rest(branch)
        ref = f"refs/heads/{branch}"
        folders = [folder for folder, its in self.worktrees().items() if its == ref]
        if not folders:
            self.git.run("update-ref", "--no-deref", "-m", "workseal land", ref, new, old)
            return
        if len(folders) > 1:
            raise RepositoryError(f"{branch} is checked out in several folders. Leave it in one.")
        there = Git(folders[0]).without_filters()
        if there.text("rev-parse", "HEAD") != old:
            raise TargetMoved(f"{branch} has moved.")
        options = ("--ff-only", "--no-overwrite-ignore", "--no-autostash", "--no-squash")
        try:
            there.run("merge", *options, "--quiet", "--no-stat", new)
        except RepositoryError as error:
            raise RepositoryError(
                f"{branch} is checked out in {folders[0]}, and can't be moved there. Nothing was"
                f" touched. Commit or move what is in the way, and try again. {error}"
            ) from None

    def require_at_rest(self, branch: str) -> None:
        """Refuse a branch that git is rebasing or bisecting. An abort would undo a landing."""
        for folder in (self.git_folder, *self.git_folder.glob("worktrees/*")):
            for name, command in _IN_PROGRESS.items():
                lines = []
                with suppress(OSError):
                    lines = (folder / name).read_text(errors="surrogateescape").splitlines()
                if branch in lines or f"refs/heads/{branch}" in lines:
                    is_main = folder == self.git_folder
                    where = "main worktree" if is_main else f"worktree {folder.name}"
                    raise RepositoryError(
                        f"`git {command}` is in progress on {branch}, in the {where}, so"
                        f" {branch} was not moved. Finish or abort that, and try again."
                    )

    @contextmanager
    def sole_lander(self) -> Iterator[None]:
        """Hold a lock that the system frees when this process ends, however it ends."""
        from filelock import FileLock, Timeout  # It is slow to import, and only `land` needs it.

        try:
            held = FileLock(self.git_folder / "workseal-land.lock").acquire(blocking=False)
        except Timeout:
            raise RepositoryError("Another `land` is at work in this repository.") from None
        with held:
            yield

    def _known(self, remote: str) -> str:
        if remote not in self.git.text("remote").splitlines():
            raise RepositoryError(
                f"This repository has no remote {remote}. Add it with `git remote add`, or change"
                " `code.remote` in the workflow."
            )
        return remote

    def push(self, remote: str, refspec: str, *options: str) -> None:
        plain = ("--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no")
        self.git.run("push", *plain, *options, "--", self._known(remote), refspec)

    def fetch(self, remote: str, *refspecs: str) -> None:
        """Fetch the first of these that the remote has."""
        plain = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
        for refspec in refspecs:
            if self.git.maybe("fetch", *plain, "--", self._known(remote), refspec) is not None:
                return
