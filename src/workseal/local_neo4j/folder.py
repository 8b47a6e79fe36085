"""Neo4j's home inside a data folder: its lock, its version, its port and its password."""

import re
from pathlib import Path

from filelock import FileLock, Timeout

from workseal.atomic_files import PRIVATE, atomic_write
from workseal.local_neo4j.errors import LocalServerError


class Folder:
    def __init__(self, data: Path) -> None:
        self.data = data.expanduser().resolve()
        self.home = self.data / "neo4j"
        self.conf = self.home / "conf" / "neo4j.conf"
        self.console = self.home / "logs" / "console.log"
        self.password = self.home / "password"
        self.pid = self.home / "pid"
        self._version = self.home / "version"
        # The system frees this lock when its process dies. One thread may take it, another free it.
        self._lock = FileLock(self.home / "lock", thread_local=False)

    def lock(self) -> None:
        """Make the folder if need be, and keep every other server out of it."""
        if self._lock.is_locked:
            return
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise LocalServerError(
                f"Another Workseal server is using the data folder {self.data}. "
                "Stop that one, or give this one another folder with --data."
            ) from None
        self.conf.parent.mkdir(exist_ok=True)
        self.console.parent.mkdir(exist_ok=True)

    def unlock(self) -> None:
        self._lock.release()

    def refuse_downgrade(self, version: str) -> None:
        """Refuse data from a later Neo4j, which upgrades a store in place and has no way back."""
        if not self._version.exists():
            return
        recorded = self._version.read_text("utf-8", errors="replace").strip()
        if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})*", recorded):
            raise LocalServerError(
                f"{self._version} is damaged. It should hold the version of Neo4j that last "
                f"opened this data, such as {version}."
            )
        if _numbers(recorded) > _numbers(version):
            raise LocalServerError(
                f"The data in {self.data} was written by Neo4j {recorded}, and this Workseal runs "
                f"the older {version}. Upgrade Workseal, or use another folder with --data."
            )

    def record_version(self, version: str) -> None:
        write_private(self._version, f"{version}\n")

    def read_port(self) -> int | None:
        """Return the port that Bolt last had, or None if it has had none."""
        settings = self.conf.read_text("utf-8", errors="replace") if self.conf.exists() else ""
        found = re.search(
            r"^server\.bolt\.listen_address=.*:([0-9]{1,5})\n", settings, re.MULTILINE
        )
        return int(found[1]) if found and 0 < int(found[1]) < 2**16 else None

    def read_password(self) -> str | None:
        """Return the password, or None if none has been set yet."""
        if self.password.exists():
            return self.password.read_text("utf-8", errors="replace").strip()
        if (self.home / "data" / "databases" / "system").exists():
            raise LocalServerError(
                f"The password of the Neo4j in {self.data} is gone. Restore {self.password}."
            )
        return None


def write_private(file: Path, text: str) -> None:
    """Write a file that only its owner can read, and that is whole even after a power cut."""
    with atomic_write(file, mode=PRIVATE) as output:
        output.write(text.encode())


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
