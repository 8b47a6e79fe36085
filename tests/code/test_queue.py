"""The merge queue: stacking, bisecting, conflicts, a red target, and other people's work."""

import os
import random
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support.repositories import BROKEN, CALC, FILES, QUICK, Folder

from workseal.repository.errors import RepositoryError
from workseal.repository.repository import Repository


def file_of(name):
    return {f"{name}.txt": name}


def forbidding(name, other):
    """A change whose new test passes until `other` is merged too."""
    test = f"import os\n\ndef test_{name}():\n    assert not os.path.exists('{other}.txt')\n"
    return file_of(name) | {f"tests/test_{name}.py": test}


def test_up_to_five_are_stacked_and_tested_once(project):
    names = [f"w{number}" for number in range(7)]
    project.ready({name: file_of(name) for name in names})

    landed = project.land()

    assert project.main.landed() == names
    assert [len(landing.merge_commits) for landing in project.owner.landings()] == [5, 2]
    assert landed.err.count("Running the check `tests`") == 3  # The target, and two tips.
    project.verify()


def test_one_bad_in_ten_takes_fewer_runs_than_one_at_a_time(project):
    names = [f"w{number}" for number in range(10)]
    project.ready({name: file_of(name) for name in names})
    project.main.commit(forbidding("guard", "w2"))

    landed = project.land(status=1)

    assert project.main.landed() == [name for name in names if name != "w2"]
    # Twice each for the first five and for w2 alone. Once each for the target, the two before w2,
    # the two after it and the last five.
    assert landed.err.count("Running the check `tests`") == 8


def test_only_the_items_that_are_named_land(project):
    project.ready({"a": file_of("a"), "b": file_of("b")})
    project.submit("c", file_of("c"))

    project.land("b")
    assert project.main.landed() == ["b"]

    assert [(each["itemId"], each["status"]) for each in project.land("--json").json] == [
        ("a", "LANDED"),
        ("c", "WAITING"),
    ]


def test_of_two_that_fail_only_together_the_later_is_returned(project):
    project.ready(
        {"a": forbidding("a", "c"), "b": file_of("b"), "c": file_of("c"), "d": file_of("d")}
    )

    project.land(status=1)

    assert (project.main.landed(), project.state("c")) == (["a", "b", "d"], "WORK")
    assert project.submission("c").return_reason == "FAILED_ON_TARGET"
    assert "test_a.test_a" in project.run("dev", "brief", "c").out


def test_a_conflict_returns_the_item_and_names_the_files(project):
    name = "-odd name\n.txt"
    project.ready({"a": {name: "one"}, "b": {name: "two"}, "c": file_of("c")})

    project.land(status=1)

    returned = project.submission("b")
    assert (returned.return_reason, returned.conflict_files) == ("CONFLICT", (name,))
    assert project.main.landed() == ["a", "c"]
    project.work.git("cat-file", "-e", f"refs/workseal/submissions/{returned.commit}")


def test_a_conflict_with_one_that_does_not_land_is_no_conflict(project):
    project.ready({"bad": file_of("bad") | {"same": "one"}, "good": {"same": "two"}})
    project.main.commit(forbidding("guard", "bad"))

    project.land(status=1)

    assert (project.main.landed(), project.state("bad")) == (["good"], "WORK")


def test_a_red_target_blames_nobody_and_its_mend_lands(project):
    project.ready({"a": file_of("a"), "b": file_of("b")})
    red = project.main.commit({"calc.py": BROKEN})

    assert project.land(status=1).out.count("main itself fails the check `tests`") == 1
    assert (project.state("a"), project.state("b"), project.main.at("main")) == (
        "REVIEW",
        "REVIEW",
        red,
    )

    project.ready({f"c{number}": file_of(f"c{number}") for number in range(3)}, base=f"{red}^")
    project.ready({"mend": {"calc.py": CALC}})
    project.land()

    assert project.main.landed() == ["mend", "a", "b", "c0", "c1", "c2"]


def test_a_test_that_passes_at_its_second_try_is_recorded_as_flaky(project):
    answers = []

    class Dice(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(answers.pop() if answers else 200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Dice) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            test = f"""import http.client
def test_luck():
    connection = http.client.HTTPConnection("127.0.0.1", {server.server_port})
    connection.request("GET", "/")
    assert connection.getresponse().status == 200
"""
            project.configure(QUICK, check={"network": True})
            project.ready({"a": {"tests/test_luck.py": test}})
            answers.append(500)
            project.land()
        finally:
            server.shutdown()

    assert [each.flaky_tests for each in project.owner.landings()] == [("test_luck.test_luck",)]


@pytest.mark.parametrize("name", ["calc.py", "new.py", "new.log"])
def test_uncommitted_work_is_never_touched(project, name):
    project.start("a", {"calc.py": f"{CALC}# More\n", "new.py": "", "new.log": "theirs"})
    project.work.git("add", "-f", "new.log")
    project.work.git("commit", "-q", "-m", "And a file that is ignored")
    project.run("dev", "submit", "a")
    project.check()
    project.approve("a")
    project.main.git("config", "merge.autoStash", "true")
    project.main.write({name: "mine", "notes.txt": "also mine"})

    assert name in project.land(status=1).err

    assert (project.main.path / name).read_text() == "mine"
    assert (project.main.landed(), project.state("a")) == ([], "REVIEW")
    project.main.write({name: CALC if name == "calc.py" else None})
    project.land()
    assert (project.main.path / "notes.txt").read_text() == "also mine"
    project.verify()


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        ("rebase -q -i HEAD^", "rebase --abort"),
        ("bisect start HEAD HEAD~2", "bisect reset"),
    ],
)
@pytest.mark.parametrize("where", ["main", "work"])
def test_a_target_is_not_moved_during_a_rebase_or_a_bisection(project, begin, end, where):
    project.ready({"a": file_of("a")})
    project.main.commit(file_of("one"))
    before, folder = project.main.commit(file_of("two")), getattr(project, where)
    project.main.git("switch", "-q", "--detach")
    folder.git("switch", "-q", "main")
    folder.git("-c", "sequence.editor=echo break >", *begin.split())

    assert f"`git {begin.split()[0]}` is in progress on main" in project.land(status=1).err
    with pytest.raises(RepositoryError, match="is in progress"):
        Repository(folder.path).move_branch("main", before, project.submission("a").commit)

    assert (project.main.at("main"), project.state("a")) == (before, "REVIEW")
    folder.git(*end.split())
    project.land()
    assert project.main.landed() == ["a"]


