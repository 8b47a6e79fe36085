"""The blocking client's HTTP, against a server that sends just the bytes that it is given."""

import socket
import threading
from contextlib import closing, contextmanager

import pytest

from workseal.client.transport import NoAnswer, Transport

OK = b"HTTP/1.1 200 OK\r\n"
WHOLE = OK + b"Content-Length: 2\r\n\r\nhi"


@contextmanager
def answering(*connections):
    """Each connection is a list of answers, after the last of which the server hangs up."""
    hung_up = threading.Semaphore(0)

    def serve():
        for answers in connections:
            with listener.accept()[0] as connection:
                for answer in answers:
                    connection.recv(2**16)
                    connection.sendall(answer)
            hung_up.release()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        with closing(Transport(f"http://127.0.0.1:{listener.getsockname()[1]}/x")) as transport:
            yield transport, hung_up


@pytest.mark.parametrize(
    "answer",
    [
        WHOLE,
        OK + b"Transfer-Encoding: chunked\r\n\r\n1\r\nh\r\n1\r\ni\r\n0\r\n\r\n",
        b"HTTP/1.0 200 OK\r\n\r\nhi",
        b"HTTP/1.1 100 Continue\r\n\r\n" + WHOLE,
    ],
)
def test_an_answer_is_read_however_a_proxy_frames_it(answer):
    with answering([answer]) as (transport, _):
        assert transport.post(b"{}", {}, 10) == (200, b"hi")


@pytest.mark.parametrize(
    "answer",
    [b"", OK, WHOLE[:-1], OK + b"Transfer-Encoding: chunked\r\n\r\n1\r\nh\r\n", b"SSH-2.0\r\n"],
)
def test_an_answer_that_is_cut_short_or_is_not_http_is_no_answer(answer):
    with answering([answer]) as (transport, _), pytest.raises(NoAnswer) as raised:
        transport.post(b"{}", {}, 10)

    assert raised.value.was_sent


def test_a_connection_is_used_again_until_the_server_hangs_up():
    with answering([WHOLE, WHOLE], [WHOLE]) as (transport, hung_up):
        assert [transport.post(b"{}", {}, 10) for _ in range(2)] == [(200, b"hi")] * 2
        hung_up.acquire()
        assert transport.post(b"{}", {}, 10) == (200, b"hi")


def test_a_header_cannot_add_another():
    with answering() as (transport, _), pytest.raises(ValueError, match="line break"):
        transport.post(b"{}", {"Name": "a\r\nAuthorization: b"}, 10)
