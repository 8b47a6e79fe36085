"""The server's log: a JSON object a line, on standard error, with nothing that a caller wrote.

An exception's message may quote a note or a credential, so only its type and place are logged.
"""

import logging
import re
import sys
import time
import traceback
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

import structlog
from neo4j.exceptions import Neo4jError
from structlog.typing import EventDict

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

log = structlog.get_logger()

_last_said: dict[str, float] = {}


def set_up() -> None:
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # An outage is reported to each caller.
    logging.basicConfig(handlers=[_Libraries()], force=True)
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            _with_context,
            structlog.processors.JSONRenderer(),
        ],
        logger_factory=lambda: _Output(),
    )


def now_and_then(event: str, **details: object) -> None:
    """Log a warning at most once a second, for what may happen to every request at once."""
    now = time.monotonic()
    if event not in _last_said or now - _last_said[event] >= 1:
        _last_said[event] = now
        log.warning(event, **details)


def _with_context(_logger: object, _level: str, line: EventDict) -> EventDict:
    if current := request_id.get():
        line["request_id"] = current
    if error := line.pop("exc_info", None):
        line["causes"] = _causes(error)
    return line


def _causes(error: BaseException | None) -> list[dict[str, Any]]:
    causes: list[dict[str, Any]] = []
    while error and len(causes) < 5:
        frames = traceback.extract_tb(error.__traceback__, limit=-20)
        places = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        code = {"code": error.code} if isinstance(error, Neo4jError) else {}
        causes.append({"type": type(error).__name__, **code, "at": places})
        is_group = isinstance(error, BaseExceptionGroup)
        error = error.args[1][0] if is_group else error.__cause__ or error.__context__
    return causes


class _Output:
    def _write(self, line: str) -> None:
        with suppress(OSError):  # A full disk under the log must not fail a request.
            print(line, file=sys.stderr, flush=True)

    debug = info = warning = error = critical = _write


class _Libraries(logging.Handler):
    """Passes on what uvicorn and asyncio report, cut off before any text that they quote."""

    def emit(self, record: logging.LogRecord) -> None:
        words = re.split(r"[^\w .-]", str(record.msg), maxsplit=1)[0].strip()
        error = record.exc_info and record.exc_info[1]
        log.log(record.levelno, words, library=record.name, exc_info=error)
