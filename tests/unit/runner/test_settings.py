"""The table `[run]`, as people type it."""

import pytest

from workseal.client import SetupError
from workseal.client.projects import Project
from workseal.runner.folders import file_name
from workseal.runner.settings import RunSettings


@pytest.fixture
def read(tmp_path):
    def settings(text, encoding="utf-8"):
        (tmp_path / "workseal.toml").write_bytes(f'workspace = "shop"\n{text}'.encode(encoding))
        return RunSettings.of(Project.read(tmp_path))

    return settings


def test_with_no_table_every_limit_has_a_default(read):
    found = read("")

    assert (found.slots, found.attempts, found.minutes, found.budget_usd) == (3, 3, 30, 20)


def test_letter_case_hyphens_line_endings_and_a_byte_order_mark_make_no_difference(read):
    clean = read('[run]\nagent = "claude-code"\nbudget_usd = 5\nreviewer = "person"')

    typed = '[Run]\r\n\r\nAgent = "Claude Code"\r\nbudget-usd = 5.0\r\nreviewer = "Person"\r\n'
    assert read(typed, "utf-8-sig") == clean


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("workers = 0", "`workers`. It must be a number from 1 to 64"),
        ("workers = true", "`workers`"),
        ("workers = []", "`workers`"),
        ('agent = "my-agent --flag"', 'a command such as ["my-agent", "--flag"]'),
        ('agent = "person"', "`agent`"),
        ("agent = []", "`agent`"),
        ('budget_usd = "$20"', "with no sign or quotes"),
        ("budget_usd = nan", "`budget_usd`"),
        ("budget_usd = 0", "`budget_usd`"),
        ("minutes = -1", "`minutes`"),
        ("attempts = 2.5", "a whole number"),
        ('notify = "notify-send"', 'such as ["notify-send"]'),
        ('setup = " "', "`setup`"),
        ('variables = ["KEY=1"]', "variables' names"),
        ("worker = 2", "unknown key 'worker'. It takes workers, agent"),
        ("budget_usd = 1\nbudget-usd = 2", "a key twice"),
    ],
)
def test_a_wrong_value_is_named_with_what_it_must_be(read, line, said):
    with pytest.raises(SetupError, match=r"\[run\] in .*workseal.toml") as raised:
        read(f"[run]\n{line}")

    assert said in str(raised.value)


def test_run_must_be_a_table(read):
    with pytest.raises(SetupError, match="must be a table"):
        read('run = "codex"')


def test_the_backoff_doubles_up_to_five_minutes(read):
    assert [read("").backoff(n) for n in (1, 2, 3, 6, 100)] == [10, 20, 40, 300, 300]


def test_no_two_ids_share_a_folder_or_a_ref_and_none_leaves_it():
    names = [file_name(id) for id in ("a.b", "a%2eb", "A.b", "..", "a.lock", "a/b")]

    assert len({name.lower() for name in names}) == len(names)
    assert not set("./") & set("".join(names))
