"""Connects to Neo4j, and makes its data ready to serve. Each failure names its cause."""

import re
from collections.abc import Sequence

from neo4j.exceptions import AuthError, ConfigurationError

from workseal.engine.config.workspaces import EnsureWorkspace
from workseal.graph.database import FAILURES, Database, connect
from workseal.graph.migrations import NewerFormatError
from workseal.graph.read.analytics import Analytics
from workseal.graph.store import Store
from workseal.local_neo4j.server import Address
from workseal.refusals import Refusal
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller, as_operator
from workseal.rules.workspaces import DEFAULT_WORKSPACE
from workseal.server.observer import WriterObserver
from workseal.server.settings import Settings
from workseal.server.startup import StartupError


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
        if not await _is_set_up(store, operators):
            await _ensure_default_workspace(store)
    except (*FAILURES, NewerFormatError, Refusal, ValueError) as error:
        await store.close()
        raise StartupError(explained(error, address)) from error
    return store


async def _is_set_up(store: Store, operators: Sequence[Actor]) -> bool:
    """Whether the default workspace has these operators. If so, the start needs no slow write."""
    for operator in operators:
        try:
            access = await store.workspaces.access_of(
                DEFAULT_WORKSPACE, Caller(Verdict.VERIFIED, operator.id)
            )
        except Refusal:
            return False
        if (enrolled := access.caller.actor) != as_operator(operator.id, operator.name, enrolled):
            return False
    return True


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
    aura = _aura_advice(address.uri)
    if isinstance(error, AuthError):
        return (
            f"Neo4j at {address.uri} refused WORKSEAL_NEO4J_USER and WORKSEAL_NEO4J_PASSWORD.{aura}"
        )
    is_missing = "DatabaseNotFound" in (getattr(error, "code", None) or "")
    cause = getattr(error, "message", None) or str(error) or "it did not answer in time"
    return f"Can't use Neo4j at {address.uri}: {cause.splitlines()[0]}{aura * is_missing}"


def _aura_advice(uri: str) -> str:
    """An address doesn't show whether its instance is a new one, so this can't be a default."""
    if not (host := re.search(r"://(\w+)\.databases\.neo4j\.io\b", uri)):
        return ""
    return (
        f"\nA new Aura instance has its id, {host[1]}, as its user and as its database. Set"
        " WORKSEAL_NEO4J_USER and WORKSEAL_NEO4J_DATABASE as its credentials file says."
    )
