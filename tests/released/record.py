"""What `scripts/record-release` runs. It goes through pytest for the tests' server and clients."""

import json
import secrets
from pathlib import Path

import pytest
from support import stored
from support.histories import make_history
from support.surface import surface

from workseal.audit.verification import verify
from workseal.client import Client
from workseal.graph import queries
from workseal.records.kinds import export_order
from workseal.resolvers.api import SCHEMA

HERE = Path(__file__).parent


@pytest.fixture
def workspace(server, operator_key):
    with Client(server.url, key=operator_key) as operator:
        return operator.create_workspace(f"released-{secrets.token_hex(4)}").name


def test_record_the_surface():
    (HERE / "schema.graphql").write_text(f"{SCHEMA}\n", "utf-8")
    (HERE / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(surface())), "utf-8")


def test_record_the_format(owner, enrol, connect, workspace, bolt):
    version = max(queries.migrations())
    folder = HERE / f"format-{version}"
    if folder.exists():
        pytest.skip(f"{folder.name} is recorded already")
    make_history(1, owner, enrol, connect, steps=30)
    folder.mkdir()

    with (folder / "export.jsonl").open("w+b") as export:
        owner.export(export)
        export.seek(0)
        summary = verify(export)
    assert set(summary.records) == set(export_order()), "The history lacks a kind of record."
    (folder / "stored.jsonl").write_text(stored.dumped(bolt, workspace), "utf-8")
    expected = {
        "format": version,
        "workspace": workspace,
        "head": summary.head,
        "records": summary.records,
        "question": stored.QUESTION,
        "answer": owner.execute(stored.QUESTION),
    }
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n", "utf-8")
    stored.remove(bolt, workspace)
