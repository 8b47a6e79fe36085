"""Chooses Bolt's port. It stays the same from start to start, so that saved connections work."""

import errno
import secrets
import socket
from collections.abc import Callable

from workseal.local_neo4j.errors import LocalServerError
from workseal.local_neo4j.settings import HOST

# Below the ports that systems give to outgoing connections, any of which could take ours for a
# while, and away from 7687, which the user's own Neo4j will want.
_RANGE = range(20_000, 30_000)
_TRIES = 100


def choose(required: int | None, last: int | None, report: Callable[[str], None]) -> int:
    """The `required` port or an error; else the `last` one, if it is free; else any free one."""
    if required:
        if problem := _problem(required):
            raise LocalServerError(
                f"WORKSEAL_BOLT_PORT is {required}, which {problem}. Free it, or choose another."
            )
        return required
    if last is None:
        return _any_free()
    if (problem := _problem(last)) is None:
        return last
    port = _any_free()
    report(
        f"Warning: Bolt's port {last} {problem}, so from now on it is {port}. "
        f"To go back, free that port and start with WORKSEAL_BOLT_PORT={last}."
    )
    return port


def _any_free() -> int:
    for _ in range(_TRIES):
        if _problem(port := secrets.choice(_RANGE)) is None:
            return port
    raise LocalServerError("No free port was found for Bolt. Give one in WORKSEAL_BOLT_PORT.")


def _problem(port: int) -> str | None:
    """Why Neo4j could not listen on this port, if it could not."""
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        return "is in use" if error.errno == errno.EADDRINUSE else f"can't be used ({error})"
    return None
