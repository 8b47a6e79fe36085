"""Creating a plan from a file, and stashing one."""

import json

import pytest
from support.backlogs import edges

PLAN = """\
items:
  - id: shop
    title: Shop
    children:
      - ref: 1.10
        title: Cart
        summary: In short
        priority: 0
        complexity: 3.0
        tags: [web, no]
        traits: [risky]
        notBefore: 2020-01-31T09:30:00Z
        metadata: {size: 1.5}
        notes: [{key: approach, body: A table}]
      - title: Pay
        blockedBy: [1.10]
        children:
          - {id: card, title: By card}
dependencies:
  - {from: old, to: card, unblockAt: review}
  - {from: card, to: old, kind: DISCOVERED_FROM}
"""


@pytest.fixture
def create(workseal, tmp_path):
    def create(text, *options, status=0):
        (tmp_path / "plan").write_text(text)
        return workseal("plan", "create", tmp_path / "plan", *options, status=status)

    return create


def test_a_nested_file_becomes_items_notes_and_dependencies(create, owner):
    owner.configure("traits: {risky: {}}")
    owner.create_items([{"id": "root", "title": "Root"}, {"id": "old", "title": "Old"}])

    printed = create(PLAN, "--under", "root").out

    assert printed.splitlines() == [
        "Created 4 items:",
        "shop      P2  queue  0/3    > | Shop",
        "  w-1     P0  queue  ready  > | Cart",
        "  w-2     P2  queue  0/1    > | Pay",
        "    card  P2  queue         > | By card",
    ]
    cart = owner.item("w-1")
    assert (cart.summary, cart.complexity, cart.traits) == ("In short", 3, ("risky",))
    assert (cart.tags, cart.metadata, cart.not_before.year) == (("web", "no"), {"size": 1.5}, 2020)
    assert [(note.key, note.body) for note in owner.notes("w-1")] == [("approach", "A table")]
    assert owner.item("shop").parent_id == "root"
    assert edges(owner) == {
        ("w-1", "BLOCKS", "w-2"),
        ("old", "BLOCKS", "card"),
        ("card", "DISCOVERED_FROM", "old"),
    }
    assert owner.dependencies("card").nodes[0].unblock_at == "REVIEW"


def test_a_bare_list_in_json_can_be_piped(workseal):
    plan = [{"title": "Top🙂", "ref": "top", "type": None}, {"title": "Below", "parentId": "top"}]

    made = workseal("plan", "create", "-", "--json", stdin=json.dumps(plan, indent="\t").encode())

    assert [(item["title"], item["parentId"]) for item in made.json] == [
        ("Top🙂", None),
        ("Below", "w-1"),
    ]


BAD_THIRD_LINES = {
    "- {title: a: b}": "not valid YAML",
    "- {summary: No title}": "has no title",
    "- {title: B, blocked_by: [a]}": "Did you mean 'blockedBy'?",
    "- {title: B, blockedBy: a}": "must be a list",
    "- {title: B, priority: 5}": "priority must be from 0 to 4",
    "- {title: B, complexity: high}": "complexity can't be 'high'",
    "- {title: B, notBefore: soon}": "a time such as",
    "- {title: B, metadata: .nan}": "out of range",
    "- {title: B, id: two words}": "id must match",
    "- {title: B, ref: a}": "as is the one on line 2",
    "- {title: B, notes: [{key: k}]}": "needs a body",
    "- {title: B, children: [{title: C, parentId: a}]}": "can't be given to a child",
    "- {title: B, parentId: a, blockedBy: [a]}": "CYCLE",
    # Those that only the server can find.
    "- {title: B, blockedBy: [typo]}": "There is no item typo",
    "- {title: B, id: taken}": "CONFLICT",
    "- {title: B, traits: [odd]}": "the configuration lacks",
    "- {title: B, notes: [{key: k, plan: lost, heading: Aims}]}": "There is no plan lost",
    "- {title: B, notes: [{key: k, plan: idea, heading: Risks}]}": "is not in the plan",
}


def test_a_bad_file_is_refused_with_its_line(create, owner, graph_state):
    owner.create_item("Already here", id="taken")
    owner.stash_plan("idea", "# Aims\nSell more.")
    before = graph_state()

    for line, cause in BAD_THIRD_LINES.items():
        message = create(f"items:\n- {{title: A, ref: a}}\n{line}\n", status=1).err
        assert "line 3: " in message, message
        assert cause in message, message
    for empty in ("", "items: []", "[]"):
        assert "has no items" in create(empty, status=1).err

    assert graph_state() == before


def test_a_stashed_plan_gives_its_sections_to_notes(workseal, create, owner):
    workseal("plan", "stash", "idea", "-", stdin=b"# Aims\nSell more.\n# Risks\nFraud.\n")

    create("- {title: Cards, notes: [{key: threats, plan: idea, heading: Risks}]}")

    assert [note.body for note in owner.notes("w-1")] == ["Fraud."]
    assert workseal("plan", "show", "idea").out.splitlines()[:2] == [
        "idea by operator [VERIFIED], adopted by w-1",
        "> | # Aims",
    ]


@pytest.mark.parametrize(
    ("lines", "quoted"),
    [
        ("title: Undo PR #212 in the parser", '"Undo PR #212 in the parser"'),
        ("{title: A}\n- description: #212 broke it\n  title: B", '"#212 broke it"'),
        ("title: Undo PR\n    #212 today", '"Undo PR #212 today"'),
        ("title: A\n  tags:\n  - see #urgent", '"see #urgent"'),
        ("title: 404 #12", '"404 #12"'),
    ],
)
def test_text_that_yaml_would_cut_at_a_hash_is_refused(create, graph_state, lines, quoted):
    before = graph_state()
    line = lines[: lines.index("#")].count("\n") + 1

    printed = create(f"- {lines}\n", status=1).err

    assert f"line {line}: YAML would drop '#" in printed
    assert quoted in printed
    assert graph_state() == before


def test_comments_and_quoted_hashes_are_fine(create, owner):
    create(
        "#plan\n- title: Port to C# # a comment\n  #priority: 0\n  priority: 1 #soon\n"
        "  description: |\n    See #212\n- title: 'Undo #212' #quoted\n  tags: #few\n  - a ## b\n"
    )

    assert [item.title for item in owner.items()] == ["Port to C#", "Undo #212"]
