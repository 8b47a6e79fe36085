"""Reading the repository against the graph: `verify --repo`, `trace`, `impact` and inboxes."""


def land(project, *names):
    project.ready({name: {name: "text\n"} for name in names})
    project.land()


def test_a_commit_that_no_landing_made_is_named_until_a_person_endorses_it(project):
    assert "Nothing has landed" in project.verify().out
    project.main.commit({"before": ""})
    land(project, "a")
    stray = project.main.commit({"sneaked": ""}, "Land b\n\nWorkseal-Item: b")
    land(project, "c")

    assert f"{stray}: no landing made it" in project.verify(status=1).err

    endorse = ("endorse", "--commit", stray[:10], "--reason", "My own fix")
    assert "FORBIDDEN" in project.run("dev", *endorse, status=1).err
    project.run("pat", *endorse)
    assert "3 commits since" in project.verify().out


def test_an_export_is_checked_against_a_repository_offline(project, monkeypatch):
    land(project, "a")
    project.run("operator", "export", file := project.root / "export.jsonl")
    monkeypatch.setenv("WORKSEAL_URL", "not an address")

    verified = project.run("operator", "verify", file, "--repo", ".", "--json").json
    stray = project.main.commit({"sneaked": ""})

    assert verified["repository"] == {"target": "main", "commits": 1}
    assert stray in project.run("operator", "verify", file, "--repo", ".", status=1).err


def test_a_target_that_was_cut_back_to_an_untested_merge_fails(project):
    land(project, "a", "b")
    tip = project.main.at("main")
    project.main.git("reset", "-q", "--hard", "main^")

    said = project.verify(status=1).err

    landing = project.submission("a").landing_id
    assert f"{tip}: {landing} landed it, and the branch has lost it" in said
    assert f"{project.main.at('main')}: it is only a part of {landing}" in said


def test_a_line_is_traced_from_an_earlier_commit_of_its_submission(project):
    first = project.start("a", {"poem": "one\n"})
    project.work.commit({"poem": "one\ntwo\n"})
    project.run("dev", "submit", "a")
    project.check()
    project.approve("a")
    project.land()
    land(project, "later")
    project.main.write({"poem": "zero\none\ntwo\n"})

    traced = project.run("critic", "trace", "poem:2", "--json").json

    assert (traced["commit"], [each["itemId"] for each in traced["submissions"]]) == (first, ["a"])
    assert "not committed yet" in project.run("critic", "trace", "poem:1", status=1).err
    assert "only 3 lines" in project.run("critic", "trace", "poem:9", status=1).err
    assert "names no commit" in project.run("critic", "trace", "nothing", status=1).err


def test_impact_lists_the_landed_commits_and_files_that_rest_on_an_approval(project):
    land(project, "a")

    printed = project.run("operator", "impact", "critic", "--since", "1").out

    assert f"Landed commits: 1\n  {project.main.at('main')}\nFiles: 1\n  > | a\n" in printed


def test_an_inbox_note_says_how_far_its_branch_has_moved(project):
    project.owner.create_items([{"id": name, "title": name} for name in ("from", "to")])
    project.main.commit({"noted": ""})
    project.run("pat", "send", "Mind the cache", "--from", "from", "--to", "to")

    assert "has not moved" in project.run("dev", "inbox", "to").out
    land(project, "a")
    assert "has moved 2 commits since" in project.run("dev", "inbox", "to").out
    project.main.git("reset", "-q", "--hard", "main~2")
    assert "no longer on its branch" in project.run("dev", "inbox", "to").out
