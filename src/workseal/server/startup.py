"""What must succeed before the server can serve. Each failure names its cause."""

import errno
import socket
from collections.abc import Sequence

from neo4j.exceptions import AuthError, ConfigurationError
from pydantic import ValidationError

from workseal.engine.config.workspaces import EnsureWorkspace
from workseal.graph.database import FAILURES, Database, connect
from workseal.graph.migrations import NewerFormatError
from workseal.graph.read.analytics import Analytics
from workseal.graph.store import Store
from workseal.identity.policies import WebPolicy
from workseal.local_neo4j.server import Address
from workseal.refusals import Refusal
from workseal.rules.trust.actors import Actor
from workseal.rules.workspaces import DEFAULT_WORKSPACE
from workseal.server.identity_file import read_identity_file
from workseal.server.observer import WriterObserver
from workseal.server.settings import Settings


class StartupError(Exception):
    """Its text is all that the user is shown."""


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = (f"WORKSEAL_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise StartupError("; ".join(faults).replace("Value error, ", "")) from error


def read_web_policy(settings: Settings) -> WebPolicy:
    if settings.identity_file is None:
        return WebPolicy()
    try:
        return read_identity_file(settings.identity_file)
    except Refusal as refusal:
        faults = (f"{obstacle.message} {obstacle.remedy}" for obstacle in refusal.obstacles)
        raise StartupError("\n".join(faults)) from refusal


def listen(host: str, port: int) -> socket.socket:
    """Taken first, so that a port in use is reported before Neo4j takes seconds to start."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise StartupError(
                f"Port {port} is in use. Choose another with `workseal serve --port N`."
            ) from error
        raise StartupError(f"Can't listen on {host}, port {port}: {error}.") from error


async def open_store(address: Address, settings: Settings, operators: Sequence[Actor]) -> Store:
    login, name = (address.uri, address.user, address.password), settings.neo4j_database
    try:
        spare = connect(*login, connections=2)
        analytics = Analytics(spare, name, settings.analysts, settings.cypher_seconds)
        store = Store(Database(*login, name), analytics, operators, WriterObserver())
    except (ConfigurationError, ValueError) as error:
        raise StartupError(f"WORKSEAL_NEO4J_URI is not a Neo4j address: {error}") from error
    try:
        await store.open()
        await _ensure_default_workspace(store)
    except (*FAILURES, NewerFormatError, Refusal, ValueError) as error:
        await store.close()
        raise StartupError(explained(error, address)) from error
    return store


async def _ensure_default_workspace(store: Store) -> None:
    try:
        await store.upkeep.send(DEFAULT_WORKSPACE, EnsureWorkspace())
    except Refusal as refusal:
        # A restore or a withdrawal was cut short, and only a running server can finish that.
        if refusal.obstacles[0].ids != (DEFAULT_WORKSPACE,):
            raise


def explained(error: Exception, address: Address) -> str:
    if isinstance(error, NewerFormatError):
        return str(error)
    if isinstance(error, AuthError):
        return f"Neo4j at {address.uri} refused WORKSEAL_NEO4J_USER and WORKSEAL_NEO4J_PASSWORD."
    cause = getattr(error, "message", None) or str(error) or "it did not answer in time"
    return f"Can't use Neo4j at {address.uri}: {cause.splitlines()[0]}"
