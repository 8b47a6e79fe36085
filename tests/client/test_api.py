"""The client's typed methods, against a real server."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from support.stories import SCHEMAS, move, plan

import workseal.client
from workseal.client import Client, Edge, Key, NewDependency, Refused, SetupError, Unverified
from workseal.client.transport import Transport
from workseal.identity.proofs import sign_token

NEEDS_EVIDENCE = """
work_item_schemas:
  default:
    notes: [{key: evidence, role: work, required: true, guidance: Name the tests}]
"""


def ids(items):
    return [item.id for item in items]


def test_an_item_comes_back_as_it_was_written(owner):
    later = datetime(2999, 1, 1, tzinfo=UTC)
    fields = {"description": "é漢🙂", "type": "bug", "priority": 0, "not_before": later}

    made = owner.create_item("Fix it", tags=["api"], metadata={"snake_case": [1]}, **fields)

    assert owner.item(made.id) == made
    assert {name: getattr(made, name) for name in fields} == fields
    assert (made.tags, made.metadata, made.is_ready) == (("api",), {"snake_case": [1]}, False)
    assert made.attribution.actor_id == owner.key.did
    assert (made.attribution.verdict, made.attribution.binding) == ("VERIFIED", "REQUEST")


def test_an_edit_keeps_what_it_leaves_out_and_clears_what_is_none(owner):
    made = owner.create_item("Old", description="Kept", type="bug")

    edited = owner.update_item(made.id, title="New", type=None, if_version=made.version)

    assert (edited.title, edited.description, edited.type) == ("New", "Kept", None)
    with pytest.raises(Refused, match="version"):
        owner.update_item(made.id, title="Stale", if_version=made.version)
    assert owner.item(made.id) == edited


def test_a_plan_is_created_walked_and_deleted(owner):
    epic, first, second = owner.create_items(
        [
            {"ref": "epic", "title": "Epic"},
            {"ref": "first", "title": "First", "parent_id": "epic"},
            {"ref": "second", "title": "Second", "parent_id": "epic"},
        ],
        [NewDependency("first", "second")],
    )

    assert ids(owner.ready()) == [first.id]
    assert ids(owner.children(epic.id)) == ids(owner.items({"under": epic.id}))
    assert ids(owner.items(order="NEWEST")) == [second.id, first.id, epic.id]
    assert ids(owner.traverse(second.id, "BLOCKERS", depth=1)) == [first.id]
    assert set(owner.delete_item(epic.id, recursive=True)) == {epic.id, first.id, second.id}
    assert owner.item(epic.id) is None
    assert [event.item_id for event in owner.events(item_id=epic.id)] == [epic.id] * 2


def test_dependencies_are_added_listed_and_removed(owner):
    a, b = owner.create_items([{"title": "A"}, {"title": "B"}])

    added = owner.add_dependency(a.id, b.id, unblock_at="REVIEW")

    assert (added.from_id, added.kind, added.to_id, added.is_met) == (a.id, "BLOCKS", b.id, False)
    assert list(owner.dependencies(b.id)) == list(owner.dependencies(a.id, "OUT")) == [added]
    assert not owner.dependencies(b.id, kinds=["RELATES_TO"])
    assert owner.remove_dependency(a.id, b.id).seq == owner.workspace().seq
    assert not owner.dependencies(b.id)


def test_a_refusal_carries_every_obstacle_and_writes_nothing(owner, graph_state):
    owner.configure(NEEDS_EVIDENCE)
    design = owner.create_item("Design")
    build = owner.create_item("Build", blocked_by=[design.id])
    before = graph_state()

    with pytest.raises(Refused) as refused:
        owner.advance(build.id, "COMPLETE")

    obstacles = refused.value.obstacles
    assert [obstacle.code for obstacle in obstacles] == ["BLOCKED", "NOTES_MISSING"]
    assert (refused.value.code, obstacles[0].ids) == ("BLOCKED", (design.id,))
    assert owner.obstacles(build.id, "COMPLETE") == list(obstacles)
    assert graph_state() == before


def test_an_agent_claims_notes_and_completes(owner):
    owner.configure(NEEDS_EVIDENCE)
    design = owner.create_item("Design")
    build = owner.create_item("Build", blocked_by=[design.id])
    key = Key.generate()
    enrolled = owner.enroll_actor(key.did, "builder")

    with Client(owner.address.url, key=key) as agent:
        claim = agent.claim_next(ttl_seconds=3600)
        assert (claim.item.id, claim.item.role, claim.actor) == (design.id, "WORK", agent.viewer())
        assert owner.claims_of("builder") == [claim] == [owner.details(design.id).claim]
        assert owner.claim_next() is None

        note = agent.write_note(design.id, "All pass", key="evidence")
        assert note.signature
        assert [expected.is_met for expected in agent.details(design.id).expected_notes] == [True]
        done = agent.advance(design.id, "COMPLETE", summary="Easy")

    assert (done.item.outcome, ids(done.unblocked)) == ("DONE", [build.id])
    assert [claim.end for claim in owner.claims_on(design.id)] == ["FINISHED"]
    assert list(owner.events(actor_id=key.did, kinds=[done.event.kind]))[-1] == done.event
    assert owner.actor("builder") == enrolled
    assert enrolled in owner.actors()


def test_a_claim_is_released(owner):
    item = owner.create_item("Work")

    assert owner.claim_item(item.id, start=False).item.role == "QUEUE"
    assert owner.release_claim(item.id).end == "RELEASED"


def test_superseded_notes_are_kept_and_current_ones_found(owner):
    item = owner.create_item("Work")
    old = owner.write_note(item.id, "Use a queue", key="plan")
    new = owner.write_note(item.id, "Use a ledger", key="plan")

    assert new.supersedes_id == old.id
    assert list(owner.notes(item.id, key="plan")) == [new]
    assert set(ids(owner.notes(item.id, include_superseded=True))) == {old.id, new.id}
    assert [(hit.item.id, hit.note) for hit in owner.search("ledger")] == [(item.id, new)]


def test_a_list_gives_a_page_and_iterates_to_its_end(owner):
    parent = owner.create_item("Parent")
    made = owner.create_items({"title": f"Child {n}", "parent_id": parent.id} for n in range(5))

    page = owner.ready(first=2, count_total=True)

    assert (ids(page.nodes), page.has_next_page, page.total_count) == (ids(made[:2]), True, 5)
    assert page.withheld_count is None
    assert ids(page) == ids(owner.details(parent.id, first=2).children) == ids(made)
    assert ids(owner.ready(after=page.end_cursor)) == ids(made[2:])


@pytest.mark.parametrize("method", ["children", "notes", "details", "obstacles", "claims_of"])
def test_a_list_of_something_missing_is_not_found_rather_than_empty(owner, method):
    with pytest.raises(Refused) as refused:
        getattr(owner, method)("nothing")

    assert refused.value.code == "NOT_FOUND"


def test_a_token_stands_in_for_a_key(owner):
    with Client(owner.address.url, token=sign_token(owner.key, owner.address.url)) as bearer:
        note = bearer.write_note(bearer.create_item("Work").id, "Unsigned")

    assert (note.attribution.binding, note.signature) == ("TOKEN", None)


@pytest.mark.parametrize(("key", "verdict"), [(None, "ABSENT"), (Key.generate(), "REJECTED")])
def test_a_stranger_learns_the_verdict(owner, key, verdict):
    with Client(owner.address.url, key=key) as stranger, pytest.raises(Unverified) as refused:
        stranger.create_item("Let me in")

    assert refused.value.verdict == verdict
    assert refused.value.reason
    assert not owner.items(trust="ANY")


def test_an_anonymous_write_is_quarantined_under_its_claimed_name(owner):
    owner.configure("unverified_writes: quarantine")

    with Client(owner.address.url, claimed_name="Zoë 漢") as anonymous:
        item = anonymous.create_item("Unproven")

    assert item.attribution.claimed_name == "Zoë 漢"
    assert owner.items(count_withheld=True).withheld_count == 1
    assert owner.item(item.id, trust="ANY").title == "Unproven"
    with pytest.raises(Refused, match="withheld"):
        owner.item(item.id)


def test_execute_runs_anything_and_keeps_a_partial_answer(owner):
    query = """mutation($title: String!) {
        made: createItem(input: {title: $title}) { title }
        taken: claimNext(ttlSeconds: 0) { itemId }
    }"""

    with pytest.raises(Refused) as refused:
        owner.execute(query, {"title": "Half"})

    assert refused.value.answer["data"] == {"made": {"title": "Half"}, "taken": None}


@pytest.mark.parametrize(
    ("code", "attempt"),
    [
        ("INVALID", lambda owner: owner.execute("{ nonsense")),
        ("INVALID", lambda owner: owner.create_item("\ud800")),
        ("TOO_LARGE", lambda owner: owner.create_item("Big", description="x" * 5 * 2**20)),
    ],
)
def test_a_bad_request_is_refused_and_the_client_goes_on(owner, code, attempt):
    with pytest.raises(Refused) as refused:
        attempt(owner)

    assert refused.value.code == code
    assert not owner.items()


def test_threads_share_one_client(owner):
    with ThreadPoolExecutor(8) as threads:
        made = list(threads.map(owner.create_item, map(str, range(32))))

    assert [item.title for item in made] == list(map(str, range(32)))
    assert sorted(ids(owner.items())) == sorted(ids(made))


@pytest.mark.parametrize(
    ("url", "workspace", "posted_to"),
    [
        ("http://host:1/", None, "http://host:1/graphql"),
        ("http://host/graphql/default", None, "http://host/graphql"),
        ("https://host/under/graphql/a", None, "https://host/under/graphql/a"),
        ("http://[::1]:1/graphql/a", "b", "http://[::1]:1/graphql/b"),
        ("http://graphql", "a/b", "http://graphql/graphql/a%2Fb"),
    ],
)
def test_the_address_is_a_servers_or_a_workspaces(url, workspace, posted_to):
    assert Client(url, workspace=workspace).address.url == posted_to


@pytest.mark.parametrize("url", ["host:7411", "ftp://host", "http://host:port", "http://a..b", ""])
def test_an_unusable_address_is_named(url):
    with pytest.raises(SetupError, match="not a server's address"):
        Client(url)


def test_every_error_has_one_root():
    public = (getattr(workseal.client, name) for name in workseal.client.__all__)
    errors = [value for value in public if issubclass(value, Exception)]

    assert len(errors) == 6
    assert all(issubclass(error, workseal.client.WorksealError) for error in errors)


def test_a_refusal_has_a_cause_only_if_it_is_about_ones_own_work(owner):
    owner.configure(SCHEMAS)
    plan(owner, a={"type": "reviewed"})
    move(owner, "a", "START", "SUBMIT")

    with pytest.raises(Refused) as own_work:
        owner.claim_item("a")
    with pytest.raises(Refused) as other:
        owner.claim_item("nothing")

    assert (own_work.value.cause, other.value.cause) == ("OWN_WORK", None)


def test_filters_within_filters_have_pythons_names_and_metadata_keeps_its_own(owner):
    plan(owner, "top", a={"parent_id": "top", "metadata": {"my_key": {"in_here": 1}}}, b={})
    mine = {"metadata": {"key": "my_key.in_here", "equals": 1}}

    assert ids(owner.items({"or_": [mine, {"not_": {"top_level": True}}]})) == ["a"]
    assert ids(owner.items({"and_": [mine], "parent_id": "top"})) == ["a"]


def test_a_subgraph_is_read_now_and_as_it_was(owner):
    _, b = plan(owner, "a", b={"blocked_by": ["a"]})
    owner.remove_dependency("a", "b")

    now, then = (
        owner.subgraph("b", "BLOCKERS"),
        owner.subgraph_as_of(["b"], ["BLOCKERS"], b.created_at),
    )

    assert (now.items, now.edges) == ((owner.item("b"),), ())
    assert (ids(then.items), then.depths) == (["b", "a"], {"b": 0, "a": 1})
    assert then.edges == (Edge("a", "BLOCKS", "b"),)


def test_an_edge_has_the_role_that_its_blocker_must_reach(owner):
    plan(owner, "a", "b")
    owner.add_dependency("a", "b", unblock_at="REVIEW")

    edge = Edge("a", "BLOCKS", "b", "REVIEW")
    assert owner.subgraph("b", "BLOCKERS").edges == (edge,)
    assert list(owner.whole_graph())[2:] == [edge]


def test_a_wait_for_work_outlasts_the_timeout(owner, monkeypatch):
    timeouts, post = [], Transport.post

    def recorded(transport, body, headers, timeout):
        timeouts.append(timeout)
        return post(transport, body, headers, timeout)

    plan(owner, "a")
    monkeypatch.setattr(Transport, "post", recorded)

    assert owner.claim_next(wait_seconds=300).item_id == "a"
    assert timeouts == [360]
