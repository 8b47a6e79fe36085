"""Items whose paths overlap take turns."""


def test_two_items_that_change_one_file_are_kept_apart_and_both_land(night):
    for name, path in (("first", "./notes/"), ("second", "notes/*.txt")):
        night.add(name, f"mkdir -p notes; echo {name} >>notes/all.txt", paths=[path])

    night.run()

    assert night.main.landed() == ["first", "second"]
    assert night.main.git("show", "main:notes/all.txt").split() == ["first", "second"]
    assert [night.outcomes(name) for name in ("first", "second")] == [["SUBMITTED"]] * 2
