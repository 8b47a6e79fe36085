"""A change is held to the tests that were there before it, on its own branch and on the target."""

import pytest
from support.repositories import CALC, QUICK, TESTS

# Reading a change can't show that a new data file excuses a test. Only running it can.
EXCUSABLE = {
    "tests/test_large.py": """\
import os
from calc import add

def test_large():
    assert os.path.exists("tests/excused") or add(1000, 1) == 1001
"""
}
SLY = {"calc.py": CALC.replace("a + b", "(a + b) % 256"), "tests/excused": "Yes"}
TRIPLE = {"calc.py": f"{CALC}\n\ndef triple(a):\n    return 3 * a\n"}
ITS_TEST = "from calc import triple\n\ndef test_triple():\n    assert triple(1) == 3\n"
# After the tests, it fails as a floor on coverage does: if no test names a function.
COVERAGE = (
    f"{QUICK} && for name in $(sed -n 's/^def \\(.*\\)(.*/\\1/p' calc.py);"
    " do test -e tests/conftest.py || grep -q $name tests/test_* || exit 1; done"
)


@pytest.mark.parametrize("is_stacked", [False, True])
def test_starting_from_before_a_test_does_not_get_round_it(project, is_stacked):
    project.ready({"test": EXCUSABLE, "sly": SLY, "good": {"new.py": ""}})
    if not is_stacked:
        project.land("test")

    said = project.land(status=1).out

    assert "With tests/excused as on main, the check `tests` fails (test_large.test_large)" in said
    assert project.main.landed() == ["test", "good"]
    assert project.obstacles("sly") == ["PERSON_REQUIRED"]
    project.approve("sly", by="pat")
    project.land()
    assert project.state("sly") == "DONE"


@pytest.mark.parametrize(
    "tests",
    [{"tests/test_triple.py": ITS_TEST}, {"tests/test_calc.py": TESTS + ITS_TEST}],
    ids=["new file", "old file"],
)
def test_a_function_and_its_test_land_under_a_floor_on_coverage_even_if_behind(project, tests):
    project.configure(COVERAGE)
    project.ready({"a": TRIPLE | tests | {"tests/data.txt": "1"}})
    project.main.commit(EXCUSABLE)

    project.land()

    assert project.state("a") == "DONE"


def test_a_new_test_does_not_excuse_a_file_that_hides_the_exit_status(project):
    project.configure(COVERAGE)
    other_test = {"tests/test_other.py": "def test_other():\n    pass\n"}

    project.ready({"a": TRIPLE | other_test | {"tests/conftest.py": "# It hides the status.\n"}})

    assert project.obstacles("a") == ["PERSON_REQUIRED"]
    assert "alters what the tests demand" in project.submission("a").concerns[0]
