"""What `workseal doctor` checks of a server's set-up on this machine. It changes nothing."""

import asyncio
import os
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from pathlib import Path

from neo4j.exceptions import ConfigurationError

from workseal.graph.database import FAILURES, Database
from workseal.graph.migrations import NewerFormatError, newest_format, stored_format
from workseal.local_neo4j import maven, release, settings
from workseal.local_neo4j.folder import Folder
from workseal.local_neo4j.server import Address, LocalServerError
from workseal.server import startup
from workseal.server.opening import explained
from workseal.server.settings import Settings
from workseal.server.startup import StartupError
from workseal.server.supervision import LEAST_FREE_MIB, free_mib
from workseal.text import meaning

FAULTS = (StartupError, LocalServerError, meaning.ModelError)

_PATIENCE_SECONDS = 10
# Those of the command line, and of the server's own Neo4j.
_OTHER_VARIABLES = (
    "actor",
    "home",
    "url",
    "workspace",
    "cache",
    "maven_url",
    "neo4j_heap",
    "neo4j_page_cache",
)


def checks(data: Path) -> Iterator[tuple[str, Callable[[], str]]]:
    """Each says what it found, or raises one of `FAULTS`."""
    yield "settings", _settings
    try:
        given = startup.read_settings()
    except StartupError:
        return
    if given.neo4j_uri:
        yield "neo4j", lambda: asyncio.run(_external(given))
    else:
        yield "neo4j", lambda: _own(Folder(data))
        yield "disk", lambda: _disk(Folder(data).data)
    yield "model", lambda: _model(given)


def _settings() -> str:
    startup.read_web_policy(startup.read_settings())
    known = [f"WORKSEAL_{name.upper()}" for name in (*Settings.model_fields, *_OTHER_VARIABLES)]
    for name in sorted(os.environ.keys() - known):
        if meant := get_close_matches(name, known, n=1, cutoff=0.9):
            raise StartupError(f"{name} is not a setting. Did you mean {meant[0]}?")
    return "The WORKSEAL_ variables are valid."


async def _external(given: Settings) -> str:
    password = given.neo4j_password.get_secret_value()
    address = Address(given.neo4j_uri or "", given.neo4j_user, password)
    try:
        database = Database(address.uri, address.user, password, given.neo4j_database)
    except (ConfigurationError, ValueError) as error:
        raise StartupError(f"WORKSEAL_NEO4J_URI is not a Neo4j address: {error}") from error
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            stored = await stored_format(database)
    except (*FAILURES, NewerFormatError, ValueError) as error:
        raise StartupError(explained(error, address)) from error
    finally:
        await database.close()
    return f"{address.uri} holds format {stored}, and this writes {newest_format()}."


def _own(folder: Folder) -> str:
    settings.server_flags()
    settings.neo4j_conf(0)
    folder.refuse_downgrade(release.VERSION)
    folder.read_password()
    missing = sum(not path.exists() for path in maven.cached_paths(release.JARS))
    more = f" `serve` will download {missing} jars." if missing else ""
    return f"Its own, {release.VERSION}, in {folder.data}.{more}"


def _disk(data: Path) -> str:
    free = free_mib(next(folder for folder in (data, *data.parents) if folder.exists()))
    if free < LEAST_FREE_MIB:
        raise StartupError(f"{data} has {free} MiB free. Writes need {LEAST_FREE_MIB}: make room.")
    return f"{free:,} MiB are free."


def _model(given: Settings) -> str:
    by_words = "`similar` goes by words alone"
    if given.model_name is None and given.embedding_model:
        return f"WORKSEAL_EMBEDDING_MODEL is off, so {by_words}."
    if given.model_name is None:
        return f"There is none, so {by_words}. The extra `workseal[semantic]` adds one."
    try:
        meaning.load(given.model_name, download=False)
    except meaning.NotDownloaded as missing:
        return f"{missing} `serve` fetches it from the hub, and until then {by_words}."
    return f"{given.model_name} loads, so `similar` can go by meaning too."
