"""An item names the paths that it will change, and work that overlaps is kept apart."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support.shop import Shop
from support.trust import next_event, revoke

from workseal.client import Overlap, Refused


def add(owner, **paths):
    for item_id, path in paths.items():
        owner.create_item(item_id, id=item_id, paths=path.split())


def test_paths_are_normalised_edited_briefed_and_remembered(owner, refuses):
    add(owner, a="./src/ src docs\\*.md")
    created = next_event(owner) - 1

    edited = owner.update_item("a", remove_paths=["src/"], add_paths=["./lib"])

    assert edited.paths == ("docs/*.md", "lib")
    assert owner.as_of("a", created).paths == ("src", "docs/*.md")
    assert "docs/*.md, lib" in owner.briefing("a").text
    with refuses("INVALID"):
        owner.update_item("a", add_paths=["../lib"])
    with refuses("INVALID"):
        add(owner, b="/etc")
    owner.delete_item("a")
    owner.undelete_item("a")
    assert owner.item("a").paths == edited.paths
    assert owner.update_item("a", paths=None).paths == ()


def test_a_holder_may_edit_them_and_that_can_be_withdrawn_or_redacted(
    owner, enrol, connect, worker, refuses, graph_state
):
    shop = Shop(owner, enrol, connect)
    add(owner, a="src")
    with refuses("FORBIDDEN"):
        worker.update_item("a", paths=["."])
    worker.claim_item("a")
    since = next_event(owner)
    worker.update_item("a", add_paths=["stolen"])
    secret = next_event(owner)
    owner.update_item("a", add_paths=["hunter2"])

    revoke(owner, "worker", since)
    owner.redact_event(secret, reason="A password")

    assert owner.item("a").paths == ("src", "[redacted]")
    assert "hunter2" not in str(graph_state())
    shop.verified_export()


def test_held_work_is_in_the_way_and_then_the_files_that_it_changes(owner, enrol, connect):
    shop = Shop(owner, enrol, connect)
    add(owner, a="src docs", near="src/cart.py", file="a.*")
    assert owner.overlaps("near") == []

    shop.author.claim_item("a")
    assert owner.overlaps("near") == [Overlap("a", False, ("src",))]
    assert owner.overlaps("a") == []
    shop.submit("a")
    assert owner.overlaps("near") == [Overlap("a", True, ("src",))]
    shop.check("a")
    owner.advance("a", "BLOCK")
    assert owner.overlaps("near") == []
    assert owner.overlaps("file") == [Overlap("a", True, ("a.py",))]
    owner.advance("a", "RESUME")
    shop.approve("a")
    shop.land("a")
    assert owner.overlaps("file") == []


def test_an_ancestor_is_not_in_the_way_and_a_scope_hides_the_rest(run, owner, delegate):
    add(owner, epic="src", far="src/a.py")
    owner.claim_item("epic")
    owner.create_item("Child", id="child", parent_id="epic", paths=["src"])
    run.bob.claim_item("far")

    assert [each.item_id for each in owner.overlaps("child")] == ["far"]
    assert delegate(owner, "inside", scope="epic").overlaps("child") == []
    run.bob.release_claim("far")
    assert run.start("child").number == 1


def test_an_attempt_waits_for_work_that_overlaps(run, owner, refuses):
    add(owner, a="src", b="src/*.py", free="")
    first = run.start("a")
    run.ada.release_claim("a")
    run.host.update_attempt(first.id, cost_usd=2)

    with refuses("BUDGET_SPENT"):
        run.start("b", budget_usd=1)
    with refuses("PATHS_OVERLAP", ids=["b", "a"]):
        run.start("b")
    run.fail("free")
    run.host.end_attempt(first.id, "FAILED")
    assert run.start("b").number == 1


def test_of_attempts_begun_at_once_one_starts(run, owner):
    ids = [f"i{n}" for n in range(6)]
    add(owner, **dict.fromkeys(ids, "src"))

    def begin(item_id):
        try:
            return run.start(item_id).role
        except Refused as refused:
            return refused.code

    with ThreadPoolExecutor(len(ids)) as pool:
        assert sorted(pool.map(begin, ids)) == ["PATHS_OVERLAP"] * 5 + ["WORKER"]


@pytest.mark.parametrize("typed", [["./src/, docs/*.{md,txt}"], ["src", "docs\\*.{md,txt}"]])
def test_the_command_line_takes_them_and_warns_on_a_claim(workseal, owner, typed):
    workseal("add", "One", "--id", "a", *(f"--path={each}" for each in typed))
    workseal("plan", "create", "-", stdin=b"- {id: b, title: Two, paths: [./lib/, src/b.py]}")
    workseal("edit", "b", "--remove-path", "lib")
    assert "Warning" not in workseal("claim", "a").err

    warning = workseal("claim", "b").err

    assert warning == "Warning: Its paths overlap with a, which is being worked on  > | src\n"
    assert owner.item("b").role == "WORK"
    shown = workseal("show", "a").out
    assert "src, docs/*.{md,txt}" in shown
    assert "overlap with b" in shown
