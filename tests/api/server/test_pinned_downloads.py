"""Jars are fetched once and checked every time, here from a repository on loopback."""

import hashlib
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from workseal.local_neo4j import maven, release
from workseal.local_neo4j.server import LocalNeo4j, LocalServerError

CONTENT = b"the bytes of a jar"
JAR = maven.Jar("org.example:tool:1.0:linux", hashlib.sha256(CONTENT).hexdigest(), len(CONTENT))


class Repository(BaseHTTPRequestHandler):
    """Gives the server's `answers` in turn, and then the last one for ever."""

    def do_GET(self):
        self.server.asked.append(self.path)
        answers = self.server.answers
        status, body = answers.pop(0) if len(answers) > 1 else answers[0]
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as server:
        server.asked, server.answers = [], [(200, CONTENT)]
        monkeypatch.setenv("WORKSEAL_MAVEN_URL", f"http://127.0.0.1:{server.server_port}/m2/")
        monkeypatch.setenv("WORKSEAL_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(maven, "RETRY_PAUSES", (0, 0))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def fetch(progress=lambda message: None):
    (file,) = maven.fetch([JAR], "Mind the licence.", progress)
    return file


def test_a_jar_is_fetched_once_after_its_notice(repository):
    first, second = [], []

    assert fetch(first.append).read_bytes() == CONTENT
    assert fetch(second.append).read_bytes() == CONTENT

    assert repository.asked == ["/m2/org/example/tool/1.0/tool-1.0-linux.jar"]
    assert first[0] == "Mind the licence."
    assert first[-1].startswith("Downloaded")
    assert second == []


def test_a_corrupt_cached_jar_is_fetched_again():
    fetch().write_bytes(CONTENT.upper())

    assert fetch().read_bytes() == CONTENT


def test_a_passing_failure_is_retried(repository):
    repository.answers = [(503, b""), (200, CONTENT[:5]), (200, CONTENT)]

    assert fetch().read_bytes() == CONTENT


def test_a_second_fetcher_waits_for_the_first(repository):
    waiting, others = threading.Event(), []

    def start_another(message):
        if not others:
            others.append(pool.submit(fetch, lambda message: waiting.set()))
            assert waiting.wait(60)

    with ThreadPoolExecutor(1) as pool:
        file = fetch(start_another)

    assert others[0].result() == file
    assert len(repository.asked) == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, b""), "HTTP 404"),
        ((200, CONTENT.upper()), "corrupt"),
        ((200, CONTENT[:5]), "corrupt"),
        ((200, CONTENT * 2), "corrupt"),
    ],
)
def test_a_bad_download_names_its_cause_and_leaves_nothing(repository, tmp_path, answer, cause):
    repository.answers = [answer]

    with pytest.raises(LocalServerError, match=f"{JAR.coordinate}.*{cause}.*WORKSEAL_MAVEN_URL"):
        fetch()

    assert list(tmp_path.rglob("tool-*")) == []


def test_an_unreachable_repository_is_named_without_its_password(monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.setenv("WORKSEAL_MAVEN_URL", f"http://me:secret@{host}")

        with pytest.raises(LocalServerError, match=f"from http://{host}: "):
            fetch()


def test_an_unusable_cache_is_named(tmp_path):
    (tmp_path / "cache").touch()

    with pytest.raises(LocalServerError, match=r"download cache .* Set WORKSEAL_CACHE"):
        fetch()


def test_a_first_start_shows_the_gpl_and_gives_up_at_the_first_bad_jar(repository, tmp_path):
    shown = []

    with pytest.raises(LocalServerError, match="corrupt"):
        LocalNeo4j(tmp_path / "data", shown.append).start()

    assert "GNU GPL" in shown[0]
    assert len(set(repository.asked)) < len(release.JARS)
