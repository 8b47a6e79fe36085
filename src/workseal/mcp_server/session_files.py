"""How a hook finds the MCP process of its own session, among many that share one agent's name.

The coding agent starts both. So the MCP process saves its delegate's id under its parent's process
id, and a hook looks for that file under the id of each of its own ancestors.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from workseal.client import Home


class SessionFiles:
    """The work doesn't need these files, so errors in reading or writing them are ignored."""

    def __init__(self, home: Home, name: str, url: str) -> None:
        self._folder, self._agent = home.path / "sessions", f"{name} {url}"

    def register(self, delegate_id: str) -> None:
        self._write(self._path(os.getppid()), delegate_id)

    def unregister(self, delegate_id: str) -> None:
        path = self._path(os.getppid())
        with suppress(OSError):
            if path.read_text() == delegate_id:  # A later process may have replaced the file.
                path.unlink()

    def delegate_id(self) -> str | None:
        import psutil  # Imported here, so that `workseal --help` doesn't load it.

        for ancestor in psutil.Process().parents():
            with suppress(OSError):
                return self._path(ancestor.pid).read_text(errors="replace")
        return None

    def reminded_at(self, session_id: str) -> float:
        try:
            return self._path(f"reminded {session_id}").stat().st_mtime
        except OSError:
            return 0

    def record_reminder(self, session_id: str) -> None:
        self._write(self._path(f"reminded {session_id}"), "")

    def _path(self, subject: object) -> Path:
        return self._folder / hashlib.sha256(f"{self._agent} {subject!a}".encode()).hexdigest()[:24]

    def _write(self, path: Path, text: str) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.write_text(text)
