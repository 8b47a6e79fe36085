"""Each parser that we wrote either takes damaged input or refuses it with its own error."""

import asyncio
import io
import json
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from functools import partial

import pytest
from support.folders import ROOT
from support.fuzzing import RUNS, fuzz, of_bytes, of_json, of_text
from support.shop import CONFIG, sha
from support.stories import SCHEMAS
from support.wire import base64url, lasting, sha256

from workseal.audit.export_format import ArchiveReader, ArchiveWriter, Fault
from workseal.audit.verification import verify
from workseal.client import Key
from workseal.evidence.envelopes import read_envelope
from workseal.evidence.errors import EvidenceError
from workseal.evidence.junit import read_junit
from workseal.evidence.statements import CheckResult, read_statement, statement_of
from workseal.graph.read import cursors
from workseal.identity.actor_ids import check_actor_id
from workseal.identity.credentials import Verifier
from workseal.identity.envelopes import signed_envelope, signer_of
from workseal.identity.errors import IdentityError
from workseal.identity.proofs import sign_note, sign_request
from workseal.importers.errors import UnreadableFile
from workseal.importers.formats import read_file
from workseal.importers.plan_files import read_plan
from workseal.refusals import Refusal
from workseal.rules.config.reader import read_config
from workseal.rules.trust.attribution import Verdict
from workseal.server.identity_file import read_identity_file

EXPORT = ROOT / "tests/released/format-3/export.jsonl"
URL, KEY = "http://127.0.0.1/graphql", Key.generate()
WHEN = "2025-01-02T03:04:05Z"
BEADS = [
    {"id": "b-1", "title": "One", "status": "closed", "priority": 1, "closed_at": WHEN},
    {
        **{"id": "b-1.1", "title": "Two", "status": "open", "issue_type": "bug", "labels": ["x"]},
        **{"created_at": WHEN, "defer_until": WHEN, "design": "Plan", "metadata": {"a": 1}},
        "dependencies": [{"issue_id": "b-1.1", "depends_on_id": "b-1", "type": "parent-child"}],
        "comments": [{"author": "someone", "text": "Hello", "created_at": WHEN}],
    },
]
SUBTASKS = [{"id": 1, "title": "Part", "status": "pending", "dependencies": ["2"]}]
TASKS = [
    {"id": 1, "title": "One", "status": "done", "priority": "high", "subtasks": SUBTASKS},
    {"id": 2, "title": "Two", "status": "pending", "details": "How", "dependencies": [1, "1.1"]},
]
ITEM = "11111111-1111-4111-8111-111111111111"
ORCHESTRATOR = {
    "work_items": {
        **{"id": ITEM, "parent_id": None, "title": "One", "summary": "", "role": "work"},
        **{"previous_role": None, "status_label": None, "priority": "high", "complexity": 3},
        **{"tags": "a,b", "type": "bug", "metadata": "{}", "properties": '{"traits": ["x"]}'},
        **{"created_at": WHEN, "role_changed_at": WHEN},
    },
    "notes": {"id": ITEM, "work_item_id": ITEM, "key": "k", "role": "work", "body": "Text"},
    "dependencies": {"id": ITEM, "from_item_id": ITEM, "to_item_id": ITEM, "type": "BLOCKS"},
    "role_transitions": {"item_id": ITEM, "to_role": "work", "transitioned_at": WHEN},
}
JUNIT = b"""<?xml version="1.0" encoding="utf-8"?><testsuites>
<testsuite name="cart" tests="3" failures="1" errors="0" skipped="1" time="0.5">
<testcase classname="cart" name="test_add" time="0.1"/>
<testcase classname="cart" name="test_tax"><failure message="2 &lt; 3">Trace</failure></testcase>
<testcase classname="cart" name="test_rate" status="notrun"><skipped/></testcase>
</testsuite></testsuites>"""
RESULT = CheckResult(
    **{"name": "tests", "definition": "d" * 64, "commit": sha("commit"), "tree": sha("tree")},
    **{"passed": False, "exit_status": 1, "total": 3, "failed": 1, "skipped": 1},
    **{"failed_tests": ("cart::test_tax",), "output": "2 < 3", "sandboxed": True},
)


class Rejected(Exception):
    pass


@pytest.fixture
def judge():
    with asyncio.Runner() as runner:

        def judged(header):
            credential = runner.run(Verifier().verify(header, [URL], b"body"))
            if credential.verdict is not Verdict.VERIFIED:
                raise Rejected
            assert credential.subject == KEY.did

        yield judged


def test_a_proof(judge):
    fuzz(judge, f"Proof {sign_request(KEY, URL, b'body')}", of_text, Rejected)


@pytest.mark.parametrize(("scheme", "kind"), [("Proof", "request"), ("Bearer", "token")])
def test_claims_that_are_well_signed(judge, scheme, kind):
    def sign_and_judge(parts):
        signed = ".".join(base64url(json.dumps(part).encode()) for part in parts)
        judge(f"{scheme} {signed}.{base64url(KEY.sign(signed.encode()))}")

    header = {"alg": KEY.algorithm, "typ": f"workseal-{kind}+jwt"}
    claims = {"iss": KEY.did, "aud": URL, "jti": "1", "body": sha256(b"body")} | lasting(120)
    fuzz(sign_and_judge, [header, claims], of_json, Rejected)


