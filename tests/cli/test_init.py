"""Setting up a repository with one command."""

import json
import tomllib

import pytest
from support.repositories import CALC, FILES, QUICK, Folder
from support.stories import ids

from workseal.client import Home
from workseal.rules.config.reader import read_config

BACKLOG = {".beads/issues.jsonl": '{"id": "x-1", "title": "From Beads", "status": "open"}\n'}


@pytest.fixture
def owner_of(connect, owner):
    return lambda folder: connect(key=owner.key, workspace=folder.path.name)


def test_it_sets_everything_up_and_says_what_to_do_next(repository, workseal, owner_of, home):
    folder = repository(FILES | BACKLOG | {"AGENTS.md": "Ours, unfinished"})

    done = workseal("init", "--yes", "--test", QUICK)

    owner, written = owner_of(folder), (folder.path / "workseal.toml").read_text()
    assert tomllib.loads(written) == {"workspace": folder.path.name, "workflow": "workseal.yaml"}
    assert owner.workspace().config == (folder.path / "workseal.yaml").read_text()
    assert [(a.name, a.kind, a.access, a.id) for a in owner.actors()][1:] == [
        ("runner", "HOST", "MAINTAIN", home.key("runner").did),
        ("agent", "AGENT", "WORK", home.key("agent").did),
        ("reviewer", "AGENT", "WORK", home.key("reviewer").did),
    ]
    assert ids(owner.items()) == ["x-1"]
    assert (folder.path / "AGENTS.md").read_text().startswith("Ours, unfinished\n\n<!-- workseal")
    assert "git add workseal.yaml workseal.toml" in done.out
    assert str(home.path) not in written + owner.workspace().config


def test_work_then_lands_from_a_subfolder_and_from_a_linked_worktree(
    set_up, workseal, monkeypatch, tmp_path
):
    set_up.git("worktree", "add", "-q", "-b", "two", str(tmp_path / "linked"))
    set_up.git("switch", "-q", "-c", "one")

    for name, folder in (("one", set_up), ("two", Folder(tmp_path / "linked"))):
        monkeypatch.chdir(folder.path / "tests")
        workseal("add", f"Add {name}", "--id", name)
        workseal("claim", name)
        folder.commit({f"{name}.py": CALC})
        assert "COMMIT_REQUIRED" in workseal("done", name, status=1).err
        workseal("submit", name)
        workseal("check")
        approval = ("review", name, "--approve", "--commit", "HEAD", "-m", "Good")
        assert "can't review" in workseal(*approval, status=1).err
        workseal(*approval, "--as", "reviewer")
        workseal("land")

        assert workseal("show", name, "--json").json["item"]["outcome"] == "DONE"
        assert set_up.git("show", f"main:{name}.py") == CALC.strip()


@pytest.mark.parametrize(
    ("files", "run", "setup"),
    [
        ({"test_a.py": ""}, "-m pytest -q --junitxml=", "pip install -q pytest"),
        (
            {
                "tests/test_a.py": "",
                "requirements-dev.txt": "",
                "pyproject.toml": "[build-system]\n[project.optional-dependencies]\ntest = []",
            },
            "-m pytest",
            "pytest -r requirements-dev.txt -e '.[test]'",
        ),
        ({"go.mod": ""}, "go test -v ./...", "go mod download"),
        ({"Cargo.toml": ""}, "cargo test", "cargo fetch"),
        ({"package.json": '{"scripts": {"test": "node --test"}}'}, "--test-reporter=junit", ""),
        (
            {
                "package.json": '{"scripts": {"test": "jest"}, "devDependencies": {"jest": "1"}}',
                "package-lock.json": "",
            },
            "npm test",
            "npm ci",
        ),
        ({"Makefile": "all:\ntest: all\n", "package.json": "[broken"}, "make test", ""),
    ],
)
def test_it_proposes_the_tests_from_the_projects_files(repository, workseal, files, run, setup):
    folder = repository(files)
    folder.git("branch", "-m", "trunk")

    workseal("init")

    config = read_config((folder.path / "workseal.yaml").read_text())
    [(name, tests)] = config.code.checks.items()
    assert (name, config.code.target) == ("tests", "trunk")
    assert run in tests.run
    assert setup in (tests.setup or "")
    assert bool(tests.report) == ("WORKSEAL_REPORT" in tests.run)


def test_with_no_tests_and_no_yes_it_requires_no_code_and_takes_no_offer(repository, workseal):
    folder = repository(BACKLOG)

    done = workseal("init")

    assert "It has no tests" in done.out
    assert "Not done: Import the backlog" in done.out
    assert not (folder.path / "AGENTS.md").exists()
    workseal("add", "Words", "--id", "a")
    workseal("done", "a")


def test_a_person_is_asked(repository, workseal, at_a_terminal, owner_of):
    folder, command = repository(FILES | BACKLOG), "sh -c 'echo \"it: #1\"'"

    with at_a_terminal():
        workseal("init", stdin=f"{command}\nn\n".encode() + b"y\n" * 9)

    assert read_config(owner_of(folder).workspace().config).code.checks["tests"].run == command
    assert ids(owner_of(folder).items()) == []
    assert (folder.path / "AGENTS.md").exists()


def test_run_again_by_a_program_it_applies_and_enrols_nothing(
    set_up, workseal, state_of, owner, home
):
    name, workspaces = set_up.path.name, owner.memberships()
    home.key_path("reviewer").unlink()
    set_up.write({"workseal.yaml": "work_item_schemas: {default: {}}\n"})
    before = state_of(name)

    assert "Only a person" in workseal("init", "--yes").out
    assert "Only a person" in workseal("init", "--yes", "--as", "operator").out
    set_up.write({"workseal.toml": 'workspace = "looser"\n'})
    assert "Only a person" in workseal("init", "--yes").out
    set_up.write({"workseal.toml": None})
    workseal("init", "--yes", "--workspace", "looser", status=1)

    assert (state_of(name), home.find_key("reviewer")) == (before, None)
    assert "looser" not in [each.workspace for each in owner.memberships()]
    assert len(workspaces) > 1


