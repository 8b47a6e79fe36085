"""The clones that agents work in.

An agent can put anything in its clone, such as a hook or a setting that runs a program. So git runs
there only inside the sandbox, in the steps of `clone.sh`, and commits go in and out as packs.
"""

import json
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import mkdtemp

from workseal.atomic_files import atomic_write
from workseal.client import CodeSettings
from workseal.repository import paths
from workseal.repository.errors import RepositoryError
from workseal.repository.processes import Limits
from workseal.repository.repository import SUBMITTED, Repository
from workseal.repository.sandbox import Extras, NoSandbox, Site
from workseal.repository.scratch import Scratch
from workseal.repository.temporary import remove_folder, temporary_folder
from workseal.repository.untrusted_files import open_untrusted
from workseal.text.hashes import is_hash

PRIVATE = Path("/attempt")  # Where the sandbox shows the folder that passes files in and out.

SetUp = Callable[[], None] | None  # Runs `setup` in a new clone, if the project has one.

_GIT_SECONDS = 900
_LARGEST_PACK = 256 * 2**20
_CONFLICT = 3  # The exit status of the step `resume`.
_PLAIN_GIT = {
    "GIT_CONFIG_GLOBAL": "/dev/null",
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_PARAMETERS": "'core.hooksPath=/dev/null' 'gc.auto=0' 'maintenance.auto=false'",
}


def git_identity(name: str) -> dict[str, str]:
    email = f"{name}@workseal.invalid"
    author = {"GIT_AUTHOR_NAME": name, "GIT_AUTHOR_EMAIL": email}
    return author | {"GIT_COMMITTER_NAME": name, "GIT_COMMITTER_EMAIL": email}


@dataclass(frozen=True)
class Unsaved:
    """A note that a clone may hold work which is not in the repository.

    It is written beside the clone before an agent starts, and removed once the work is saved.
    """

    attempt_id: str
    author: str
    branch: str
    tip: str
    start: str  # The commit that the branch began at.


