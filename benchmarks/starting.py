"""The time from `workseal serve`, on data that it has, to its first answers."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks import workload
from workseal.client import Client, Home, Unavailable, Unreachable
from workseal.local_neo4j import maven, release
from workseal.local_neo4j.class_archive import ClassArchive
from workseal.local_neo4j.folder import Folder

READY, CLAIM = "From `serve` to the first `ready`", "And to the first claim after it"

_ARCHIVE_SECONDS = 300
_READY = "{ ready(first: 10) { nodes { id title description } } }"
_CLAIM = "mutation { claimNext { itemId } }"


@dataclass(frozen=True)
class Starts:
    """`program` is an installation's `workseal`. It runs its own Neo4j in `home`."""

    program: str
    home: Path

    def load(self, graph: workload.Graph) -> None:
        """On this checkout's first start on a machine, it also waits for the archive of classes."""
        with self._serving() as client:
            workload.load(client, graph)
            archive = ClassArchive(Folder(self.home / "data"), maven.cached_paths(release.JARS))
            deadline = time.monotonic() + _ARCHIVE_SECONDS
            while archive.list.exists() and not archive.path.exists():
                if time.monotonic() > deadline:
                    raise SystemExit("The server made no archive of Neo4j's classes.")
                time.sleep(1)

    def measure(self) -> dict[str, float]:
        began = time.perf_counter()
        with self._serving() as client:
            seconds = {READY: time.perf_counter() - began}
            if client.execute(_CLAIM)["claimNext"] is None:
                raise SystemExit("The server started without its data.")
            return seconds | {CLAIM: time.perf_counter() - began}

    @contextmanager
    def _serving(self) -> Iterator[Client]:
        """It goes on once `ready` has been answered."""
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        key = Home(self.home).ensure_key("operator")
        own = {"WORKSEAL_HOME": str(self.home), "WORKSEAL_EMBEDDING_MODEL": "off"}
        command = [self.program, "serve", "--port", str(port)]
        quiet = subprocess.DEVNULL
        with (
            subprocess.Popen(command, env=os.environ | own, stdout=quiet, stderr=quiet) as process,
            Client(f"http://127.0.0.1:{port}", key=key, timeout=600, retry_seconds=0) as client,
        ):
            try:
                while not _is_answered(client):
                    if process.poll() is not None:
                        raise SystemExit("The server did not start.")
                    time.sleep(0.05)
                yield client
            finally:
                process.terminate()


def _is_answered(client: Client) -> bool:
    with suppress(Unreachable, Unavailable):
        return bool(client.execute(_READY))
    return False
