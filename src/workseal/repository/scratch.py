"""A temporary bare repository that borrows the user's objects, for diffs, merges and checkouts.

It has no settings, hooks or refs. So whatever a commit's files say, git runs no other program here,
and nothing that happens here touches the user's folders.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from workseal.repository.errors import RepositoryError
from workseal.repository.git import Git, fields
from workseal.repository.repository import Repository

_OLDEST_GIT = (2, 38)  # For `merge-tree --write-tree`.
SYMLINK, SUBMODULE, _ABSENT = "120000", "160000", "000000"


@dataclass(frozen=True)
class Entry:
    mode: str
    id: str


@dataclass(frozen=True)
class ChangedFile:
    path: str
    old: Entry | None
    new: Entry | None


class Scratch:
    def __init__(self, repository: Repository, folder: Path) -> None:
        self._repository = repository
        self.git = Git.unconfigured(folder).having(GIT_DIR=str(folder))
        self._trees: dict[str, str] = {}  # By commit.
        version = self.git.text("version")
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_GIT:
            raise RepositoryError(f"This needs git 2.38 or later, and found {version}.")
        self._format = f"--object-format={repository.object_format}"
        self.git.run("init", "--quiet", "--bare", "--template=", self._format)
        # A link, since the file of alternates can't name a path that has a line break in it.
        (folder / "borrowed").symlink_to(repository.git_folder / "objects")
        (folder / "objects/info/alternates").write_text("../borrowed\n")
        if (shallow := repository.git_folder / "shallow").exists():
            shutil.copyfile(shallow, folder / "shallow")

    def tree_of(self, commit: str) -> str:
        """`commit` is a hash, since there are no refs here, so its tree never changes."""
        if commit not in self._trees:
            self._trees[commit] = self.git.text("rev-parse", f"{commit}^{{tree}}")
        return self._trees[commit]

    def merge_bases(self, one: str, other: str) -> list[str]:
        return self.git.run("merge-base", "--all", one, other, ok=(0, 1)).stdout.decode().split()

    def commits_between(self, base: str, commit: str, most: int) -> list[str]:
        return self.git.text("rev-list", f"--max-count={most}", commit, f"^{base}").split()

    def files(self, commit: str) -> dict[str, Entry]:
        listed = fields(self.git.run("ls-tree", "-r", "-z", commit).stdout)
        rows = (line.partition("\t") for line in listed)
        return {path: Entry(*about.split()[::2]) for about, _, path in rows}

    def changed_files(self, base: str, commit: str) -> list[ChangedFile]:
        """List what differs. A renamed file counts as one deleted and one added."""
        options = ("-r", "-z", "--no-renames", "--ignore-submodules=none")
        listed = fields(self.git.run("diff-tree", *options, base, commit).stdout)
        changed = []
        for about, path in zip(listed[::2], listed[1::2], strict=True):
            old_mode, new_mode, old_id, new_id, _ = about.removeprefix(":").split()
            old = None if old_mode == _ABSENT else Entry(old_mode, old_id)
            new = None if new_mode == _ABSENT else Entry(new_mode, new_id)
            changed.append(ChangedFile(path, old, new))
        return changed

    def diff(self, base: str, commit: str, size: int) -> bytes:
        return self.git.start_of("diff-tree", "-p", "-M", base, commit, size=size)

    def content(self, entry: Entry, size: int) -> bytes:
        """Return the first `size` bytes of a file."""
        if entry.mode == SUBMODULE:
            return entry.id.encode()
        return self.git.start_of("cat-file", "blob", entry.id, size=size)

    def blob_id(self, content: bytes) -> str:
        stored = b"blob %d\0%b" % (len(content), content)
        return hashlib.new(
            self._repository.object_format, stored, usedforsecurity=False
        ).hexdigest()

    def merge(self, onto: str, commit: str) -> tuple[str, list[str] | None]:
        """Return the merged tree, and the files that conflict or None if the merge is clean."""
        options = ("--write-tree", "--name-only", "--no-messages", "-z")
        done = self.git.run("merge-tree", *options, onto, commit, ok=(0, 1))
        if not done.stdout:
            raise RepositoryError(f"git can't merge {commit}: {os.fsdecode(done.stderr).strip()}")
        tree, *conflicts = fields(done.stdout)
        return tree, list(filter(None, conflicts)) if done.returncode else None

    def commit(
        self,
        tree: str,
        parents: Iterable[str],
        message: str,
        *,
        author: str = "workseal",
        committer: str = "workseal",
    ) -> str:
        signed = self.git.having(
            GIT_AUTHOR_NAME=author,
            GIT_AUTHOR_EMAIL=_address(author),
            GIT_COMMITTER_NAME=committer,
            GIT_COMMITTER_EMAIL=_address(committer),
        )
        options = [word for parent in parents for word in ("-p", parent)]
        return signed.text("commit-tree", *options, tree, stdin=message.encode())

    def with_restored(self, commit: str, files: Iterable[ChangedFile]) -> str:
        """Return a commit like this one, but with these files as they were before it."""
        git = self.git.having(GIT_INDEX_FILE=str(self.git.folder / "restoring"))
        git.run("read-tree", commit)
        rows = (
            f"{file.old.mode} {file.old.id}\t{file.path}\0"
            if file.old
            else f"0 {'0' * len(commit)}\t{file.path}\0"
            for file in sorted(files, key=lambda file: file.old is not None)
        )
        git.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(rows)))
        return self.commit(git.text("write-tree"), [commit], "Restore the tests\n")

    def check_out(self, commit: str, folder: Path) -> None:
        """Make `folder` a repository that has this one commit, as a shallow clone would."""
        folder.mkdir()
        there = Git.unconfigured(folder)
        there.run("init", "--quiet", "--template=", self._format)
        objects = self.git.run("rev-list", "--objects", "--no-object-names", "--no-walk", commit)
        pack = str(folder / ".git/objects/pack/pack")
        unsynced = replace(self.git, settings={"core.fsync": "none"})  # It lasts for one run.
        unsynced.run("pack-objects", "--quiet", "--window=0", pack, stdin=objects.stdout)
        (folder / ".git/shallow").write_text(f"{commit}\n")
        there.run("checkout", "--quiet", "--detach", commit)

    def hand_over(self, tip: str, known: Iterable[str]) -> None:
        """Copy the merges that were made here into the user's repository. No ref moves."""
        revisions = "".join([f"{tip}\n", *(f"^{commit}\n" for commit in known)]).encode()
        pack = self.git.run("pack-objects", "--quiet", "--revs", "--stdout", stdin=revisions)
        self._repository.git.run("unpack-objects", "-q", stdin=pack.stdout)


def _address(name: str) -> str:
    return f"{re.sub('[^A-Za-z0-9._-]', '-', name)}@workseal.invalid"
