"""`export --format beads` and `--format csv`."""

import asyncio
import csv
import io
import json

import pytest
from support.backlogs import CREATED, issue, jsonl
from support.stories import plan

from workseal.client import AsyncClient, backlog_pages

LATER = "2999-01-01T00:00:00.123456Z"
COMMENTS = [
    *({"author": "ann", "text": f"Comment {n}", "created_at": CREATED} for n in range(3)),
    {"author": "bob", "text": "It has no time"},
]
BACKLOG = [
    issue("e-1", issue_type="epic", priority=1, labels=["b", "a"], description="One\u2028two\r\n"),
    issue("e-1.1", ("blocks", "b-1"), status="in_progress", assignee="ann", comments=COMMENTS),
    issue("b-1", design="How", acceptance_criteria="When", notes="Else", metadata={"title": 1}),
    issue("b-2", status="closed", close_reason="Fixed", closed_at=CREATED, external_ref="gh-9"),
    issue("b-3", ("duplicates", "b-1"), ("related", "e-1"), status="closed"),
    issue("b-4", ("supersedes", "b-2"), ("discovered-from", "e-1.1"), status="closed"),
    issue("b-5", status="closed", close_reason="Won't fix", description="Text", body="More"),
    issue("b-6", status="deferred", defer_until=LATER),
    issue("b-7", ("blocks", "external:api:login"), ("conditional-blocks", "b-1")),
    issue("b-8", *(("blocks", f"b-{n}") for n in (1, 2, 6, 7)), status="hooked"),
    issue("b-9", dependency_count=2),
    issue("b-10", status="blocked"),
    issue("b-11", status="needs_design"),
    issue("b-12", issue_type="message"),
    issue("b-13", is_template=True, status="hooked"),
    issue("b-14", status="pinned"),
    {"_type": "memory", "key": "tests", "value": "Run them twice."},
]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "exports").mkdir()
    return tmp_path / "exports/backlog"


def exported(client, format, **options):
    report = client.export_backlog(file := io.BytesIO(), format, **options)
    if format == "csv":
        rows = csv.DictReader(io.StringIO(file.getvalue().decode("utf-8-sig"), newline=""))
    else:
        rows = map(json.loads, file.getvalue().decode().splitlines())
    return {row.get("id") or row["key"]: row for row in rows}, report


def edges_of(line):
    return {(edge["type"], edge["depends_on_id"]) for edge in line.get("dependencies", ())}


def test_what_came_from_beads_goes_back_and_imports_again_unchanged(
    workseal, owner, new_workspace, file, monkeypatch
):
    monkeypatch.setattr(backlog_pages, "_PAGE", 4)
    monkeypatch.setattr(backlog_pages, "_INNER_PAGE", 2)
    (source := file.with_name("issues.jsonl")).write_text(jsonl(*BACKLOG))
    workseal("import", source)

    assert "Withheld: 4 notes" in workseal("export", file, "--format", "beads").out
    workseal("export", file, "--format", "beads", "--trust", "any", "--overwrite")

    lines, _ = exported(owner, "beads", trust="ANY")
    assert lines.pop("tests") == BACKLOG[-1]
    assert "closed_at" not in lines["b-14"]
    for given in BACKLOG[:-1]:
        line = json.loads(json.dumps(lines[given["id"]]).replace("+00:00", "Z"))
        assert edges_of(line) - {("parent-child", "e-1")} == edges_of(given)
        for comment in line.get("comments", ()):
            del comment["issue_id"]
        assert line | given | {"dependencies": []} == line | {"dependencies": []}

    seq = owner.workspace().seq
    again = workseal("import", file, "--update", "--json").json
    assert (again["unchanged"], again["skipped"][2:], owner.workspace().seq) == (16, [], seq)

    elsewhere, copy = ("--workspace", new_workspace()), file.with_name("copy")
    workseal("import", file, *elsewhere)
    workseal("export", copy, "--format", "beads", "--trust", "any", *elsewhere)
    assert copy.read_bytes() == file.read_bytes()


def test_work_that_was_done_here_is_told_in_the_words_of_beads(workseal, owner, worker, file):
    file.write_text(jsonl(issue("old", status="blocked"), issue("mail", issue_type="message")))
    workseal("import", file)
    owner.advance("old", "RESUME")
    owner.update_item("mail", metadata={"blockedBy": "old", "_type": "memory", "sender": "ann"})
    plan(owner, "done", "dropped", held={"summary": "In short", "metadata": {"id": 7}})
    owner.advance("done", "COMPLETE", summary="Duplicate of nothing, so I did it")
    owner.advance("dropped", "CANCEL", summary="No time")
    worker.claim_item("held")
    worker.write_note("held", "First this", key="plan")

    lines, _ = exported(owner, "beads")

    statuses = [lines[name]["status"] for name in ("old", "mail", "done", "dropped", "held")]
    assert statuses == ["open", "open", "closed", "closed", "in_progress"]
    assert lines["done"]["close_reason"] == "Done: Duplicate of nothing, so I did it"
    assert lines["dropped"]["close_reason"] == "Cancelled: No time"
    assert lines["mail"]["sender"] == "ann"
    assert lines["mail"]["metadata"] == {"blockedBy": "old", "_type": "memory"}
    assert lines["held"]["assignee"] == "worker"
    assert lines["held"]["metadata"] == {"id": 7, "workseal": {"summary": "In short"}}
    [comment] = lines["held"]["comments"]
    assert (comment["author"], comment["text"]) == ("worker", "[plan]\nFirst this")


