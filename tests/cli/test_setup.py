"""Actors, workspaces, raw access to the API, and what starting the program costs."""

import subprocess
import sys

import click
from support.servers import WORKSEAL, environment

from workseal.cli import main
from workseal.client import Client, Home, Key


def test_adding_an_actor_makes_its_key_and_says_how_to_use_it(workseal, owner, home):
    printed = workseal("actor", "add", "lead", "--access", "maintain", "--max-tasks", 3).out

    lead = owner.actor("lead")
    assert (lead.id, lead.access, lead.max_concurrent_tasks) == (
        home.key("lead").did,
        "MAINTAIN",
        3,
    )
    assert f"--as lead --workspace {owner.address.workspace}" in printed
    assert lead.id in workseal("actor", "list").out


def test_a_refused_enrolment_leaves_no_key_behind_and_removes_none(
    workseal, owner, home, graph_state
):
    workseal("actor", "add", "worker")
    before = graph_state()

    assert "FORBIDDEN" in workseal("actor", "add", "friend", "--as", "worker", status=1).err
    assert "CONFLICT" in workseal("actor", "add", "worker", status=1).err

    assert home.find_key("friend") is None
    assert home.key("worker").did == owner.actor("worker").id
    assert graph_state() == before


def test_a_key_that_is_kept_elsewhere_is_enrolled_by_its_did(workseal, owner, home):
    did = Key.generate("P-256").did

    workseal("actor", "add", "remote", "--did", did)

    assert owner.actor("remote").id == did
    assert home.find_key("remote") is None


def test_a_new_workspace_shares_nothing_with_the_old(workseal, owner):
    owner.create_item("Old")
    name = owner.address.workspace + "-new"

    workseal("workspace", "create", name)

    assert workseal("workspace", "show", "--workspace", name, "--json").json["name"] == name
    assert workseal("list", "--workspace", name).out == "No items.\n"


def test_a_bad_configuration_is_refused_with_its_line_and_the_old_one_stays(workseal):
    workseal("config", "-", stdin=b"public_reads: true\n")

    refusal = workseal("config", "-", stdin=b"# Ours\npublic_reeds: false\n", status=1)

    assert "line 2" in refusal.err.lower()
    assert workseal("config").out == "> | public_reads: true\n"


def test_a_token_works_as_its_actor(workseal, owner):
    workseal("actor", "add", "builder")

    with Client(owner.address.url, token=workseal("token", "--as", "builder").out) as bearer:
        assert bearer.viewer().name == "builder"


def test_gql_prints_the_servers_answer_whether_it_is_yes_or_no(workseal):
    query = 'mutation($id: ID) { createItem(input: {id: $id, title: "Raw"}) { id } }'
    command = ("gql", query, "--variables", '{"id": "x"}', "--json")

    assert workseal(*command).json == {"data": {"createItem": {"id": "x"}}}
    assert workseal(*command, status=1).json["errors"][0]["extensions"]["code"] == "CONFLICT"


def every_command(group, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from every_command(command, (*path, name))
        else:
            yield (*path, name)


def test_every_command_is_listed_and_takes_the_common_options(workseal):
    overview = workseal("help").out

    for path in every_command(main.workseal):
        assert f"\n  {path[0]} " in overview
        usage = workseal(*path, "--help").out
        assert all(option in usage for option in ("--json", "--as NAME", "--workspace NAME")), path


def test_the_daily_loop_loads_no_heavy_library(home):
    command = [sys.executable, "-X", "importtime", "-m", "workseal.cli", "ready"]

    trace = subprocess.run(command, capture_output=True, text=True, check=True).stderr

    loaded = {line.rpartition("|")[2].strip() for line in trace.splitlines()}
    assert "workseal.client" in loaded
    assert not loaded & {"asyncio", "httpx", "joserfc", "neo4j", "pydantic"}
    of_the_server = {
        name for name in loaded if name.startswith(("workseal.rules", "workseal.text."))
    }
    assert of_the_server == {f"workseal.text.{n}" for n in ("export_opening", "quoting", "times")}


def test_after_serve_the_other_commands_work_with_nothing_set(server):
    command = [WORKSEAL, "whoami"]

    printed = subprocess.check_output(command, env=environment(home=server.home), text=True)

    assert printed.startswith("operator (person, OWN access)")
    assert Home(server.home).key_path("operator").stat().st_mode & 0o777 == 0o600
