"""How many rows fit in a page, and what a request may load."""

import pytest

from workseal.graph.read import long_text
from workseal.refusals import Refusal


def notes(*bodies):
    return [{"record": {"body": body}} for body in bodies]


def test_a_page_ends_before_the_row_that_overfills_it_but_is_never_empty():
    assert long_text.fitting(notes("four", 6, "x"), 10) == 2
    assert long_text.fitting(notes(11, "x"), 10) == 1
    assert long_text.fitting([], 10) == 0


def test_reads_that_are_under_way_together_share_one_budget():
    budget = long_text.Budget(8_000)
    with budget.reading(1, 10**6) as first, budget.reading(1, 10**6) as second:
        assert first + second < 8_000
    budget.spend(notes(7_999, "x"))
    with pytest.raises(Refusal):
        budget.spend(notes("x"))
