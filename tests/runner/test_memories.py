"""What one agent learns reaches the later agent that needs it."""


def test_a_lesson_reaches_an_unlinked_item_where_it_matters_and_no_other(night):
    lesson = "Money is kept in whole cents, and rounded half to even."
    night.add("prices", f"told remember; workseal remember '{lesson}'; work")
    night.run()
    night.add("tax", f"told '{lesson}'; work", description="Round the money on each line.")
    night.add("logo", "case $briefing in *cents*) exit 9 ;; esac; work", description="Go blue.")

    night.run()

    [memory] = night.owner.memories()
    assert sorted(night.main.landed()) == ["logo", "prices", "tax"]
    assert memory.learnt_on == "prices"
    assert {each.item_id for each in night.owner.briefed_attempts(memory.id)} == {"tax"}
    assert "tax  landed in " in night.workseal("impact", memory.id).out
    night.verify()
