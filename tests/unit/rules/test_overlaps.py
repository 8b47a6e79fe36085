"""When two items may change the same file."""

import pytest

from workseal.rules.work.overlaps import Pending, check_paths, normalised, overlaps


def pairs(text):
    return [pair.split("|") for pair in text.split()]


MEET = pairs("""src|src/a.py a.py|a.py .|docs **|a.py src/**|src/a/b.py src/*.py|src/a.py Src|src
    src/*|src/a/b.py **/*.md|docs **/*.md|docs/a.md src/a*|src/*b src/*.py|*/a*
    src/**/*.py|**/test_*.py src/{a,b}/x.py|src/b conf.d|conf.d/a app/[id]/p.ts|app/[id]
    src/[ab].py|src/a.py **/*.md|v1.2 a.d/**|a.d/b/c.md **/tests|a/tests/b.py""")
APART = pairs("""src|src2 src/a.py|src/b.py src/*.py|src/a.md src/*.py|src/*.md src/a*|src/b*
    **/*.md|src/a.py **/*.md|**/*.py src/**|docs/** *.md|docs/a.md src/**/*.py|docs
    src/{a,b}|docs src/[ab].py|src/c.py **/tests|src/a.py""")


def meet(one, other):
    return bool(overlaps([one], [Pending("x", False, [other], [])]))


@pytest.mark.parametrize(("a", "b"), MEET)
def test_these_may_overlap_either_way_round(a, b):
    assert meet(a, b)
    assert meet(b, a)


@pytest.mark.parametrize(("a", "b"), APART)
def test_these_cannot(a, b):
    assert not meet(a, b)
    assert not meet(b, a)


def test_a_changed_file_is_no_folder_and_no_glob():
    files = ["Makefile", "*", "docs/a.md", "app/[id]/p.ts", "src/a/b.py"]

    [found] = overlaps(["*/*.md", "app/[id]", "**/b.py"], [Pending("x", True, [], files)])

    assert found.paths == files[2:]


def test_what_people_type_is_normalised():
    typed = ["./src/", "src\\cart\\", " src//./cart ", "./", "docs/**"]
    assert [*map(normalised, typed)] == ["src", "src/cart", "src/cart", ".", "docs/**"]


@pytest.mark.parametrize("path", ["/etc", "\\src", "C:\\src", "~/x", "..", "a\\..\\b", " ", "a\nb"])
def test_a_path_outside_the_repository_is_refused(path):
    assert check_paths("paths", ["src", path]).code == "INVALID"
