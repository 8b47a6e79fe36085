"""The sections `code` and `checks`."""

import pytest

from workseal.refusals import Refusal
from workseal.rules.config.code import Reviews
from workseal.rules.config.reader import read_config


def test_the_defaults_check_review_and_protect():
    text = "code:\nchecks: {a: {run: x}, b: {run: y}}\ntraits: {slow: {checks: b}}"

    code = read_config(text).code

    assert (code.target, code.for_all.checks, code.for_all.reviews) == ("main", ("a",), Reviews(1))
    assert "tests/" in code.protected
    assert (code.checks["a"].timeout_seconds, code.checks["a"].network) == (900, False)


@pytest.mark.parametrize(
    ("word", "reviews"), [("0", Reviews()), ("2", Reviews(2)), ("Person", Reviews(1, True))]
)
def test_reviews_are_a_number_or_a_person(word, reviews):
    assert read_config(f"code: {{reviews: {word}}}").code.for_all.reviews == reviews


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("checks: {a: {run: x}}", "checks needs a `code:` section"),
        ("work_item_schemas: {default: {code: required}}", "needs a `code:` section"),
        ("code: {checks: [test]}\nchecks: {tests: {run: x}}", "not defined"),
        ("code: {}\ntraits: {a: {checks: [tests]}}", "not defined"),
        ("code: {}\nchecks: {a: {}}", "has no run"),
        ("code: {}\nchecks: {a b: {run: x}}", "bad name"),
        ("code: {}\nchecks: {a: {run: x, report: tap}}", "can't be"),
        ("code: {reviews: -1}", "from 0 to 10"),
        ("code: {reviews: yes}", "from 0 to 10"),
        ("code: {review: 2}", "not a known key"),
        ("code: {target: --force}", "name that git takes"),
        ("code: {protected: [./tests]}", "would match no file"),
        ("project:\n  code: {}", "inside a section that is ignored"),
    ],
)
def test_what_would_leave_a_gate_open_is_refused(text, fault):
    with pytest.raises(Refusal, match=fault):
        read_config(text, is_submitted=True)


def test_a_stored_text_with_code_inside_an_ignored_section_still_loads():
    assert read_config("project:\n  code: ABC").code is None
