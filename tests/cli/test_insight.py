"""The commands that show the whole: `insight`, `why`, `graph`, `cypher`, `neo4j` and `open`."""

import csv
import json

import pytest
from support.stories import move, plan

from workseal.local_neo4j import settings
from workseal.local_neo4j.folder import Folder


@pytest.fixture
def chain(owner):
    plan(owner, "top", a={"parent_id": "top"}, b={"blocked_by": ["a"]}, c={"blocked_by": ["b"]})


def test_insight_and_why_name_what_to_do_first(workseal, chain):
    assert workseal("insight", "-n", 2).out.splitlines() == [
        "4 unfinished items: 4 queue",
        "3 rounds, with this many side by side: 1 2 ...",
        "Critical path:",
        "  a  P2  queue  > | a",
        "  b  P2  queue  > | b",
        "  and 1 more",
        "Bottlenecks, with how many items wait for each:",
        "  3  a  P2  queue  > | a",
    ]
    assert workseal("insight", "top", "--json").json["waves"] == [1]
    assert workseal("insight", "c").out == "Nothing is unfinished.\n"
    assert workseal("why", "c").out.endswith("Root causes:\n  a  P2  queue  > | a\n")


def test_a_diagram_has_each_item_and_edge_and_a_title_stays_a_label(workseal, owner, chain):
    owner.update_item("a", title='"]; <b>&\\')
    move(owner, "c", "CANCEL")

    mermaid = workseal("graph").out.splitlines()
    dot = workseal("graph", "--format", "dot", "--all").out

    assert mermaid[2] == '  n1["a, ready<br>#34;#93;#59; #60;b#62;#38;#92;"]:::queue'
    assert mermaid[4:6] == ["  n1 -.-> n0", "  n1 --> n2"]
    assert 'n1 [label="a, ready\\n\\"]; <b>&amp;\\\\", ' in dot
    assert "n2 -> n3;" in dot
    assert "1 of 3 items" in workseal("graph", "-n", 1).err
    assert "NOT_FOUND" in workseal("graph", "nothing", status=1).err


def test_cypher_prints_a_table_json_or_csv(workseal, chain):
    cells = ["=1+1", " @x", "-1", -1, 'a,"b"', "\x1b[2J\n=1", None]
    asked = (
        "UNWIND $cells AS cell RETURN cell, 1 AS `+n`",
        *("--parameters", json.dumps({"cells": cells})),
    )

    assert workseal("cypher", *asked, "--json").json["rows"] == [[cell, 1] for cell in cells]
    assert "> | \\x1b[2J\\n=1  1\n" in workseal("cypher", *asked).out
    head, *rows = csv.reader(workseal("cypher", *asked, "--csv").out.splitlines())
    assert head == ["cell", "'+n"]
    assert [r[0] for r in rows] == ["'=1+1", "' @x", "'-1", "-1", 'a,"b"', "\\x1b[2J\\n=1", ""]
    assert "Cut short after 1 row" in workseal("cypher", *asked, "-n", 1).err


def test_csv_quotes_all_text_and_nothing_else(workseal):
    query = "RETURN '1' AS a, 1 AS b, 1.5 AS c, true AS d, null AS e, '' AS f, ['x'] AS g"

    _, row = workseal("cypher", query, "--csv").out.splitlines()

    assert row == '"1",1,1.5,true,,"","[""x""]"'


def test_cypher_lists_and_runs_the_saved_queries(workseal, chain):
    assert "lead-time " in workseal("cypher").out
    assert workseal("cypher", "--saved", "items-by-role", "--json").json["rows"] == [["QUEUE", 4]]
    assert "no saved query" in workseal("cypher", "--saved", "nothing", status=1).err


def test_neo4j_says_where_the_password_is_and_never_what(workseal, home, monkeypatch):
    monkeypatch.delenv("WORKSEAL_NEO4J_URI", raising=False)
    assert "No Neo4j has run" in workseal("neo4j", status=1).err
    folder = Folder(home.path / "data")
    folder.conf.parent.mkdir(parents=True)
    folder.conf.write_text(settings.neo4j_conf(7000))
    folder.password.write_text("hunter22\n")

    local = workseal("neo4j").out
    monkeypatch.setenv("WORKSEAL_NEO4J_URI", "neo4j+s://graph.example")
    monkeypatch.setenv("WORKSEAL_NEO4J_PASSWORD", "hunter22")
    external = workseal("neo4j").out

    assert "bolt://127.0.0.1:7000" in local
    assert str(folder.password) in local
    assert "neo4j+s://graph.example" in external
    assert "hunter22" not in local + external
