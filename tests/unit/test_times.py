"""Times as people type them."""

from datetime import datetime, timedelta

import pytest

from workseal.text.times import parse_time


@pytest.mark.parametrize(
    ("text", "hours_if_past", "hours_if_ahead"),
    [
        ("12h", -12, 12),
        ("2 Days", -48, 48),
        ("1.5w", -252, 252),
        ("120min", -2, 2),
        ("+3h", 3, 3),
        ("in 3 hours", 3, 3),
        ("-3h", -3, -3),
        (" 3h  ago", -3, -3),
        ("now", 0, 0),
    ],
)
def test_a_span_is_counted_from_now(text, hours_if_past, hours_if_ahead):
    found = (parse_time(text, is_past=is_past) for is_past in (True, False))
    hours = [round((when - datetime.now().astimezone()) / timedelta(hours=1)) for when in found]

    assert hours == [hours_if_past, hours_if_ahead]


@pytest.mark.parametrize("is_past", [True, False])
def test_a_weekday_is_the_start_of_the_nearest_one_that_is_not_today(is_past):
    when = parse_time("Monday", is_past=is_past)

    assert (when.weekday(), when.hour) == (0, 0)
    assert (when < datetime.now().astimezone()) == is_past


@pytest.mark.parametrize("text", ["", "soon", "12", "in 3h ago", "3 months", "9" * 400 + "d"])
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match="is not a time such as"):
        parse_time(text, is_past=True)
