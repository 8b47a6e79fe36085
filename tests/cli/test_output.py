"""What the command line prints of text that it can't trust."""

import os
import subprocess
import sys

import pytest

from workseal.client import Client

HOSTILE = "Hi\x1b[2J\x9b\x07\u202e\rFORGED\nFORGED\u2028FORGED\x85FORGED"
READS = [("ready",), ("list",), ("show", "w-1"), ("why", "w-1"), ("search", "hi"), ("log",)]
READS += [("tree",), ("plan", "show", "idea"), ("insight",)]


def test_written_text_cannot_drive_the_terminal_or_pass_for_our_own(workseal, owner):
    written = dict.fromkeys(("summary", "description", "type", "metadata"), HOSTILE)
    owner.create_item(HOSTILE, tags=[HOSTILE], **written)
    owner.add_gate("w-1", HOSTILE, keepers=["operator"], before="COMPLETE")
    owner.stash_plan("idea", HOSTILE)
    owner.write_note("w-1", HOSTILE, key=HOSTILE)

    for command in READS:
        printed = workseal(*command).out
        assert "> | Hi\\x1b[2J" in printed
        assert printed.replace("\n", "").isprintable()
        assert not [line for line in printed.splitlines() if line.startswith("FORGED")]


def test_the_log_shows_a_title_first_and_escapes_as_other_commands_do(workseal, owner):
    owner.create_item("Title", type="\x1b and \\u001b")

    printed = workseal("log", "w-1").out

    assert r'> | Title  type="\x1b and \\u001b"' in printed


def test_json_is_harmless_and_still_exact(workseal, owner):
    owner.create_item(HOSTILE)

    outcome = workseal("ready", "--json")

    assert outcome.out.strip().isprintable()
    assert outcome.json["nodes"][0]["title"] == HOSTILE


@pytest.mark.parametrize(
    "command", [("list",), ("tree",), ("show", "w-1"), ("search", "rumour"), ("log",)]
)
def test_reads_say_what_they_withhold_and_mark_it_when_asked(workseal, owner, command):
    owner.configure("unverified_writes: quarantine")
    owner.create_item("Verified")
    with Client(owner.address.url, claimed_name="somebody") as anonymous:
        anonymous.create_item("A rumour")
        anonymous.write_note("w-1", "A rumour")

    hidden, shown = workseal(*command).out, workseal(*command, "--trust", "any").out

    assert "withheld: see them with --trust any" in hidden
    assert "rumour" not in hidden
    assert "rumour" in shown
    assert "[ABSENT" in shown


def test_a_locale_that_cannot_show_a_title_gets_escapes(owner, home):
    owner.create_item("漢")
    environment = {**os.environ, "PYTHONIOENCODING": "latin-1"}

    printed = subprocess.check_output(
        [sys.executable, "-m", "workseal.cli", "ready"], env=environment
    )

    assert printed.endswith(b"> | \\u6f22\n")
