"""The readers of a project's own files, and of agents' output, survive damaged input."""

import base64
import io
import json
import tomllib
from datetime import UTC, datetime
from functools import partial

import pytest
from support.fuzzing import RUNS, fuzz, of_bytes, of_json, of_text

from workseal.cli import json_files, toml_files
from workseal.cli.setup.proposals import proposed
from workseal.client import Invitation, SetupError
from workseal.client.projects import Project
from workseal.repository import paths, runner_settings
from workseal.repository.overrides import OldTests
from workseal.repository.weakening import signs_of_weakening
from workseal.rules.work import overlaps
from workseal.runner.drivers.claude_code import ClaudeStream
from workseal.runner.drivers.codex import CodexStream
from workseal.runner.drivers.command import CommandStream
from workseal.runner.settings import RunSettings
from workseal.text.export_opening import read_opening, why_not_an_export
from workseal.text.times import parse_time
from workseal.text.toml_lines import assignment

PROJECT = b"""workspace = "shop"
workflow = "ci/workseal.yaml"
url = "https://work.example.com:8443/a"
[run]
workers = ["a", "b"]
agent = ["./agent", "--flag"]
budget_usd = 2.5
"""
PYPROJECT = {
    "project": {"dependencies": ["a"], "optional-dependencies": {"test": ["b"]}},
    "dependency-groups": {"dev": ["c", {"include-group": "d"}]},
    "tool": {"pytest": {"ini_options": {"addopts": "-q"}}, "hatch": {"envs": {"a": {"b": 1}}}},
}
PACKAGE = {"scripts": {"test": "vitest"}, "devDependencies": {"a": "1"}, "jest": {"bail": 1}}
TESTS = {
    "tests/conftest.py": """from a import (b as c, d)
import e.f
@fixture(autouse=True)
def one(x: list[int] = [1], *y: str) -> None:
    '''Doc.'''
    z: int = 1; yield z
class A(B):
    def test_a(self, one):
        for n in [(1, 2), {"k": 3}]:
            assert c(n)
""",
    "a_test.go": """package a
import (\n\t"testing"\n\tb "x/go-b/v2"\n)
var (\n\tn, m = 1, 2\n)
func TestA(t *testing.T) {\n\tfor _, c := range []T{{1, `a`}} { /* c */ n = b.F(c) }\n}
""",
    "a.test.ts": """import a, { type B, c as d } from './a';
import 'e';
const { f: g } = require("f");
describe("a", () => { it('b', () => { expect(d([1, 2])).toBe(`x`); }); }); // Done
""",
    "tests/a.rs": "use a::{b, c::{self, d as e}};\n#[test]\nfn a() { assert_eq!(b(), 1); }\n",
}
USAGE = {"input_tokens": 1, "output_tokens": 2}
STREAMS = {
    ClaudeStream: [
        {"type": "system", "subtype": "init", "model": "big"},
        {"type": "system", "subtype": "api_retry", "error_status": 401, "attempt": 3},
        {"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": 9}},
        {
            "type": "assistant",
            "message": {"id": "m", "content": [{"type": "text", "text": "Hi"}], "usage": USAGE},
        },
        {"type": "result", "total_cost_usd": 0.5, "modelUsage": {"big": {"inputTokens": 1}}},
    ],
    CodexStream: [
        {"type": "item.completed", "item": {"type": "agent_message", "text": "Hi"}},
        {"type": "turn.failed", "error": {"message": "429"}},
        {"type": "turn.completed", "usage": USAGE},
    ],
    CommandStream: [USAGE | {"cost_usd": 0.5}],
}


class Noticed(Exception):
    """For a reader that refuses nothing: the damage changed its answer."""


def noticing(read, good):
    expected = read(good)

    def compare(given):
        if read(given) != expected:
            raise Noticed

    return compare


def as_toml(settings):
    """TOML has no null."""
    return "\n".join(assignment(*pair) for pair in settings.items()).replace("null", "false")


def test_workseal_toml(tmp_path):
    def read(data):
        (tmp_path / "workseal.toml").write_bytes(data)
        RunSettings.of(Project.read(tmp_path))

    fuzz(read, PROJECT, of_bytes, SetupError)
    fuzz(lambda v: read(as_toml(v).encode()), tomllib.loads(PROJECT.decode()), of_json, SetupError)


