"""Temporary folders that a killed process left behind."""

import os
import subprocess
import sys
import tempfile

from workseal.repository.temporary import remove_abandoned_folders, temporary_folder

DYING = """
import os
from workseal.repository.temporary import temporary_folder
with temporary_folder():
    os.kill(os.getpid(), 9)
"""


def test_only_a_folder_whose_owner_is_dead_is_removed(tmp_path, monkeypatch):
    (root := tmp_path.resolve() / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(root))
    subprocess.run([sys.executable, "-c", DYING], env=os.environ | {"TMPDIR": str(root)})
    assert len(list(root.iterdir())) == 1
    (unrelated := root / "workseal-notes").mkdir()

    with temporary_folder() as in_use:
        remove_abandoned_folders()

        assert set(root.iterdir()) == {unrelated, in_use}
