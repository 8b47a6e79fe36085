"""Items whose paths overlap take turns."""


def test_two_items_that_change_one_file_are_kept_apart_and_both_land(night):
    for name, path in (("first", "./notes/"), ("second", "notes/*.txt")):
        night.add(name, f"mkdir -p notes; echo {name} >>notes/all.txt", paths=[path])
    night.add("other", paths=["other.py"])

    night.run(workers=3)

    events = list(night.owner.events())
    seq = {(each.item_id, each.kind): each.seq for each in reversed(events)}
    assert seq["first", "submission.landed"] < seq["second", "attempt.begun"]
    # A worker was free all along, and it passed over the second item for the third.
    assert seq["other", "attempt.begun"] < seq["first", "submission.landed"]
    assert sorted(night.main.landed()) == ["first", "other", "second"]
    assert night.main.git("show", "main:notes/all.txt").split() == ["first", "second"]
    assert [night.outcomes(name) for name in ("first", "second")] == [["SUBMITTED"]] * 2
