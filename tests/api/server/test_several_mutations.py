"""Each mutation of a request commits by itself, and the answer tells what became of each."""

import pytest
from support.refusals import refused
from support.sockets import signed_in
from support.stories import ids, plan

THREE = """mutation {
    first: claimItem(id: "a") { itemId }
    second: advanceItem(id: "nope", trigger: START) { item { id } }
    ... on Mutation { createItem(input: {id: "third", title: "Third"}) { id } }
    skipped: createItem(input: {title: "Skipped"}) @skip(if: true) { id }
}"""
TOLD = [
    {"field": "first", "status": "COMMITTED", "result": {"itemId": "a"}},
    {"field": "second", "status": "REFUSED", "result": None},
    {"field": "createItem", "status": "NOT_RUN", "result": None},
]


@pytest.fixture(autouse=True)
def item(owner):
    plan(owner, "a")


def outcomes(caught):
    return [(each.field, each.status, each.result) for each in caught.value.mutations]


def test_the_answer_says_which_were_committed_and_which_never_ran(owner):
    with refused("NOT_FOUND") as caught:
        owner.execute(THREE)

    assert caught.value.answer.get("extensions") == {"mutations": TOLD}
    assert outcomes(caught) == [tuple(each.values()) for each in TOLD]
    assert ids(owner.items()) == ["a"]
    assert len(owner.events(kinds=["claim.taken", "claim.renewed"]).nodes) == 1


def test_so_it_does_over_a_websocket(owner):
    with signed_in(owner) as socket:
        socket.send("subscribe", id="1", payload={"query": THREE})

        assert socket.receive()["payload"].get("extensions") == {"mutations": TOLD}


def test_so_does_the_command_line(workseal):
    outcome = workseal("gql", THREE, status=1)

    assert outcome.json.get("extensions") == {"mutations": TOLD}
    assert "Committed all the same: first.\nNever ran: createItem." in outcome.err


@pytest.mark.parametrize(
    "failing", ["briefing(maxTokens: 1) { text }", "notes(first: -1) { totalCount }"]
)
def test_a_mutation_whose_selection_fails_is_committed_with_the_rest_of_its_result(owner, failing):
    with refused("BUDGET_TOO_SMALL" if "briefing" in failing else "INVALID") as caught:
        owner.execute(f'mutation {{ createItem(input: {{title: "B"}}) {{ bad: {failing} id }} }}')

    made = ids(owner.items())[-1]
    assert outcomes(caught) == [("createItem", "COMMITTED", {"bad": None, "id": made})]


def test_a_dry_run_is_not_called_committed(owner, refuses):
    with refuses("NOT_FOUND") as caught:
        owner.execute("""mutation {
            importItems(input: {origin: "x", items: []}, dryRun: true) { __typename }
            claimItem(id: "nope") { itemId }
        }""")

    assert [status for _, status, _ in outcomes(caught)] == ["DRY_RUN", "REFUSED"]
