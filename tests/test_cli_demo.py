"""The made-up project of `serve --demo`."""

import shlex

from workseal.cli import demo, demo_team


def test_the_tour_shows_a_refused_and_then_an_accepted_completion(workseal, owner, home):
    demo.load(owner, home)
    demo_team.load(owner, home)

    printed = ""
    for step, commands in demo.TOUR.items():
        for command in commands:
            ran = workseal(*shlex.split(command)[1:], status=1 if "refused" in step else 0)
            printed += ran.out + ran.err

    assert "Now ready:\n  payment" in printed
    for shown in ("NOT_MERGED", "No hosted search service.", "have no ISBN", "merge steward"):
        assert shown in printed
    assert owner.item("cart").outcome == owner.item("covers").outcome == "DONE"


def test_loading_again_repeats_nothing_and_undoes_nothing(owner, home, graph_state):
    demo.load(owner, home)
    demo_team.load(owner, home)
    owner.delete_item("checkout", recursive=True)
    before = graph_state()

    demo.load(owner, home)
    demo_team.load(owner, home)

    assert graph_state() == before


def test_a_workspace_keeps_its_own_configuration(owner, home):
    ours = owner.configure("min_binding: request\n").config

    demo.load(owner, home)
    demo_team.load(owner, home)

    assert owner.workspace().config == ours
    assert owner.item("cart").is_ready