class Clone:
    """`folder` holds the checkout and the notes on it. `scratch` is for temporary files."""

    def __init__(
        self,
        folder: Path,
        scratch: Path,
        repository: Repository,
        code: CodeSettings,
        sandbox: NoSandbox,
    ) -> None:
        self.folder, self.checkout, self.home = folder, folder / "checkout", folder / "home"
        self._scratch, self._repository, self._code = scratch, repository, code
        self._sandbox = sandbox
        self._loaded, self._unsaved = folder / "loaded", folder / "unsaved.json"
        self._set_up = folder / "set-up"

    @property
    def is_set_up(self) -> bool:
        return self._set_up.exists()

    def resume(self, note: Unsaved, set_up: SetUp) -> bool:
        """Go on with a branch. Return whether the target could be merged into it."""
        given = {"BRANCH": note.branch, "COMMIT": note.start, "TIP": note.tip}
        given |= git_identity(note.author)
        if self.is_set_up and self._could_reload(note):
            with self._private() as private:
                status = self._run("resume", private, given, (0, _CONFLICT))
        else:
            status = self._make(note.tip, note.start, set_up, "resume", given, (0, _CONFLICT))
        with atomic_write(self._unsaved, mode=0o600) as file:
            file.write(json.dumps(asdict(note)).encode())
        return status == 0

    def show_for_review(self, tip: str, commit: str | None, set_up: SetUp) -> None:
        """With no commit, show the target."""
        if commit is None:
            self._make(tip, tip, set_up, "", {})
            return
        safe = commit
        with temporary_folder() as root:
            scratch = Scratch(self._repository, root)
            if rules := [
                f for f in scratch.changed_files(tip, commit) if paths.is_rule(f.path, ())
            ]:
                safe = scratch.with_restored(commit, rules)
                scratch.hand_over(safe, [commit])
        self._make(tip, safe, set_up, "review", {"SAFE": safe, "COMMIT": commit})

    def unsaved(self) -> Unsaved | None:
        return Unsaved(**json.loads(self._unsaved.read_bytes())) if self._unsaved.exists() else None

    def save(self, note: Unsaved, message: str) -> list[str]:
        """Copy its commits into the repository.

        Return the tip of the agent's work, followed by any commits that it submitted itself.
        """
        given = {"BRANCH": note.branch, "TIP": note.tip, "SUBMITTED": SUBMITTED, "MESSAGE": message}
        with self._private() as private:
            try:
                self._run("save", private, given | git_identity(note.author))
            except RepositoryError:
                self._mend(note)
                self._run("save", private, given | git_identity(note.author))
            heads = _read(private / "heads", 2**16).decode(errors="replace").split()
            pack = _read(private / "out.pack", _LARGEST_PACK)
        if not (heads and all(map(is_hash, heads))):
            raise RepositoryError("The clone has no commit.")
        git = self._repository.git
        git.run("unpack-objects", "-q", "--strict", stdin=pack)
        git.run(
            "rev-list", "--quiet", "--objects", *(f"{h}^{{commit}}" for h in heads), f"^{note.tip}"
        )
        return heads

    def mark_saved(self) -> None:
        self._unsaved.unlink(missing_ok=True)

    def set_aside(self, note: Unsaved) -> Path:
        """Keep files that git can't take where a person can find them, and no agent."""
        aside = self.folder / f"unsaved-{note.attempt_id}"
        self._set_up.unlink(missing_ok=True)
        if self.checkout.exists():
            self.checkout.rename(aside)
        self.mark_saved()
        return aside

    def _make(
        self,
        tip: str,
        commit: str,
        set_up: SetUp,
        step: str,
        given: Mapping[str, str],
        ok: Sequence[int] = (0,),
    ) -> int | None:
        """Make the clone anew, set it up at the target's tip, and run a step that needs `commit`.

        With nothing to set up, that takes one start of the sandbox.
        """
        for path in (self._set_up, self._loaded, self.checkout, self.home):
            remove_folder(path)
        self.checkout.mkdir(parents=True)
        if set_up:
            self._load(tip, [], [])
            set_up()
        steps = "ignore; take_pack" if set_up else "load; ignore_caches"
        with self._private() as private:
            self._pack(private, [tip, commit], [tip] if set_up else [])
            status = self._run(f"{steps}; {step}", private, {"TIP": tip, **given}, ok)
        self._loaded.write_text(tip)
        self._set_up.touch()
        return status

    def _could_reload(self, note: Unsaved) -> bool:
        known = [self._loaded.read_text()] if self._loaded.exists() else []
        try:
            self._load(note.tip, [note.start], known)
        except RepositoryError:  # An agent has broken it. Its work is in the repository.
            return False
        return True

    def _load(self, tip: str, others: Sequence[str], known: Sequence[str]) -> None:
        """Make it a clean checkout of the target's tip that also has these commits."""
        with self._private() as private:
            self._pack(private, [tip, *others], known)
            self._run("load", private, {"TIP": tip})
        self._loaded.write_text(tip)

    def _mend(self, note: Unsaved) -> None:
        """Give the files a new `.git`, since the agent has broken the old one."""
        remove_folder(self.checkout / ".git")
        self._set_up.unlink(missing_ok=True)
        with self._private() as private:
            self._pack(private, [note.tip, note.start], [])
            self._run("mend", private, {"BRANCH": note.branch, "COMMIT": note.start})

    def _pack(self, private: Path, commits: Sequence[str], known: Sequence[str]) -> None:
        held = [commit for commit in known if self._repository.find(commit)]
        revisions = "".join([*(f"{each}\n" for each in commits), *(f"^{each}\n" for each in held)])
        # It keeps the deltas that the repository has, and looks for no new ones.
        options = ("--quiet", "--revs", "--stdout", "--delta-base-offset", "--window=0")
        self._repository.git.save(
            private / "in.pack", "pack-objects", *options, stdin=revisions.encode()
        )
        if (shallow := self._repository.git_folder / "shallow").exists():
            shutil.copyfile(shallow, private / "shallow")

    @contextmanager
    def _private(self) -> Iterator[Path]:
        """A new folder each time, so that the runner never writes where an agent has."""
        self._scratch.mkdir(parents=True, exist_ok=True)
        root = Path(mkdtemp(dir=self._scratch))
        try:
            (root / "private").mkdir()
            yield root / "private"
        finally:
            remove_folder(root)

    def _run(
        self, step: str, private: Path, given: Mapping[str, str], ok: Sequence[int] = (0,)
    ) -> int | None:
        site = Site(private.parent, self.checkout)
        self._sandbox.prepare(site)
        variables = {
            "PRIVATE": str(PRIVATE if self._sandbox.is_real else private),
            "FORMAT": self._repository.object_format,
            "TARGET": self._code.target,
            "REMOTE": self._code.remote or "",
        }
        steps = (files("workseal.runner") / "clone.sh").read_text()
        ended = self._sandbox.run(
            site,
            f"{steps}\n{step}",
            network=False,
            limits=Limits(_GIT_SECONDS),
            extras=Extras(_PLAIN_GIT | variables | dict(given), {PRIVATE: private}),
        )
        if ended.status not in ok:
            said = ended.stopped_because or " ".join(ended.output.split())[-500:]
            raise RepositoryError(f"git failed in the clone: {said}")
        return ended.status


def has_unsaved_work(folder: Path) -> bool:
    """Whether a clone's folder has files that git doesn't, in its checkout or set aside."""
    return any(folder.glob("unsaved*"))


def _read(path: Path, limit: int) -> bytes:
    try:
        with open_untrusted(path) as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise RepositoryError(f"The clone's commits can't be read: {error.strerror}.") from None
    if len(content) > limit:
        raise RepositoryError(
            f"The clone's new commits are too large: {path.name} is over {limit:,} bytes."
        )
    return content
