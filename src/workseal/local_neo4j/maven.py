"""Pinned files from a Maven repository: fetched once, checked every time, cached per user."""

import hashlib
import os
import re
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import httpx
import platformdirs
from filelock import FileLock, Timeout

from workseal.local_neo4j.errors import LocalServerError

Progress = Callable[[str], None]

THREADS = 8
RETRY_PAUSES = (0.2, 1.0)


@dataclass(frozen=True, slots=True)
class Jar:
    coordinate: str  # group:artifact:version, and then :classifier if it has one.
    sha256: str
    size: int

    @property
    def path(self) -> str:
        """Its path in a Maven repository, which is also its path in the cache."""
        group, artifact, version, *classifier = self.coordinate.split(":")
        name = "-".join([artifact, version, *classifier])
        return f"{group.replace('.', '/')}/{artifact}/{version}/{name}.jar"


def read_pins(text: str) -> list[Jar]:
    """Parse lines of `coordinate sha256 size`, with `#` comments."""
    rows = (line.split() for line in text.splitlines() if line and not line.startswith("#"))
    return [Jar(coordinate, sha256, int(size)) for coordinate, sha256, size in rows]


def cache_folder() -> Path:
    root = os.environ.get("WORKSEAL_CACHE") or platformdirs.user_cache_dir("workseal")
    return Path(root).expanduser().resolve() / "maven"


def cached_paths(jars: Sequence[Jar]) -> list[Path]:
    """Return where the cache keeps these jars. Only `fetch` checks that they are there."""
    cache = cache_folder()
    return [cache / jar.path for jar in jars]


def repository_url() -> str:
    if url := os.environ.get("WORKSEAL_MAVEN_URL"):
        return url.rstrip("/")
    # Imported late: it takes half a second, and only a first start needs it.
    from jgo.constants import MAVEN_CENTRAL_URL

    return MAVEN_CENTRAL_URL


def fetch(jars: Sequence[Jar], notice: str, progress: Progress) -> list[Path]:
    """Return each jar's checked file, downloading any that is missing after showing `notice`."""
    cache = cache_folder()
    try:
        # An intact cache is only read, so it may be shared or baked into an image.
        if missing := _missing(jars, cache):
            cache.mkdir(parents=True, exist_ok=True)
            with _lock(cache, progress):
                if missing := _missing(missing, cache):
                    progress(notice)
                    _download_all(missing, cache, progress)
    except OSError as error:
        raise LocalServerError(
            f"Can't use the download cache {cache}: {error.strerror or error}. "
            "Set WORKSEAL_CACHE to a writable folder with free space."
        ) from error
    return cached_paths(jars)


def _missing(jars: Sequence[Jar], cache: Path) -> list[Jar]:
    with ThreadPoolExecutor(THREADS) as pool:
        intact = pool.map(lambda jar: _is_intact(jar, cache / jar.path), jars)
        return [jar for jar, good in zip(jars, intact, strict=True) if not good]


def _is_intact(jar: Jar, file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == jar.sha256


def _lock(cache: Path, progress: Progress) -> AbstractContextManager[object]:
    lock = FileLock(cache / "lock")
    try:
        return lock.acquire(blocking=False)
    except Timeout:
        progress(f"Waiting for another process to finish downloading into {cache}")
        return lock.acquire()


def _download_all(jars: Sequence[Jar], cache: Path, progress: Progress) -> None:
    repository = repository_url()
    total = sum(jar.size for jar in jars)
    progress(f"Downloading {len(jars)} files ({total / 1e6:.0f} MB) into {cache}")
    done = tenths = 0
    with httpx.Client(follow_redirects=True, timeout=30) as client:
        pool = ThreadPoolExecutor(THREADS)
        try:
            # The largest go first, so that no thread is left with a long one at the end.
            sizes = {
                pool.submit(_download, client, repository, jar, cache / jar.path): jar.size
                for jar in sorted(jars, key=lambda jar: -jar.size)
            }
            for download in as_completed(sizes):
                download.result()
                done += sizes[download]
                if 10 * done // total > tenths:
                    tenths = 10 * done // total
                    progress(f"Downloaded {done / 1e6:.0f} of {total / 1e6:.0f} MB")
        finally:
            pool.shutdown(cancel_futures=True)


def _download(client: httpx.Client, repository: str, jar: Jar, file: Path) -> None:
    """Download one jar. It gets its name only once it is checked, so nobody can load half of it."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(".part")
    try:
        for pause in (*RETRY_PAUSES, None):
            cause = _try_download(client, f"{repository}/{jar.path}", jar, partial)
            if cause is None:
                partial.replace(file)
                return
            if pause:
                time.sleep(pause)
    finally:
        partial.unlink(missing_ok=True)
    raise LocalServerError(
        f"Can't download {jar.coordinate} from {_without_password(repository)}: {cause}. "
        "Check the network and try again, or set WORKSEAL_MAVEN_URL to a Maven mirror."
    )


def _try_download(client: httpx.Client, url: str, jar: Jar, partial: Path) -> str | None:
    """Make one attempt, and return why it failed, or None if it succeeded."""
    try:
        with client.stream("GET", url) as response, partial.open("wb") as output:
            if not response.is_success:
                return f"it answered HTTP {response.status_code}"
            for chunk in response.iter_bytes():
                output.write(chunk)
                if output.tell() > jar.size:
                    break
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        return str(error).rstrip(".") or type(error).__name__
    if not _is_intact(jar, partial):
        return "the file is corrupt, for its SHA-256 is not the pinned one"
    return None


def _without_password(url: str) -> str:
    return re.sub(r"(?<=//)[^/]*@", "", url)
