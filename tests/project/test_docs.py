"""The examples in the README and the docs run, each page's in order, on the demo project."""

import io
import os
import re
import shlex
import subprocess
import sys
from contextlib import chdir
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

import pytest
from support import team
from support.fields import ask
from support.folders import ROOT
from support.servers import WORKSEAL, environment
from support.shop import Shop, sha
from support.stories import FAR_OFF, LONG_AGO

from workseal.audit.export_format import VERSION
from workseal.cli import serve_demo, serve_demo_team
from workseal.cli.main import main
from workseal.cli.main import workseal as command_line
from workseal.client import Client, Home, Key
from workseal.records.kinds import export_order
from workseal.refusals import Code
from workseal.rules.config.code import USUAL_TESTS
from workseal.rules.events import EventKind
from workseal.server.identity_file import read_identity_file
from workseal.server.settings import Settings

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
RUNNABLE = ("console", "graphql", "python", "yaml", "cypher")


def examples(page):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [(language, text) for language, text in blocks if language in RUNNABLE]


def run(command, settings):
    path = f"{Path(WORKSEAL).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        command,
        env=environment(**settings) | {"PATH": path},
        cwd=ROOT,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def run_here(command, settings):
    """A plain command needs no shell, and starting a process would be most of its time."""
    printed = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    with (
        patch.dict(os.environ, environment(**settings), clear=True),
        patch.multiple(sys, argv=shlex.split(command), stdout=printed, stderr=printed),
        chdir(ROOT),
        pytest.raises(SystemExit) as exited,
    ):
        main()
    printed.seek(0)
    return subprocess.CompletedProcess(command, exited.value.code, printed.read())


def check_transcript(text, settings, is_readme):
    """What a transcript shows must appear in that order. Only a shown refusal may fail."""
    for step in text.removeprefix("$ ").split("\n$ "):
        command, *shown = step.strip().splitlines()
        is_plain = re.fullmatch(r"workseal [^$|<>;&*#`]*", command) and not is_readme
        done = run_here(command, settings) if is_plain else run(["sh", "-c", command], settings)
        printed = iter(done.stdout.splitlines())
        assert all(line in printed for line in shown), f"{command}\n{done.stdout}"
        is_refusal = bool(shown) and shown[0].partition(":")[0] in Code.__members__
        assert done.returncode == is_refusal, f"{command}\n{done.stdout}"


@pytest.fixture(scope="module")
def demo_export(server, operator_key, new_workspace):
    """Restoring it is one request, and loading the demo some fifty."""
    with Client(server.url, key=operator_key, workspace=new_workspace()) as operator:
        serve_demo.load(operator, Home(server.home))
        serve_demo_team.load(operator, Home(server.home))
        operator.export(file := io.BytesIO())
    return file.getvalue()


