"""The fixture `project`: a workspace with `code:`, its repository and its team."""

import shutil

import pytest
from support.repositories import Project


@pytest.fixture
def project(workseal, home, owner, connect, tmp_path, monkeypatch):
    if not shutil.which("bwrap"):
        pytest.skip("bubblewrap is not installed")
    actors = {
        "dev": {"max_concurrent_tasks": 100},
        "critic": {},
        "ci": {"kind": "HOST"},
        "pat": {"kind": "PERSON", "access": "MAINTAIN"},
    }
    clients = [owner]
    for name, options in actors.items():
        owner.enroll_actor((key := home.ensure_key(name)).did, name, **options)
        clients.append(connect(key=key))
    made = Project(tmp_path, workseal, clients, monkeypatch)
    made.configure()
    return made
