"""Runs a check's commands under bubblewrap, since code under test is not trusted.

The root is empty but for what `exposure.py` lists, all of it read-only. The checkout, the home
folder, /tmp and the report's folder are the run's own, and vanish with it.
"""

import json
import os
import select
import shutil
import signal
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from workseal.repository import exposure
from workseal.repository.errors import RepositoryError
from workseal.repository.processes import Ended, run_bounded
from workseal.repository.temporary import temporary_folder

REPORT = "junit.xml"
_CHECKOUT, _REPORTS = Path("/checkout"), Path("/report")
_MAX_LINKS = 500
_ADVICE = (
    "Install bubblewrap (`apt install bubblewrap` or `dnf install bubblewrap`) on a Linux that"
    " allows user namespaces. A person who trusts the code with every key can add --no-sandbox."
)


@dataclass(frozen=True)
class Site:
    """The folders of one run. `checkout` is filled by the caller."""

    root: Path

    def __post_init__(self) -> None:
        for name in ("home", "tmp", "report"):
            (self.root / name).mkdir()

    @property
    def checkout(self) -> Path:
        return self.root / "checkout"

    @property
    def reports(self) -> Path:
        return self.root / "report"


class NoSandbox:
    """Runs commands as the user, with only their environment, time and output limited."""

    is_real = False

    def prepare(self, site: Site) -> None:
        """Called once for each site, before any command."""

    def run(self, site: Site, command: str, *, network: bool, seconds: float) -> Ended:
        own = {"TMPDIR": str(site.root / "tmp"), "WORKSEAL_REPORT": str(site.reports / REPORT)}
        variables = exposure.variables() | own
        shell = ["/bin/sh", "-c", command]
        return run_bounded(shell, folder=site.checkout, variables=variables, seconds=seconds)


