"""What `export` may replace, and the head that `verify` remembers."""

import codecs
import io
import os
import sys
from gzip import compress

import pytest
from support import stored
from support.stories import plan

from workseal.cli.main import main


@pytest.fixture
def file(tmp_path):
    (tmp_path / "exports").mkdir()
    return tmp_path / "exports/backup.jsonl"


def exported(client):
    client.export(export := io.BytesIO())
    return export.getvalue()


@pytest.fixture
def put_back(owner, bolt, workspace):
    """Replaces the workspace's whole log with an export's, where the command line can't see."""

    def replace(export):
        stored.remove(bolt, workspace)
        owner.restore(io.BytesIO(export))

    return replace


def test_an_export_replaces_an_empty_file_or_an_earlier_export(workseal, owner, file):
    file.touch()
    (link := file.with_name("latest")).symlink_to(file)
    workseal("export", file)
    plan(owner, "a")

    head = workseal("export", link, "--json").json["head"]

    assert link.is_symlink()
    assert workseal("verify", file, "--json").json["head"] == head


def test_an_export_replaces_nothing_else_unless_told_to(
    workseal, owner, connect, operator_key, new_workspace, put_back, file
):
    earlier = exported(owner)
    plan(owner, "a")
    later = exported(owner)
    put_back(earlier)
    anothers = exported(connect(key=operator_key, workspace=new_workspace()))

    for content in (b"# My thesis\n", anothers, later, earlier + b"My own notes\n"):
        file.write_bytes(content)

        assert "--overwrite" in workseal("export", file, status=1).err
        assert file.read_bytes() == content
        assert list(file.parent.iterdir()) == [file]

        workseal("export", file, "--overwrite")
        workseal("verify", file)


def test_an_export_never_replaces_what_is_no_regular_file(workseal, file):
    os.mkfifo(file)

    assert "not a regular file" in workseal("export", file, "--overwrite", status=1).err

    assert file.is_fifo()


def test_a_dash_is_standard_input_and_never_a_files_name(workseal, owner, workspace):
    plan(owner, "a")

    assert "1 item" in workseal("verify", "-", stdin=exported(owner)).out
    workseal("restore", "-", "--workspace", f"{workspace}-copy", stdin=exported(owner))
    assert "goes to a file" in workseal("export", "-", status=2).err


def test_a_rewritten_log_fails_until_its_head_is_accepted(workseal, owner, put_back):
    earlier = exported(owner)
    plan(owner, "true")
    assert workseal("verify")
    put_back(earlier)
    plan(owner, "forged")

    for _ in range(2):  # A failure doesn't move the head.
        assert "workseal verify --accept-head" in workseal("verify", status=1).err

    workseal("verify", "--accept-head")
    plan(owner, "more")
    assert "still holds" in workseal("verify").out


def test_each_pass_moves_the_head_on(workseal, owner, put_back):
    workseal("verify")
    earlier = exported(owner)
    plan(owner, "a")
    workseal("verify")

    put_back(earlier)

    assert "cut back" in workseal("verify", status=1).err


def test_verifying_a_file_neither_uses_nor_moves_the_head(workseal, owner, put_back, file):
    file.write_bytes(earlier := exported(owner))
    plan(owner, "a")
    workseal("verify")
    put_back(earlier)

    workseal("verify", file)

    assert "--accept-head" in workseal("verify", status=1).err


def test_restoring_resets_the_head(workseal, owner, bolt, workspace, file):
    workseal("export", file)
    plan(owner, "a")
    workseal("verify")
    stored.remove(bolt, workspace)

    workseal("restore", file)

    assert "still holds" in workseal("verify").out


def test_each_workspace_has_its_own_head(workseal, new_workspace):
    workseal("verify")

    assert "No earlier head" in workseal("verify", "--workspace", new_workspace()).out
    assert "still holds" in workseal("verify").out


class Endless(io.RawIOBase):
    """A file with no end, which fails a test that reads far into it."""

    def __init__(self, pattern):
        self.pattern, self.given = pattern, 0

    def readable(self):
        return True

    def readinto(self, buffer):
        self.given += len(buffer)
        assert self.given < 2**20
        buffer[:] = (self.pattern * len(buffer))[: len(buffer)]
        return len(buffer)


@pytest.mark.parametrize("pattern", [b"\0", b"\n", b'{"title": "A backlog"}\n'])
def test_what_is_no_export_is_refused_by_its_first_line(
    home, owner, refuses, monkeypatch, capsys, pattern
):
    with refuses("INVALID", saying="not a Workseal export"):
        owner.restore(io.BufferedReader(Endless(pattern)))

    monkeypatch.setattr(sys, "argv", ["workseal", "restore", "-"])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Endless(pattern))))
    with pytest.raises(SystemExit):
        main()
    assert "not a Workseal export" in capsys.readouterr().err


def test_an_export_that_was_saved_in_another_way_is_read_or_told_why(workseal, owner):
    export = exported(owner)

    workseal("verify", "-", stdin=b"\n" + codecs.BOM_UTF8 + export.replace(b"\n", b"\r\n"))
    for cause, data in (("UTF-16", export.decode().encode("utf-16")), ("unpack", compress(export))):
        assert cause in workseal("restore", "-", stdin=data, status=1).err