@pytest.fixture
def add_code(owner, enrol, connect):
    """Adds each record of code and of a runner, since the demo has none."""

    def add():
        code = "\ncode: {target: main}\nchecks: {tests: {run: ./test}}\n"
        shop = Shop(owner, enrol, connect, owner.workspace().config + code)
        for name in ("patch", "clash"):
            owner.create_item(name, id=name)
        owner.claim_item("clash")
        memory = owner.remember("A lesson", paths=["*.py"], under="patch")
        owner.release_claim("clash")
        shop.finish("patch")
        owner.forget(owner.pin_memory(memory.id).id, reason="Stale")
        shop.submit("clash")
        shop.host.return_submission(shop.submission("clash").id, "CONFLICT", files=["cart.py"])
        owner.waive_code("clash", reason="Done by hand")
        owner.endorse_commit(sha("by hand"), reason="A typo")
        runner = enrol("runner", kind="HOST", access="MAINTAIN")
        owner.register_worker(Key.generate().did, "judge", "EPHEMERAL")
        commit = shop.submit(owner.create_item("Tried", id="tried").id)
        given = {"attempts": 1, "provider": "codex", "model": "m", "commit": commit}
        attempt = runner.begin_attempt("tried", "judge", "REVIEWER", **given)
        runner.update_attempt(attempt.id, briefed_with=[memory.id])
        runner.end_attempt(attempt.id, "FAILED", cost_usd=0.5)
        runner.report_runner([], person_reviews=True)

    return add


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_a_pages_examples_run(page, server, demo_export, owner, workspace, bolt, add_code):
    owner.restore(io.BytesIO(demo_export))
    if page.name == "graph-model.md":
        add_code()
    settings = {"home": server.home, "url": owner.address.url, "workspace": workspace}
    then = datetime.now(UTC).isoformat()
    for language, text in examples(page):
        match language:
            case "console":
                check_transcript(text, settings, is_readme=page.name == "README.md")
            case "graphql":
                assert all(owner.execute(text, {"then": then}).values())
            case "yaml":
                assert owner.configure(text, drop=["change", "story"]).config == text
            case "cypher":
                assert bolt(text, workspace=workspace, then=then)
            case "python":
                done = run([sys.executable, "-c", text], settings)
                assert done.returncode == 0, done.stdout


def leaves(value):
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return [leaf for each in inner for leaf in leaves(each)]
    return [str(value)]


def test_each_question_has_the_same_answer_in_graphql_and_in_cypher(
    demo_export, owner, workspace, bolt
):
    owner.restore(io.BytesIO(demo_export))
    [submitted] = owner.events(item_id="stock", kinds=["item.advanced"]).nodes[1:2]
    then, found = submitted.attribution.at.isoformat(), examples(ROOT / "docs/questions.md")
    assert [language for language, _ in found] == ["graphql", "cypher"] * 10

    for (_, graphql), (_, cypher) in zip(found[::2], found[1::2], strict=True):
        answer = sorted(leaves(owner.execute(graphql, {"then": then})))
        assert answer, graphql
        assert answer == sorted(leaves(bolt(cypher, workspace=workspace, then=then))), graphql


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_contributors_pages_quote_and_name_only_what_exists():
    pages = "".join(
        (ROOT / f"docs/{name}.md").read_text() for name in ("architecture", "contributing")
    )
    package = ROOT / "src" / "workseal"
    source = "".join(file.read_text() for part in package.iterdir() for file in part.rglob("*.py"))
    excerpts = re.findall(r"^```py\n(.*?)^```", pages, re.MULTILINE | re.DOTALL)
    paths = re.findall(r"[` ]([a-z_]+/[a-z_/]*(?:\.\w+)?)`", pages)
    places = (ROOT, package, package / "graph")

    assert len(excerpts) == 3
    assert [text for text in excerpts if text not in source] == []
    assert [path for path in paths if not any((place / path).exists() for place in places)] == []


def test_the_readme_leads_to_every_page():
    readme, *manual = PAGES
    assert [page.name for page in manual if f"{page.name})" not in readme.read_text()] == []


def test_every_method_of_the_client_is_documented():
    page = (ROOT / "docs/client.md").read_text()
    methods = [name for name in dir(Client) if not name.startswith("_")]
    assert [name for name in methods if not re.search(rf"`{name}[`(]", page)] == []