def test_an_invitation():
    code = Invitation("http://a", "shop", "ann", "secret", True, datetime.now(UTC)).code
    prefix = code[: code.index("WyJ")]
    packed = base64.urlsafe_b64decode(code.removeprefix(prefix) + "==")
    read = lambda data: Invitation.from_code(prefix + base64.urlsafe_b64encode(data).decode())  # noqa: E731

    fuzz(Invitation.from_code, code, of_text, SetupError)
    fuzz(read, packed, of_bytes, SetupError)


@pytest.mark.parametrize(
    ("name", "good", "write"),
    [("pyproject.toml", PYPROJECT, as_toml), ("package.json", PACKAGE, json.dumps)],
)
def test_a_manifest(tmp_path, name, good, write):
    def read(text):
        (tmp_path / name).write_text(text, "utf-8")
        proposals = [proposed(tmp_path, [name, "test_a.py", *more]) for more in ([], ["setup.py"])]
        return proposals, runner_settings.changed_settings(name, write(good), text)

    compare = noticing(read, write(good))

    fuzz(compare, write(good), of_text, Noticed)
    fuzz(lambda value: compare(write(value)), good, of_json, Noticed)


@pytest.mark.parametrize("path", TESTS)
def test_a_changed_test(path):
    def signs(text):
        old = OldTests(TESTS, TESTS.get)
        both_ways = ((TESTS[path], text), (text, TESTS[path]))
        weakened = [list(signs_of_weakening(path, *change)) for change in both_ways]
        return weakened, list(old.overridden_by(path, text))

    fuzz(noticing(signs, TESTS[path]), TESTS[path], of_text, Noticed, runs=RUNS // 3)


def test_a_checks_command():
    good = """cd a && X=1 sh -c 'python -m pytest -c "b.ini"' | ./c --config=d"""

    fuzz(noticing(paths.read_command, good), good, of_text, Noticed)


def test_an_items_paths():
    def meets(path):
        if overlaps.check_paths("paths", [path]):
            return None
        path = overlaps.normalised(path)
        others = [overlaps.Pending("a", True, [path, "**/b/*.py"], ["src/a/b1.py"])]
        return overlaps.overlaps([path, "src/**/b?.py"], others)

    good = "./src/**/[a-c]*.{py,js}"
    fuzz(noticing(meets, good), good, of_text, Noticed)


@pytest.mark.parametrize("stream", STREAMS, ids=lambda stream: stream.__name__)
def test_an_agents_output(stream):
    def read(data):
        (reader := stream()).feed(data)
        return reader.usage, reader.last_words, reader.trouble(1)

    def encode(events):
        mark = "WORKSEAL_USAGE " * (stream is CommandStream)
        return "".join(f"{mark}{json.dumps(event)}\n" for event in events).encode()

    good = STREAMS[stream]
    compare = noticing(read, encode(good))

    fuzz(compare, encode(good), of_bytes, Noticed)
    fuzz(lambda events: compare(encode(events)), good, of_json, Noticed)


def test_a_persons_json_is_edited_to_hold_what_is_wanted():
    def edit(text):
        found = json_files.parsed(text, with_comments=True)
        if not isinstance(found, dict):
            raise ValueError
        wanted = dict(list(found.items())[1:]) | {"servers": {"workseal": {"args": ["mcp"]}}}
        assert json_files.parsed(json_files.edited(text, wanted), with_comments=True) == wanted

    good = '{\n  "a": "//", // One\n  "servers": {"b": [1, 2,], /* Two */ "workseal": {}},\n}\n'
    fuzz(edit, good, of_text, ValueError, RecursionError)


def test_a_persons_toml_is_edited_to_hold_what_is_wanted():
    def edit(text):
        wanted = tomllib.loads(text) | {"servers": {"workseal": {"args": ["mcp"]}}}
        assert tomllib.loads(toml_files.edited(text, wanted, "servers")) == wanted

    good = 'a = """\n[b]\n"""\n# One\n[servers.workseal]\nargs = []\n[[c]]\nd = 1\n'
    fuzz(edit, good, of_text, ValueError, RecursionError)


@pytest.mark.parametrize("good", ["2026-01-31T09:30:00+01:00", "+90m", "yesterday"])
def test_a_time(good):
    fuzz(partial(parse_time, is_past=good == "yesterday"), good, of_text, ValueError)


def test_an_exports_first_line():
    def read(data):
        return why_not_an_export(read_opening(io.BytesIO(data)))

    good = b'{"link":"0","type":"format","data":{"name":"workseal-export","version":8}}\n{}\n'
    fuzz(noticing(read, good), good, of_bytes, Noticed)
