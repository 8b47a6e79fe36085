"""Starts the service's Neo4j, if it has its own, and then the service."""

import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path

from workseal.identity.keys import Key
from workseal.local_neo4j.server import Address, LocalNeo4j, LocalServerError
from workseal.server import logs, startup
from workseal.server.early_answers import EarlyAnswers
from workseal.server.startup import StartupError

__all__ = ["StartupError", "run"]

_SERVICE = "workseal.server.running"  # It takes a second to load, so it loads while Neo4j starts.


def run(
    *,
    data: Path,
    host: str,
    port: int,
    operator: Key,
    progress: Callable[[str], None],
    on_ready: Callable[[str], None],
) -> None:
    """Serve until SIGINT or SIGTERM.

    `on_ready` gets the base URL, in a thread, once /graphql works and before /healthz says so.
    """
    settings = startup.read_settings()
    logs.set_up()
    startup.raise_file_limit()
    policy = startup.read_web_policy(settings)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        listener = stack.enter_context(startup.listen(host, port))
        early = stack.enter_context(EarlyAnswers(listener))
        if settings.neo4j_uri:
            password = settings.neo4j_password.get_secret_value()
            address = Address(settings.neo4j_uri, settings.neo4j_user, password)
        else:
            stack.enter_context(ThreadPoolExecutor(1)).submit(import_module, _SERVICE)
            try:
                neo4j = stack.enter_context(LocalNeo4j(data, progress, settings.bolt_port))
            except LocalServerError as error:
                raise StartupError(str(error)) from error
            address = neo4j.start()
            from workseal.server.supervision import supervised

            stack.enter_context(supervised(neo4j))
        from workseal.server.http_server import new_runner
        from workseal.server.running import serve

        with new_runner() as runner:
            runner.run(
                serve(listener, early, host, address, settings, policy, operator, data, on_ready)
            )
