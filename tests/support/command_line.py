"""Fixtures that run the command line against the test's workspace."""

import io
import json
import sys
from dataclasses import dataclass

import click
import pytest

from workseal.cli.main import main
from workseal.cli.main import workseal as command_line
from workseal.client import Home
from workseal.client.programs import AGENT_VARIABLES


def every_command(group=command_line, path=()):
    """Each command that runs, by its words, such as `gate add`."""
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from every_command(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def home(owner, tmp_path, monkeypatch):
    """A home as `serve` leaves it, and an environment that names it and the test's workspace."""
    home = Home(tmp_path / "home")
    home.save_url(owner.address.server)
    home.key_path("operator").parent.mkdir()
    home.key_path("operator").write_text(json.dumps(owner.key.private_jwk()))
    monkeypatch.delenv("WORKSEAL_URL", raising=False)
    for variable in AGENT_VARIABLES:
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("WORKSEAL_HOME", str(home.path))
    monkeypatch.setenv("WORKSEAL_WORKSPACE", owner.address.workspace)
    monkeypatch.setenv("WORKSEAL_ACTOR", "operator")
    monkeypatch.setenv("WORKSEAL_EMBEDDING_MODEL", "off")
    return home


@pytest.fixture
def workseal(home, monkeypatch, capsys):
    """Runs a command in this process, which is quick, and where a traceback fails the test."""

    def run(*arguments, status=0, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["workseal", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as exited:
            main()
        outcome = Outcome(exited.value.code, *capsys.readouterr())
        assert status in (None, outcome.status), outcome
        return outcome

    return run
