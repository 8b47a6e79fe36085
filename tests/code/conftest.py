"""The fixture `project`: a workspace with `code:`, its repository and its team."""

import pytest
from support.repositories import HAS_SANDBOX, NO_SANDBOX, Project


@pytest.fixture
def project(workseal, home, owner, connect, tmp_path, monkeypatch):
    if not HAS_SANDBOX:
        pytest.skip(NO_SANDBOX)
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
