"""A project: a repository whose `workseal.toml` names its workspace."""

import json
import re
from collections.abc import Mapping
from dataclasses import field
from pathlib import Path
from typing import Any, Self

from workseal.client.addresses import Address
from workseal.client.errors import SetupError
from workseal.client.frozen import frozen

FILE = "workseal.toml"
WORKFLOW = "workseal.yaml"

_KEYS = ("workspace", "workflow", "url")
_WORKSPACE = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


@frozen
class Project:
    root: Path  # The folder that has the file.
    workspace: str
    workflow: Path
    url: str | None = None  # A team's server. Without one, the project uses the local server.
    run: Mapping[str, Any] = field(default_factory=dict)  # The table `[run]`. The runner checks it.

    @classmethod
    def find(cls, folder: Path) -> Self | None:
        """Look in this folder and those above it, as far as the top of its repository.

        A linked worktree that lacks the file has that of the main one.
        """
        try:
            folder = folder.resolve()
        except OSError:  # The current folder has been deleted.
            return None
        for each in (folder, *folder.parents):
            if (each / FILE).is_file():
                return cls.read(each)
            if main := main_worktree(each):
                return cls.read(main) if (main / FILE).is_file() else None
        return None

    @classmethod
    def read(cls, root: Path) -> Self:
        given = _settings(root / FILE)
        workflow = Path(given.get("workflow", WORKFLOW))
        if workflow.is_absolute() or ".." in workflow.parts or "\0" in str(workflow):
            raise _broken(root / FILE, "`workflow` must be a path inside the project")
        try:
            url = Address.parse(given["url"]).server if "url" in given else None
        except SetupError as error:
            raise _broken(root / FILE, str(error).rstrip(".")) from None
        return cls(root, given["workspace"], root / workflow, url, given["run"])

    @property
    def repository(self) -> Path:
        """The folder by which a home knows it, which is the same from each of its worktrees."""
        return main_worktree(self.root) or self.root

    def as_toml(self) -> str:
        lines = [
            "# Every `workseal` command in this repository reads this file. Commit it.",
            f"workspace = {json.dumps(self.workspace)}",
            f"workflow = {json.dumps(self.workflow.relative_to(self.root).as_posix())}",
            *([f"url = {json.dumps(self.url)}"] if self.url else ()),
        ]
        return "".join(f"{line}\n" for line in lines)


def main_worktree(folder: Path) -> Path | None:
    """If the folder is the top of a worktree, the top of its repository's main one.

    It reads git's own files, since starting git would slow every command. A submodule gives None.
    """
    git = folder / ".git"
    if not git.is_file():
        return folder if git.is_dir() else None
    try:
        own = folder / git.read_text(encoding="utf-8").removeprefix("gitdir:").strip()
        shared = (own / (own / "commondir").read_text(encoding="utf-8").strip()).resolve()
    except (OSError, UnicodeError):
        return None
    return shared.parent if shared.name == ".git" else folder


def _settings(path: Path) -> dict[str, Any]:
    import tomllib  # Imported here, since only a project needs it.

    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise SetupError(f"{path} can't be read: {error.strerror}.") from None
    except UnicodeError:
        raise _broken(path, "it is not saved as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise _broken(path, f"it is not TOML: {error}") from None
    settings = {key.lower(): value for key, value in given.items()}
    if len(settings) < len(given):
        raise _broken(path, "it has a key twice, in different letter case")
    if not isinstance(run := settings.pop("run", {}), dict):
        raise _broken(path, "`run` must be a table, which begins with the line [run]")
    for key, value in settings.items():
        if key not in _KEYS:
            known = f"{', '.join(_KEYS)} and the table [run]"
            raise _broken(path, f"it has the unknown key {key[:60]!r}, and takes {known}")
        if not (isinstance(value, str) and value.strip()):
            raise _broken(path, f"`{key}` must be a text in quotes, and not empty")
    if "workspace" not in settings:
        raise _broken(path, 'it needs a line such as workspace = "shop"')
    if not _WORKSPACE.fullmatch(settings["workspace"].strip()):
        raise _broken(path, "`workspace` must be up to 64 letters, digits and . _ -")
    return {key: value.strip() for key, value in settings.items()} | {"run": run}


def _broken(path: Path, why: str) -> SetupError:
    return SetupError(f"{path} can't be used: {why}. Correct it, or restore it from git.")
