"""Withdrawal, redaction, deletion and export all know the records of code."""

import io

import pytest
from support.fields import ask
from support.shop import sha
from support.stories import plan
from support.trust import next_event, revoke


def doubted(owner, name, since):
    found = ask(owner, "impact", "commits files", actorId=name, sinceSeq=since)
    return found["commits"], found["files"]


@pytest.mark.parametrize(
    ("thief", "lacking"),
    [("author", "COMMIT_REQUIRED"), ("host", "CHECKS_MISSING"), ("reviewer", "APPROVAL_MISSING")],
)
def test_withdrawal_voids_a_thiefs_word_and_names_the_code_that_landed_on_it(
    shop, owner, thief, lacking
):
    plan(owner, "sound", "landed", "waiting")
    shop.finish("sound")
    since = next_event(owner)
    landing = shop.finish("landed")
    shop.prepare("waiting")
    assert doubted(owner, thief, since) == ([landing.tip], ["landed.py"])

    revoke(owner, thief, since)

    assert shop.lacks("waiting") == [lacking, "NOT_LANDED"]
    assert doubted(owner, thief, since) == ([landing.tip], ["landed.py"])
    assert owner.item("landed").outcome == "DONE"


def test_what_a_withdrawn_host_said_is_hidden_and_its_landing_holds_nobody_up(shop, owner, enrol):
    plan(owner, "cart")
    since = next_event(owner)
    shop.prepare("cart")
    shop.begin("cart")

    revoke(owner, "host", since)

    submission = shop.submission("cart")
    assert (submission.files, submission.base, submission.checks) == ((), None, ())
    assert list(owner.landings()) == []


def test_a_withdrawn_waiver_waives_nothing(shop, owner, maintainer):
    plan(owner, "cart")
    since = next_event(owner)
    maintainer.waive_code("cart", reason="Stolen")

    revoke(owner, "maintainer", since)

    assert shop.lacks("cart") == ["COMMIT_REQUIRED", "NOT_LANDED"]


def test_redaction_takes_text_out_of_every_record_of_code(shop, owner, graph_state):
    plan(owner, "cart", "waived")
    shop.submit("cart")
    shop.host.report_check("cart", sha("cart"), "lint", passed=True, output="hunter2")
    shop.check("cart", concerns=["hunter2"])
    owner.review_item("cart", "APPROVE", "hunter2", commit=sha("cart"))
    shop.land("cart", flaky_tests=["hunter2"])
    owner.waive_code("waived", reason="hunter2")
    kinds = ["check.reported", "submission.inspected", "review.decided", "landing.begun"]

    for event in list(owner.events(kinds=[*kinds, "waiver.granted"])):
        owner.redact_event(event.seq, reason="It has a secret")

    assert "hunter2" not in str(graph_state())
    assert "cart.py" not in str(graph_state())
    assert [check.output for check in shop.submission("cart").checks] == [None, None]


def test_an_undeleted_item_has_its_submission_again(shop, owner):
    plan(owner, "cart")
    shop.prepare("cart")
    before = shop.submission("cart")

    owner.delete_item("cart")
    assert (list(owner.merge_queue()), owner.submissions(sha("cart"))) == ([], [])
    owner.undelete_item("cart")

    assert shop.submission("cart") == before
    assert shop.land("cart").state == "FINISHED"


def test_a_restored_export_has_the_same_commits_and_files(
    shop, owner, connect, operator_key, workspace, bolt
):
    plan(owner, "cart")
    landing = shop.finish("cart")
    copy = connect(key=operator_key, workspace=f"{workspace}-copy")

    copy.restore(io.BytesIO(shop.verified_export()))

    query = """
        MATCH (i:Item {workspace: $name})<-[:FOR]-(s:Submission)-[:CHANGES]->(f:File),
              (s)-[:MERGED_AS]->(m:Commit)<-[:TESTED]-(:Landing)<-[:LANDED_IN]-(s),
              (s)<-[:CHECKS]-(:Check)-[:BY]->(host), (s)<-[:REVIEWS]-()-[:BY]->(reviewer)
        RETURN i.id, f.path, m.id, host.name, reviewer.name"""
    rows = bolt(query, name=f"{workspace}-copy")
    assert rows == [["cart", "cart.py", landing.tip, "host", "reviewer"]]