class Sandbox(NoSandbox):
    """`worktrees` are the user's checkouts. `secrets` stay hidden even inside a toolchain."""

    is_real = True

    def __init__(self, worktrees: Iterable[Path], secrets: Iterable[Path]) -> None:
        if not (program := shutil.which("bwrap")):
            raise RepositoryError(f"There is no sandbox to run checks in. {_ADVICE}")
        self._program, self._home = program, Path.home()
        folders = [path for path in worktrees if not self._home.is_relative_to(path)]
        self._worktrees = [path for path in folders if not set(path.parents) & set(folders)]
        self._toolchains = exposure.toolchains(self._worktrees)
        self._secrets = [path.resolve() for path in (*secrets, *exposure.system_secrets())]
        with temporary_folder() as root:
            self.prepare(site := Site(root))
            site.checkout.mkdir()
            trial = self.run(site, "true", network=False, seconds=60)
        if trial.status != 0:
            raise RepositoryError(f"The sandbox doesn't start: {trial.output.strip()}. {_ADVICE}")

    def prepare(self, site: Site) -> None:
        copies = {self._home / name: site.root / "home" / name for name in exposure.HOME_SETTINGS}
        copies |= {Path(name): site.root / name[1:] for name in exposure.SYSTEM_SETTINGS}
        for original, copy in copies.items():
            if (text := exposure.without_credentials(original)) is not None:
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_text(text)
        (site.root / "empty").touch()

    def run(self, site: Site, command: str, *, network: bool, seconds: float) -> Ended:
        mounts = list(self._mounts(site))
        if link := self._planted_link(site, (Path(mount[-1]) for mount in mounts)):
            return Ended(
                None, "", f"its setup made {link} a link, where the sandbox needs a folder"
            )
        options = [
            "--unshare-all",
            *["--share-net"] * network,
            "--die-with-parent",
            "--new-session",
        ]
        options += ["--cap-drop", "ALL", *(str(word) for mount in mounts for word in mount)]
        variables = exposure.variables() | {"WORKSEAL_REPORT": str(_REPORTS / REPORT)}
        with ExitStack() as stack:
            ours, theirs = os.pipe()
            info = stack.enter_context(os.fdopen(ours))
            sent = stack.enter_context(os.fdopen(theirs, "w"))

            def watch_first_process() -> None:
                sent.close()
                with suppress(OSError, ValueError):  # It has ended, or never began.
                    stack.callback(_end_all, os.pidfd_open(json.load(info)["child-pid"]))

            options += ["--info-fd", str(theirs), "--chdir", str(_CHECKOUT)]
            return run_bounded(
                [self._program, *options, "/bin/sh", "-c", command],
                folder=site.root,
                variables=variables,
                seconds=seconds,
                pass_fds=[theirs],
                on_start=watch_first_process,
            )

    def _mounts(self, site: Site) -> Iterator[tuple[str | Path, ...]]:
        """Yield bubblewrap's options in order. Each ends with its path in the sandbox."""
        system = [path for path in map(Path, exposure.SYSTEM) if path.exists()]
        for path in system:
            is_link = path.is_symlink() and path.resolve().is_relative_to("/usr")
            yield ("--symlink", path.readlink(), path) if is_link else ("--ro-bind", path, path)
        yield from (("--proc", "/proc"), ("--dev", "/dev"))
        yield from (("--bind", folder, inside) for inside, folder in self._own(site).items())
        yield from (("--bind", site.checkout, _CHECKOUT), ("--bind", site.reports, _REPORTS))
        for worktree in self._worktrees:
            yield "--tmpfs", worktree
            yield from self._links(worktree, site.checkout, _CHECKOUT)
        yield from (("--ro-bind", path, path) for path in self._toolchains)
        for name in exposure.SYSTEM_SETTINGS:
            if (copy := site.root / name[1:]).exists():
                yield "--ro-bind", copy, Path(name).resolve()
        masked = list(self._masked([*system, *self._toolchains]))
        for path in masked:
            yield ("--tmpfs", path) if path.is_dir() else ("--ro-bind", site.root / "empty", path)
        frozen = [*self._worktrees, *filter(Path.is_dir, masked), Path("/")]
        yield from (("--remount-ro", path) for path in frozen)

    def _own(self, site: Site) -> dict[Path, Path]:
        own = {Path("/tmp"): site.root / "tmp", self._home: site.root / "home"}
        return {inside: folder for inside, folder in own.items() if inside != Path("/")}

    def _links(self, at: Path, folder: Path, inside: Path) -> Iterator[tuple[str | Path, ...]]:
        """Make the user's checkout lead to ours, so that an editable install imports the commit.

        A virtual environment that lies in the user's checkout stays where it is.
        """
        names = []
        with suppress(OSError):
            names = [] if folder.is_symlink() else sorted(each.name for each in folder.iterdir())
        for name in names[:_MAX_LINKS]:
            if not any(path.is_relative_to(at / name) for path in self._toolchains):
                yield "--symlink", inside / name, at / name
            elif at / name not in self._toolchains:
                yield from self._links(at / name, folder / name, inside / name)

    def _masked(self, shown: list[Path]) -> Iterator[Path]:
        """Yield each place in the sandbox where a secret would show."""
        places = {
            path / secret.relative_to(source)
            for path in shown
            for source in [path.resolve()]
            for secret in self._secrets
            if secret.is_relative_to(source) and os.path.lexists(secret)
            if path in self._toolchains or not path.is_symlink()
            if not any(secret.is_relative_to(w) and w.is_relative_to(path) for w in self._worktrees)
        }
        return (path for path in sorted(places) if places.isdisjoint(path.parents))

    def _planted_link(self, site: Site, places: Iterable[Path]) -> Path | None:
        """Find a link that an earlier command left where bubblewrap will make a mount point."""
        for place in places:
            for inside, folder in self._own(site).items():
                for step in (place, *place.parents):
                    if inside in step.parents and os.path.islink(folder / step.relative_to(inside)):  # noqa: PTH114
                        return step
        return None


def _end_all(first_process: int) -> None:
    """Kill the sandbox's first process, and wait. It ends only after all the others have."""
    with suppress(ProcessLookupError):
        signal.pidfd_send_signal(first_process, signal.SIGKILL)
    select.select([first_process], [], [], 60)
    os.close(first_process)
