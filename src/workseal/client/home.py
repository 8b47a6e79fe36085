"""The folder that holds this user's keys, and what it remembers of servers and repositories."""

import hashlib
import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workseal.atomic_files import PRIVATE, atomic_write
from workseal.client.addresses import DEFAULT_URL
from workseal.client.errors import SetupError
from workseal.identity.errors import IdentityError, WrongDid
from workseal.identity.keys import Key

OPERATOR = "operator"  # The name of the local user's key, which `workseal serve` makes.
# The keys that `init` and `join` make. Their actors' names may differ.
AGENT, REVIEWER, RUNNER = "agent", "reviewer", "runner"

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._@-]{0,99}")


class Joined(NamedTuple):
    """Where a workspace that this home has joined is served, and the key of its person."""

    url: str
    person: str


class Home:
    """`WORKSEAL_HOME`, or else `~/.workseal`. Whoever can read a key file here is that actor."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = Path(path or os.environ.get("WORKSEAL_HOME") or "~/.workseal")
        try:
            self.path = self.path.expanduser()
        except RuntimeError:
            raise SetupError(f"{self.path} is in no known home: set WORKSEAL_HOME.") from None

    def url(self) -> str:
        """Return `WORKSEAL_URL`, or else the last server started, or else the default."""
        return os.environ.get("WORKSEAL_URL") or _read(self.path / "url") or DEFAULT_URL

    def save_url(self, url: str) -> None:
        _write(self.path / "url", url)

    def joined(self, workspace: str) -> Joined | None:
        words = (_read(self._path_for("joined", workspace)) or "").split()
        return Joined(*words) if len(words) == len(Joined._fields) else None

    def save_joined(self, workspace: str, joined: Joined) -> None:
        _write(self._path_for("joined", workspace), " ".join(joined))

    def has_set_up(self, repository: Path) -> bool:
        """Say whether `workseal init` has set up this repository."""
        return self._path_for("projects", str(repository)).exists()

    def save_set_up(self, repository: Path) -> None:
        _write(self._path_for("projects", str(repository)), ascii(str(repository)))

    def has_own(self, workspace: str) -> bool:
        """Say whether `workseal init` has set up a workspace of this name on this home's server."""
        return self._path_for("own", workspace).exists()

    def save_own(self, workspace: str) -> None:
        _write(self._path_for("own", workspace), workspace)

    def _path_for(self, folder: str, name: str) -> Path:
        return self.path / folder / hashlib.sha256(os.fsencode(name)).hexdigest()[:32]

    def verified_head(self, url: str) -> str | None:
        """Return the log's head as it was last verified, or restored, at this workspace's URL."""
        return _read(self._head_path(url))

    def save_verified_head(self, url: str, head: str) -> None:
        _write(self._head_path(url), head)

    def _head_path(self, url: str) -> Path:
        return self._path_for("heads", url.replace("//localhost:", "//127.0.0.1:", 1))

    def key_path(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise SetupError(
                f"{name!r} can't name a key: use up to 100 letters, digits and . _ @ -,"
                " starting with a letter or a digit."
            )
        return self.path / "keys" / f"{name}.jwk"

    def find_key(self, name: str) -> Key | None:
        path = self.key_path(name)
        text = _read(path)
        try:
            return None if text is None else Key.from_jwk(json.loads(text))
        except WrongDid as error:
            raise SetupError(f"{path} can't be used: {error}. Correct or remove that.") from None
        except (ValueError, IdentityError):
            raise SetupError(f"{path} is damaged: it doesn't hold a private JWK.") from None

    def key(self, name: str) -> Key:
        if key := self.find_key(name):
            return key
        raise SetupError(
            f"There is no key for {name} in {self.path}. Use the name that you were given. If you"
            " have none, ask whoever runs the workspace for one, or for an invitation."
        )

    def ensure_key(self, name: str) -> Key:
        """Return the key of that name, making it if there is none. A key is never overwritten."""
        if key := self.find_key(name):
            return key
        # If another process makes the key first, this write does nothing and both use that key.
        _write(self.key_path(name), json.dumps(Key.generate().private_jwk()), overwrite=False)
        return self.key(name)


def _read(path: Path) -> str | None:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace").strip()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise SetupError(f"{path} can't be read: {error.strerror}.") from None


def _write(path: Path, text: str, *, overwrite: bool = True) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (
            suppress(FileExistsError),
            atomic_write(path, mode=PRIVATE, overwrite=overwrite) as file,
        ):
            file.write(f"{text}\n".encode())
    except OSError as error:
        raise SetupError(f"{path} can't be written: {error.strerror}.") from None
