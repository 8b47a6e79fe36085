"""A filter, a scope or a busy resource costs by the answer, and not by the size of the queue."""

import pytest
from support.clients import clients_of
from support.fields import ask
from support.profiling import profiling
from support.stories import SCHEMAS, ids, plan
from support.trust import update_actor

from workseal.engine.ready_queue import ClaimFilter, ReadyQueue
from workseal.graph.read import listings
from workseal.rules.work.filters import ItemFilter

CROWD = 2_100  # Reading through these would take several hits for each.
FEW = ["r0", "r1", "r2"]


@pytest.fixture(scope="module")
def crowded(server, operator_key, new_workspace):
    """The crowd is behind a busy resource, and the few others are at the back of the queue."""
    with clients_of(server.url, new_workspace(), operator_key) as (owner, enrol, _):
        owner.configure(SCHEMAS)
        crowd = {"where": "", "title": "Task", "type": "staged", "parentId": "crowd"}
        items = [{"where": "", "id": "crowd", "title": "Crowd"}]
        items += [crowd | {"id": f"c{n}", "tags": [f"t{n % 3}"]} for n in range(CROWD)]
        owner.import_items({"origin": "test", "items": items})
        rare = {"parent_id": "rare", "type": "Rare", "tags": ["rare"], "priority": 3}
        plan(owner, "rare", **dict.fromkeys(FEW, rare))
        worker, scoped = enrol("worker", max_concurrent_tasks=9), enrol("scoped")
        update_actor(owner, "scoped", scope="rare")
        assert owner.claim_next().item_id == "c0"
        yield owner, worker, scoped


@pytest.fixture(scope="module")
def profiler(database):
    with profiling(database) as found:
        yield found


def first_page(listing, first=20):
    async def read(view):
        made = listing(view.caller.actor)
        [page] = await made.pages(view, [None], first, made.place(None))
        return page.nodes

    return read


@pytest.mark.parametrize(
    "wanted",
    [
        ItemFilter(under="rare"),
        ItemFilter(parent_id="rare"),
        ItemFilter(ids=("r2", "r0", "r1", "r0", "rare")),
        ItemFilter(tags=("rare", "unused")),
        ItemFilter(types=("rare",)),
        ItemFilter(priorities=(3, 0, 3, 99)),
        ItemFilter(all_of=(ItemFilter(tags=("rare",)), ItemFilter(top_level=False))),
        None,
    ],
)
def test_a_filter_or_a_scope_does_not_read_the_queue(crowded, profiler, wanted):
    _, worker, scoped = crowded
    client = worker if wanted else scoped

    async def count(view):
        return await listings.ready(wanted, view.caller.actor).counts(view, [None])

    found, hits = profiler.run(client, first_page(lambda actor: listings.ready(wanted, actor), 3))
    [counts], counting_hits = profiler.run(client, count)
    assert (ids(found), counts.total) == (FEW, 3)
    assert max(hits, counting_hits) < CROWD / 2


def test_a_filter_that_many_pass_does_not_read_them_all(crowded, profiler):
    listing = listings.ready(ItemFilter(under="crowd"), None)
    found, hits = profiler.run(crowded[1], first_page(lambda _: listing, 3))
    assert ids(found) == ["c1", "c2", "c3"]
    assert hits < CROWD / 2


def test_a_narrowed_queue_is_paged_in_the_order_of_the_whole(crowded):
    _, worker, scoped = crowded
    page = worker.ready({"tags": ["rare", "t1"], "priorities": [3]}, first=1)
    assert ids(page) == ids(scoped.ready(first=2)) == FEW
    page = worker.ready({"tags": ["t2", "t1"]}, first=3)
    assert ids([*page.nodes, *page.next_page().nodes]) == ["c1", "c2", "c4", "c5", "c7", "c8"]


def test_a_claim_passes_over_all_that_is_behind_a_busy_resource_at_once(crowded, profiler):
    async def offered(view):
        queue = ReadyQueue(view.working_set())
        return [item.id async for item in queue.candidates(ClaimFilter(None))]

    async def outlook(view):
        return await view.rows("ready/outlook", queues=["WORK"])

    found, hits = profiler.run(crowded[1], offered)
    assert (found[4:], hits < CROWD) == (FEW, True)
    [row], hits = profiler.run(crowded[1], outlook)
    assert (row["has_work"], hits < 100) == (True, True)


def test_a_scoped_log_does_not_read_the_rest(crowded, profiler):
    owner, _, scoped = crowded
    listing = listings.events(of_item=False, is_scoped=True)
    found, hits = profiler.run(scoped, first_page(lambda _: listing, 3))
    assert len(found) == 3
    assert hits < CROWD
    for order in ("OLDEST", "NEWEST"):
        expected = [event.seq for event in owner.events(under="rare", order=order)]
        assert [event.seq for event in scoped.events(order=order, first=3)] == expected
    assert ask(scoped, "events", "totalCount") == {"totalCount": len(expected)}


def test_a_large_scope_gives_the_same_log_whichever_way_it_is_read(crowded):
    owner, worker, _ = crowded
    update_actor(owner, "worker", scope="crowd")
    for given in ({}, {"after_seq": CROWD - 500}, {"order": "NEWEST"}):
        found = worker.events(kinds=["claim.taken"], first=2, **given)
        assert [event.item_id for event in found] == ["c0"]
    assert ids(worker.ready({"tags": ["rare"]})) == []
    update_actor(owner, "worker", scope=None)


def test_claims_find_the_few_behind_the_crowd(crowded):
    owner, worker, scoped = crowded
    claims = [worker.claim_next(), scoped.claim_next(), worker.claim_next({"tags": ["rare"]})]
    assert [claim.item_id for claim in claims] == FEW
    assert worker.claim_next() is None
    owner.advance("c0", "COMPLETE")
    assert worker.claim_next().item_id == "c1"
    for item_id in FEW:
        ask(owner, "releaseClaim", itemId=item_id)


def test_a_queue_with_too_many_lanes_to_list_still_gives_every_match(owner):
    owner.create_items({"title": "Task", "tags": [f"t{n}"]} for n in range(1_050))
    tags = [f"t{n}" for n in range(950, 1_050)]
    assert [item.tags[0] for item in owner.ready({"tags": tags}, first=50)] == tags


def test_an_item_that_may_borrow_a_lease_or_has_one_is_not_passed_over(owner, enrol, schemas):
    worker = enrol("worker", max_concurrent_tasks=9)
    staged = {"type": "staged"}
    plan(owner, parent=staged | {"priority": 0}, **{f"w{n}": staged for n in range(60)})
    assert worker.claim_next().item_id == "parent"
    plan(worker, **{name: staged | {"parent_id": "parent"} for name in ("a", "b")})
    assert worker.claim_next().item_id == "a"
    assert worker.claim_next() is None
    ask(worker, "releaseClaim", itemId="a")
    assert worker.claim_next().item_id == "a"
    owner.update_item("w59", type="automatic")
    assert worker.claim_next().item_id == "w59"
