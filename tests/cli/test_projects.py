"""What `workseal.toml` means for every command, and for a teammate who joins."""

import pytest
from support.repositories import CALC, Folder

from workseal.client.home import Home, Joined


def acting(workseal, *arguments):
    """The name of the actor that a command acts as or for, and its workspace."""
    found = workseal("whoami", "--json", *arguments).json
    actor = found["actor"]
    if actor["actsForId"]:
        everyone = workseal("actor", "list", "--json", *arguments).json
        actor = next(each for each in everyone if each["id"] == actor["actsForId"])
    return actor["name"], found["url"].rpartition("/")[2]


def test_a_program_is_the_agent_a_person_the_operator_and_flags_and_variables_win(
    set_up, workseal, at_a_terminal, owner, monkeypatch
):
    here, other = set_up.path.name, owner.address.workspace

    assert acting(workseal) == ("agent", here)
    assert acting(workseal, "--as", "reviewer") == ("reviewer", here)
    with at_a_terminal():
        assert acting(workseal) == ("operator", here)
        assert acting(workseal, "--workspace", other) == ("operator", other)
        assert f"* {here}  as operator" in workseal("workspace", "list").out
        monkeypatch.setenv("WORKSEAL_URL", owner.address.url)
        assert acting(workseal) == ("operator", other)
        monkeypatch.setenv("WORKSEAL_URL", f"{owner.address.server}/graphql")
        assert acting(workseal) == ("operator", here)


def test_a_program_gets_nothing_of_the_operators_or_the_runners(
    set_up, workseal, state_of, connect
):
    workseal("add", "Work", "--id", "a")
    workseal("claim", "a")
    before = state_of(set_up.path.name)

    for line in (
        "actor add second",
        "invite mole",
        "waive a -m Moot",
        "config workseal.yaml",
        "workspace create new",
        "cypher --saved rework",
        "neo4j",
        "check --no-sandbox",
        "land --no-sandbox",
        "review a --approve -m Fine --as nobody",
    ):
        refusal = workseal(*line.split(), status=None)
        assert refusal.status in (1, 2), line
        assert "actor add" not in refusal.err
    token = workseal("token").out.strip()

    assert connect(token=token, workspace=set_up.path.name).viewer().name == "agent"
    assert state_of(set_up.path.name) == before


def test_a_worktree_without_the_file_finds_it_and_a_repository_inside_does_not(
    repository, workseal, tmp_path, monkeypatch
):
    folder = repository()
    workseal("init")
    folder.git("worktree", "add", "-q", str(tmp_path / "linked"))

    monkeypatch.chdir(tmp_path / "linked" / "tests")
    assert acting(workseal) == ("agent", folder.path.name)
    monkeypatch.chdir(Folder.made(folder.path / "vendored").path)
    assert "--as NAME" in workseal("add", "Lost", status=2).err


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffworkspace = "NAME"\r\n',
        "# Ours\n\n  Workspace='NAME'  # The shop\n",
        'workspace = " NAME "',
    ],
)
def test_the_file_as_people_save_it(set_up, workseal, text):
    (set_up.path / "workseal.toml").write_bytes(text.replace("NAME", set_up.path.name).encode())

    assert acting(workseal) == ("agent", set_up.path.name)


def test_a_broken_file_is_named_and_nothing_goes_to_another_workspace(set_up, workseal, state_of):
    path, before = set_up.path / "workseal.toml", state_of("default")
    for content, why in {
        b"": "needs a line such as",
        b"workspace = shop": "line 1",
        b'workspace = "my/shop"': "letters, digits",
        b"workspace = 3": "text in quotes",
        b'worksapce = "shop"': "unknown key 'worksapce'",
        b'workspace = "a"\nWORKSPACE = "b"': "twice",
        b'workspace = "a"\nurl = "example.org"': "not a server's address",
        b'workspace = "a"\nworkflow = "../w.yaml"': "inside the project",
        b'workspace = "a"\nworkflow = "\\u0000.yaml"': "inside the project",
        'workspace = "a"'.encode("utf-16"): "UTF-8",
    }.items():
        path.write_bytes(content)
        for line in (["add", "Lost", "--as", "operator"], ["init", "--yes"]):
            refusal = workseal(*line, status=1).err
            assert (str(path) in refusal, why in refusal) == (True, True), refusal
        assert path.read_bytes() == content
    assert state_of("default") == before


