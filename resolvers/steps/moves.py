"""Carrying out one move that has been allowed, with all that goes with it but its claim."""

from workseal.graph.change import Change
from workseal.resolvers.steps import gates, leases
from workseal.rules.work import moves
from workseal.rules.work.moves import label_after
from workseal.rules.work.roles import BACKWARD, Role, Trigger
from workseal.rules.work.situations import ItemFacts


async def make_move(
    change: Change,
    facts: ItemFacts,
    trigger: Trigger,
    summary: str | None = None,
    caused_by: str | None = None,
) -> int:
    """Gives its event. A cascade names the item that it is `caused_by`, and takes no lease."""
    graph, item_id, was = change.graph, facts.item.id, facts.item.role
    role = moves.target(facts.item, trigger, is_cascade=bool(caused_by))
    if was is Role.WORK:
        await leases.free_leases(change, item_id, moves.lease_end(trigger))
    if role is Role.WORK and not caused_by:
        await leases.take_leases(change, item_id)
    if trigger in BACKWARD:
        gates.void_passes(change, facts.gates)

    by = change.next_attribution
    item = moves.moved(graph.items[item_id], trigger, role, change.worker, by)
    label = label_after(trigger, item.status_label, graph.workspace.rules, bool(caused_by))
    graph.items.put(item_id, item._replace(status_label=label))

    relied_on, say_so = moves.relied_on(facts, trigger)
    detail = {"trigger": trigger, "from": was, "to": role, "outcome": item.outcome}
    advisory = facts.workflow.advisory if role is Role.WORK else ()
    extras = {
        "statusLabel": label,
        "causedBy": caused_by,
        "reliedOnEvents": say_so,
        "advisoryResources": advisory,
    }
    logged = {**detail, "reliedOn": relied_on, **{key: v for key, v in extras.items() if v}}
    text = {"summary": summary} if summary else None
    return change.log("item.advanced", item_id, logged, text).seq
