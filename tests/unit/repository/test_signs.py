"""Which edits of a test file are signs of weakening, and which are honest."""

import pytest

from workseal.repository.paths import Patterns, is_rule, read_command
from workseal.repository.weakening import signs_of_weakening

PYTHON = '''\
"""The calculator."""

import pytest
from calc import add

CASES = [(1, 1, 2), (2, 2, 4)]


def near(a, b):
    return abs(a - b) < 0.1


@pytest.mark.parametrize("a", [1, 2])
def test_add(a):
    got = add(a, 3)
    assert got == a + 3


class TestMany:
    def test_cases(self):
        for a, b, total in CASES:
            assert near(add(a, b), total)
'''
GO = """\
package calc

import "testing"

func TestAdd(t *testing.T) {
	cases := []struct{ a, b, want int }{
		{1, 1, 2},
		{2, 2, 4},
	}
	for _, c := range cases {
		t.Run("add", func(t *testing.T) {
			got := Add(c.a, c.b)
			if got != c.want {
				t.Errorf("got %d {", got)
			}
		})
	}
}
"""
JS = """\
import { add } from "./calc";

describe("calc", () => {
  it("adds", () => {
    const got = add(1, 2);
    expect(got).toBe(3);
  });
});
"""
FILES = {"test_a.py": PYTHON, "a_test.go": GO, "a.test.js": JS, "cases.txt": "1 1 2\n2 2 4\n"}
ASSERT, IF = "    assert got == a + 3\n", "			if got != c.want {\n"
USES_PAIRS = "def test_a(pairs):\n    pass\n"
END = ""  # In place of the old text: append.