def test_a_target_that_is_not_checked_out_moves_and_no_folder_changes(project):
    project.ready({"a": file_of("a")})
    project.main.git("switch", "-q", "-c", "elsewhere")

    project.land()

    assert project.main.landed() == ["a"]
    assert not (project.main.path / "a.txt").exists()


@pytest.mark.parametrize("where", ["checked out", "branch", "remote"])
def test_a_push_that_comes_while_the_tip_is_tested_is_kept(project, monkeypatch, where):
    target = project.add_remote() if where == "remote" else project.main
    project.ready({"a": file_of("a")})
    theirs = project.work.commit({"a.txt": None} | file_of("theirs"))
    theirs = project.work.git("commit-tree", "-p", "main", "-m", "Theirs", f"{theirs}^{{tree}}")
    if where == "branch":
        project.main.git("switch", "-q", "--detach")
    pushes = {
        "checked out": lambda: project.main.git("merge", "-q", "--ff-only", theirs),
        "branch": lambda: project.main.git("branch", "-f", "main", theirs),
        "remote": lambda: project.work.git("push", "-q", "origin", f"{theirs}:refs/heads/main"),
    }
    waiting, move = [pushes[where]], Repository.move_target
    monkeypatch.setattr(
        Repository, "move_target", lambda *a: (waiting and waiting.pop()(), move(*a))
    )

    project.land()

    assert (target.landed(), target.at("main^")) == (["a"], theirs)
    assert [landing.state for landing in project.owner.landings()] == ["ABANDONED", "FINISHED"]


def test_work_lands_through_a_remote(project):
    origin = project.add_remote()
    commit = project.submit("a", file_of("a"))
    assert origin.at(f"refs/workseal/submissions/{commit}") == commit
    project.check()
    project.approve("a")

    project.land()

    assert (origin.landed(), origin.at("main^2")) == (["a"], commit)
    assert (project.main.path / "a.txt").exists()
    project.verify()


def test_a_remote_that_refuses_leaves_the_item_ready(project):
    origin = project.add_remote()
    project.ready({"a": file_of("a")})
    origin.write({"hooks/pre-receive": "#!/bin/sh\necho The branch is frozen >&2\nexit 1\n"})
    (origin.path / "hooks/pre-receive").chmod(0o755)

    assert "The branch is frozen" in project.land(status=1).err
    assert (origin.landed(), project.obstacles("a")) == ([], [])


def test_one_lander_works_at_a_time(project, graph_state):
    project.ready({"a": file_of("a")})
    before = graph_state()

    with Repository(project.work.path).sole_lander():
        assert "Another `land`" in project.land(status=1).err

    assert graph_state() == before


def test_a_repository_of_sha256_hashes_works(project):
    project.main = Folder.made(project.root / "new", FILES, "--object-format=sha256")
    project.main.git("worktree", "add", "-q", "--detach", str(project.root / "new-work"))
    project.work = Folder(project.root / "new-work")

    project.ready({"a": forbidding("a", "b")})
    project.land()

    assert len(project.submission("a").merge_commit) == 64
    project.verify()


@pytest.mark.parametrize("seed", [int(os.environ.get("QUEUE_SEED", 1)) + step for step in range(2)])
def test_every_good_submission_lands_and_the_target_is_never_red(project, seed):
    rng = random.Random(seed)
    kinds = ["good"] * 6 + ["bad"] * 2 + ["bad on the target"] * 2 + ["rival"] * 4
    rng.shuffle(kinds)
    names = {f"w{number}": kind for number, kind in enumerate(kinds)}
    rivals = rng.sample([name for name in names if names[name] == "rival"], 4)
    pairs = dict(zip(rivals[::2], rivals[1::2], strict=True))
    for name, kind in names.items():
        files = forbidding(name, pairs[name]) if name in pairs else file_of(name)
        project.submit(name, files | ({"calc.py": BROKEN} if kind == "bad" else {}))
    project.check(status=1)
    for name in (name for name, kind in names.items() if kind != "bad"):
        project.approve(name)
    for name in (name for name, kind in names.items() if kind == "bad on the target"):
        project.main.commit(forbidding(f"no_{name}", name))

    project.land(status=1)

    landed = project.main.landed()
    assert len(landed) == len(set(landed)) == 8
    assert {name for name in names if names[name] == "good"} <= set(landed)
    assert all((one in landed) != (other in landed) for one, other in pairs.items())
    assert {name: project.state(name) for name in names} == {
        name: "DONE" if name in landed else "WORK" for name in names
    }
    moves = project.main.git("reflog", "--format=%H", "main").split()
    assert {landing.tip for landing in project.owner.landings()} <= set(moves)
    for tip in moves:
        project.work.git("checkout", "-q", "--detach", tip)
        report = {"WORKSEAL_REPORT": os.devnull}
        subprocess.run(QUICK, shell=True, cwd=project.work.path, env=report, check=True)
    project.verify()
