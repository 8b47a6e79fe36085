"""The shape of the unfinished work, and root causes."""

import random
from collections import Counter
from functools import cache
from itertools import pairwise

import pytest
from support.refusals import refused
from support.stories import FAR_OFF, attempt, ids, line, move, plan


class Backlog:
    """A random workspace, and its order worked out naively from what the API says of each item."""

    def __init__(self, owner, seed):
        chance, names = random.Random(seed), [f"i{n}" for n in range(40)]
        items = [
            {"where": name, "id": name, "title": name}
            | {"role": chance.choice(["QUEUE"] * 7 + ["WORK", "BLOCKED", "TERMINAL"])}
            | ({"parentId": chance.choice(names[:n])} if n and chance.random() < 0.4 else {})
            for n, name in enumerate(names)
        ]
        pairs = {tuple(chance.sample(names, 2)) for _ in range(45)}
        edges = [{"where": "", "from": a, "to": b} for a, b in sorted(pairs)]
        owner.import_items({"origin": "test", "items": items, "dependencies": edges})  # No cycles.
        self.all = {outline.item.id: outline for outline in owner.outlines(finished=True)[0]}
        self.open = {n: o.item for n, o in self.all.items() if o.item.role != "TERMINAL"}
        self.before, self.round = cache(self._before), cache(self._round)

    def lineage(self, name):
        while name in self.open:
            yield name
            name = self.open[name].parent_id

    def _before(self, name):
        blockers = {b for each in self.lineage(name) for b in self.all[each].blocker_ids}
        children = {n for n, item in self.open.items() if item.parent_id == name}
        return (blockers & self.open.keys()) | children

    def upstream(self, name):
        found = frontier = self.before(name)
        while frontier := {far for near in frontier for far in self.before(near)} - found:
            found = found | frontier
        return found

    def _round(self, name):
        return 1 + max(map(self.round, self.before(name)), default=0)

    def causes(self, name):
        reached = self.upstream(name)
        above = {each for near in (name, *reached) for each in self.lineage(near)}
        paused = {each for each in above if self.open[each].role == "BLOCKED"}
        free = {n for n in reached if not self.before(n) and paused.isdisjoint(self.lineage(n))}
        return (paused | free) - {name}


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_a_naive_computation_on_a_random_graph(owner, seed):
    backlog = Backlog(owner, seed)

    found = owner.insight(first=3, bottlenecks=100)

    assert found.counts == Counter(item.role for item in backlog.open.values())
    assert dict(enumerate(found.waves, 1)) == Counter(map(backlog.round, backlog.open))
    path = ids(found.critical_path)
    assert len(path) == len(found.waves) > 3
    assert all(first in backlog.before(then) for first, then in pairwise(path))
    waiting = Counter(each for name in backlog.open for each in backlog.upstream(name))
    ready = {name: waiting[name] for name, item in backlog.open.items() if item.is_ready}
    assert [(each.item.id, each.waiting) for each in found.bottlenecks] == sorted(
        ((name, count) for name, count in ready.items() if count),
        key=lambda pair: (-pair[1], list(backlog.all).index(pair[0])),
    )
    query = "{ items(first: 99) { nodes { id rootCauses(first: 99) { nodes { id } } } } }"
    for item in owner.execute(query)["items"]["nodes"]:
        expected = backlog.causes(item["id"]) if item["id"] in backlog.open else set()
        assert {cause["id"] for cause in item["rootCauses"]["nodes"]} == expected, item["id"]


def test_an_empty_workspace_has_no_shape(owner):
    found = owner.insight()

    assert (found.counts, found.waves, ids(found.critical_path)) == ({}, (), [])
    assert found.bottlenecks == ()


def test_under_takes_the_descendants_alone(owner):
    plan(owner, "far", "top", a={"parent_id": "top", "blocked_by": ["far"]})
    plan(owner, b={"parent_id": "top", "blocked_by": ["a"]})

    assert ids(owner.insight().critical_path) == ["far", "a", "b", "top"]
    assert ids(owner.insight("top").critical_path) == ["a", "b"]
    with refused("NOT_FOUND"):
        owner.insight("nothing")
    with refused("TOO_LARGE"):
        owner.insight(bottlenecks=101)


def test_a_met_dependency_holds_nothing_back(owner):
    plan(owner, "a", "b")
    owner.add_dependency("a", "b", unblock_at="WORK")
    assert (owner.insight().waves, ids(owner.root_causes("b"))) == ((1, 1), ["a"])

    move(owner, "a", "START")

    assert (owner.insight().waves, ids(owner.root_causes("b"))) == ((2,), [])


def test_a_gate_or_a_deferral_is_a_cause_even_above_or_on_the_way(owner):
    line(owner, "gated", "leaf")
    plan(owner, "free", later={"not_before": FAR_OFF, "blocked_by": ["free"]})
    owner.add_gate("gated", "Go", keepers=["operator"])
    plan(owner, goal={"blocked_by": ["leaf", "later"]})

    assert ids(owner.root_causes("goal")) == ["gated", "free", "later"]


def test_unverified_items_are_counted_only_when_asked_for_and_hold_nothing_back(owner, stranger):
    plan(owner, "a", top={"blocked_by": ["a"]})
    stranger.create_item("Unproven", id="q", parent_id="top")
    plan(owner, below={"parent_id": "q"})

    assert owner.insight().waves == (1, 2)
    assert owner.insight(trust="ANY").waves == (1, 2, 1)
    assert ids(owner.root_causes("below")) == ids(owner.root_causes("top", trust="ANY")) == ["a"]


def test_a_scope_bounds_both(owner, enrol):
    plan(owner, "far", "top", a={"parent_id": "top"})
    plan(owner, b={"parent_id": "top", "blocked_by": ["a", "far"]})
    insider = enrol("insider", scope="top")

    assert ids(insider.insight().critical_path) == ["a", "b", "top"]
    causes = insider.root_causes("b", count_total=True)
    assert (ids(causes), causes.total_count) == (["a"], 1)
    assert attempt(lambda: insider.insight("far")).code == "NOT_FOUND"
