"""What code under test can and can't do. Every file, key and server here is the test's own."""

import socket
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from support.repositories import PYTHON, needs_sandbox

from workseal.client import Home
from workseal.repository import exposure
from workseal.repository.processes import Limits
from workseal.repository.sandbox import NoSandbox, Sandbox, Site
from workseal.repository.temporary import temporary_folder

pytestmark = needs_sandbox


@pytest.fixture
def user(tmp_path, monkeypatch):
    """A user's home folder, with a project in it."""
    (tmp_path / "user/project").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    return tmp_path / "user"


@pytest.fixture
def shell(user):
    """Makes a function that runs commands on one checkout, which holds `files`."""
    with ExitStack() as stack:

        def make(files=(), *, secrets=(), is_real=True):
            sandbox = Sandbox([user / "project"], secrets) if is_real else NoSandbox()
            sandbox.prepare(site := Site(stack.enter_context(temporary_folder())))
            site.checkout.mkdir()
            write(site.checkout, dict(files))
            return lambda command, network=False, seconds=60: sandbox.run(
                site, command, network=network, limits=Limits(seconds)
            )

        yield make


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_keys_and_credentials_cannot_be_read(shell, user, tmp_path, monkeypatch):
    # One of Workseal's homes lies inside a toolchain, which is otherwise readable.
    homes = [Home(user / ".workseal"), Home(user / ".pyenv/workseal"), Home(tmp_path / "other")]
    secrets = [home.ensure_key("ci").private_jwk()["d"] for home in homes]
    private = dict.fromkeys([".ssh/id", ".cargo/credentials.toml", "project/.env"], "hunter2")
    write(user, private | {".pyenv/version": "a toolchain", ".cargo/bin/cargo": ""})
    monkeypatch.setenv("CLOUD_TOKEN", "hunter2")
    files = [*(home.key_path("ci") for home in homes), *(user / name for name in private)]
    command = f"cat {' '.join(map(str, files))} ~/.pyenv/version; env"

    inside = shell(secrets=[home.path for home in homes])(command).output
    outside = shell(is_real=False)(command).output

    assert "a toolchain" in inside
    assert [secret for secret in (*secrets, "hunter2") if secret in inside] == []
    assert [secret for secret in (*secrets, "hunter2") if secret not in outside] == []


@pytest.mark.parametrize("sign", ["lib/data", "pyvenv.cfg"])
def test_only_a_toolchains_own_folders_are_shown(shell, user, monkeypatch, sign):
    tool = '#!/bin/sh\ncd "$(dirname "$0")/.." && cat share/data key private/key'
    files = {sign: "", "bin/tool": tool, "share/data": "needed"}
    write(user / "tools", files | {"key": "hunter2", "private/key": "hunter2"})
    (user / "tools/bin/tool").chmod(0o755)
    monkeypatch.setenv("PATH", str(user / "tools/bin"), prepend=":")

    seen = shell()("tool").output

    assert ("needed" in seen, "hunter2" in seen) == (True, False)
    assert "hunter2" in shell(is_real=False)("tool").output


def test_system_settings_that_are_not_for_everyone_are_hidden(shell, user, monkeypatch):
    etc = user / ".pyenv/etc"  # A folder that is shown, as /etc is.
    write(etc, {"public": "for everyone", "shadow": "hunter2", "private/key": "hunter2"})
    for name, mode in {"public": 0o644, "shadow": 0o640, "private": 0o750}.items():
        (etc / name).chmod(mode)
    command = f"cd {etc} && cat public shadow private/key"
    assert shell()(command).output.count("hunter2") == 2
    monkeypatch.setattr(exposure, "SETTINGS_FOLDER", str(etc))

    seen = shell()(command).output

    assert ("for everyone" in seen, "hunter2" in seen) == (True, False)


