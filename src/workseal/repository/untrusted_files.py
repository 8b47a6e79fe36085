"""Opens a file that sandboxed code made. It may be a link to a secret, or a pipe."""

import errno
import os
import stat
from pathlib import Path
from typing import BinaryIO


def open_untrusted(path: Path) -> BinaryIO:
    """Raises OSError unless it is a regular file."""
    if not stat.S_ISREG(path.lstat().st_mode):
        raise OSError(errno.EINVAL, "it is not a regular file")
    return os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")
