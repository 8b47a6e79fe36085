"""The commands that people and agents run all day."""

NEEDS_EVIDENCE = """
work_item_schemas:
  default:
    notes: [{key: evidence, role: work, required: true, guidance: Name the tests}]
"""


def test_an_agent_is_refused_until_it_has_written_the_required_note(workseal, owner, graph_state):
    workseal("config", "-", stdin=NEEDS_EVIDENCE.encode("utf-16"))
    workseal("actor", "add", "builder")
    workseal("add", "Design")
    workseal("add", "Build", "--blocked-by", "w-1")
    assert workseal("ready").out == "w-1  P2  queue  > | Design\n"
    assert "w-1 is claimed by builder until" in workseal("claim", "--as", "builder").out
    assert "> | Design" in workseal("whoami", "--as", "builder").out
    assert "> | Name the tests" in workseal("show", "w-1").out
    before = graph_state()

    refusal = workseal("done", "w-1", "--as", "builder", status=1)

    assert (refusal.out, refusal.err.split(":")[0]) == ("", "NOTES_MISSING")
    assert graph_state() == before

    workseal("--as", "builder", "note", "w-1", "--key", "evidence", "All pass")
    assert workseal("done", "w-1", "--as", "builder").out.splitlines() == [
        "w-1  P2  done  > | Design",
        "Now ready:",
        "  w-2  P2  queue  > | Build",
    ]
    assert owner.notes("w-1").nodes[0].signature


def test_why_names_the_blocker_and_tries_nothing(workseal, owner, graph_state):
    owner.create_items([{"title": "Design"}, {"title": "Build"}])
    assert workseal("dep", "w-1", "blocks", "w-2").out == "w-1 blocks w-2\n"
    before = graph_state()

    assert "start would pass." in workseal("why", "w-1").out
    assert "start would be refused:\n  BLOCKED:" in workseal("why", "w-2").out
    obstacles = workseal("why", "w-2", "complete", "--json").json["obstacles"]
    assert obstacles["COMPLETE"][0]["ids"] == ["w-1"]
    assert graph_state() == before

    workseal("dep", "w-1", "w-2", "--remove")
    assert owner.item("w-2").is_ready


def test_an_item_is_added_edited_moved_and_deleted(workseal, owner):
    fields = ["-d", "Why", "-p", 0, "--tag", "a", "--tag", "b", "--metadata", '{"my_key": 1}']
    added = workseal(
        "add", "Old", "--id", "x", "--not-before", "2999-01-01T01:00+01:00", *fields, "--json"
    ).json
    assert (added["notBefore"], added["metadata"]) == ("2999-01-01T00:00:00+00:00", {"my_key": 1})

    workseal("edit", "x", "--title", "New", "--clear", "not-before", "--clear", "tags")
    item = owner.item("x")
    assert (item.title, item.description, item.priority) == ("New", "Why", 0)
    assert (item.not_before, item.tags) == (None, ())

    assert "blocked" in workseal("advance", "x", "block", "-m", "On hold").out
    assert workseal("delete", "x").out == "Deleted x.\nTo undo this: workseal undelete x\n"
    assert owner.item("x") is None
    assert "On hold" in workseal("log", "x", "--by", "operator").out


def test_claiming_follows_the_filter_and_an_empty_queue_is_no_error(workseal, owner):
    owner.create_items([{"title": "Plain"}, {"title": "Tagged", "tags": ["api"]}])

    assert workseal("claim", "--tag", "api", "--json").json["itemId"] == "w-2"
    assert workseal("claim", "--tag", "api", "--json").json is None
    assert workseal("claim", "--tag", "api").out == "Nothing is ready.\n"
    workseal("release", "w-2")
    assert owner.item("w-2").is_ready


def test_a_list_says_how_to_go_on(workseal, owner):
    owner.create_items([{"title": "First"}, {"title": "Second"}])

    first, more = workseal("list", "-n", 1).out.splitlines()

    assert first.endswith("First")
    assert workseal("list", "--after", more.split()[-1]).out == "w-2  P2  queue  > | Second\n"


def test_a_note_is_read_from_a_file_or_standard_input_and_found_again(workseal, owner, tmp_path):
    owner.create_item("Work")
    (tmp_path / "plan.md").write_bytes("Use a ledger\r\né漢🙂\n".encode())

    workseal("note", "w-1", "--file", tmp_path / "plan.md")
    workseal("note", "w-1", "-", stdin=b"Piped")

    assert {note.body for note in owner.notes("w-1")} == {"Use a ledger\r\né漢🙂\n", "Piped"}
    assert "note by operator [VERIFIED]  > | Use a ledger" in workseal("search", "ledger").out


def test_show_has_every_child_and_both_ends_of_its_dependencies(workseal, owner):
    owner.create_items(
        [
            {"id": "before", "title": "Before"},
            {"id": "epic", "title": "Epic", "blocked_by": ["before"]},
            {"id": "after", "title": "After", "blocked_by": ["epic"]},
            *({"title": "Part", "parent_id": "epic"} for _ in range(51)),
        ]
    )

    shown = workseal("show", "epic").out

    assert "before blocks epic\nepic blocks after\n" in shown
    assert shown.count("> | Part") == 51
    assert len(workseal("show", "epic", "--json").json["children"]["nodes"]) == 51
