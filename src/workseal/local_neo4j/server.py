"""Start and stop the Neo4j that lives in a data folder."""

import secrets
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from neo4j import Driver, GraphDatabase
from neo4j.exceptions import AuthError, DatabaseUnavailable, DriverError, Neo4jError

from workseal.graph.database import is_halt
from workseal.local_neo4j import maven, ports, release, settings
from workseal.local_neo4j.errors import LocalServerError
from workseal.local_neo4j.folder import Folder, write_private
from workseal.local_neo4j.jvm import Jvm, end_orphan, set_initial_password

__all__ = ["Address", "LocalNeo4j", "LocalServerError"]

# Long enough to recover a large store on a busy machine. A JVM that fails is noticed at once.
START_SECONDS = 600


@dataclass(frozen=True, slots=True)
class Address:
    uri: str
    user: str
    password: str = field(repr=False)


class LocalNeo4j:
    """A Neo4j that never outlives this process. Any thread may call any method.

    `with LocalNeo4j(data, print) as neo4j:` starts it, and `neo4j.start()` then gives its address.
    Without a `port`, Bolt keeps the one that it last had in this folder.
    """

    def __init__(self, data: Path, progress: maven.Progress, port: int | None = None) -> None:
        self._folder = Folder(data)
        self._progress = progress
        self._jvm: Jvm | None = None
        self._address: Address | None = None
        self._required_port = port
        self._port = 0
        self._lock = threading.Lock()
        self._stopping = threading.Event()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> Address:
        """Block until Bolt accepts the password."""
        with self._lock:
            if self._address and self.is_running():
                return self._address
            try:
                return self._start(may_change_port=True)
            except BaseException:
                self._clean_up()
                raise

    def restart(self) -> None:
        """Start again at the same address, or fail. The folder stays locked either way."""
        with self._lock:
            try:
                self._start(may_change_port=False)
            except BaseException:
                self._stop_jvm()
                raise

    def is_running(self) -> bool:
        jvm = self._jvm
        return jvm is not None and jvm.is_running()

    def has_halted(self) -> bool:
        """Whether Neo4j is refusing every transaction, as it does after a failed write to disk."""
        if (address := self._address) is None:
            return False
        try:
            with _driver(address, 5) as driver, driver.session(database="neo4j") as session:
                session.run("RETURN 1").consume()
        except (DriverError, Neo4jError) as failure:
            return is_halt(failure) or isinstance(failure, DatabaseUnavailable)
        return False

    def stop(self) -> None:
        """Stop Neo4j, and block until it has ended. A `start` in another thread gives up."""
        self._stopping.set()
        with self._lock:
            self._stopping.clear()
            self._clean_up()

    def _start(self, *, may_change_port: bool) -> Address:
        try:
            self._address = self._launch(may_change_port)
        except OSError as error:
            raise LocalServerError(f"Can't run Neo4j in {self._folder.data}: {error}.") from error
        return self._address

    def _launch(self, may_change_port: bool) -> Address:
        folder = self._folder
        self._stop_jvm()
        folder.lock()
        folder.refuse_downgrade(release.VERSION)
        end_orphan(folder)
        jars = maven.fetch(release.JARS, release.NOTICE, self._report)
        if may_change_port:
            self._port = ports.choose(self._required_port, folder.read_port(), self._report)
        folder.conf.write_text(settings.neo4j_conf(self._port), "utf-8")
        self._report(f"Starting Neo4j {release.VERSION} in {folder.data}")
        password = folder.read_password() or self._make_password(jars)
        folder.record_version(release.VERSION)
        self._jvm = Jvm(folder, jars)
        folder.pid.write_text(f"{self._jvm.pid}\n", "utf-8")
        self._wait_until_listening(self._jvm)
        address = Address(f"bolt://{settings.HOST}:{self._port}", "neo4j", password)
        self._check_connection(address)
        return address

    def _make_password(self, jars: Sequence[Path]) -> str:
        password = secrets.token_hex(24)
        set_initial_password(self._folder, jars, password)
        # Saved last, so that a start cut short here begins afresh.
        write_private(self._folder.password, f"{password}\n")
        return password

    def _wait_until_listening(self, jvm: Jvm) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not jvm.is_listening():
            self._give_up_if_stopping()
            if not jvm.is_running():
                raise jvm.failure()
            if time.monotonic() > deadline:
                raise LocalServerError(
                    f"Neo4j did not start in {START_SECONDS} s. See {self._folder.console.parent}."
                )
            time.sleep(0.05)

    def _check_connection(self, address: Address) -> None:
        try:
            with _driver(address) as driver:
                driver.verify_connectivity()
        except AuthError as error:
            raise LocalServerError(
                f"Neo4j refused the password in {self._folder.password}. "
                "Put back the one that it was last given."
            ) from error
        except (DriverError, Neo4jError) as error:
            raise LocalServerError(
                f"Neo4j started but can't serve: {error}. See {self._folder.console.parent}."
            ) from error

    def _report(self, message: str) -> None:
        self._give_up_if_stopping()
        self._progress(message)

    def _give_up_if_stopping(self) -> None:
        if self._stopping.is_set():
            raise LocalServerError("Neo4j was stopped before it had started.")

    def _stop_jvm(self) -> None:
        if self._jvm:
            # Kill a halted Neo4j. In a clean shutdown it writes again what it had half written, and
            # can then no longer read its log. It does recover from a log that is merely cut short.
            if self.is_running() and self.has_halted():
                self._jvm.kill()
            self._jvm.stop()
            self._folder.pid.unlink(missing_ok=True)
        self._jvm = self._address = None

    def _clean_up(self) -> None:
        self._stop_jvm()
        self._folder.unlock()


def _driver(address: Address, seconds: float = 60) -> Driver:
    login = (address.user, address.password)
    return GraphDatabase.driver(address.uri, auth=login, connection_acquisition_timeout=seconds)
