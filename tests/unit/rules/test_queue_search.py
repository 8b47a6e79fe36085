"""Where the ready queue is searched, and which items a busy resource rules out."""

from support.stories import LONG_AGO

from workseal.rules.work import lanes
from workseal.rules.work.filters import ItemFilter
from workseal.rules.work.lanes import Lane
from workseal.rules.work.leases import Lease
from workseal.rules.work.queue_search import Way, search_for

DB, RIG, FREE = (Lane(None, (), traits, 0) for traits in (("db",), ("rig",), ()))


def lease(item_id, resource):
    times = {"acquired_at": LONG_AGO, "expires_at": None}
    return Lease(seq=1, item_id=item_id, actor_id="a", resource=resource, **times)


def test_only_what_every_match_must_have_narrows_the_search():
    tagged = ItemFilter(tags=("x",))
    assert search_for(ItemFilter(all_of=(tagged,)), None).tags == ("x",)
    assert search_for(ItemFilter(any_of=(tagged, ItemFilter(under="a"))), None) is None
    assert search_for(ItemFilter(negated=tagged), None) is None
    assert search_for(tagged, "scope").way is Way.NAMED


def test_lanes_that_differ_have_different_keys():
    names = [("a", (), ()), (None, ("a",), ()), (None, (), ("a",)), (None, ("a", "b"), ())]
    found = [Lane(*each, done) for each in [*names, (None, ("a,b",), ())] for done in (0, 1)]
    assert len(set(map(lanes.key, found))) == len(found)


def test_a_lease_that_is_borrowed_is_lent_to_no_other_item():
    needs = {DB: ["db"], RIG: ["rig"], FREE: []}
    assert lanes.busy(needs, [lease("top", "db")], {}) == ((lanes.key(DB),), ("top",), ("top",))
    both = [lease("top", "db"), lease("child", "db")]
    assert lanes.busy(needs, both, {"child": ["top"]}).lender_ids == ("child",)
    assert "top" in lanes.busy(needs, [*both, lease("top", "rig")], {"child": ["top"]}).lender_ids