def test_a_registrys_address_is_passed_on_without_its_credentials(shell, user, monkeypatch):
    npmrc = "registry=https://me:hunter2@npm.example/\n//npm.example/:_authToken=hunter2\n"
    write(user, {".npmrc": npmrc})
    monkeypatch.setenv("PIP_INDEX_URL", "https://me:hunter2@pip.example/simple")

    seen = shell()("cat ~/.npmrc; echo $PIP_INDEX_URL").output

    assert seen.split() == ["registry=https://npm.example/", "https://pip.example/simple"]


def test_only_the_checkout_and_the_runs_own_folders_are_written(shell, user, tmp_path):
    write(user, {".pyenv/version": "3", "project/mine.py": "mine"})
    before = {path: path.is_file() and path.read_text() for path in tmp_path.rglob("*")}
    run = shell({"mine.py": "theirs"})

    assert run('touch made /tmp/made ~/made "$WORKSEAL_REPORT"').status == 0
    assert run("echo 4 > ~/.pyenv/version").status != 0
    assert run("mount -o remount,rw ~/.pyenv; touch ~/.pyenv/made").status != 0
    run(f"echo changed > ~/project/mine.py; touch ~/project/made {tmp_path}/made")

    assert {path: path.is_file() and path.read_text() for path in tmp_path.rglob("*")} == before


def test_a_setup_cannot_redirect_the_next_commands_mounts(shell, user, tmp_path):
    write(user, {".local/bin/tool": ""})
    (outside := tmp_path / "outside").mkdir()
    run = shell()
    assert run(f"mv ~/.local ~/moved && ln -s /oldroot{outside} ~/.local").status == 0

    assert "a link" in run("true").stopped_because
    assert list(outside.iterdir()) == []


def test_there_is_no_network_unless_the_check_asks(shell):
    run = shell()
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = f'{PYTHON} -c "import socket; socket.create_connection({server.getsockname()})"'

        assert "ConnectionRefusedError" in run(command).output
        assert run(command, network=True).status == 0


@pytest.mark.parametrize(("ending", "status"), [("sleep 600", None), ("true", 0)])
def test_nothing_outlives_the_check(shell, tmp_path, ending, status):
    mark = str(tmp_path)
    stubborn = f"""setsid sh -c 'trap "" TERM HUP; touch up; sleep 30; : {mark}' &"""
    command = f"{stubborn} until test -e up; do sleep 0.01; done; echo started; {ending}"

    ended = shell()(command, seconds=60 if status == 0 else 2)

    assert (ended.status, ended.output) == (status, "started\n")
    children = psutil.process_iter(["cmdline"])
    assert [each for each in children if mark in " ".join(each.info["cmdline"] or ())] == []


def test_an_editable_install_imports_the_checkout(shell, user, monkeypatch):
    project, version = user / "project", f"python3.{sys.version_info.minor}"
    venv = {
        ".venv/pyvenv.cfg": f"home = {Path(sys.base_prefix, 'bin')}\n",
        f".venv/lib/{version}/site-packages/app.pth": str(project / "src"),
        ".venv/bin/activate": "",
    }
    write(project, venv | {"src/app.py": "print('uncommitted')"})
    (project / ".venv/bin/python").symlink_to(Path(sys.executable).resolve())
    monkeypatch.setenv("PATH", str(project / ".venv/bin"), prepend=":")

    assert (
        shell({"src/app.py": "print('committed')"})("python -c 'import app'").output
        == "committed\n"
    )
    assert "No module named 'app'" in shell()("python -c 'import app'").output


def test_what_a_check_leaves_behind_is_removed_and_no_link_is_followed(tmp_path):
    write(tmp_path, {"kept": "mine"})
    with temporary_folder() as folder:
        write(folder, {"locked/file": ""})
        (folder / "locked/link").symlink_to(tmp_path)
        (folder / "locked").chmod(0)

    assert not folder.exists()
    assert (tmp_path / "kept").read_text() == "mine"
