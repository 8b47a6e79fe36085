"""A loopback address that nothing may call."""

import socket
from contextlib import contextmanager
from select import select
from types import SimpleNamespace


@contextmanager
def listening():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield SimpleNamespace(url=f"http://127.0.0.1:{listener.getsockname()[1]}/rows.csv")
        assert not select([listener], [], [], 0)[0], "Something connected to it."
