"""Notes are immutable, and a key has one current note."""

from functools import partial

from support.stories import at_once, ids, plan


def test_writing_a_key_again_supersedes_and_loses_nothing(worker, other):
    plan(worker, "a")
    first = worker.write_note("a", "Plan X", key="plan")

    second = other.write_note("a", "Plan Y", key="plan")

    assert list(worker.notes("a")) == [second]
    old, new = worker.notes("a", key="plan", include_superseded=True)
    assert (old.body, old.attribution.actor_name) == ("Plan X", "worker")
    assert old.signature == first.signature is not None
    assert (old.superseded_by_id, new.supersedes_id) == (second.id, first.id)


def test_notes_under_other_keys_or_none_stand_side_by_side(worker):
    plan(worker, "a", "b")
    notes = [worker.write_note("a", "text", key=key) for key in (None, None, "x", "y")]
    worker.write_note("b", "text", key="x")

    assert list(worker.notes("a")) == notes
    assert list(worker.notes("a", key="x")) == [notes[2]]


def test_no_note_is_lost_in_series_or_in_parallel(worker):
    plan(worker, "a")
    writes = [partial(worker.write_note, "a", f"Note {n}") for n in range(16)]

    written = [write() for write in writes] + at_once(writes)

    assert len(set(ids(written))) == 32
    assert set(worker.notes("a")) == set(written)


def test_parallel_notes_under_one_key_form_one_line(worker):
    plan(worker, "a")

    at_once(partial(worker.write_note, "a", f"Plan {n}", key="plan") for n in range(16))

    line = list(worker.notes("a", include_superseded=True))
    assert len(line) == 16
    assert [note.supersedes_id for note in line] == [None, *ids(line[:-1])]
    assert [note.superseded_by_id for note in line] == [*ids(line[1:]), None]
    assert worker.write_note("a", "Last", key="plan").supersedes_id == line[-1].id


def test_text_and_signature_come_back_intact(worker):
    plan(worker, "a")

    written = worker.write_note("a", "é漢🙂" * 500, key="鍵 🔑")

    assert list(worker.notes("a", key="鍵 🔑")) == [written]
    assert written.body == "é漢🙂" * 500


def test_nobody_supersedes_an_actor_with_more_access(owner, worker, maintainer, refuses):
    plan(worker, "a")
    worker.write_note("a", "Mine", key="plan")
    maintainer.write_note("a", "Do it this way", key="plan")

    with refuses("FORBIDDEN", ids=["a"]):
        worker.write_note("a", "Mine again", key="plan")
    owner.write_note("a", "No, this way", key="plan")
    with refuses("FORBIDDEN"):
        maintainer.write_note("a", "As I said", key="plan")


def test_a_note_needs_an_item_and_a_key_that_is_not_blank(worker, refuses):
    plan(worker, "a")

    with refuses("NOT_FOUND", ids=["b"]):
        worker.write_note("b", "text")
    with refuses("INVALID", saying="input.key"):
        worker.write_note("a", "text", key=" ")


def test_an_item_says_which_notes_it_expects(schemas, worker):
    plan(worker, a={"type": "evidenced"})
    worker.write_note("a", "By the way", key="aside")

    evidence, aside = worker.details("a").expected_notes

    assert (evidence.key, evidence.role, evidence.required) == ("evidence", "WORK", True)
    assert (evidence.description, evidence.guidance) == ("Proof", "Paste the run")
    assert (evidence.is_met, aside.is_met, aside.required) == (False, True, False)


def test_a_note_can_refuse_to_supersede_one_that_its_writer_has_not_seen(owner, worker, refuses):
    plan(owner, "cart")
    seen = owner.write_note("cart", "First", key="plan", if_unchanged_since=0).attribution.seq
    theirs = owner.write_note("cart", "Second", key="plan", if_unchanged_since=seen)

    with refuses("CONFLICT", saying=theirs.id):
        owner.write_note("cart", "Third", key="plan", if_unchanged_since=seen)
    assert worker.write_note("cart", "Aside", if_unchanged_since=seen).supersedes_id is None
