"""A server that has more operators, more names and a public address."""

import pytest
from support.servers import serving, using
from support.wire import Wire, document, outcome

from workseal.client import Key

SECOND_OPERATOR = Key.generate()
READ = document("{ viewer { id } }")


@pytest.fixture(scope="module")
def named(server, database):
    settings = {
        "operators": f"{Key.generate().did}, {SECOND_OPERATOR.did}",
        "allowed_hosts": "inside.example",
        "public_url": "https://work.example",
    }
    with serving(server.home, **using(database), **settings) as running:
        yield running


def test_an_operator_owns_every_workspace_as_a_person(named, owner, connect, workspace):
    second = connect(named.url, key=SECOND_OPERATOR)

    me = second.viewer()

    assert (me.kind, me.access) == ("PERSON", "OWN")
    assert second.create_workspace(f"{workspace}-too").name == f"{workspace}-too"
    second.configure("public_reads: true")
    [event] = owner.events(kinds=["workspace.configured"])
    assert event.attribution.actor_id == SECOND_OPERATOR.did


def test_it_answers_to_its_other_names(named, http, operator_key, workspace):
    """Each request goes to loopback, and only carries the name."""
    path = f"/graphql/{workspace}"

    for base in ("http://inside.example", "https://work.example"):
        wire = Wire(http, base + path, operator_key)
        answer = wire.post(READ, to=named.url + path, host=base.split("//")[1], origin=base)
        assert outcome(answer) == (200, None), base

    assert outcome(wire.post(READ, to=named.url + path, host="other.example"))[0] == 403
