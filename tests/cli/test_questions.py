"""Questions about the graph, each asked with one command."""

import json
from datetime import date, datetime, timedelta

import pytest
from support.stories import move, plan

from workseal.cli.options import past_time


@pytest.fixture
def project(owner, worker):
    plan(
        owner,
        "epic",
        "later",
        a={"parent_id": "epic", "type": "bug", "metadata": {"size": 3, "owner": {"team": "web"}}},
        b={"parent_id": "epic", "type": "bug", "metadata": {"size": "3"}, "blocked_by": ["a"]},
        c={"parent_id": "later", "metadata": {"size": 5}},
    )
    owner.add_dependency("epic", "later")
    plan(worker, "found")
    worker.add_dependency("found", "a", "DISCOVERED_FROM")
    move(worker, "found", "START", "COMPLETE")


def ids(outcome):
    return " ".join(node["id"] for node in outcome.json["nodes"])


def test_why_gives_the_chain_by_which_one_item_waits_for_another(workseal, project):
    assert workseal("why", "c", "--waits-for", "b").out.splitlines() == [
        "c waits for b:",
        "  b      P2  queue  > | b",
        "    is a child of",
        "  epic   P2  queue  > | epic",
        "    blocks",
        "  later  P2  queue  > | later",
        "    is the parent of",
        "  c      P2  queue  > | c",
    ]
    assert workseal("why", "a", "--waits-for", "c").out == "a does not wait for c.\n"
    assert workseal("why", "a", "--waits-for", "c", "--json").json is None
    assert "NOT_FOUND" in workseal("why", "a", "--waits-for", "nothing", status=1).err


def test_ready_says_what_finishing_an_item_would_free(workseal, project):
    assert ids(workseal("ready", "--if-done", "a", "--json")) == "b"
    assert "nothing ready" in workseal("ready", "--if-done", "c").out


def test_a_diagram_is_drawn_around_items(workseal, project):
    near = workseal("graph", "--around", "found").out
    far = workseal("graph", "--around", "found", "--along", "discovered-from,ancestors").out

    assert "  n0 -.->|discovered-from| n1\n" in near
    assert ("epic" in near, "epic" in far, "later" in far) == (False, True, False)
    dot = workseal("graph", "--around", "found", "--format", "dot").out
    assert 'n0 -> n1 [style=dashed, label="discovered-from"];' in dot
    assert "1 of 2 items" in workseal("graph", "--around", "found", "-n", 1).err


def test_lists_are_narrowed_by_the_filters(workseal, project):
    for options, expected in {
        "--metadata size=3": "a b",
        '--metadata size="3"': "b",
        "--metadata size=3 --metadata size=5": "a b c",
        "--metadata size --metadata owner.team=web": "a",
        "--metadata size=123456789012345678901234567890": "",
        "--top-level": "epic later found",
        "--created-by worker": "found",
        "--worked-by worker --outcome done --finished-since 1h": "found",
        "--outcome cancelled": "",
        "--finished-before yesterday": "",
        "--created-before 2001-01-01": "",
        "--created-since 2001-01-01 --type bug": "a b",
        '--filter {"or":[{"ids":["c"]},{"parentId":"epic"}]}': "a b c",
        '--type bug --filter {"not":{"ids":["a"]}}': "b",
        '--type bug --filter {"types":["chore"]}': "",
        '--filter {"and":[{"types":["bug"]}]} --metadata size=3 --metadata size=5': "a b",
    }.items():
        assert ids(workseal("list", "--json", *options.split())) == expected, options


def test_a_filter_that_makes_no_sense_is_refused(workseal):
    deep = '{"not":' * 600 + "{}" + "}" * 600

    assert "nonsense" in workseal("list", "--filter", '{"nonsense": 1}', status=1).err
    assert "INVALID" in workseal("list", "--filter", '{"or": [3]}', status=1).err
    assert "TOO_LARGE" in workseal("list", "--filter", deep, status=1).err


def test_count_groups_items(workseal, project):
    assert workseal("count").out == "5  queue\n1  terminal\n"
    assert workseal("count", "--by", "type,created-by", "--role", "queue").out.splitlines() == [
        "3  operator  -",
        "2  operator  > | bug",
    ]
    by_parent = workseal("count", "--by", "parent", "--type", "bug", "--json")
    assert by_parent.json == [{"keys": ["epic"], "count": 2}]


def test_notes_are_found_by_author_key_place_and_time(workseal, owner, worker, project):
    old = worker.write_note("a", "First", key="plan").id
    new = worker.write_note("a", "Second", key="plan").id
    aside = owner.write_note("c", "Aside").id

    for options, expected in {
        "--order newest": f"{aside} {new}",
        "--by worker --all": f"{old} {new}",
        "--key plan": new,
        "--under later --since 1h": aside,
        "--since 2999-01-01": "",
    }.items():
        assert ids(workseal("notes", "--json", *options.split())) == expected, options
    assert workseal("notes", "--id", old).out.endswith(f"superseded by {new}\n> | First\n")
    assert "NOT_FOUND" in workseal("notes", "--id", "n-0", status=1).err


def test_who_worked_below_an_item_and_what_happened_there(workseal, worker, project):
    assert workseal("actor", "list", "--worked-on", "epic").out == "Nobody.\n"
    move(worker, "a", "START", "COMPLETE")

    [actor] = workseal("actor", "list", "--worked-on", "epic", "--json").json
    asked = ("--under", "epic", "--kind", "item.created", "--order", "newest", "--json")

    assert actor["name"] == "worker"
    assert [event["itemId"] for event in workseal("log", *asked).json["nodes"]] == [
        "b",
        "a",
        "epic",
    ]


def test_an_earlier_item_is_shown_whole(workseal, owner, project):
    seq = owner.workspace().seq
    owner.update_item("a", type=None, parent_id=None, metadata=None)

    shown = workseal("show", "a", "--as-of", seq).out

    assert "part of epic\ntype > | bug\n" in shown
    assert json.loads(shown.partition("metadata > | ")[2])["size"] == 3


def test_claim_waits_for_a_deferral_to_end(workseal, owner):
    owner.create_item("Soon", id="a", not_before=datetime.now().astimezone() + timedelta(seconds=1))

    assert workseal("claim", "--wait", 300, "--json").json["itemId"] == "a"
    assert "300" in workseal("claim", "--wait", 301, status=1).err


@pytest.mark.parametrize(
    "line",
    [
        "claim a --wait 5",
        "ready --if-done a --tag ui",
        "why a start --waits-for b",
        "notes --id n-1 --by ann",
        "graph a --around b",
        "graph --depth 2",
        "graph --as-of today",
        "graph --around a --along sideways",
        "list --metadata =3",
        "list --filter []",
        "list --created-since soon",
        "list --created-since 99999999999999w",
    ],
)
def test_options_that_make_no_sense_are_wrong_usage(workseal, line):
    assert "Error: " in workseal(*line.split(), status=2).err


def test_times_are_read_as_people_type_them():
    before = datetime.now().astimezone()
    week, hours, monday = map(past_time, ["1w", "3 hours ago", "Last Monday"])
    yesterday = past_time("yesterday")
    after = datetime.now().astimezone()

    assert before <= week + timedelta(days=7) <= hours + timedelta(hours=3) <= after
    assert yesterday.date() + timedelta(days=1) in (before.date(), after.date())
    assert (monday.weekday(), monday.minute) == (0, 0)
    assert before.date() - timedelta(days=7) <= monday.date() < after.date()
    assert past_time("2026-01-31").date() == date(2026, 1, 31)