def test_init_neither_sends_nor_writes_a_workflow_that_is_not_the_repositorys(
    repository, workseal, tmp_path
):
    folder, outside = repository({".gitignore": ".env"}), tmp_path / "outside"
    outside.mkdir()
    for secret in (outside / "secret.yaml", folder.path / ".env"):
        secret.write_text("password: hunter2")
    (folder.path / "linked").symlink_to(outside)
    (folder.path / "linked.yaml").symlink_to(outside / "secret.yaml")

    for path, why in {
        "linked.yaml": "leads out of the repository",
        "linked/new.yaml": "leads out of the repository",
        ".git/new.yaml": "git's own files",
        ".env": "not a .yaml",
    }.items():
        folder.write({"workseal.toml": f'workspace = "{folder.path.name}"\nworkflow = "{path}"'})
        assert why in workseal("init", "--yes", status=1).err

    assert not list(tmp_path.rglob("new.yaml"))
    assert "no workspace" in workseal("list", "--as", "operator", status=1).err


def test_init_in_a_clone_says_that_its_workspace_is_not_the_teams(repository, workseal):
    repository()
    assert "workseal join" not in workseal("init", "--yes").out
    clone = repository()
    clone.commit({"workseal.toml": f'workspace = "{clone.path.name}"'})

    assert "`workseal join CODE`" in workseal("init", "--yes").out


def test_a_second_home_joins_and_works_from_its_own_clone(
    set_up, workseal, at_a_terminal, tmp_path, monkeypatch
):
    name, shared = set_up.path.name, str(tmp_path / "shared.git")
    workflow = (set_up.path / "workseal.yaml").read_text().replace("# remote:", "remote:")
    set_up.commit({"workseal.yaml": workflow})
    set_up.git("clone", "-q", "--bare", ".", shared)
    set_up.git("clone", "-q", shared, str(tmp_path / "clone"))
    with at_a_terminal():
        workseal("init", "--yes")
        code = workseal("invite", "alice", "--runner", "--json").json["code"]
    clone = Folder(tmp_path / "clone")
    monkeypatch.chdir(clone.path)
    monkeypatch.setenv("WORKSEAL_HOME", str(tmp_path / "alice"))
    assert "`workseal join CODE`" in workseal("ready", status=1).err

    assert "agent is alice-agent" in workseal("join", code).out

    assert acting(workseal) == ("alice-agent", name)
    with at_a_terminal():
        assert acting(workseal) == ("alice", name)
        assert "Only an owner" in workseal("init", "--yes").out
    workseal("add", "Hers", "--id", "a")
    workseal("claim", "a")
    clone.git("switch", "-q", "-c", "a")
    clone.commit({"hers.py": CALC})
    workseal("submit", "a")
    workseal("check")
    workseal("review", "a", "--approve", "--commit", "HEAD", "-m", "Good", "--as", "reviewer")
    workseal("land")
    assert Folder(tmp_path / "shared.git").git("show", "main:hers.py") == CALC.strip()
    assert not (tmp_path / "alice" / "keys" / "operator.jwk").exists()
    clone.write({"workseal.toml": None})
    assert "is gone" in workseal("init", "--yes", "--workspace", "looser", status=1).err

    monkeypatch.setenv("WORKSEAL_HOME", str(tmp_path / "third"))
    assert "was already used" in workseal("join", code, status=1).err
    assert "not a whole invitation" in workseal("join", code[:40], status=1).err


def test_joining_does_not_take_over_the_name_of_another_workspace(
    set_up, workseal, home, state_of, tmp_path, monkeypatch
):
    name = set_up.path.name
    code = workseal("invite", "alice", "--as", "operator", "--json").json["code"]
    before, elsewhere = state_of(name), Joined("https://work.example.org", "alice")
    (other := Home(tmp_path / "other")).save_joined(name, elsewhere)

    assert f"already uses a workspace {name}" in workseal("join", code, status=1).err
    monkeypatch.setenv("WORKSEAL_HOME", str(other.path))
    assert elsewhere.url in workseal("join", code, status=1).err
    assert (state_of(name), home.joined(name), other.joined(name)) == (before, None, elsewhere)

    workseal("join", code, "--replace")
    assert other.joined(name).url == home.url()
