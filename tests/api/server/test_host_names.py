"""A server that has more names and a public address."""

import pytest
from support.servers import serving, using
from support.wire import Wire, document, outcome

READ = document("{ viewer { id } }")


@pytest.fixture(scope="module")
def named(server, database):
    settings = {
        "allowed_hosts": "inside.example",
        "public_url": "https://work.example",
    }
    with serving(server.home, **using(database), **settings) as running:
        yield running


def test_it_answers_to_its_other_names(named, http, operator_key, workspace):
    """Each request goes to loopback, and only carries the name."""
    path = f"/graphql/{workspace}"

    for base in ("http://inside.example", "https://work.example"):
        wire = Wire(http, base + path, operator_key)
        answer = wire.post(READ, to=named.url + path, host=base.split("//")[1], origin=base)
        assert outcome(answer) == (200, None), base

    assert outcome(wire.post(READ, to=named.url + path, host="other.example"))[0] == 403
