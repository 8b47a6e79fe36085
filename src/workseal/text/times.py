"""Times as people type them: in full, or counted from now."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SPAN = re.compile(
    r"(?P<before>[-+]|in )?(?P<count>[0-9]+(\.[0-9]+)?) ?"
    r"(?P<unit>s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?P<ago> ago)?"
)
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def parse_time(text: str, *, is_past: bool) -> datetime:
    """A time with no offset is in the local zone, and a day means its beginning.

    `12h` and `monday` lie in the past if `is_past`, and else ahead. `+12h`, `in 12h`, `12h ago`,
    `last monday` and `next monday` say for themselves.
    """
    words, now = " ".join(text.lower().split()), datetime.now().astimezone()
    with suppress(ValueError, OverflowError):
        if words == "now":
            return now
        if (days := _days_away(now.weekday(), is_past).get(words)) is not None:
            return datetime.fromisoformat(str(now.date() + timedelta(days))).astimezone()
        if (span := _SPAN.fullmatch(words)) and not (span["before"] and span["ago"]):
            is_back = span["before"] == "-" if span["before"] else span["ago"] or is_past
            seconds = float(span["count"]) * _SECONDS[span["unit"][0]]
            return now + timedelta(seconds=-seconds if is_back else seconds)
        return datetime.fromisoformat(words.upper()).astimezone()
    day = "yesterday" if is_past else "tomorrow"
    raise ValueError(f"{text!r} is not a time such as 2026-01-31T09:30Z, {day}, monday or 12h.")


def _days_away(today: int, is_past: bool) -> dict[str, int]:
    days = {"yesterday": -1, "today": 0, "tomorrow": 1}
    for number, name in enumerate(_WEEKDAYS):
        last, following = -((today - number) % 7 or 7), (number - today) % 7 or 7
        days |= {f"last {name}": last, f"next {name}": following}
        days[name] = last if is_past else following
    return days
