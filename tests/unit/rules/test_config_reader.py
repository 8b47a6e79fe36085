"""Configuration is read whole or refused with its lines. It never fails open."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.folders import SAMPLES

from workseal.refusals import Code, Refusal
from workseal.rules.config.model import Config, Lifecycle, NoteRule, ResourceRule, Schema, Trait
from workseal.rules.config.reader import MAX_BYTES, read_config
from workseal.rules.trust.attribution import Binding, Trust
from workseal.rules.work.roles import Role

EVERY_KEY = """\
project: {rootId: abc, name: shop}
actor_authentication: {enabled: true, verifier: {type: jwks}}
work_item_schemas:
  default: {notes: []}
  migration:
    lifecycle: auto-reopen
    default_traits: [staged]
    notes:
      - key: undo-plan
        role: queue
        required: true
        description: The way back
        guidance: |
          List the commands.
          Try them.
        skill: db-review
        maxLength: 4000
      - {key: look, role: review, independent: false}
note_schemas:
  bug:
    - {key: cause, role: work}
traits:
  staged:
    notes: [{key: dry-run, role: review, required: true}]
    resources:
      - ci-slot
      - {key: stage/db, mode: advisory, ttlSeconds: 600}
resources:
  ci-slot: {description: Runner, defaultTtlSeconds: 3600, maxHolders: 1}
  stage/db:
