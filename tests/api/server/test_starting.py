"""What a server says before it is ready."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import psutil
from support.servers import free_port, serving, using
from support.stories import eventually

from workseal.server import early_answers
from workseal.server.early_answers import EarlyAnswers

# The start stops before it opens the database, for as long as a file is there.
HELD = """
import resource, time
from workseal.cli.main import main
from workseal.client import Home
from workseal.server import running

resource.setrlimit(resource.RLIMIT_NOFILE, (256, 1000))
open_store = running.open_store

def held(*given):
    while (Home().path / "hold").exists():
        time.sleep(0.02)
    return open_store(*given)

running.open_store = held
main()
"""
QUERY = b"GET /graphql?query=%7B__typename%7D HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n"


def sent(stack, port):
    connection = stack.enter_context(socket.create_connection(("127.0.0.1", port), 60))
    connection.sendall(QUERY)
    return stack.enter_context(connection.makefile("rb"))


def test_health_says_starting_and_other_requests_wait_for_their_answers(database, http, tmp_path):
    port = free_port()
    (tmp_path / "hold").touch()

    def health():
        with suppress(httpx.ConnectError):
            return http.get(f"http://127.0.0.1:{port}/healthz")

    def ask_early():
        with ExitStack() as stack:
            try:
                eventually(health)
                waiting, answer = sent(stack, port), health()
            finally:
                (tmp_path / "hold").unlink()
            return answer, waiting.read()

    settings = using(database) | {"processes": 1, "program": (sys.executable, "-c", HELD)}
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(ask_early)
        with serving(tmp_path, port=port, **settings) as server:
            answer, waited = asked.result()
            if hasattr(psutil, "RLIMIT_NOFILE"):
                assert psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_NOFILE)[0] == 1000

    assert (answer.status_code, answer.json()) == (503, {"status": "starting"})
    assert waited.startswith(b"HTTP/1.1 ")
    assert b" 503 " not in waited.splitlines()[0]
    assert b"x-request-id" in waited


def test_a_request_that_cannot_be_kept_is_told_to_come_again(http, monkeypatch):
    monkeypatch.setattr(early_answers, "MOST_CONNECTIONS", 2)
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        port = listener.getsockname()[1]
        with EarlyAnswers(listener):
            oldest, *others = (sent(stack, port) for _ in range(3))
            answers = [oldest.read()]
            assert http.head(f"http://127.0.0.1:{port}/healthz").status_code == 503
        answers += [each.read() for each in others]

    for answer in answers:
        assert answer.startswith(b"HTTP/1.1 503")
        assert b'"code":"UNAVAILABLE"' in answer