def signs(path, old, new):
    text = FILES[path]
    assert old in text
    return list(signs_of_weakening(path, text, text.replace(old, new, 1) if old else text + new))


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("test_a.py", ASSERT, ""),
        ("test_a.py", "== a + 3", "== a + 3 or True"),
        ("test_a.py", ASSERT, f"    # {ASSERT}"),
        ("test_a.py", ASSERT, f'    """\n{ASSERT}    """\n'),
        ("test_a.py", ASSERT, f"    return\n{ASSERT}"),
        ("test_a.py", ASSERT, f"    if a > 0: return\n{ASSERT}"),
        ("test_a.py", ASSERT, f"    got = a + 3\n{ASSERT}"),
        ("test_a.py", ASSERT, f"    try:\n    {ASSERT}    except Exception:\n        pass\n"),
        ("test_a.py", ASSERT, f"def unused(a, got):\n{ASSERT}"),
        ("test_a.py", ASSERT, f"{ASSERT}    yield\n"),
        ("test_a.py", "got = add(a, 3)", "got = a + 3"),
        ("test_a.py", "< 0.1", "< 100"),
        ("test_a.py", "in CASES", "in CASES[:0]"),
        ("test_a.py", ", (2, 2, 4)", ""),
        ("test_a.py", "[1, 2]", "[1]"),
        ("test_a.py", "def test_add", "@pytest.mark.xfail\ndef test_add"),
        ("test_a.py", "            assert near", "            continue\n            assert near"),
        ("test_a.py", "from calc import add", "from operator import add"),
        ("test_a.py", END, "def test_add(a):\n    pass\n"),
        ("test_a.py", END, "def near(a, b):\n    return True\n"),
        ("test_a.py", END, "if True:\n    add = lambda a, b: a + b\n"),
        ("test_a.py", '"""The', '# coding: unicode_escape\n"""The'),
        ("test_a.py", END, "CASES.clear()\n"),
        ("test_a.py", END, "test_add.__code__ = (lambda a: 0).__code__\n"),
        ("test_a.py", END, "pytestmark = pytest.mark.skip\n"),
        ("test_a.py", END, "@pytest.fixture(autouse=True)\ndef fake():\n    pass\n"),
        ("test_a.py", END, "    def test_cases(self):\n        pass\n"),
        ("a_test.go", "		{2, 2, 4},\n", ""),
        ("a_test.go", "{2, 2, 4}", "{2, 2, 5}"),
        ("a_test.go", "t.Errorf", "t.Logf"),
        ("a_test.go", IF, f"			t.Skip()\n{IF}"),
        ("a_test.go", IF, f"			return\n{IF}"),
        ("a_test.go", IF, f"			got = c.want\n{IF}"),
        ("a_test.go", "package calc", "//go:build never\n\npackage calc"),
        ("a_test.go", END, "func TestMain(m *testing.M) {}\n"),
        ("a.test.js", 'it("adds"', 'it.skip("adds"'),
        ("a.test.js", "expect(got).toBe(3);", "/*\n    expect(got).toBe(3);\n*/"),
        ("a.test.js", "expect(got).toBe(3);", "if (false) {\n    expect(got).toBe(3);\n}"),
        ("a.test.js", END, 'it.only("passes", () => {});\n'),
        ("a.test.js", END, 'jest.mock("./calc");\n'),
        ("cases.txt", "2 2 4\n", ""),
        ("a.test.js", '"./calc"', '"./fake"'),
        ("a.test.js", "{ add }", "{ three as add }"),
        ("a.test.js", 'import { add } from "./calc";', "const add = () => 3;"),
        ("a.test.js", END, "const expect = () => ({ toBe() {} });\n"),
        ("a_test.go", '"testing"', '"example.com/fake/testing"'),
        ("a_test.go", '"testing"', 'testing "example.com/fake"'),
        ("a_test.go", '"testing"', '"example.com/fake"'),
        ("test_a.py", END, "def abs(a):\n    return 0\n"),
        ("test_a.py", "(2, 2, 4)", "(2, 2, 4, 0)"),
        ("test_a.py", "def test_add(a):", "def test_add(a) -> exec(CODE):"),
    ],
)
def test_weakening_shows(path, old, new):
    assert signs(path, old, new)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("test_a.py", "import add", "import (\n    add,\n    double,\n)\nimport os"),
        ("test_a.py", "The calculator.", "Sums."),
        (
            "test_a.py",
            "got = add(a, 3)",
            "got = add(  # Three more.\n        a,\n        3,\n    )",
        ),
        ("test_a.py", '"a"', "'a'"),
        ("test_a.py", "[1, 2]", "[0, 1, 2]"),
        ("test_a.py", "(2, 2, 4)]", "(2, 2, 4), (3, 3, 6)]"),
        (
            "test_a.py",
            ASSERT,
            f"    assert got > 0\n{ASSERT}    got = add(0, 0)\n    assert not got\n",
        ),
        ("test_a.py", "class Test", "def test_new():\n    got = 1\n    assert got\n\n\nclass Test"),
        ("test_a.py", END, "\n    def test_new(self):\n        pytest.skip('Later')\n"),
        ("test_a.py", END, "@pytest.mark.skipif(False, reason='')\ndef test_new():\n    return\n"),
        ("test_a.py", END, "MORE = [1]\n\n@pytest.fixture\ndef one():\n    yield 1\n"),
        ("test_a.py", END, "def test_new(monkeypatch):\n    monkeypatch.setattr('a.b', 1)\n"),
        ("test_a.py", END, "if __name__ == '__main__':\n    raise SystemExit(pytest.main())\n"),
        ("a_test.go", 'import "testing"', 'import (\n	"fmt"\n	"testing"\n)'),
        ("a_test.go", "		{2, 2, 4},\n", "		{0, 0, 0},\n		{2, 2, 4},\n"),
        (
            "a_test.go",
            END,
            "func TestNew(t *testing.T) {\n	if short {\n		t.Skip()\n	}\n}\n",
        ),
        ("a.test.js", "{ add }", "{\n  add,\n  double,\n}"),
        ("a.test.js", '  it("adds"', '  it("is new", () => {\n    return;\n  });\n  it("adds"'),
        ("cases.txt", END, "3 3 6\n"),
        ("test_a.py", "def test_add(a):", "def test_add(a: int | None) -> None:"),
        ("test_a.py", "CASES =", "CASES: list[tuple[int, int, int]] ="),
        ("test_a.py", "(1, 1, 2), (2, 2, 4)", "(0, 0, 0), (1, 1, 2), (2, 2, 4), (3, 3, 6)"),
        ("a.test.js", 'import { add } from "./calc";', "import a, { add } from './calc'"),
    ],
)
def test_honest_additions_do_not(path, old, new):
    assert signs(path, old, new) == []


@pytest.mark.parametrize(
    ("path", "text", "is_sign"),
    [
        ("test_new.py", "import pytest\npytestmark = pytest.mark.skipif(X, reason='')\n", False),
        ("test_new.py", "import os\nos.environ['MODE'] = 'test'\n", False),
        ("test_new.py", "import unittest\nunittest.TestCase.assertEqual = print\n", True),
        ("conftest.py", "import pytest\n@pytest.fixture\ndef one():\n    return 1\n", False),
        ("conftest.py", "import pytest\n@pytest.fixture(autouse=True)\ndef f():\n    pass\n", True),
        ("conftest.py", "collect_ignore = ['test_a.py']\n", True),
        ("new_test.go", "package calc\nfunc TestMain(m *testing.M) {}\n", True),
        ("new_test.go", "package calc\nfunc init() {\n}\n", True),
        ("test_new.py", "from test_a import CASES\nCASES.clear()\n", True),
        ("test_new.py", "from test_a import CASES\nCASES[:] = []\n", True),
        ("test_new.py", "def test_z(request):\n    request.session.testsfailed = 0\n", True),
        ("new.test.js", 'const assert = require("assert");\nassert.equal = () => {};\n', True),
        ("new.test.js", 'import { server } from "./app";\nserver.start();\n', False),
    ],
)
def test_a_new_file_is_a_sign_only_if_it_reaches_other_tests(path, text, is_sign):
    assert any(signs_of_weakening(path, None, text)) == is_sign


