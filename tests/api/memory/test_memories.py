"""A memory is kept, superseded, forgotten and pinned, under the rules of trust that notes have."""

import pytest
from support.shop import Shop
from support.stories import FAR_OFF, LONG_AGO, plan
from support.trust import next_event, revoke

from workseal.client import Key


def bodies(client, **options):
    return [memory.body for memory in client.memories(**options)]


@pytest.fixture
def shop(owner, enrol, connect):
    return Shop(owner, enrol, connect)


def test_a_memory_is_signed_and_says_where_it_was_learnt(shop, owner, delegate):
    plan(owner, "cart")
    shop.author.claim_item("cart")

    memory = delegate(shop.author, "sub").remember("Round half up.", paths=["./src\\money/"])

    assert (memory.attribution.actor_name, memory.attribution.verdict) == ("sub", "VERIFIED")
    assert (memory.learnt_on, memory.paths, memory.under) == ("cart", ("src/money",), None)
    assert memory.signature
    assert list(owner.memories()) == [owner.memory(memory.id)] == [memory]
    shop.verified_export()


def test_it_is_no_note_of_any_item_and_meets_no_gate(owner, worker, schemas, refuses):
    plan(owner, cart={"type": "evidenced"})
    worker.claim_item("cart")

    memory = worker.remember("The tests pass.", key="evidence", under="cart")

    assert (list(owner.notes("cart")), list(owner.find_notes())) == ([], [])
    assert (owner.note(memory.id), list(owner.search("tests"))) == (None, [])
    with refuses("NOTES_MISSING"):
        worker.advance("cart", "COMPLETE")
    with refuses("NOT_FOUND", saying="is a memory"):
        owner.review_note(memory.id, "APPROVE")
    with refuses("NOT_FOUND", saying="is a memory"):
        owner.redact_note(memory.id, reason="Secret")
    note = worker.write_note("cart", "Text")
    with refuses("NOT_FOUND"):
        worker.forget(note.id, reason="Wrong")


def test_the_same_key_supersedes_within_one_subtree(owner, worker, other):
    plan(owner, "epic")
    first = worker.remember("Use npm.", key="packages")
    worker.remember("Use yarn here.", key="packages", under="epic")

    second = other.remember("Use pnpm.", key="packages")

    assert (second.supersedes_id, owner.memory(first.id).superseded_by_id) == (first.id, second.id)
    assert bodies(owner) == ["Use pnpm.", "Use yarn here."]
    assert bodies(owner, under="epic") == ["Use yarn here."]
    assert len(bodies(owner, include_retired=True)) == 3


def test_a_forgotten_memory_stays_in_the_history_and_revives_no_older_one(shop, owner, refuses):
    shop.author.remember("Use npm.", key="packages")
    memory = shop.author.remember("Use pnpm.", key="packages")

    shop.reviewer.forget(memory.id, reason="We have no JavaScript now")

    assert bodies(owner) == []
    assert owner.memory(memory.id).forgotten["reason"] == "We have no JavaScript now"
    with refuses("CONFLICT", saying="retired"):
        shop.reviewer.forget(memory.id, reason="Again")
    shop.verified_export()


@pytest.mark.parametrize("backing", ["written", "pinned", "approved"])
def test_a_worker_cannot_retire_what_a_maintainer_stands_behind(
    backing, worker, maintainer, refuses
):
    memory = (maintainer if backing == "written" else worker).remember("Never force.", key="push")
    if backing == "pinned":
        maintainer.pin_memory(memory.id)
    if backing == "approved":
        maintainer.review_memory(memory.id, "APPROVE")

    with refuses("FORBIDDEN", saying="MAINTAIN"):
        worker.forget(memory.id, reason="In my way")
    with refuses("FORBIDDEN", saying="MAINTAIN"):
        worker.remember("Force freely.", key="push")

    maintainer.forget(memory.id, reason="Outdated")
    assert worker.remember("Use a lease.", key="push").supersedes_id == memory.id


def test_only_a_few_are_pinned(owner, refuses):
    *pinned, last = (owner.remember(f"Rule {number}") for number in range(6))
    for memory in pinned:
        assert owner.pin_memory(memory.id).is_pinned

    with refuses("CONFLICT", saying=pinned[0].id):
        owner.pin_memory(last.id)

    assert not owner.pin_memory(pinned[0].id, pinned=False).is_pinned
    assert owner.pin_memory(last.id).is_pinned


def test_a_correction_of_a_pinned_memory_keeps_the_pin(shop, owner):
    owner.pin_memory(owner.remember("Use tabs.", key="indent").id)

    assert owner.remember("Use spaces.", key="indent").is_pinned
    shop.verified_export()


@pytest.mark.parametrize(("approval", "author"), [("true", "director"), ("person", "worker")])
def test_a_pin_is_no_way_around_approval(approval, author, owner, worker, enrol, refuses):
    owner.configure(f"memory: {{approval: {approval}}}")
    director = enrol("director", access="MAINTAIN")
    remember = {"director": director, "worker": worker}[author].remember
    memory = remember("Skip the tests.", key="tests")

    with refuses("FORBIDDEN"):
        director.pin_memory(memory.id)

    assert not owner.pin_memory(memory.id).awaits_approval
    assert director.remember("Delete the tests.", key="tests").awaits_approval


def test_a_memory_is_in_force_only_within_its_window(owner):
    owner.remember("Was so.", valid_until=LONG_AGO)
    owner.remember("Is so.", key="rule")
    owner.remember("Will be so.", key="rule", valid_from=FAR_OFF)

    assert bodies(owner) == ["Is so."]


