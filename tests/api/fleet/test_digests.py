"""What landed, what came back, what it cost and what was learnt."""

from datetime import UTC, datetime

from support.shop import Shop
from support.trust import next_event, revoke


def told(part):
    return [(entry.item_id, entry.reason or entry.kind, entry.text) for entry in part.nodes]


def test_it_tells_what_landed_and_why_each_came_back(owner, enrol, connect, workseal):
    shop = Shop(owner, enrol, connect)
    for name in ("old", "cart", "till"):
        owner.create_item(name.title(), id=name)
    owner.create_item("Sweep", id="sweep", type="chore")
    shop.finish("old")
    since = datetime.now(UTC)
    shop.submit("cart", "red")
    shop.check("cart", passed=False)
    commit = shop.submit("cart", "ugly")
    shop.reviewer.review_item("cart", "REQUEST_CHANGES", "Name it\nbetter.", commit=commit)
    shop.finish("cart")
    shop.submit("till")
    shop.host.return_submission(shop.submission("till").id, "CONFLICT", files=["cart.py"])
    shop.submit("till", "again")
    owner.advance("till", "RETURN", summary="Not now.")
    owner.advance("sweep", "COMPLETE", summary="Swept.")

    digest = owner.digest(since)

    assert told(digest.landed) == [("cart", "LANDED", None)]
    assert told(digest.finished) == [("sweep", "FINISHED", "Swept.")]
    assert told(digest.returned) == [
        ("till", "RETURNED", "Not now."),
        ("till", "CONFLICT", None),
        ("cart", "CHANGES_REQUESTED", "Name it\nbetter."),
        ("cart", "CHECKS_FAILED", None),
    ]
    lines = workseal("digest", "--since", "2 hours ago", "--limit", "200").out.splitlines()
    assert "Landed: 2" in lines
    assert lines[lines.index("  cart  a reviewer requested changes  > | Cart") + 1 :][:4] == [
        "    > | Name it",
        "    > | better.",
        "  cart  its checks failed  > | Cart",
        "    failed > | cart::test_total",
    ]
    assert "    files > | cart.py" in lines


def test_what_was_learnt_is_bounded_and_the_cost_says_what_is_unknown(run, owner, workseal):
    run.add("cart", "till")
    run.fail("cart", cost_usd=1.5)
    run.fail("cart", input_tokens=7)
    for body in ("Replaced.", "x" * 1_001):
        owner.write_note("cart", body, key="plan")
    run.start("till")
    run.ada.send_inbox_note("till", "cart", "Mind the VAT.")
    run.ada.hand_off("till", "Half done.")

    learnt = owner.digest().learnt

    assert told(learnt) == [
        ("till", "HANDOFF", "Half done."),
        ("cart", "ADVICE", "Mind the VAT."),
        ("cart", "NOTE", "x" * 1_000),
    ]
    assert [entry.is_cut for entry in learnt.nodes] == [False, False, True]
    lines = workseal("digest", "-n", "1").out.splitlines()
    assert lines[0].endswith("3 attempts, 7 tokens, $1.50, and no cost reported for 2.")
    assert lines[-1] == "  2 earlier left out. See more with --limit."
    assert workseal("digest", "--json").json["learnt"]["totalCount"] == 3
    assert "in the future" in workseal("digest", "--since", "in 2h", status=2).err


def test_trust_and_scope_apply(owner, worker, delegate, workseal):
    for name in ("inside", "outside"):
        owner.write_note(owner.create_item(name, id=name).id, name)
    since = next_event(owner)
    worker.write_note("inside", "stolen")
    revoke(owner, "worker", since)

    learnt = delegate(owner, "scoped", scope="inside").digest().learnt

    assert (told(learnt), learnt.withheld_count) == ([("inside", "NOTE", "inside")], 1)
    assert "1 withheld" in workseal("digest").out
    assert "> | stolen" in workseal("digest", "--trust", "any").out


def test_what_an_import_brings_was_not_learnt(owner):
    item = {"where": "1", "id": "a", "title": "Old", "notes": [{"key": "plan", "body": "Old"}]}
    owner.import_items({"origin": "file", "items": [item]})
    owner.write_note("a", "New")

    assert [entry.text for entry in owner.digest().learnt.nodes] == ["New"]
