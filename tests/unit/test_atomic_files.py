"""A file is written whole or not at all, with the permissions asked for."""

import errno
import os

import pytest

from workseal.atomic_files import PRIVATE, atomic_write


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    path.chmod(0o640)
    return path


def contents(path):
    return {each.name: each.read_bytes() for each in path.parent.iterdir()}


@pytest.mark.parametrize(("mode", "expected"), [(PRIVATE, 0o600), (None, 0o640)])
def test_the_new_file_has_its_permissions_before_it_has_any_content(path, mode, expected):
    with atomic_write(path, mode=mode) as file:
        assert os.fstat(file.fileno()).st_mode & 0o777 == expected
        file.write(b"new")
        assert path.read_bytes() == b"old"

    assert contents(path) == {"file": b"new"}
    assert path.stat().st_mode & 0o777 == expected


def test_an_error_while_writing_leaves_the_old_file_alone(path):
    with pytest.raises(TypeError), atomic_write(path, mode=PRIVATE) as file:
        file.writelines([b"new", "not bytes"])

    assert contents(path) == {"file": b"old"}


def test_a_full_disk_leaves_no_draft_behind(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space")

    monkeypatch.setattr(os, "fsync", full)

    with pytest.raises(OSError, match="No space"), atomic_write(path, mode=PRIVATE) as file:
        file.write(b"new")

    assert contents(path) == {"file": b"old"}
    assert file.closed


def test_without_overwrite_the_first_writer_to_finish_wins(tmp_path):
    path = tmp_path / "file"

    with pytest.raises(FileExistsError), atomic_write(path, mode=PRIVATE, overwrite=False):
        path.write_bytes(b"first")

    assert contents(path) == {"file": b"first"}
