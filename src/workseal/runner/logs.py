"""An attempt's output, in a file of bounded size."""

import time
from contextlib import suppress
from pathlib import Path

from workseal.runner.folders import RunFolder

LONGEST = 2 * 2**20
_HEAD, _TAIL = LONGEST // 8, LONGEST // 2
_CUT = b"\n[The middle of the output was cut.]\n"
_KEPT_SECONDS = 30 * 86_400


class Log:
    """When it is full, its middle is cut. It can be read at any time."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        self._path = path

    def write(self, piece: bytes) -> None:
        if not piece:
            return
        with self._path.open("r+b") as file:
            if file.seek(0, 2) + len(piece) > LONGEST:
                file.seek(-min(_TAIL, file.tell()), 2)
                piece = _CUT + (file.read() + piece)[-_TAIL:]
                file.truncate(file.seek(_HEAD))
            file.write(piece)


def logs_named(folder: RunFolder, name: str) -> list[Path]:
    """Return the logs of an item, oldest first, or else the log of an attempt."""
    found = list(folder.logs_of(name).glob("*.log"))
    found = found or list(folder.logs.glob(f"*/{folder.log('', name).name}"))
    return sorted(found, key=lambda path: (len(path.name), path.name))


def remove_old_logs(folder: RunFolder) -> None:
    for path in folder.logs.glob("*/*.log"):
        if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
            path.unlink()
            with suppress(OSError):  # It has others.
                path.parent.rmdir()