def test_a_notes_signature():
    note = {"workspace": "shop", "item": "a", "key": None, "body": "Text"}
    check = partial(Verifier().check_note, author=KEY.did, **note)

    with asyncio.Runner() as runner:
        fuzz(lambda text: runner.run(check(text)), sign_note(KEY, **note), of_text, IdentityError)


@pytest.mark.parametrize(
    "good",
    [KEY.did, "did:web:id.example.com%3A8443:bots:a", "https://id.example.com#someone"],
    ids=["did:key", "did:web", "subject"],
)
def test_an_actors_id(good):
    fuzz(check_actor_id, good, of_text, IdentityError)


def test_a_cursor():
    start = (0, datetime.fromtimestamp(0, UTC))
    read = partial(cursors.decode, "items", start=start)

    fuzz(read, cursors.encode("items", [7, WHEN]), of_text, Refusal)
    as_cursor = lambda parts: read(base64url(json.dumps(parts).encode()))  # noqa: E731
    fuzz(as_cursor, ["items", 7, WHEN], of_json, Refusal)


@pytest.mark.parametrize("good", [SCHEMAS, CONFIG], ids=["notes", "code"])
def test_a_configuration(good):
    fuzz(read_config, good, of_text, Refusal, runs=RUNS // 3)


def test_a_junit_report():
    fuzz(read_junit, JUNIT, of_bytes, EvidenceError)
    fuzz(read_junit, JUNIT.decode(), of_text, EvidenceError)


def test_a_checks_statement():
    good = statement_of(RESULT)

    fuzz(read_statement, good, of_bytes, EvidenceError)
    as_json = lambda value: read_statement(json.dumps(value).encode())  # noqa: E731
    fuzz(as_json, json.loads(good), of_json, EvidenceError)


def test_an_envelope():
    def open_signed(text):
        envelope = read_envelope(text)
        if signer_of(envelope) is not None:
            assert read_statement(envelope.payload) == RESULT

    good = signed_envelope(RESULT, KEY)

    fuzz(open_signed, good, of_text, EvidenceError)
    fuzz(lambda value: open_signed(json.dumps(value)), json.loads(good), of_json, EvidenceError)


def test_a_plan_file():
    good = (ROOT / "examples/plan.yaml").read_text()

    fuzz(partial(read_plan, name="plan"), good, of_text, Refusal, runs=RUNS // 3)


@pytest.fixture
def as_file(tmp_path):
    def read(reader, data):
        (tmp_path / "given").write_bytes(data)
        reader(tmp_path / "given")

    return lambda reader: partial(read, reader)


def test_an_identity_file(as_file):
    page = (ROOT / "docs/configuration.md").read_bytes()
    [good] = re.findall(rb"^```yml\n(.*?)^```", page, re.MULTILINE | re.DOTALL)

    fuzz(as_file(read_identity_file), good, of_bytes, Refusal, runs=RUNS // 2)


@pytest.mark.parametrize(
    ("good", "encode"),
    [
        (BEADS, lambda issues: "\n".join(map(json.dumps, issues)).encode()),
        ({"master": {"tasks": TASKS}}, lambda tags: json.dumps(tags).encode()),
    ],
    ids=["Beads", "Task Master"],
)
def test_an_import(as_file, good, encode):
    read = as_file(read_file)

    fuzz(read, encode(good), of_bytes, UnreadableFile)
    fuzz(lambda value: read(encode(value)), good, of_json, UnreadableFile)


def test_an_imported_database(as_file):
    def encode(rows):
        with closing(sqlite3.connect(":memory:")) as database:
            for table, row in rows.items():
                database.execute(f"CREATE TABLE {table} ({', '.join(good[table])})")
                row = row if isinstance(row, dict) else {}
                cells = [row.get(name) for name in good[table]]
                cells = [json.dumps(c) if isinstance(c, list | dict) else c for c in cells]
                database.execute(
                    f"INSERT INTO {table} VALUES ({','.join('?' * len(cells))})", cells
                )
            database.commit()
            return database.serialize() if rows else b""

    good = ORCHESTRATOR
    read = as_file(read_file)

    fuzz(read, encode(good), of_bytes, UnreadableFile, runs=RUNS // 3)
    fuzz(lambda rows: read(encode(rows)), good, of_json, UnreadableFile, runs=RUNS // 3)


def test_an_export():
    fuzz(
        lambda data: verify(io.BytesIO(data)), EXPORT.read_bytes(), of_bytes, Fault, runs=RUNS // 10
    )


def test_an_export_that_is_sealed_again():
    """Its links are sound, so the damage reaches the checks behind them."""

    def damage(chance, records):
        kind = chance.choice(sorted({kind for kind, _ in records}))
        place = chance.choice([n for n, record in enumerate(records) if record[0] == kind])
        return [*records[:place], (kind, of_json(chance, records[place][1])), *records[place + 1 :]]

    def seal_and_verify(records):
        writer = ArchiveWriter(file := io.BytesIO())
        for record in records:
            writer.write(*record)
        writer.close(KEY, *reader.head)
        file.seek(0)
        verify(file)

    reader = ArchiveReader(io.BytesIO(EXPORT.read_bytes()))
    fuzz(seal_and_verify, [(r.kind, r.data) for r in reader], damage, Fault, runs=RUNS // 5)
