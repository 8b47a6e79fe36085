"""The made-up project of `serve --demo`."""

import shlex
from contextlib import ExitStack

from support import stored
from support.servers import serving, using

from workseal.cli import serve_demo, serve_demo_team
from workseal.client import Client


def test_the_tour_shows_a_refused_and_then_an_accepted_completion(workseal, owner, home):
    serve_demo.load(owner, home)
    serve_demo_team.load(owner, home)

    printed = ""
    for step, commands in serve_demo.TOUR.items():
        for command in commands:
            ran = workseal(*shlex.split(command)[1:], status=1 if "refused" in step else 0)
            printed += ran.out + ran.err

    assert "Now ready:\n  payment" in printed
    for shown in ("NOT_MERGED", "No hosted search service.", "have no ISBN", "merge steward"):
        assert shown in printed
    assert owner.item("cart").outcome == owner.item("covers").outcome == "DONE"


def test_loading_again_repeats_nothing_and_undoes_nothing(owner, home, graph_state):
    serve_demo.load(owner, home)
    serve_demo_team.load(owner, home)
    owner.delete_item("checkout", recursive=True)
    before = graph_state()

    serve_demo.load(owner, home)
    serve_demo_team.load(owner, home)

    assert graph_state() == before


def test_a_workspace_keeps_its_own_configuration(owner, home):
    ours = owner.configure("min_binding: request\n").config

    serve_demo.load(owner, home)
    serve_demo_team.load(owner, home)

    assert owner.workspace().config == ours
    assert owner.item("cart").is_ready


def test_beside_real_work_it_gets_a_workspace_of_its_own(server, operator_key, database, bolt):
    with Client(server.url, key=operator_key) as real, ExitStack() as stack:
        stack.callback(real.delete_item, real.create_item("Real work").id)
        stack.callback(stored.remove, bolt, "demo")
        before = real.workspace()

        with (
            serving(server.home, "--demo", **using(database)) as second,
            Client(second.url, key=operator_key, workspace="demo") as made_up,
        ):
            assert real.workspace() == before
            assert made_up.item("cart").is_ready
    printed = second.log.read_text()

    assert "The demo is in the workspace demo" in printed
    tour = [command for commands in serve_demo.TOUR.values() for command in commands]
    assert all(f"{command} --workspace demo\n" in printed for command in tour)


def test_there_is_room_where_nothing_is_or_the_demo_already_is(owner, home):
    owner.create_item("Real work", id="real")
    assert not serve_demo.has_room(owner)

    owner.delete_item("real")
    assert serve_demo.has_room(owner)

    serve_demo.load(owner, home)
    assert serve_demo.has_room(owner)
