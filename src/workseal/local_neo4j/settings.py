"""Settings for the JVM and Neo4j: little memory, no telemetry, and only Bolt, on loopback."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from workseal.local_neo4j.errors import LocalServerError

HOST = "127.0.0.1"

# With the JVM's own 450 MB and the service, these stay under 1.5 GB. The JVM fills whatever heap
# it is allowed, so a larger one for the sake of a rare import would cost that memory always.
HEAP = "544m"
PAGE_CACHE = "128m"

# What Neo4j's launcher would pass, if we didn't bypass it.
_ACCESS_FLAGS = (
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED",
    "--enable-native-access=ALL-UNNAMED",
    "--sun-misc-unsafe-memory-access=allow",
    "-Dio.netty.tryReflectionSetAccessible=true",
)

# A tool runs for a second or two, which is too short to gain from the optimising compiler.
TOOL_FLAGS = (*_ACCESS_FLAGS, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")

# By default the optimising compiler takes a whole core for the first minutes of work. With less
# inlining it takes half as long, and its code is as fast.
_COMPILER_FLAGS = (
    "-XX:MaxInlineLevel=6",
    "-XX:FreqInlineSize=80",
    "-XX:InlineSmallCode=700",
    "-XX:LoopOptsCount=8",
)

_SETTINGS = {
    # No other socket, and nothing that calls home or broadcasts on the LAN.
    "server.http.enabled": "false",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "dbms.fleet_manager.enabled": "false",
    "server.fleet_discovery.enabled": "false",
    # LOAD CSV may read neither files nor URLs.
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
    # The transaction log is needed only for recovery. A short one saves disk, and drops redacted
    # text sooner.
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.size": "32m",
    "db.tx_log.rotation.retention_policy": "2 files",
    # By default neither has a limit, so a stuck transaction would never free a workspace's lock.
    "db.lock.acquisition.timeout": "2m",
    "db.transaction.timeout": "10m",
    # By default a young graph has each query planned again every 10 s, while a caller waits.
    "dbms.cypher.min_replan_interval": "5m",
    # Keep-alive has the driver time every read from the socket, which doubles a query's cost in
    # Python 3.11. Loopback needs none, and `Database` times each query as a whole.
    "server.bolt.connection_keep_alive_for_requests": "OFF",
    # Netty otherwise idles for 5 s, twice, at each stop.
    "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",
}


def server_flags() -> list[str]:
    return [
        *_ACCESS_FLAGS,
        *_COMPILER_FLAGS,
        f"-Xmx{_size('WORKSEAL_NEO4J_HEAP', HEAP)}",
        "-XX:+UseParallelGC",
        # Requests leave little behind, so most of the heap is for plans and large transactions.
        "-XX:NewRatio=5",
        "-XX:+UseCompactObjectHeaders",
        # A JVM that has run out of heap keeps running badly, while a dead one is restarted.
        "-XX:+ExitOnOutOfMemoryError",
    ]


def java_environment(jars: Sequence[Path]) -> dict[str, str]:
    """The environment of any JVM that loads these jars."""
    return os.environ | {
        # Java decodes paths by the locale, and under LC_ALL=C would fail on an accent.
        **({"LC_ALL": "C.UTF-8"} if sys.getfilesystemencoding() == "utf-8" else {}),
        "CLASSPATH": os.pathsep.join(map(str, jars)),
    }


def server_variables() -> dict[str, str]:
    """glibc otherwise keeps what the JVM's compilers have freed, in an arena for each thread."""
    return {"MALLOC_ARENA_MAX": "2", "MALLOC_TRIM_THRESHOLD_": "1048576"}


def neo4j_conf(port: int) -> str:
    settings = _SETTINGS | {
        "server.bolt.listen_address": f"{HOST}:{port}",
        "server.memory.pagecache.size": _size("WORKSEAL_NEO4J_PAGE_CACHE", PAGE_CACHE),
        # So that an analyst's query leaves room for the agents' own.
        "db.memory.transaction.max": _over_half(_size("WORKSEAL_NEO4J_HEAP", HEAP)),
    }
    lines = (f"{name}={value}\n" for name, value in settings.items())
    return "# Workseal writes this file at every start, so edits are lost.\n" + "".join(lines)


def _over_half(size: str) -> str:
    """55% of it."""
    return f"{int(size[:-1]) * 1024 * 55 // 100}{'m' if size[-1] in 'gG' else 'k'}"


def _size(variable: str, default: str) -> str:
    size = os.environ.get(variable) or default
    if not re.fullmatch(r"[1-9][0-9]*[mMgG]", size):
        raise LocalServerError(f"{variable} is {size!r}. Give a size such as 512m or 2g.")
    return size