note_limits: {mode: reject}
status_labels: {start: doing, hold: parked, cascade: null}
unverified_writes: quarantine
public_reads: true
default_trust: approved
min_binding: request
"""

UNDO_PLAN = NoteRule(
    "undo-plan",
    Role.QUEUE,
    required=True,
    description="The way back",
    guidance="List the commands.\nTry them.\n",
    skill="db-review",
    max_length=4000,
)
EXPECTED = Config(
    schemas={
        "default": Schema(),
        "migration": Schema(
            Lifecycle.AUTO_REOPEN, ("staged",), (UNDO_PLAN, NoteRule("look", Role.REVIEW))
        ),
        "bug": Schema(notes=(NoteRule("cause", Role.WORK),)),
    },
    traits={
        "staged": Trait(
            notes=(NoteRule("dry-run", Role.REVIEW, required=True, independent=True),),
            resources=(ResourceRule("ci-slot"), ResourceRule("stage/db", False, 600)),
        )
    },
    resource_ttls={"ci-slot": 3600},
    reject_long_notes=True,
    status_labels={"start": "doing", "block": "parked", "cascade": None},
    quarantine=True,
    public_reads=True,
    default_trust=Trust.APPROVED,
    min_binding=Binding.REQUEST,
)


def obstacles(text):
    with pytest.raises(Refusal) as refusal:
        read_config(text)
    return refusal.value.obstacles


@pytest.mark.parametrize(
    "text",
    [
        EVERY_KEY,
        "\ufeff" + EVERY_KEY.replace("\n", "\r\n"),
        "---\n" + EVERY_KEY.replace("required: true", "required: Yes"),
        EVERY_KEY.replace("auto-reopen", "AUTO_REOPEN").replace("role: queue", "role: QUEUE"),
        EVERY_KEY.replace("4000", "4_000").replace("3600", '"3600"'),
    ],
    ids=["plain", "windows", "yaml-1.1", "capitals", "numbers"],
)
def test_every_key_is_read(text):
    assert read_config(text) == EXPECTED


@pytest.mark.parametrize("text", ["{}", "traits:\nstatus_labels:\n"])
def test_with_nothing_set_the_defaults_hold(text):
    assert read_config(text) == Config()


@pytest.mark.parametrize("text", ["", "\ufeff\n", "# Nothing yet.\n", "null"])
def test_an_empty_file_does_not_drop_every_gate(text):
    (obstacle,) = obstacles(text)

    assert "is empty" in obstacle.message
    assert "{}" in obstacle.remedy


def test_names_are_kept_as_written():
    config = read_config("note_schemas: {1.10: [{key: 007, role: work, description: no}]}")

    assert config.schemas == {"1.10": Schema(notes=(NoteRule("007", Role.WORK, description="no"),))}


def test_json_is_yaml_too():
    text = json.dumps({"status_labels": {"complete": "done \N{PARTY POPPER}"}})

    assert read_config(text).status_labels == {"complete": "done \N{PARTY POPPER}"}


@pytest.mark.samples
def test_task_orchestrators_own_configuration_is_valid():
    config = read_config((SAMPLES / "task-orchestrator" / "config.yaml").read_text("utf-8"))

    assert (len(config.schemas), len(config.traits)) == (8, 9)
    assert config.schemas["container"].lifecycle is Lifecycle.MANUAL
    assert [(note.key, note.independent) for note in config.schemas["bug-fix"].notes] == [
        ("diagnosis", False),
        ("implementation-notes", False),
        ("review-checklist", True),
    ]


@pytest.mark.samples
def test_a_configuration_that_task_orchestrator_served_is_valid():
    config = read_config((SAMPLES / "task-orchestrator" / "shop-config.yaml").read_text("utf-8"))

    assert config.traits["needs-staging"].resources == (ResourceRule("staging-db", True, 86400),)
    assert config.resource_ttls == {"staging-db": 3600}


@pytest.mark.parametrize(
    ("good", "bad", "line", "problem", "remedy"),
    [
        ("public_reads", "public_read", 34, "public_read is not a known", "'public_reads'"),
        ("lifecycle", "lifecyle", 6, "migration.lifecyle is not", "'lifecycle'"),
        ("  required", "  requird", 11, "migration.notes[0].requird", "'required'"),
        ("maxLength", "max_length", 17, "max_length is not", "'maxLength'"),
        ("ttlSeconds", "ttl_seconds", 27, "resources[1].ttl_seconds", "'ttlSeconds'"),
        ("{mode: reject}", "{mod: reject}", 31, "note_limits.mod is", "'mode'"),
        ("start:", "begin:", 32, "status_labels.begin", "start, submit"),
        ("[staged]", "[stagd]", 7, "unknown trait 'stagd'", "'staged'"),
        ("[staged]", "staged", 7, "must be a list", "[one, two]"),
        ("role: queue", "role: terminal", 10, "role can't be 'terminal'", "queue, work, review"),
        (", role: work", "", 21, "bug[0] has no role", "`role:`"),
        ("key: cause", "key: ' '", 21, "key must be a name", "Rename"),
        ("key: look", "key: undo-plan", 18, "repeats the key 'undo-plan' of line 9", "Rename"),
        ("  required: true", "  required:", 11, "but is empty", "true or false"),
        ("  required: true", "  required: ture", 11, "but is 'ture'", "true or false"),
        ("skill: db-review", "required: false", 16, "repeats the one on line 11", "remove one"),
        ("  bug:", "  default:", 20, "repeats the schema on line 4", "Merge"),
        ("{notes: []}", "[]", 4, "must be a mapping, but is a list", "key: value"),
        ("- ci-slot", "- CI slot", 26, "bad resource key 'CI slot'", "a-z"),
        ("- ci-slot", "- stage/db", 27, "repeats the key 'stage/db'", "remove one"),
        ("  stage/db:", "  -db:", 30, "bad resource key '-db'", "beginning with"),
        (": 600", ": 0", 27, "from 1 to 86400", "digits"),
        (": 600", ": 0600", 27, "from 1 to 86400", "digits"),
        (": 600", ": 10m", 27, "but is '10m'", "no unit"),
        (": 3600", ": 86401", 29, "from 1 to 86400", "digits"),
        ("maxHolders: 1", "maxHolders: 2", 29, "maxHolders must be 1", "key of its own"),
        ("quarantine", "allow", 33, "can't be 'allow'", "refuse, quarantine"),
        ("approved", "aproved", 35, "default_trust can't be", "'approved'"),
        ("name: shop", "min_binding: request", 1, "section that is ignored", "indentation"),
        ("The way back", r'"a\0b"', 12, "NUL or a lone surrogate", "escape"),
        ("The way back", r'"a\ud800b"', 12, "NUL or a lone surrogate", "escape"),
        ("The way back", "Back: slowly", 12, "not valid YAML", "quote"),
        ("    lifecycle", "\tlifecycle", 6, "not valid YAML", "not tabs"),
        ("lifecycle: ", "lifecycle:\xa0", 7, "not valid YAML", "no-break space on line 6"),
    ],
)
def test_a_fault_names_its_line_its_key_and_the_fix(good, bad, line, problem, remedy):
    (obstacle,) = obstacles(EVERY_KEY.replace(good, bad, 1))

    assert obstacle.code is Code.INVALID
    assert obstacle.message.startswith(f"The configuration, line {line}: ")
    assert problem in obstacle.message
    assert remedy in obstacle.remedy


def test_every_fault_is_listed_in_the_order_of_the_file():
    text = "min_binding: none\ntraits: 3\ntraits: 4\nextra: 1\n"

    lines = [obstacle.message.split(":")[0] for obstacle in obstacles(text)]

    assert lines == [f"The configuration, line {line}" for line in (1, 2, 3, 4)]


def test_the_size_limit_counts_bytes():
    assert read_config("{} #".ljust(MAX_BYTES)) == Config()
    assert obstacles("#" + "é" * (MAX_BYTES // 2))[0].code is Code.TOO_LARGE


PIECES = [*"[]{}:,-?&*!|>'\"%#\n\t\\\0\ud800_= ", "<<: ", "&a ", "*a", "!!int ", "null", "---\n"]


@settings(deadline=None)
@given(st.lists(st.tuples(st.integers(0, len(EVERY_KEY)), st.sampled_from(PIECES)), max_size=3))
def test_a_damaged_file_is_read_or_refused_in_printable_words(edits):
    text = EVERY_KEY
    for place, piece in edits:
        text = text[:place] + piece + text[place + 1 :]

    try:
        read_config(text)
    except Refusal as refusal:
        words = [each.message + each.remedy for each in refusal.obstacles]
    else:
        return
    assert words
    assert all(each.isprintable() and ", line " in each for each in words)


VERSION_4 = """\
runs: {stall_after: 900}
work_item_schemas:
  page: {lifecycle: none, builds: false}
  bug:
    seats:
      - name: tester
        phase: work
    notes:
      - {key: tests, role: work, seat: tester, independent_of: [fixer], skill: [plan, write]}
"""


def test_task_orchestrator_4s_keys_are_read_and_hide_no_gate():
    schemas = read_config(VERSION_4).schemas

    assert schemas["page"].lifecycle is Lifecycle.PERMANENT
    assert schemas["bug"].notes == (
        NoteRule("tests", Role.WORK, independent=True, skill="plan, write"),
    )
    with pytest.raises(Refusal, match=r"seats\[0\].merge is not a known key"):
        read_config(VERSION_4.replace("phase: work", "merge: required"))


def test_text_cut_at_a_hash_is_refused_when_submitted_but_loads_when_stored():
    text = "note_schemas:\n  bug:\n    - key: fix\n      role: work\n      guidance: See PR #212\n"

    assert read_config(text).schemas["bug"].notes[0].guidance == "See PR"
    with pytest.raises(Refusal, match="line 5: YAML would drop '#212'"):
        read_config(text, is_submitted=True)
