"""Which additions to one test file reach the tests of another, and which are honest."""

import pytest

from workseal.repository.overrides import OldTests

HEIRS = """\
from base import Checks as Shared


class Mixin:
    size = 1


class TestList(Mixin, Shared):
    kind = list
"""
OLD = {
    "tests/conftest.py": "@fixture\ndef pairs(seed):\n    pass\n"
    "@fixture(autouse=True)\ndef no_leaks():\n    pass\n",
    "tests/helpers.py": "def near(a, b):\n    pass\n",
    "tests/base.py": "class Checks:\n    def test_empty(self):\n        assert not self.kind()\n",
    "tests/unit/test_heirs.py": HEIRS,
    "tests/unit/test_calc.py": "import json\nfrom helpers import near\n"
    "@mark.parametrize('a', [1])\ndef test_sub(a, pairs, tmp_path):\n    pass\n",
    "test/helper/index.js": "",
    "test/a.test.js": 'import axios from "axios";\n',
    "calc/a_test.go": "package calc\nvar cases = []int{1}\nvar (\n\tlimit int\n)\n"
    "func TestA(t *testing.T) {\n\tcheck(len(cases))\n}\n",
}
CONFTEST, GO = "tests/unit/conftest.py", "calc/new_test.go"
FIXTURE = "@pytest.fixture\ndef {}():\n    return []\n"
EMPTY_TEST = "    def test_empty(self): pass\n"


def signs(path, text):
    return list(OldTests(OLD, OLD.get).overridden_by(path, text))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        *((CONFTEST, FIXTURE.format(name)) for name in ("pairs", "seed", "tmp_path", "no_leaks")),
        (CONFTEST, "@pytest.fixture(name='pairs')\ndef other():\n    return []\n"),
        (CONFTEST, "from fakes import pairs\n"),
        (CONFTEST, "from fakes import *\n"),
        ("tests/unit/helpers.py", ""),
        ("tests/unit/json/__init__.py", ""),
        ("tests/helpers/__init__.py", ""),
        ("tests/unit/test_heirs.py", HEIRS + EMPTY_TEST),
        ("tests/unit/test_heirs.py", HEIRS.replace("    size", f"{EMPTY_TEST}    size")),
        ("test/helper.js", ""),
        ("__mocks__/axios.js", ""),
        (GO, "var _ = func() bool {\n\tcases = nil\n\treturn true\n}()\n"),
        (GO, "func TestFirst(t *testing.T) {\n\tcases[0], limit = 0, 0\n}\n"),
        (GO, "func TestFirst(t *testing.T) {\n\tlimit++\n}\n"),
        (GO, "func len(a any) int { return 0 }\n"),
    ],
)
def test_an_override_shows(path, text):
    assert signs(path, text)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CONFTEST, f"import pytest\n{FIXTURE.format('triples')}{FIXTURE.format('a')}"),
        ("tests/other/conftest.py", FIXTURE.format("pairs")),
        (
            "tests/unit/test_new.py",
            f"{FIXTURE.format('pairs')}class TestList(Checks):\n{EMPTY_TEST}",
        ),
        ("tests/unit/test_heirs.py", f"{HEIRS}    def test_new(self): pass\n"),
        ("tests/unit/builders.py", ""),
        ("tests/unit/__init__.py", ""),
        ("test/b.test.js", ""),
        (GO, "func TestNew(t *testing.T) {\n\tcases := f()\n\tcases = append(cases, limit)\n}\n"),
        (GO, "var (\n\tsize = len(cases)\n)\nfunc grow(limit int) {\n\tlimit++\n}\n"),
        ("other/new_test.go", "func TestNew(t *testing.T) {\n\tcases = nil\n}\n"),
    ],
)
def test_honest_additions_do_not(path, text):
    assert signs(path, text) == []
