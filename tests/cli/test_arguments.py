"""Nothing on a command line is dropped or misread: dashes, repeats, commas and dates."""

import time
from datetime import UTC, date, datetime, timedelta

import click
import pytest
from support.command_line import every_command
from support.stories import plan


def text_parameters(command):
    def is_text(parameter):
        return isinstance(parameter.type, click.types.StringParamType)

    return [p for p in command.params if is_text(p) and p.expose_value]


def sample(parameter):
    return str(next(iter(getattr(parameter.type, "choices", "1"))))


def line_for(name, command, dashed):
    """The command with all that it requires, and a `-` for that one parameter."""
    words = name.split()
    for parameter in command.params:
        is_argument = isinstance(parameter, click.Argument)
        if parameter is dashed or parameter.required or is_argument:
            values = [sample(parameter)] * max(parameter.nargs, 1)
            values[-1] = "-" if parameter is dashed else values[-1]
            words += values if is_argument else [parameter.opts[0], *values]
    return words


def test_empty_input_is_refused_by_every_text_parameter(workseal, graph_state):
    commands = [named for named in every_command() if named[0] not in ("serve", "help")]
    lines = [line_for(*named, p) for named in commands for p in text_parameters(named[1])]
    lines += [["config", "-"], ["plan", "stash", "idea", "-"], ["note", "a", "--file", "-"]]
    lines += [["edit", "a", option, "-"] for option in ("--metadata", "--tag")]
    before = graph_state()

    for line in lines:
        assert "Standard input is empty" in workseal(*line, stdin=b"\n", status=1).err, line

    assert len(lines) > 100
    assert graph_state() == before


def test_empty_input_blanks_no_note_and_no_configuration(workseal, owner, tmp_path, graph_state):
    plan(owner, "r")
    owner.configure("min_binding: request")
    owner.write_note("r", "The design", key="design")
    (empty := tmp_path / "empty").touch()
    before = graph_state()

    workseal("note", "r", "--key", "design", "-", status=1)
    workseal("note", "r", "--key", "design", "--file", empty, status=1)
    workseal("config", empty, status=1)
    assert workseal("edit", "r", "-d", "-", "--json", status=1).json["error"]["code"] == "LOCAL"

    assert graph_state() == before


def test_a_dash_reads_long_text_exactly_and_a_line_without_its_ending(workseal, owner):
    workseal("add", "-", "--id", "r", stdin=b"A title\n")
    workseal("edit", "r", "-d", "-", stdin=b"New\n\nText\n")
    workseal("edit", "r", "--summary", "-", stdin=b"In short\r\n")
    workseal("edit", "r", "--metadata", "-", stdin=b'{"a": 1}\n')
    workseal("edit", "-", "--tag", "ui", stdin=b"r\n")
    workseal("add", "Planned", "--id", "p", "--note", "design", "-", stdin=b"-")

    item = owner.item("r")
    assert (item.title, item.description, item.summary) == ("A title", "New\n\nText\n", "In short")
    assert (item.metadata, item.tags) == ({"a": 1}, ("ui",))
    assert [note.body for note in owner.notes("p")] == ["-"]


@pytest.mark.parametrize(
    "line", ["add - -d -", "edit r --title - --metadata=-", "plan stash - -", "add X --note - -"]
)
def test_two_dashes_are_wrong_usage(line, workseal, owner, graph_state):
    plan(owner, "r")
    before = graph_state()

    assert "only once" in workseal(*line.split(), stdin=b"{}", status=2).err

    assert graph_state() == before


def test_no_option_drops_one_of_two_values(workseal, owner, graph_state):
    plan(owner, "e1", "e2")
    lines = [
        "add X --parent e1 --parent e2",
        "add X -p 1 --priority=2",
        "ready --under e1 --under e2",
        "claim --start --no-start",
        "--as builder gate --as operator pass g-1",
    ]
    lines += [
        f"{name} {option.opts[0]} 1 {option.opts[0]} 2"
        for name, command in every_command()
        for option in command.params
        if isinstance(option, click.Option) and not (option.multiple or option.is_flag)
    ]
    before = graph_state()

    for line in lines:
        assert "takes one value" in workseal(*line.split(), status=2).err, line

    assert graph_state() == before
    assert workseal("--json", "add", "X", "--parent", "e1", "--parent", "e1", "--json").json


def test_the_help_says_what_a_repeated_filter_means(workseal, owner):
    plan(owner, a={"tags": ["ui"]}, b={"tags": ["api"]}, c={})

    listed = workseal("list", "--tag", "ui", "--tag", "api", "--json").json["nodes"]

    assert [item["id"] for item in listed] == ["a", "b"]
    filters = [
        option
        for _, command in every_command()
        for option in command.params
        if option.multiple and (option.help or "").startswith("Only")
    ]
    assert filters
    assert all("any of them" in option.help for option in filters)


def test_commas_separate_names(workseal, owner):
    plan(owner, a={"type": "bug"}, b={"type": "chore"})

    workseal("add", "New", "--id", "c", "--tag", "ui, api", "--tag", "ui", "--blocked-by", "a,b")

    assert owner.item("c").tags == ("ui", "api")
    for options, ids in (("--tag api,none", ["c"]), ("--type bug,chore", ["a", "b"])):
        listed = workseal("list", *options.split(), "--json").json["nodes"]
        assert [item["id"] for item in listed] == ids
    logged = workseal("log", "--kind", "item.created,dependency.added", "--json").json["nodes"]
    assert len(logged) == 5
    assert "names nothing" in workseal("claim", "--tag", ",", status=2).err


def test_a_field_is_not_both_cleared_and_set(workseal):
    for line in ("edit a --clear summary --summary New", "actor update a --clear scope --scope b"):
        assert "not both" in workseal(*line.split(), status=2).err


def test_a_number_beyond_the_log_is_a_date_or_is_refused(workseal, owner):
    plan(owner, "a")

    assert workseal("show", "a", "--as-of", "20200101").out == "a did not exist yet.\n"
    assert workseal("show", "a", "--as-of", "29990101", "--json").json["title"] == "a"
    for number in (2020, 20201301, 1577836800):
        assert "no event" in workseal("show", "a", "--as-of", number, status=1).err


@pytest.fixture
def in_new_york():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


def test_a_note_that_is_valid_until_today_is_in_force(workseal, owner):
    plan(owner, "a")
    today = (datetime.now().astimezone() + timedelta(minutes=15)).date()

    workseal("note", "a", "--key", "freeze", "Frozen.", "--valid-until", today)

    assert [note.body for note in owner.notes("a", key="freeze")] == ["Frozen."]


def test_a_date_ends_at_its_last_midnight_and_a_time_when_it_says(workseal, owner, in_new_york):
    workseal("actor", "add", "temp", "--expires", date(2999, 7, 1))
    assert owner.actor("temp").expires_at == datetime(2999, 7, 2, 4, tzinfo=UTC)

    workseal("actor", "update", "temp", "--expires", "2999-07-01T00:00Z")
    assert owner.actor("temp").expires_at == datetime(2999, 7, 1, tzinfo=UTC)


@pytest.mark.parametrize("line", [("note", "x", "--key", "design", ""), ("edit", "x", "-d", "")])
def test_an_empty_argument_erases_no_text(workseal, owner, graph_state, line):
    owner.create_item("X", id="x", description="Why")
    before = graph_state()

    assert "is empty" in workseal(*line, status=2).err
    assert graph_state() == before
