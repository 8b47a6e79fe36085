"""Submitting a commit and deciding on one through the tools, in a real git repository."""

import pytest
from support.repositories import Folder
from support.shop import Shop
from support.stories import plan


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The agent's checkout, on a branch of its own."""
    made = Folder.made(tmp_path / "project")
    made.git("checkout", "-q", "-b", "work")
    monkeypatch.chdir(made.path)
    return made


@pytest.fixture
def shop(owner, enrol, connect):
    shop = Shop(owner, enrol, connect)
    plan(owner, "a", chore={"type": "chore"}, essay={"type": "essay"})
    return shop


def moving(call, item_id="a"):
    return lambda trigger, **more: call("advance_item", item_id=item_id, trigger=trigger, **more)


def test_a_commit_is_submitted_sent_back_mended_approved_and_landed(shop, owner, session, folder):
    author, reviewer = session(), session("critic")
    author("claim_item", item_id="a")
    first = folder.commit({"cart.py": "one"})
    assert f"Submitted {first}." in moving(author)("SUBMIT", summary="A cart")
    assert first in reviewer("claim_item", review=True)

    moving(reviewer)("REQUEST_CHANGES", commit=first[:8], summary="It lacks tax.")

    assert "> | It lacks tax." in author("claim_item", item_id="a")
    second = folder.commit({"cart.py": "two"})
    moving(author)("SUBMIT")
    approved = moving(reviewer)("APPROVE", commit="work", summary="Sound.")
    assert approved.startswith(f"Approved a at {second}.")
    shop.check("a")
    shop.land("a")
    assert (owner.item("a").outcome, shop.submission("a").commit) == ("DONE", second)


def test_what_names_the_wrong_commit_or_none_changes_nothing(shop, session, folder, graph_state):
    author, twin, reviewer = session(), session(), session("critic")
    author("claim_item", item_id="a")
    commit = folder.commit({"cart.py": "one"})
    folder.write({"cart.py": "two"})

    def refusals(*cases):
        before = graph_state()
        for call, trigger, arguments, cause in cases:
            assert cause in moving(call)(trigger, is_error=True, **arguments)
        assert graph_state() == before

    refusals(
        (author, "SUBMIT", {}, "uncommitted changes, in 'cart.py'"),
        (author, "SUBMIT", {"commit": "no-such-branch"}, "no-such-branch"),
        (author, "SUBMIT", {"commit": "none"}, "COMMIT_REQUIRED"),
        (author, "COMPLETE", {}, "NOT_LANDED"),
        (author, "BLOCK", {"commit": commit}, "commit goes with"),
    )
    assert commit in moving(author)("SUBMIT", commit="work")
    for call in (twin, reviewer):
        call("get_context")
    refusals(
        (reviewer, "APPROVE", {"summary": "Sound."}, "COMMIT_REQUIRED"),
        (reviewer, "APPROVE", {"summary": "Sound.", "commit": "main"}, "STALE_COMMIT"),
        (reviewer, "APPROVE", {"commit": commit}, "needs a summary"),
        (twin, "APPROVE", {"summary": "Sound.", "commit": commit}, "are one party"),
    )


def test_work_with_no_commit_is_submitted_and_decided_too(shop, owner, session, folder):
    author, reviewer = session(), session("critic")
    author("claim_item", item_id="essay")
    moving(author, "essay")("SUBMIT")
    author("claim_item", item_id="chore")
    folder.commit({"other.py": "For another item"})
    moving(author, "chore")("SUBMIT", commit="none")

    assert "done" in moving(reviewer, "essay")("APPROVE", summary="Clear.")
    assert (owner.item("chore").role, shop.submission("chore")) == ("REVIEW", None)


def test_an_inbox_note_says_how_far_its_branch_has_moved(owner, session, folder):
    plan(owner, "a", "b")
    call = session()
    call("manage_inbox", operation="send", item_id="b", to="a", body="Mind the cache")
    for text in ("one", "two"):
        folder.commit({"cart.py": text})

    assert "moved 2 commits since" in call("manage_inbox", operation="read", item_id="a")


def test_the_stop_hook_asks_an_author_for_a_commit_and_a_reviewer_for_a_decision(
    shop, session, workseal, folder
):
    def reminder(name):
        answer = workseal("hook", "stop", "--as", name, stdin=b"{}").json
        return answer["hookSpecificOutput"]["additionalContext"]

    for name in ("agent", "critic"):
        session(name)("get_context")
    workseal("claim", "a", "--as", "agent")
    assert "commit your work, and SUBMIT it" in reminder("agent")
    workseal("submit", "a", "--as", "agent")
    workseal("claim", "a", "--as", "critic")
    assert "APPROVE or REQUEST_CHANGES" in reminder("critic")
