"""Puts questions to the evaluator without the write lock, and without trying the move."""

from collections.abc import Sequence

from workseal.graph.facts import Fact, Wanted, want, want_all
from workseal.graph.read.views import View
from workseal.graph.working_set import WorkingSet
from workseal.refusals import Obstacle, Refusal, require
from workseal.rules.trust.actors import Access
from workseal.rules.trust.callers import admit_write
from workseal.rules.work import required_notes
from workseal.rules.work.evaluator import move_obstacles
from workseal.rules.work.notes import ExpectedNote
from workseal.rules.work.roles import Trigger
from workseal.rules.work.situations import ItemFacts
from workseal.rules.workspaces import still_withdrawing


async def obstacles(view: View, trigger: Trigger, ids: Sequence[str]) -> list[list[Obstacle]]:
    """For each item, what `advanceItem` would be refused with."""
    try:
        actor = admit_write(view.caller, view.workspace.rules, Access.WORK).actor
        require(still_withdrawing(view.workspace))
    except Refusal as refusal:
        return [list(refusal.obstacles) for _ in ids]
    assert actor is not None
    more = want_all(Fact.OUTGOING, ids if trigger is Trigger.CANCEL else ())
    graph = await _loaded(view, ids, more | want(Fact.HOLDINGS, actor.id))
    answers = []
    for item_id in ids:
        facts = await graph.item_facts(item_id)
        mover = await graph.mover_facts(actor, facts.item, trigger)
        answers.append(move_obstacles(facts, mover, trigger))
    return answers


async def expected_notes(view: View, ids: Sequence[str]) -> list[list[ExpectedNote]]:
    found = await item_facts(view, ids)
    return [_expected(found[item_id]) if item_id in found else [] for item_id in ids]


def _expected(facts: ItemFacts) -> list[ExpectedNote]:
    return [required_notes.expected(rule, facts) for rule in facts.workflow.notes]


async def item_facts(view: View, ids: Sequence[str]) -> dict[str, ItemFacts]:
    """Of those that still exist."""
    graph = await _loaded(view, ids, set())
    return {i: await graph.item_facts(i) for i in ids if graph.items.get(i)}


async def _loaded(view: View, ids: Sequence[str], more: Wanted) -> WorkingSet:
    graph = WorkingSet(view, view.workspace, view.now)
    await graph.load(want_all(Fact.CHECKS, ids) | more)
    items = filter(None, map(graph.items.get, ids))
    await graph.load(
        {fact for item in items for fact in graph.still_wanted(item, graph.workflow(item))}
    )
    return graph
