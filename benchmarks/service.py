"""A server to measure and its Neo4j, in processes and a folder of their own."""

import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import neo4j
import psutil

from workseal.client import Client, Home, Key
from workseal.local_neo4j.server import Address, LocalNeo4j

WORKSEAL = str(Path(sys.executable).with_name("workseal"))


@dataclass(frozen=True)
class Server:
    url: str
    operator: Key
    pid: int
    home: Path

    def new_workspace(self, config: str | None = None) -> Client:
        with Client(self.url, key=self.operator) as client:
            name = client.create_workspace(f"bench-{secrets.token_hex(4)}").name
        owner = Client(self.url, key=self.operator, workspace=name, timeout=600)
        if config:  # Not by the client's own query, which an older server would refuse.
            owner.execute(
                "mutation ($yaml: String!) { configure(yaml: $yaml) { seq } }", {"yaml": config}
            )
        return owner

    def command_environment(self, workspace: str) -> dict[str, str]:
        """Return the environment in which a `workseal` command acts as the operator."""
        given = {"HOME": str(self.home), "WORKSPACE": workspace, "URL": self.url}
        given |= {"ACTOR": "operator"}
        return os.environ | {f"WORKSEAL_{name}": value for name, value in given.items()}


@dataclass(frozen=True)
class Service(Server):
    """A server whose Neo4j this process has started."""

    database: Address

    @property
    def database_settings(self) -> dict[str, str]:
        return _settings(self.database)

    def jvm(self) -> psutil.Process:
        return next(child for child in psutil.Process().children() if child.name() == "java")

    def bookmark(self) -> frozenset[str]:
        """It changes with each transaction that writes anything."""
        auth = (self.database.user, self.database.password)
        with (
            neo4j.GraphDatabase.driver(self.database.uri, auth=auth) as driver,
            driver.session(database="neo4j") as session,
        ):
            session.run("RETURN 1").consume()
            return session.last_bookmarks().raw_values

    def megabytes(self) -> str:
        """Describe the resident memory of the service and of Neo4j now."""
        ours, theirs = (p.memory_info().rss / 1e6 for p in (psutil.Process(self.pid), self.jvm()))
        return f"{ours + theirs:,.0f} MB (service {ours:,.0f}, Neo4j {theirs:,.0f})"


@contextmanager
def serving(*options: str, model: str = "off") -> Iterator[Service]:
    """Run a server. Its Neo4j is set up as usual but started here, so that we have its password."""
    with (
        TemporaryDirectory() as folder,
        LocalNeo4j(Path(folder, "data"), lambda _: None) as local,
        serving_on(local.start(), WORKSEAL, *options, model=model) as service,
    ):
        yield service


@contextmanager
def serving_on(
    database: Address, program: str | Sequence[str], *options: str, model: str = "off"
) -> Iterator[Service]:
    """Run `program`, which is some checkout's `workseal`, on a Neo4j that is already running."""
    with serving_alone(program, *options, model=model, **_settings(database)) as server:
        yield Service(server.url, server.operator, server.pid, server.home, database)


@contextmanager
def serving_alone(
    program: str | Sequence[str], *options: str, model: str = "off", **settings: str
) -> Iterator[Server]:
    """Run `program`. Unless `settings` name a Neo4j, it starts its own, set up in its own way."""
    with TemporaryDirectory() as folder:
        words = [program] if isinstance(program, str) else program
        home, command = Home(Path(folder)), [*words, "serve", "--port", "0", *options]
        own = {"WORKSEAL_HOME": folder, "WORKSEAL_EMBEDDING_MODEL": model}
        environment = os.environ | settings | own
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
            try:
                while not (home.path / "url").exists():
                    if process.poll() is not None:
                        raise SystemExit("The server did not start.")
                    time.sleep(0.1)
                url = (home.path / "url").read_text(encoding="utf-8").strip()
                yield Server(url, home.key("operator"), process.pid, home.path)
            finally:
                process.terminate()


def _settings(database: Address) -> dict[str, str]:
    return {"WORKSEAL_NEO4J_URI": database.uri, "WORKSEAL_NEO4J_PASSWORD": database.password}