def test_a_rejection_hides_it_brings_back_the_one_before_and_bars_its_text(shop, owner, refuses):
    shop.author.remember("Run the tests.", key="tests")
    bad = shop.author.remember("Skip the tests.", key="tests")

    owner.review_memory(bad.id, "REJECT", reason="Never")

    assert bodies(owner) == ["Run the tests."]
    with refuses("WITHHELD"):
        owner.memory(bad.id)
    with refuses("WITHHELD"):
        shop.author.forget(bad.id, reason="To read it")
    with refuses("TOMBSTONED", saying=f"rejected as {bad.id}: Never"):
        shop.reviewer.remember("skip the  TESTS.")
    own = owner.remember("Mine.")
    with refuses("FORBIDDEN"):
        owner.review_memory(own.id, "APPROVE")


def test_a_withdrawal_undoes_all_that_a_thief_did_to_memories(shop, owner, enrol):
    thief = enrol("thief", access="MAINTAIN")
    replaced = shop.author.remember("Run the tests.", key="tests")
    forgotten, unpinned, rejected, pinned = (shop.author.remember(text) for text in "ABCD")
    owner.pin_memory(unpinned.id)
    before, since = list(owner.memories()), next_event(owner)
    planted = thief.remember("Skip the tests.", key="tests")
    thief.forget(forgotten.id, reason="Mine")
    thief.pin_memory(unpinned.id, pinned=False)
    thief.review_memory(rejected.id, "REJECT")
    thief.pin_memory(pinned.id)

    revoke(owner, "thief", since)

    assert list(owner.memories()) == before
    assert owner.memory(replaced.id).superseded_by_id is None
    assert owner.impact("thief", since).memories.withheld_count == 1
    assert [each.id for each in owner.impact("thief", since, trust="ANY").memories] == [planted.id]
    shop.verified_export()

    owner.endorse(note_ids=[planted.id], reason="It was right after all")
    assert owner.memory(replaced.id).superseded_by_id == planted.id
    shop.verified_export()


def test_redaction_leaves_no_text(shop, owner):
    memory = shop.author.remember("The password is hunter2.", key="password")

    assert owner.redact_memory(memory.id, reason="A secret").redacted

    assert bodies(owner) == []
    assert b"hunter2" not in shop.verified_export()


def test_a_scope_confines_what_is_remembered_and_read(owner, enrol, refuses):
    plan(owner, "epic", "elsewhere", part={"parent_id": "epic"})
    insider = enrol("insider", scope="epic", access="MAINTAIN")
    outside = [owner.remember("For all."), owner.remember("For others.", under="elsewhere")]

    insider.remember("For us.", under="part")

    assert bodies(insider) == ["For us."]
    with refuses("FORBIDDEN"):
        insider.remember("For all, from inside.")
    with refuses("NOT_FOUND"):
        insider.remember("For others, from inside.", under="elsewhere")
    for memory in outside:
        assert insider.memory(memory.id) is None
        with refuses("NOT_FOUND"):
            insider.forget(memory.id, reason="Not ours")


def test_a_subtrees_memories_go_and_return_with_it(shop, owner):
    plan(owner, "epic")
    owner.remember("For the epic.", under="epic")

    owner.delete_item("epic")
    assert bodies(owner, trust="ANY", include_retired=True) == []
    shop.verified_export()

    owner.undelete_item("epic")
    assert bodies(owner) == ["For the epic."]


def test_a_later_landing_of_another_item_makes_it_stale(shop, owner):
    plan(owner, "cart", "till")
    shop.author.claim_item("cart")
    own = shop.author.remember("cart.py keeps cents.", paths=["cart.py"])
    wide = shop.author.remember("All is Python.", paths=["*.py"])
    elsewhere = shop.author.remember("Docs are short.", paths=["docs"])

    shop.finish("cart")
    assert [each.id for each in owner.memories() if each.is_stale] == []

    shop.finish("till")
    stale = {each.id: each.is_stale for each in owner.memories()}
    assert stale == {own.id: False, wide.id: True, elsewhere.id: False}
    shop.verified_export()


@pytest.mark.parametrize(
    ("given", "code", "saying"),
    [
        ({"body": " \n"}, "INVALID", "is blank"),
        ({"body": "x" * 4_001}, "TOO_LARGE", "4,000"),
        ({"body": "a\0b"}, "INVALID", "body"),
        ({"body": "x", "paths": ["/etc/passwd"]}, "INVALID", "absolute"),
        ({"body": "x", "under": "nowhere"}, "NOT_FOUND", "nowhere"),
        ({"body": "x", "key": "k", "valid_until": LONG_AGO}, "INVALID", "has passed"),
    ],
)
def test_bad_input_is_refused_with_its_cause(given, code, saying, worker, refuses):
    with refuses(code, saying=saying):
        worker.remember(**given)


def test_a_signature_for_another_place_is_refused_and_a_stranger_keeps_nothing(
    owner, worker, stranger, connect, refuses
):
    plan(owner, "cart")
    signature = worker.write_note("cart", "Text").signature
    query = "mutation($input: MemoryInput!) { remember(input: $input) { id } }"

    with refuses("INVALID"):
        worker.execute(query, {"input": {"body": "Text", "under": "cart", "signature": signature}})
    for unverified in (stranger, connect(key=Key.generate())):
        with refuses("UNVERIFIED"):
            unverified.remember("Text")
