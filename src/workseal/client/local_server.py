"""Starts and stops this home's own server in the background."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from workseal.atomic_files import PRIVATE, atomic_write
from workseal.client.addresses import DEFAULT_URL
from workseal.client.errors import SetupError
from workseal.client.home import Home
from workseal.client.transport import NoAnswer, Transport

if TYPE_CHECKING:
    import psutil

Say = Callable[[str], None]

_START_SECONDS = 900  # A first start downloads Neo4j.
_STOP_SECONDS = 90
_LONGEST_LOG = 10 * 2**20
_PATH_VARIABLES = ("WORKSEAL_IDENTITY_FILE", "WORKSEAL_CACHE")


class LocalServer:
    """The home remembers its last server's process, address and data folder."""

    def __init__(self, home: Home) -> None:
        self._home = home.path.resolve()
        self.log = self._home / "server.log"
        self._record = self._home / "server.json"
        self._starting = self._home / "server.starting"  # There from a start until it is ready.

    def remember(self, url: str, data: Path, variables: Iterable[str]) -> None:
        """The server calls this once it is ready, with the variables that it should start with."""
        settings = {name: value for name in variables if (value := _variable(name))}
        is_external = bool(os.environ.get("WORKSEAL_NEO4J_URI"))
        terms = {"url": url, "data": str(data.resolve()), "external": is_external}
        self._write(self._record, _identity(os.getpid()) | terms | {"settings": settings})

    def url(self) -> str:
        """Where it answers, or last did."""
        with suppress(OSError):
            return (self._home / "url").read_text(encoding="utf-8", errors="replace").strip()
        return DEFAULT_URL

    def start_if_down(self, say: Say) -> None:
        """Return once the server answers. It starts with its last settings, on loopback only."""
        if not self._starting.exists() and self._seems_up():
            return
        with self._locked():
            if self._is_up(say):
                return
            if _read(self._record).get("external") and not os.environ.get("WORKSEAL_NEO4J_URI"):
                raise SetupError(
                    "The local server is down. It last used a Neo4j of your own, so start it with"
                    " WORKSEAL_NEO4J_URI set, as before."
                )
            say("Starting the local server. `workseal stop` stops it.")
            self._start(self._place(None, None), say, _read(self._record).get("settings", {}))

    def start(self, port: int | None, data: Path | None, arguments: list[str], say: Say) -> bool:
        """Run `serve` with these arguments, unless it runs already. Says whether it started."""
        with self._locked():
            self._await_start(say)
            if self._process(self._record) and _is_open(self.url()):
                return False
            self._start([*self._place(port, data), *arguments], say, {})
            return True

    def stop(self) -> bool:
        """Return once it has ended. Says whether it was running."""
        with self._locked():
            process = self._process(self._starting) or self._process(self._record)
            if process:
                process.terminate()
                self._await_end(process)
            return process is not None

    def _seems_up(self) -> bool:
        """Check the process and the port, with no request: every command in a project asks this."""
        try:
            os.kill(int(_read(self._record)["pid"]), 0)
        except (OSError, KeyError):
            return False
        return _is_open(self.url())

    def _is_up(self, say: Say) -> bool:
        self._await_start(say)
        if not _is_open(self.url()):
            if stopping := self._process(self._record):
                self._await_end(stopping)
            return False
        if self._process(self._record) or _status(self.url(), 5):
            return True
        raise port_taken(self.url(), "a program that is not Workseal")

    def _place(self, port: int | None, data: Path | None) -> list[str]:
        """The options for a port and a data folder, which by default are those that it last had."""
        folder = str(data.resolve()) if data else _read(self._record).get("data")
        number = urlsplit(self.url()).port if port is None else port
        return ["--port", str(number), *(["--data", folder] if folder else [])]

    def _start(self, arguments: list[str], say: Say, settings: dict[str, str]) -> None:
        if self.log.exists() and self.log.stat().st_size > _LONGEST_LOG:
            self.log.replace(self.log.with_suffix(".old.log"))
        paths = {name: value for name in _PATH_VARIABLES if (value := _variable(name))}
        with self.log.open("ab") as log:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "workseal.cli", "serve", *arguments],
                cwd=self._home,  # The current folder may be a worktree that is soon removed.
                env=os.environ | paths | settings | {"WORKSEAL_HOME": str(self._home)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            self._write(self._starting, _identity(process.pid) | {"logged": log.tell()})
        if failure := self._await_start(say):
            process.wait()
            raise SetupError(f"The local server did not start. {failure} Its log is {self.log}.")
        process.returncode = 0  # It is meant to outlive this object.

    def _await_start(self, say: Say) -> str | None:
        """Wait for a start that is under way, even another command's. Returns why it failed."""
        if not (starting := _read(self._starting)):
            return None
        deadline, told = time.monotonic() + _START_SECONDS, 0
        while self._process(self._starting):
            lines = self._logged(starting["logged"])
            if _read(self._record).get("pid") == starting["pid"] and _status(self.url(), 5) == "ok":
                self._starting.unlink()
                return None
            if time.monotonic() > deadline:
                raise SetupError(f"The local server is still starting. Its log is {self.log}.")
            for line in lines[told:]:
                if line.startswith("Download"):
                    say(line)
            told = len(lines)
            time.sleep(0.1)
        self._starting.unlink()
        errors = [line for line in self._logged(starting["logged"]) if not line.startswith("{")]
        return " ".join(line.strip().removeprefix("Error: ") for line in errors[-3:]) or "It ended."

    def _await_end(self, process: "psutil.Process") -> None:
        deadline = time.monotonic() + _STOP_SECONDS
        while _is_alive(process):
            if time.monotonic() > deadline:
                raise SetupError(
                    f"The server, process {process.pid}, has not stopped: see {self.log}."
                )
            time.sleep(0.1)

    def _logged(self, start: int) -> list[str]:
        with self.log.open("rb") as log:
            log.seek(start)
            return log.read().decode(errors="replace").splitlines()

    def _process(self, record: Path) -> "psutil.Process | None":
        """Return the recorded process if it lives. Ids are reused, so check its start time too."""
        import psutil

        known = _read(record)
        with suppress(psutil.Error, KeyError):
            process = psutil.Process(known["pid"])
            if abs(process.create_time() - known["began"]) < 2 and _is_alive(process):
                return process
        return None

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self._home / "server.lock"):
            yield

    def _write(self, path: Path, record: dict[str, Any]) -> None:
        with atomic_write(path, mode=PRIVATE) as file:
            file.write(json.dumps(record).encode())


def port_taken(url: str, by: str) -> SetupError:
    return SetupError(
        f"The local server's port, {urlsplit(url).port}, is taken by {by}. Start it on another,"
        " which is then remembered: `workseal serve --detach --port 0` picks one."
    )


def _variable(name: str) -> str | None:
    """A path is made absolute, since the server starts in another folder."""
    value = os.environ.get(name)
    return str(Path(value).resolve()) if value and name in _PATH_VARIABLES else value


def _identity(pid: int) -> dict[str, Any]:
    import psutil

    return {"pid": pid, "began": psutil.Process(pid).create_time()}


def _is_alive(process: "psutil.Process") -> bool:
    import psutil

    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _read(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return dict(json.loads(path.read_bytes()))
    return {}


def _is_open(url: str) -> bool:
    parts = urlsplit(url)
    with suppress(OSError), socket.create_connection((parts.hostname, parts.port or 80), 2):
        return True
    return False


def _status(url: str, seconds: float) -> str | None:
    """What `/healthz` says, or None if that is not Workseal's answer."""
    with suppress(NoAnswer, ValueError, KeyError, TypeError):
        return str(json.loads(Transport(url).get("/healthz", seconds)[1])["status"])
    return None
