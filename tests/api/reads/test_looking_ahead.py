"""`item` reads its blockers in the same query, and answers just as if it had used two."""

import pytest
from support.fields import ask
from support.stories import line, plan
from support.trust import next_event, revoke, update_actor
from support.wire import Wire, document

BLOCKERS = [f"blocker-{n}" for n in range(25)]
PAGE = """{
    nodes { fromId kind unblockAt attribution { verdict } from { id title } to { id } }
    pageInfo { hasNextPage endCursor } totalCount withheldCount
}"""

# Only a `dependencies` with no arguments is read ahead, so naming a default gives the other way.
AHEAD, APART = "dependencies", "dependencies(direction: IN)"
SHAPES = [
    "id LIST PAGE",
    "id renamed: LIST PAGE few: dependencies(first: 2) PAGE",
    "id LIST { totalCount } ... on Item { LIST PAGE }",
    "id LIST @skip(if: true) PAGE",
    "id LIST { nodes { to { LIST PAGE } from { LIST PAGE } } }",
]


@pytest.fixture
def insider(owner, stranger, enrol):
    """Only `outside` is beyond its scope. One edge to `hub` is withheld, and one far end."""
    line(owner, "top", "hub")
    plan(owner, "outside", **{name: {"parent_id": "top"} for name in (*BLOCKERS, "unproven")})
    plan(stranger, doubtful={"parent_id": "top"})
    leaky, since = enrol("leaky"), next_event(owner)
    leaky.add_dependency("unproven", "hub")
    revoke(owner, "leaky", since)
    owner.add_dependency("doubtful", "hub", "RELATES_TO")
    owner.add_dependency("outside", "hub")
    for name in BLOCKERS:
        owner.add_dependency(name, "hub", unblock_at="REVIEW")
    client = enrol("insider")
    update_actor(owner, "insider", scope="top")
    return client


def answer(http, client, trust, selection):
    """For several items at once, whether they are shown, withheld, out of scope or missing."""
    names = ("hub", "top", "doubtful", "outside", "missing")
    fields = (f'{name}: item(id: "{name}", trust: {trust}) {{ {selection} }}' for name in names)
    wire = Wire(http, client.address.url, client.key)
    body = wire.post(document(f"{{ {' '.join(fields)} }}".replace("PAGE", PAGE))).json()
    errors = {tuple(error["path"]): error["extensions"] for error in body.get("errors", ())}
    return body["data"], errors


def test_both_ways_give_the_same_answer(owner, insider, http):
    cases = [(owner, "VERIFIED", 26, 2), (owner, "ANY", 28, 0)]
    cases += [(insider, "VERIFIED", 25, 2), (insider, "ANY", 27, 0)]
    for client, trust, total, withheld in cases:
        for shape in SHAPES:
            ahead = answer(http, client, trust, shape.replace("LIST", AHEAD))
            assert ahead == answer(http, client, trust, shape.replace("LIST", APART)), shape

        data, errors = answer(http, client, trust, f"{AHEAD} PAGE")
        first = data["hub"]["dependencies"]
        assert (first["totalCount"], first["withheldCount"]) == (total, withheld)
        assert data["missing"] is None
        assert (data["outside"] is None) == (client is insider)
        assert list(errors) == ([("doubtful",)] if withheld else [])

        onward = f'dependencies(after: "{first["pageInfo"]["endCursor"]}") {PAGE}'
        rest = ask(client, "item", onward, id="hub", trust=trust)["dependencies"]
        paged = [edge["fromId"] for edge in first["nodes"] + rest["nodes"]]
        assert (len(first["nodes"]), len(paged), paged[-25:]) == (20, total, BLOCKERS)
