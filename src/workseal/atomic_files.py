"""The one way that Workseal writes a file which must never be seen half written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

PRIVATE = 0o600


@contextmanager
def atomic_write(path: Path, *, mode: int | None, overwrite: bool = True) -> Iterator[IO[bytes]]:
    """Open a temporary file beside `path`, which is synced and given that name if all goes well.

    The file has `mode` from its first byte. With None, it has the permissions of the file that it
    replaces, or else the umask's. Without `overwrite`, an existing file raises FileExistsError,
    even if another process makes it meanwhile.
    """
    from boltons.fileutils import AtomicSaver  # Imported here, since most commands write no file.

    # A name of its own, so that two writers of one path don't collide.
    draft = path.with_name(f".workseal-{os.urandom(8).hex()}")
    saver: Any = AtomicSaver(str(path), part_file=draft.name, file_perms=mode, overwrite=overwrite)
    try:
        with saver as file:
            yield file
    finally:
        # boltons leaves the draft open and in place if its last flush fails, as on a full disk.
        with suppress(OSError):
            draft.unlink()
        if saver.part_file:
            with suppress(OSError):
                saver.part_file.close()