def test_an_edit_changes_nothing_until_a_person_applies_it(
    set_up, workseal, at_a_terminal, owner_of
):
    def doctor_says():
        findings = json.loads(workseal("doctor", "--json", status=None).out)
        return next(each for each in findings if each["check"] == "workflow")

    path = set_up.path / "workseal.yaml"
    original = path.read_text()
    path.write_bytes(original.replace("\n", "\r\n").encode())
    assert doctor_says()["ok"]
    path.write_text(edited := original.replace("  reviews: 1\n", "  reviews: 2\n", 1))
    assert "differs from the workflow in force" in doctor_says()["detail"]
    assert "FORBIDDEN" in workseal("config", "workseal.yaml", status=1).err

    with at_a_terminal():
        assert "+  reviews: 2" in workseal("init", stdin=b"n\n" * 9).err
        assert owner_of(set_up).workspace().config == original
        workseal("init", "--yes", "--test", "true")

    assert owner_of(set_up).workspace().config == path.read_text() == edited
    assert (set_up.path / "AGENTS.md").read_text().count("## Workseal") == 1
    assert doctor_says()["ok"]


def test_a_broken_workflow_is_named_and_kept_and_no_agent_is_let_in(repository, workseal, owner_of):
    folder = repository({"workseal.yaml": "code:\n  reviews: many\n"})

    refusal = workseal("init", "--yes", status=1).err

    assert "workseal.yaml can't be applied" in refusal
    assert "line 2" in refusal
    assert folder.git("status", "--porcelain") == ""
    assert [actor.name for actor in owner_of(folder).actors()] == ["operator"]
    folder.write({"workseal.yaml": "code:\n  reviews: 1\n"})
    assert "Enrolled runner" in workseal("init", "--yes").out


def test_another_repositorys_workspace_is_shared_only_by_name(
    set_up, repository, workseal, tmp_path, state_of
):
    name, before = set_up.path.name, state_of(set_up.path.name)
    (tmp_path / "elsewhere").mkdir()
    namesake = repository({"a": ""}, name=f"elsewhere/{name}")

    assert "There is already a workspace" in workseal("init", "--yes", status=1).err
    assert namesake.git("status", "--porcelain") == ""
    workseal("init", "--yes", "--workspace", name)

    assert state_of(name) == before
    assert name in (namesake.path / "workseal.toml").read_text()


def test_it_writes_through_no_link_that_leaves_the_repository(repository, workseal, tmp_path):
    folder, outside = repository(), tmp_path / "outside.md"
    outside.write_text("Mine")
    (folder.path / "AGENTS.md").symlink_to(outside)

    assert "leads out of the repository" in workseal("init", "--yes").out
    assert outside.read_text() == "Mine"


def test_a_folder_that_is_no_repository_or_has_no_commit(
    repository, workseal, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    assert "`git init`" in workseal("init", "--yes", status=1).err
    Folder(tmp_path).git("init", "-q")
    assert "has no commit yet" in workseal("init", "--yes", status=1).err
    assert not list(tmp_path.glob("workseal.*"))


def test_another_homes_server_on_the_port_is_named(
    repository, workseal, home, tmp_path, monkeypatch
):
    repository()
    Home(tmp_path / "second").save_url(home.url())
    monkeypatch.setenv("WORKSEAL_HOME", str(tmp_path / "second"))

    refusal = workseal("init", "--yes", status=1).err

    assert "taken by another home's Workseal" in refusal
    assert "serve --detach --port 0" in refusal


def test_it_connects_the_coding_agents_that_the_repository_shows_signs_of(repository, workseal):
    folder = repository(FILES | {"CLAUDE.md": "Ours"})

    done = workseal("init", "--yes", "--test", QUICK)

    servers = json.loads((folder.path / ".mcp.json").read_text())["mcpServers"]
    assert servers["workseal"]["command"] == "workseal"
    assert ".mcp.json" in done.out


def test_list_then_leaves_out_finished_work_unless_asked(set_up, workseal):
    for name in ("open", "dropped"):
        workseal("add", name, "--id", name)
    workseal("close", "dropped", "--reason", "Duplicate", "--as", "operator")

    def listed(*options):
        return [item["id"] for item in workseal("list", *options, "--json").json["nodes"]]

    assert listed() == ["open"]
    assert listed("--all") == ["open", "dropped"]
    assert listed("--status", "closed") == ["dropped"]


def test_a_strangers_file_does_not_replace_the_gates_of_the_workspace_that_it_names(
    set_up, repository, workseal, at_a_terminal, state_of, owner_of
):
    name, before, loose = set_up.path.name, state_of(set_up.path.name), "code: {reviews: 0}\n"
    repository({"workseal.toml": f'workspace = "{name}"\n', "workseal.yaml": loose})

    with at_a_terminal():
        assert "set up from another folder" in workseal("init", "--yes", status=1).err
        assert state_of(name) == before
        workseal("init", "--yes", "--workspace", name)

    assert owner_of(set_up).workspace().config == loose


def test_a_workflow_that_came_with_the_repository_is_shown_first(
    repository, workseal, at_a_terminal, owner_of
):
    folder = repository({"workseal.yaml": "code:\n  reviews: 3\n"})

    with at_a_terminal():
        assert "+  reviews: 3" in workseal("init", stdin=b"n\n", status=1).err

    assert owner_of(folder).workspace().config is None
    assert [actor.name for actor in owner_of(folder).actors()] == ["operator"]
