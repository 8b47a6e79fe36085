"""Temporary folders, and the removal of those that a killed process left behind."""

import fcntl
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "workseal-"
# Made once the folder is locked. So a folder that has this file and no lock has lost its owner.
_MARK = "locked-while-in-use"


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """Make a private folder, and remove it whatever a check has left in it."""
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    with _locked(folder):
        try:
            (folder / _MARK).touch()
            yield folder
        finally:
            remove_folder(folder)


def remove_abandoned_folders() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # It is in use, or not a folder, or gone.
            if folder.lstat().st_uid == os.getuid() and (folder / _MARK).exists():
                with _locked(folder):
                    remove_folder(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Hold a lock that the system frees when this process ends, however it ends."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def remove_folder(folder: Path) -> None:
    if not os.path.lexists(folder):
        return
    # These follow no link, and cope with any depth. Go, for one, leaves read-only folders.
    if subprocess.run(["rm", "-rf", folder], capture_output=True).returncode:
        subprocess.run(["chmod", "-R", "u+rwX", folder], capture_output=True)
        subprocess.run(["rm", "-rf", folder], capture_output=True)
