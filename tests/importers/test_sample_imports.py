"""Real projects' files give the graph that was worked out for them separately."""

import json

import pytest
from support.backlogs import ready
from support.folders import SAMPLES

pytestmark = pytest.mark.samples

FILES = sorted([*SAMPLES.glob("beads/*.jsonl"), *SAMPLES.glob("task-master/*.json")])
SHOP = SAMPLES / "task-orchestrator" / "shop.db"


@pytest.mark.parametrize("sample", FILES, ids=lambda path: path.name)
def test_real_backlogs_give_the_expected_graph(workseal, owner, sample):
    expected = json.loads((SAMPLES / "expected.json").read_text())
    expected = expected[f"{sample.parent.name}/{sample.name}"]
    options = ["--skip-bad-lines"] if "conflict" in sample.name else []

    report = workseal("import", sample, "--json", *options).json

    unfinished = {"roles": ["QUEUE", "WORK", "REVIEW", "BLOCKED"]}
    assert report["items"] == owner.items(count_total=True).total_count == expected["items"]
    assert owner.items(unfinished, count_total=True).total_count == expected["unfinished"]
    assert count_blocks(owner) == expected["blocks"]
    assert ready(owner) == set(expected["ready"])
    seq = owner.workspace().seq
    again = workseal("import", sample, "--json", "--update", *options).json
    assert (again["unchanged"], owner.workspace().seq) == (expected["items"], seq)


def count_blocks(owner):
    query = """query($after: String) {
        items(first: 500, after: $after) {
            nodes { dependencies(kinds: [BLOCKS], first: 1) { totalCount } }
            pageInfo { hasNextPage endCursor }
        }
    }"""
    total, page = 0, {"hasNextPage": True, "endCursor": None}
    while page["hasNextPage"]:
        items = owner.execute(query, {"after": page["endCursor"]})["items"]
        total += sum(node["dependencies"]["totalCount"] for node in items["nodes"])
        page = items["pageInfo"]
    return total


@pytest.mark.parametrize("config", [None, "shop-config.yaml"])
def test_a_real_database_imports_whole_and_what_was_blocked_stays_so(workseal, owner, config):
    answers = json.loads(SHOP.with_name("shop-answers.json").read_text())
    blocked = {entry["itemId"] for entry in answers["get_blocked_items"]["blockedItems"]}
    if config:
        workseal("config", SHOP.with_name(config))

    report = workseal("import", SHOP, "--json").json

    counts = [report[name] for name in ("items", "notes", "dependencies", "events", "plans")]
    assert counts == [25, 9, 12, 18, 2]
    assert report["configured"] is (config is None)
    assert {item.id for item in owner.items()} == set(answers["ids"].values())
    assert owner.item(answers["ids"]["migrate"]).traits == (("needs-staging",) if config else ())
    assert answers["ids"]["certs"] in ready(owner)
    assert not blocked & ready(owner)
    assert blocked <= {item.id for item in owner.blocked()}