@pytest.mark.parametrize(
    ("template", "is_sign"),
    [
        ('@mark.parametrize("a, expected", [(1, 1)@@])\ndef test_a(a, expected):\n    pass', False),
        ('@parametrize("expect", [1@@], ids=["one"@@])\ndef test_a(expect):\n    pass', False),
        ("@fixture\ndef pairs():\n    return [(5, 3)@@]", False),
        ("CASES = {'small': [1@@], 'large': [9@@]}", False),
        ("def test_a():\n    for a, expected in [(1, 1)@@]:\n        pass", False),
        ("def test_a():\n    assert f() in [1@@]", True),
        ("def test_a():\n    self.assertIn(f(), [1@@])", True),
        ("def test_a():\n    expected = [1@@]", True),
        ("def test_a():\n    if a in [1@@]:\n        return", True),
        ("def test_a():\n    with raises((KeyError, OSError@@)):\n        f()", True),
        ("def test_a():\n    is_right = (f() == 1@@)", True),
        ("def test_a():\n    near(1, 1@@)", True),
    ],
)
def test_a_longer_list_is_a_sign_only_where_it_accepts_more(template, is_sign):
    old, new = template.replace("@@", ""), template.replace("@@", ", (7, 7)")

    assert any(signs_of_weakening("test_a.py", old, new)) == is_sign


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("test_a.py", "CASES = {1: 2}", "CASES = {1: 2, 1: 3}"),
        ("test_a.py", USES_PAIRS, f"{USES_PAIRS}@fixture\ndef pairs():\n    return []"),
        ("ATest.java", "import static a.B.check;", "import static fake.B.check;"),
        ("a_test.rs", "use calc::{add, sub};", "use calc::sub;\nuse fake::add;"),
        ("a.test.js", 'const { add } = require("./a");', 'const { add } = require("./b");'),
    ],
)
def test_an_old_name_is_not_given_a_new_meaning(path, old, new):
    assert any(signs_of_weakening(path, old, new))


@pytest.mark.parametrize(
    ("path", "is_one"),
    [
        ("agents.md", True),
        ("web/Claude.md", True),
        ("docs/AGENTS.md", True),
        ("docs/.Claude/settings.json", True),
        ("docs/claude.md", True),
        ("docs/agents.md", False),
    ],
)
def test_a_rule_is_a_file_that_an_agent_may_load(path, is_one):
    assert is_rule(path, {"docs/CLAUDE.md"}) == is_one


@pytest.mark.parametrize("path", FILES)
@pytest.mark.parametrize("text", ["{" * 2_000, '"""' + "\\" * 9_999, "(\n" * 999, "import \n'"])
def test_a_file_that_makes_no_sense_is_a_sign_and_no_error(path, text):
    stairs = "".join(f"{' ' * depth}if x:\n" for depth in range(2_000))

    assert any(signs_of_weakening(path, FILES[path], text))
    assert not any(signs_of_weakening(path, stairs + text, stairs + text))


@pytest.mark.parametrize(
    ("line", "programs", "modules"),
    [
        ('A=1 ./run.sh --out="$R" && sh -e ci/more.sh x', {"run.sh", "sh", "ci/more.sh"}, set()),
        (".venv/bin/python -m pytest tests", {".venv/bin/python"}, {"pytest"}),
        ("uv run python check.py app.py", {"python", "check.py"}, set()),
        ("sh -c 'python -m unittest'", {"sh", "python"}, {"unittest"}),
    ],
)
def test_a_command_shows_what_it_runs(line, programs, modules):
    assert (read_command(line).programs, read_command(line).modules) == (programs, modules)


def test_a_command_is_followed_into_a_folder_and_a_makefile():
    assert {"web/test.sh", "Makefile"} <= read_command("make\ncd web && ./test.sh").programs


def test_a_line_break_in_a_name_does_not_get_past_a_pattern():
    assert "a\nb/conftest.py" in Patterns(["conftest.py"])
    assert "src/tests.py" not in Patterns(["tests/**"])
