"""Deleting an item and all below it."""

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want_all
from workseal.resolvers.steps.agents import agent_of, post
from workseal.resolvers.steps.claims import end_claim
from workseal.resolvers.steps.dependencies import remove_link
from workseal.resolvers.steps.leases import free_leases
from workseal.resolvers.steps.task_states import refuse_shedding
from workseal.rules.fleet import channels
from workseal.rules.work import deletion
from workseal.rules.work.claims import Claim, HoldEnd
from workseal.rules.work.items import Item


async def delete_tree(change: Change, root: Item) -> tuple[list[str], list[Claim]]:
    """Gives the ids deleted, each after its parent's, and the live claims that this ended."""
    graph = change.graph
    tree = [root, *await graph.descendants(root)]
    ids = [item.id for item in tree]
    above = [item.id for item in graph.ancestors(root)]
    await refuse_shedding(change, f"Deleting {root.id}", [*above, *ids])
    gated = want_all(Fact.GATES_ON, (item.id for item in tree if item.gates))
    await graph.load(want_all(Fact.OUTGOING, ids) | want_all(Fact.INCOMING, ids) | gated)
    claims = [claim for item in tree if (claim := item.live_claim(graph.now))]
    for item in reversed(tree):
        await _delete(change, item, below=ids[1:] if item is root else None)
    for claim in claims:
        if agent := await agent_of(change, await graph.actor(claim.actor_id)):
            post(change, agent, channels.DELETION, f"{claim.item_id} was deleted. Stop work on it.")
    return ids, claims


async def _delete(change: Change, item: Item, below: list[str] | None) -> None:
    """The root's event lists the items `below` it, so that they come back together."""
    graph, claim = change.graph, item.live_claim(change.graph.now)
    end_claim(change, item.id, HoldEnd.FORCED)
    await free_leases(change, item.id, HoldEnd.FORCED)
    for gate in graph.gates.where("item", item.id):
        graph.gates.put(gate.id, None)
    for end in ("source", "target"):
        for edge in graph.dependencies.where(end, item.id):
            remove_link(change, edge, with_item=True)
    facts = {
        "progress": deletion.progress_of(item),
        "below": below,
        "heldBy": claim and claim.actor_id,
    }
    change.log(deletion.DELETED, item.id, {k: v for k, v in facts.items() if v is not None})
    graph.items.put(item.id, None)
