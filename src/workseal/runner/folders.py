"""Where a runner keeps its agents' keys, its clones and its logs, inside `WORKSEAL_HOME`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from filelock import FileLock, Timeout

from workseal.client import Home, SetupError


def file_name(name: str) -> str:
    """Spell an id so that it is safe as a file's name and in a git ref, and like no other's.

    Capitals are escaped too, since some file systems ignore case.
    """
    return re.sub(r"[^a-z0-9_-]", lambda found: f"%{ord(found[0]):02x}", name)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def of(cls, home: Home, workspace: str) -> "RunFolder":
        return cls(home.path.resolve() / "runs" / file_name(workspace))

    @property
    def keys(self) -> Home:
        """They are apart from the home's own, so that no name can clash."""
        return Home(self.path)

    @property
    def attempts(self) -> Path:
        """What lasts only as long as one attempt: its key, its /tmp and a reviewer's clone."""
        return self.path / "attempts"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    def logs_of(self, item_id: str) -> Path:
        return self.logs / file_name(item_id)

    def log(self, item_id: str, attempt_id: str) -> Path:
        return self.logs_of(item_id) / f"{file_name(attempt_id)}.log"

    def clone(self, item_id: str) -> Path:
        return self.path / "clones" / file_name(item_id)

    def cloned_items(self) -> list[str]:
        return [unquote(path.name) for path in self.path.glob("clones/*")]

    def home_of(self, agent_name: str) -> Path:
        """The home folder of a persistent worker."""
        return self.path / "homes" / file_name(agent_name)

    @contextmanager
    def sole_runner(self) -> Iterator[None]:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            held = FileLock(self.path / "runner.lock").acquire(blocking=False)
        except Timeout:
            raise SetupError(
                "Another `workseal run` serves this workspace from this home. Stop that one, or"
                " give it more workers."
            ) from None
        with held:
            yield
