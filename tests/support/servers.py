"""Real server processes, started as a user would start them."""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from support.stories import eventually

WORKSEAL = str(Path(sys.executable).with_name("workseal"))

_RUNNING = []  # The processes of the servers that this one has started.


@dataclass
class Server:
    url: str
    home: Path
    process: subprocess.Popen
    log: Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def environment(**settings):
    """This process's, with no WORKSEAL_ setting but the cache and those given, and no model.

    WORKSEAL_PROCESSES is passed on too, so that any test can be run with several.
    """
    settings = {"embedding_model": "off"} | settings
    kept = ("WORKSEAL_CACHE", "WORKSEAL_MAVEN_URL", "WORKSEAL_PROCESSES")
    own = {k: v for k, v in os.environ.items() if not k.startswith("WORKSEAL_") or k in kept}
    return own | {f"WORKSEAL_{name.upper()}": str(value) for name, value in settings.items()}


def using(database):
    """The settings that point a server at this database."""
    return {
        "neo4j_uri": database.uri,
        "neo4j_user": database.user,
        "neo4j_password": database.password,
    }


@contextmanager
def serving(home, *arguments, port=None, program=(WORKSEAL,), **settings):
    port = port or free_port()
    log = home / f"server-{port}.log"
    noted = home / "url"
    first_url = noted.read_text() if noted.exists() else None
    command = [*program, "serve", "--port", str(port), *arguments]
    with log.open("w") as output:
        process = subprocess.Popen(
            command, env=environment(home=home, **settings), stdout=output, stderr=output
        )
    _RUNNING.append(process)
    try:
        server = Server(f"http://127.0.0.1:{port}", home, process, log)
        wait_until_healthy(server)
        yield server
    finally:
        _RUNNING.remove(process)
        process.terminate()
        process.wait(60)
        if first_url:  # The server that this one shared its home with is still there.
            noted.write_text(first_url)


@contextmanager
def others_stopped():
    """The servers that are running stand still, so that none finishes work that it finds."""
    with ExitStack() as stack:
        for process in (psutil.Process(each.pid) for each in _RUNNING):
            process.suspend()
            stack.callback(process.resume)
        yield


def wait_until_healthy(server):
    deadline = time.monotonic() + 600
    with httpx.Client(timeout=2, trust_env=False) as http:
        while server.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if http.get(f"{server.url}/healthz").status_code == 200:
                    return
            time.sleep(0.1)
    raise AssertionError(f"The server did not start:\n{server.log.read_text()}")


def fronts_of(server):
    """For a server that has no Neo4j of its own."""
    return sorted(psutil.Process(server.process.pid).children(), key=lambda front: front.pid)


@contextmanager
def only(server, front):
    """New connections go to this front, since the others are stopped meanwhile."""
    with ExitStack() as stack:
        for other in fronts_of(server):
            if other != front:
                other.suspend()
                stack.callback(other.resume)
                eventually(lambda other=other: other.status() == psutil.STATUS_STOPPED)
        yield
