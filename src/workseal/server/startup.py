"""What must succeed before Neo4j is started. Each failure names its cause."""

import errno
import resource
import socket
from contextlib import suppress

from pydantic import ValidationError

from workseal.identity.policies import WebPolicy
from workseal.refusals import Refusal
from workseal.server.identity_file import read_identity_file
from workseal.server.settings import Settings

# macOS refuses more than the second, whatever its hard limit says, unless it has been tuned.
_OPEN_FILES = (65_536, 10_240)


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


def raise_file_limit() -> None:
    """Each connection is an open file, and macOS allows 256 unless asked. Neo4j inherits this."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _OPEN_FILES:
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft == resource.RLIM_INFINITY or soft >= allowed:
            return
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
            return


def listen(host: str, port: int) -> socket.socket:
    """Taken first, so that a port in use is reported before Neo4j takes seconds to start."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise StartupError(
                f"Port {port} is in use. If `init` or `demo` started a server, `workseal stop`"
                " stops it. Or choose another port with `workseal serve --port N`."
            ) from error
        raise StartupError(f"Can't listen on {host}, port {port}: {error}.") from error