def test_the_example_of_an_identity_file_is_valid(tmp_path):
    page = (ROOT / "docs/configuration.md").read_text()
    [example] = re.findall(r"^```yml\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    (tmp_path / "identity.yaml").write_text(example)

    assert read_identity_file(tmp_path / "identity.yaml").issuers


def test_the_documented_export_format_is_the_current_one():
    page = (ROOT / "docs/evidence.md").read_text()

    assert f"Version {VERSION} is JSON Lines" in page
    assert ", ".join(f"`{kind}`" for kind in export_order()) in page


def test_every_file_that_is_protected_by_default_is_documented():
    page = (ROOT / "docs/configuration.md").read_text()
    assert [pattern for pattern in USUAL_TESTS if f"`{pattern}`" not in page] == []


def test_every_code_setting_and_command_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    names = [f"`{code}`" for code in Code]
    names += [f"`WORKSEAL_{name.upper()}`" for name in Settings.model_fields]
    names += [f"`{name}" for name in command_line.list_commands(None)]
    assert [name for name in names if name not in manual] == []


def test_the_documented_graph_model_is_what_is_stored(
    server, demo_export, owner, connect, workspace, bolt, add_code
):
    owner.restore(io.BytesIO(demo_export))
    owner.configure(owner.workspace().config + "traits: {staged: {resources: [staging]}}")
    owner.update_item("cart", metadata={"size": 3}, not_before="2020-01-01T00:00:00Z")
    owner.update_item("cart", summary="In short", complexity=2, traits=["staged"])
    ask(owner, "updateItem", id="cart", patch={"links": ["SHOP-1"], "paths": ["src"]})
    owner.pass_gate(owner.add_gate("launch", "Go ahead", keepers=["operator"]).id)
    owner.stash_plan("idea", "# Aims\nSell more.")
    owner.create_item("Planned", notes=[{"key": "aims", "plan": "idea", "heading": "Aims"}])
    owner.claim_item("cart", ttl_seconds=60)
    for body in ("Three tests pass.", "Four tests pass."):
        owner.write_note("cart", body, key="evidence")
    owner.advance("cart", "COMPLETE")
    owner.add_dependency("cart", "returns", kind="RELATES_TO")
    owner.pass_gate(owner.add_gate("returns", "Sent", keepers=["operator"]).id)
    owner.advance("returns", "COMPLETE")
    owner.revoke_actor(owner.delegate(Key.generate().did, "sub", scope="cart").id, reason="Done")
    builder = connect(key=Home(server.home).key(serve_demo.AGENT))
    note = builder.write_note("cart", "For now.", valid_from=LONG_AGO, valid_until=FAR_OFF)
    owner.review_note(note.id, "APPROVE")
    imported = {"where": "line 1", "id": "old", "title": "From a file"}
    owner.import_items({"origin": "test", "items": [imported]})
    owner.delete_item(owner.create_item("A mistake").id)
    lead = connect(key=Home(server.home).key("lead"))
    profile = {"id": Key.generate().did, "name": "docs", "provider": "p", "model": "m"}
    ask(lead, "registerSteward", agent=profile, focus="DOCS", playbook="Tidy up.")
    lead.update_agent_session("back", "RUNNING", session_id="s-1")
    lead.update_orchestration("index", session_id="s-1", merge_failure_reason="A conflict")
    back = connect(key=Home(server.home).key("back"))
    team.acknowledge(back, "index", team.inbox(back, "index", "id")[0]["id"])
    [told, *_] = team.messages(back, "back", "id")
    ask(back, "acknowledgeMessages", channelId=team.channel_of(back, "back"), messageIds=told)
    add_code()

    page = (ROOT / "docs/graph-model.md").read_text()
    nodes = re.findall(r"^\| `([A-Z]\w+)` \| (.*) \|$", page, re.MULTILINE)
    edges = re.findall(r"^\| `(\(:.*?\))` \|", page, re.MULTILINE)
    assert nodes
    assert edges
    for label, cell in nodes:
        query = f"MATCH (n:{label}) WHERE $name IN [n.workspace, n.name] RETURN keys(n)"
        stored = {key for [keys] in bolt(query, name=workspace) for key in keys}
        assert set(re.findall(r"`(\w+)`", cell)) <= stored, label
    assert [kind for kind in EventKind if f"`{kind}`" not in page] == []
    for pattern in edges:
        query = f"MATCH p = {pattern} WHERE head(nodes(p)).workspace = $name RETURN 1"
        assert bolt(query, name=workspace), pattern