def test_an_import_infers_nothing_wrong_from_an_export(
    workseal, owner, new_workspace, connect, file
):
    file.write_text(jsonl(issue("p"), issue("d", status="closed"), issue("wisp", ephemeral=True)))
    workseal("import", file)
    owner.add_dependency("d", "p", kind="DUPLICATES")
    owner.advance("wisp", "RESUME")
    owner.create_item("Loose", id="p.2", summary="In short")
    owner.create_item("A feature for messages", id="mail", type="Message", metadata={"to": "ann"})
    workseal("export", file, "--format", "beads", "--overwrite")
    copy = connect(key=owner.key, workspace=new_workspace())

    workseal("import", file, "--workspace", copy.address.workspace)

    def states(client):
        return {item.id: (item.role, item.outcome, item.parent_id) for item in client.items().nodes}

    waiting = dict.fromkeys(("p", "p.2", "mail", "wisp"), ("QUEUE", None, None))
    assert states(copy) == states(owner) == waiting | {"d": ("TERMINAL", "DONE", None)}
    kept = copy.execute('{ a: item(id: "p.2") { metadata } b: item(id: "mail") { metadata } }')
    assert kept["a"]["metadata"] == {"metadata": {"workseal": {"summary": "In short"}}}
    assert kept["b"]["metadata"] == {"metadata": {"to": "ann"}}


def test_an_export_that_cannot_be_imported_is_refused_for_what_it_is(workseal, owner, file):
    plan(owner, a={"metadata": {"title": "A key"}})
    workseal("export", sheet := file.with_name("sheet"), "--format", "csv")
    workseal("export", file)
    seq = owner.workspace().seq

    assert "none of the formats" in workseal("import", sheet, status=1).err
    assert "`workseal restore`" in workseal("import", file, status=1).err
    assert owner.workspace().seq == seq


def test_a_whole_backup_goes_to_a_csv_file_only_if_that_is_asked_for(workseal, file):
    sheet = file.with_suffix(".CSV")

    assert "--format csv" in workseal("export", sheet, status=2).err
    assert not sheet.exists()

    workseal("export", sheet, "--format", "workseal")
    workseal("verify", sheet)


@pytest.mark.parametrize("format", ["beads", "csv"])
def test_a_reader_gets_only_what_it_may_see(owner, enrol, stranger, format):
    plan(owner, "secret", inside={"parent_id": "secret"}, below={"parent_id": "inside"})
    plan(owner, "secret-blocker")
    owner.add_dependency("secret-blocker", "below")
    owner.remember("A secret", under="secret-blocker")
    unverified = stranger.create_item("Unverified").id
    reader, scoped = enrol("reader", access="READ"), enrol("scoped", scope="inside")

    rows, report = exported(reader, format)
    assert (unverified in rows, report.items, report.withheld_items) == (False, 4, 1)
    assert unverified in exported(reader, format, trust="ANY")[0]

    rows, _ = exported(scoped, format, trust="ANY")
    assert list(rows) == ["inside", "below"]
    assert "secret" not in json.dumps(rows)


def test_text_stays_text_in_a_spreadsheet(owner):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r\n=1", "\uff1d1"]
    prose = 'Say "hi", then;\r\n=cmd\n🙂 é'
    plan(
        owner,
        **{f"f{n}": {"description": text, "tags": ["=2", "b"]} for n, text in enumerate(formulas)},
        prose={"description": prose, "metadata": {"é": [1]}},
        fits={"description": "x" * 32_767},
        long={"description": "🙂" * 16_384},
    )

    async def written():
        async with AsyncClient(owner.address.url, key=owner.key) as client:
            await client.export_backlog(file := io.BytesIO(), "csv")
            return file.getvalue()

    rows, report = exported(owner, "csv")

    assert asyncio.run(written()).startswith(b'\xef\xbb\xbf"id","title",')
    assert [rows[f"f{n}"]["description"] for n in range(7)] == [f"'{text}" for text in formulas]
    assert rows["f0"]["tags"] == "'=2\nb"
    assert (rows["prose"]["description"], rows["prose"]["metadata"]) == (prose, '{"é": [1]}')
    assert rows["fits"]["description"] == "x" * 32_767
    assert (rows["long"]["description"], report.cut_cells) == ("🙂" * 16_380 + " [cut]", 1)


def test_no_file_is_replaced_unless_it_is_empty_or_that_is_asked_for(workseal, file):
    file.write_bytes(b"My budget\n")

    assert "--overwrite" in workseal("export", file, "--format", "csv", status=1).err
    workseal("export", file, "--format", "csv", "--overwrite", "--workspace", "none", status=1)
    assert (file.read_bytes(), list(file.parent.iterdir())) == (b"My budget\n", [file])

    file.write_bytes(b"")
    workseal("export", file, "--format", "csv")
    assert b'"title"' in file.read_bytes()
