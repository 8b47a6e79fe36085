"""Runs commands under bubblewrap, since neither code under test nor a coding agent is trusted.

The root is empty but for what `exposure.py` lists, all of it read-only. The checkout, the home
folder, /tmp and the report's folder are the run's own.
"""

import json
import os
import select
import shutil
import signal
import socket
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import psutil

from workseal.repository import exposure
from workseal.repository.errors import RepositoryError
from workseal.repository.processes import Ended, Limits, run_bounded
from workseal.repository.temporary import temporary_folder

REPORT = "junit.xml"
CHECKOUT, _REPORTS = Path("/checkout"), Path("/report")
_MAX_LINKS = 500
_ADVICE = (
    "Install bubblewrap (`apt install bubblewrap` or `dnf install bubblewrap`) on a Linux that"
    " allows user namespaces. A person who trusts the code with every key can add --no-sandbox."
)


@dataclass(frozen=True)
class Site:
    """The folders of one run, under `root` unless they must outlast it.

    `checkout` is filled by the caller.
    """

    root: Path
    kept_checkout: Path | None = None
    kept_home: Path | None = None

    def __post_init__(self) -> None:
        for folder in (self.home, self.root / "tmp", self.reports):
            folder.mkdir(parents=True, exist_ok=True)

    @property
    def checkout(self) -> Path:
        return self.kept_checkout or self.root / "checkout"

    @property
    def home(self) -> Path:
        return self.kept_home or self.root / "home"

    @property
    def reports(self) -> Path:
        return self.root / "report"


@dataclass(frozen=True)
class Extras:
    """What one command gets beyond what every check does."""

    variables: Mapping[str, str] = field(default_factory=dict)
    writable: Mapping[Path, Path] = field(default_factory=dict)  # By its path in the sandbox.


_NOTHING_MORE = Extras()


class NoSandbox:
    """Runs commands as the user, and limits only their environment, time and output.

    `Sandbox` extends it, so as a type it stands for either. `is_real` tells them apart.
    """

    is_real = False

    def prepare(self, site: Site) -> None:
        """Called once for each site, before any command."""

    def run(
        self,
        site: Site,
        command: str,
        *,
        network: bool,
        limits: Limits,
        extras: Extras = _NOTHING_MORE,
    ) -> Ended:
        own = {"TMPDIR": str(site.root / "tmp"), "WORKSEAL_REPORT": str(site.reports / REPORT)}
        ours, theirs = socket.socketpair()
        guard = [sys.executable, "-P", str(Path(__file__).with_name("guard.py"))]

        def interrupt() -> None:
            with suppress(OSError):
                ours.send(b"!")

        def on_start() -> Callable[[], None]:
            theirs.close()
            return interrupt

        def end_all() -> None:
            with suppress(OSError):
                ours.shutdown(socket.SHUT_WR)
                select.select([ours], [], [], 60)  # The guard's end closes as it exits.

        with ours, theirs:
            return run_bounded(
                [*guard, str(theirs.fileno()), "/bin/sh", "-c", command],
                folder=site.checkout,
                variables=exposure.variables() | own | dict(extras.variables),
                limits=limits,
                pass_fds=[theirs.fileno()],
                on_start=on_start,
                before_kill=end_all,
            )


