"""Carries connections between loopback ports and Unix sockets, which cross network namespaces.

As a program, `relay.py FOLDER COMMAND...` serves each socket FOLDER/PORT on that port of its own
loopback, for as long as the command runs.
"""

import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path


def relay(listener, connect):
    """Pass on each connection until the listener is shut down."""

    def accept():
        with suppress(OSError):
            while True:
                _in_background(_join, listener.accept()[0], connect)

    _in_background(accept)


def _join(near, connect):
    with near, suppress(OSError), connect() as far:
        back = _in_background(_copy, far, near)
        _copy(near, far)
        back.join()


def _copy(source, target):
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def _in_background(function, *arguments):
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def _connector(path):
    def connect():
        far = socket.socket(socket.AF_UNIX)
        far.connect(str(path))
        return far

    return connect


if __name__ == "__main__":
    for path in Path(sys.argv[1]).iterdir():
        relay(socket.create_server(("127.0.0.1", int(path.name))), _connector(path))
    sys.exit(subprocess.call(sys.argv[2:]))
