"""Repositories for `workseal init`, where no variable says who acts or in which workspace."""

import io
import secrets
import sys
from contextlib import contextmanager

import pytest

from support.repositories import FILES, QUICK, Folder


@pytest.fixture
def repository(workseal, tmp_path, monkeypatch):
    """Makes one, and goes there. Commands are then a program's, since there is no terminal."""
    monkeypatch.delenv("WORKSEAL_WORKSPACE")
    monkeypatch.delenv("WORKSEAL_ACTOR")

    def made(files=FILES, name=None):
        folder = Folder.made(tmp_path / (name or f"shop-{secrets.token_hex(4)}"), files)
        monkeypatch.chdir(folder.path)
        return folder

    return made


@pytest.fixture
def set_up(repository, workseal):
    """A repository after `init`, with what that wrote committed."""
    folder = repository()
    workseal("init", "--yes", "--test", QUICK)
    folder.commit({})
    return folder


@pytest.fixture
def at_a_terminal(monkeypatch):
    """Within it, commands are a person's."""

    class Typed(io.TextIOWrapper):
        def isatty(self):
            return True

    @contextmanager
    def person():
        with monkeypatch.context() as patch:
            patch.setattr(sys.stderr, "isatty", lambda: True)
            patch.setattr(io, "TextIOWrapper", Typed)
            yield

    return person