class Sandbox(NoSandbox):
    """`worktrees` are the user's checkouts. `readable` is shown as a toolchain is.

    `secrets` stay hidden even inside those.
    """

    is_real = True

    def __init__(
        self, worktrees: Iterable[Path], secrets: Iterable[Path], readable: Iterable[Path] = ()
    ) -> None:
        if not (program := shutil.which("bwrap")):
            raise RepositoryError(f"There is no sandbox to run code in. {_ADVICE}")
        self._program, self._home = program, Path.home()
        folders = [path for path in worktrees if not self._home.is_relative_to(path)]
        self._worktrees = [path for path in folders if not set(path.parents) & set(folders)]
        self._toolchains = exposure.toolchains(self._worktrees, readable)
        self._secrets = [path.resolve() for path in (*secrets, *exposure.system_secrets())]
        with temporary_folder() as root:
            self.prepare(site := Site(root))
            site.checkout.mkdir()
            trial = self.run(site, "true", network=False, limits=Limits(60))
        if trial.status != 0:
            raise RepositoryError(f"The sandbox doesn't start: {trial.output.strip()}. {_ADVICE}")

    def prepare(self, site: Site) -> None:
        # A home that was used before may have links in it, so nothing more is written there.
        names = () if any(site.home.iterdir()) else exposure.HOME_SETTINGS
        copies = {self._home / name: site.home / name for name in names}
        copies |= {Path(name): site.root / name[1:] for name in exposure.SYSTEM_SETTINGS}
        for original, copy in copies.items():
            if (text := exposure.without_credentials(original)) is not None:
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_text(text)
        (site.root / "empty").touch()

    def run(
        self,
        site: Site,
        command: str,
        *,
        network: bool,
        limits: Limits,
        extras: Extras = _NOTHING_MORE,
    ) -> Ended:
        mounts = list(self._mounts(site, extras))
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

            def watch_first_process() -> Callable[[], None]:
                sent.close()
                with suppress(OSError, ValueError):  # It has ended, or never began.
                    first = json.load(info)["child-pid"]
                    stack.callback(_end_all, os.pidfd_open(first))
                    return partial(_interrupt_children, first)
                return lambda: None

            options += ["--info-fd", str(theirs), "--chdir", str(CHECKOUT)]
            return run_bounded(
                [self._program, *options, "/bin/sh", "-c", command],
                folder=site.root,
                variables=variables | dict(extras.variables),
                limits=limits,
                pass_fds=[theirs],
                on_start=watch_first_process,
            )

    def _mounts(self, site: Site, extras: Extras) -> Iterator[tuple[str | Path, ...]]:
        """Yield bubblewrap's options in order. Each ends with its path in the sandbox."""
        system = [path for path in map(Path, exposure.SYSTEM) if path.exists()]
        for path in system:
            is_link = path.is_symlink() and path.resolve().is_relative_to("/usr")
            yield ("--symlink", path.readlink(), path) if is_link else ("--ro-bind", path, path)
        yield from (("--proc", "/proc"), ("--dev", "/dev"))
        yield from (("--bind", folder, inside) for inside, folder in self._own(site).items())
        yield from (("--bind", site.checkout, CHECKOUT), ("--bind", site.reports, _REPORTS))
        yield from (("--bind", path, inside) for inside, path in extras.writable.items())
        for worktree in self._worktrees:
            yield "--tmpfs", worktree
            yield from self._links(worktree, site.checkout, CHECKOUT)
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
        own = {Path("/tmp"): site.root / "tmp", self._home: site.home}
        return {inside: folder for inside, folder in own.items() if inside != Path("/")}

    def _links(self, at: Path, folder: Path, inside: Path) -> Iterator[tuple[str | Path, ...]]:
        """Link the user's checkout to ours, so that an editable install imports the commit.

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
        steps = dict.fromkeys(step for place in places for step in (place, *place.parents))
        for inside, folder in self._own(site).items():
            depth = len(inside.parts)
            for step in steps:
                top, below = step.parts[:depth], step.parts[depth:]
                if top == inside.parts and below and os.path.islink(folder.joinpath(*below)):  # noqa: PTH114
                    return step
        return None


def _interrupt_children(first_process: int) -> None:
    with suppress(psutil.Error):
        for child in psutil.Process(first_process).children():
            child.send_signal(signal.SIGINT)


def _end_all(first_process: int) -> None:
    """Kill the sandbox's first process, and wait. It ends only after all the others have."""
    with suppress(ProcessLookupError):
        signal.pidfd_send_signal(first_process, signal.SIGKILL)
    select.select([first_process], [], [], 60)
    os.close(first_process)
