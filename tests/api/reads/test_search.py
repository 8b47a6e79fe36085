"""Finding items and notes by their words."""

import random

import pytest
from support.stories import plan

from workseal.client import Client

TEXTS = {
    "i1": "Running the database migrations",
    "i2": "Rename user_id in src/app.py",
    "i3": "The id of each user, and the app",
    "i4": "数据库迁移失败",
    "i5": "ログイン画面を修正する",
    "i6": "Café STRASSE ｆｕｌｌｗｉｄｔｈ",  # noqa: RUF001
    "i7": "cats AND dogs OR NOT birds",
    "i8": "Upgrade to v2.10 (C++)",
    "j1": "Speed up parseSessionToken in HTTPServer",
    "j2": "Empty the cart, in C#",
    "j3": "किताब खोजें",
    "j4": "ระบบชำระเงินล้มเหลว",
    "j5": "Łódź and Tiếng Việt",
}


def found(client, text):
    return [hit.item.id for hit in client.search(text)]


@pytest.fixture(scope="module")
def library(server, operator_key, new_workspace):
    with Client(server.url, key=operator_key, workspace=new_workspace()) as owner:
        plan(owner, **{item_id: {"title": text} for item_id, text in TEXTS.items()})
        yield owner


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((word, ["i1"]) for word in ("runs", "migrate", "migrat", "DATAB", "migration run")),
        ("base", []),
        ("database cats", []),
        *((name, ["i2"]) for name in ("user_id", "src/app.py", "app.py")),
        ("user id", ["i2", "i3"]),
        *((word, ["i4"]) for word in ("迁移", "数据库 失败", "库")),
        ("移迁", []),
        *((word, ["i5"]) for word in ("ログイン", "修正", "ﾛｸﾞｲﾝ")),
        *((word, ["i6"]) for word in ("cafe\u0301", "straße", "fullwidth")),
        *((word, ["i8"]) for word in ("v2.10", "(C++) upgrade")),
        ("py_rename", []),
        *((word, ["j1"]) for word in ("token", "tokens", "SessionToken", "session_token")),
        *((word, ["j1"]) for word in ("parsesessiontoken", "parseSess", "server", "http")),
        ("TokenSession", []),
        *((word, ["i6"]) for word in ("cafe", "CAFÉ")),
        *((word, ["j5"]) for word in ("lodz", "tieng viet")),
        ("C++", ["i8"]),
        ("c#", ["j2"]),
        ("किताब", ["j3"]),
        *((word, []) for word in ("ताब", "कातिब")),
        *((word, ["j4"]) for word in ("ชำระเงิน", "ล้มเหลว ระบบ")),
        ("เงินชำระ", []),
    ],
)
def test_stems_beginnings_identifiers_and_scripts(library, text, expected):
    assert sorted(found(library, text)) == expected


def test_search_syntax_is_literal(library):
    for text in ("cats AND dogs", "NOT birds", "-cats", '"cats', "cats^", "(dogs", "OR", "cats\\"):
        assert found(library, text) == ["i7"], text
    for text in ("cats OR database", "*", "*:*", "c?ts", "cots~", "words:cats", "/.*/", "[a TO z]"):
        assert found(library, text) == [], text


def test_blank_text_is_refused(owner, refuses):
    with refuses("INVALID", saying="text"):
        owner.search(" ")


def test_a_title_outranks_a_description(owner):
    plan(owner, a={"title": "Tidy up", "description": "parser"})
    plan(owner, b={"title": "parser", "description": "Tidy up"})

    best, next_best = owner.search("parser")

    assert (best.item.id, next_best.item.id) == ("b", "a")
    assert best.score > next_best.score


def test_a_note_is_found_with_a_snippet_around_the_match(owner):
    plan(owner, "a")
    note = owner.write_note("a", f"{'before ' * 100}the <b>queries</b> hang{' after' * 100}")

    [hit] = owner.search("query")

    assert (hit.item.id, hit.note) == ("a", note)
    assert "before the <b>queries</b> hang after" in hit.snippet
    assert len(hit.snippet) < 250


def test_the_index_follows_every_write(owner):
    plan(owner, a={"title": "walrus", "description": "otter"})
    owner.write_note("a", "heron", key="plan")

    owner.update_item("a", title="badger")
    owner.write_note("a", "stork", key="plan")

    words = ("walrus", "badger", "otter", "heron", "stork")
    assert [word for word in words if found(owner, word)] == ["badger", "otter", "stork"]


def test_an_item_is_found_by_its_id_before_those_that_mention_it(owner):
    plan(owner, **{"w-7": {"title": "Tax"}, "b": {"title": "After w-7"}, "w-70": {"title": "Tax"}})

    assert found(owner, "w-7") == ["w-7", "b"]


def test_the_index_follows_an_items_tags(owner):
    plan(owner, a={"tags": ["walrus"], "description": "otter"})
    assert found(owner, "walrus otter") == ["a"]

    owner.update_item("a", add_tags=["needs-heron"], remove_tags=["walrus"])

    assert [found(owner, text) for text in ("walrus", "needs-heron otter")] == [[], ["a"]]


def test_a_snippet_is_around_a_match_that_has_accents(owner):
    plan(owner, a={"description": f"{'Straße ' * 300}the cafe\u0301s{' after' * 100}"})

    assert "the cafe\u0301s after" in owner.search("cafe").nodes[0].snippet


def test_a_very_long_word_is_stored_and_found(owner):
    plan(owner, a={"description": "q" * 100_000})

    assert found(owner, "q" * 100_000) == ["a"]


def test_each_hit_comes_once_while_the_hits_are_edited_and_claimed(owner):
    chance, names = random.Random(1), [f"t{n}" for n in range(60)]
    plan(owner, **{name: {"description": "walrus"} for name in names})
    for name in names[:10]:
        owner.write_note(name, "walrus")

    page, hits = owner.search("walrus", first=7), []
    while page is not None:
        assert [hit.score for hit in page.nodes] == sorted(hit.score for hit in page.nodes)[::-1]
        hits += [(hit.item.id, hit.note is None) for hit in page.nodes]
        for name in chance.sample(names, 3):
            owner.update_item(name, description="walrus " * chance.randint(1, 9))
        owner.claim_item(chance.choice(names), start=False)
        page = page.next_page()

    assert sorted(hits) == sorted([(n, True) for n in names] + [(n, False) for n in names[:10]])
