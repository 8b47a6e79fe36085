"""A server to measure, in a process and a folder of its own."""

import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from workseal.client import Client, Home, Key

WORKSEAL = str(Path(sys.executable).with_name("workseal"))


@dataclass(frozen=True)
class Service:
    url: str
    operator: Key
    pid: int
    home: Path

    def new_workspace(self, config: str | None = None) -> Client:
        with Client(self.url, key=self.operator) as client:
            name = client.create_workspace(f"bench-{secrets.token_hex(4)}").name
        owner = Client(self.url, key=self.operator, workspace=name, timeout=600)
        if config:
            owner.configure(config)
        return owner


@contextmanager
def serving(*options: str) -> Iterator[Service]:
    """It runs its own Neo4j, unless WORKSEAL_NEO4J_URI names one."""
    with TemporaryDirectory() as folder:
        home = Home(Path(folder))
        command = [WORKSEAL, "serve", "--port", "0", *options]
        environment = os.environ | {"WORKSEAL_HOME": folder}
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
            try:
                while not (home.path / "url").exists():
                    if process.poll() is not None:
                        raise SystemExit("The server did not start.")
                    time.sleep(0.1)
                url = (home.path / "url").read_text(encoding="utf-8").strip()
                yield Service(url, home.key("operator"), process.pid, home.path)
            finally:
                process.terminate()
