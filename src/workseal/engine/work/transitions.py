"""The step that changes one item's role, for both a move and a cascade."""

from workseal.engine.change import Change
from workseal.engine.work.code_records import void_code
from workseal.engine.work.gates import void_passes
from workseal.engine.work.leases import free_leases, take_leases
from workseal.rules.code.evidence import NO_EVIDENCE
from workseal.rules.events import EventKind
from workseal.rules.fleet.pauses import PauseCause
from workseal.rules.work import moves
from workseal.rules.work.roles import BACKWARD, Role, Trigger
from workseal.rules.work.situations import Situation


async def change_role(
    change: Change,
    situation: Situation,
    trigger: Trigger,
    summary: str | None = None,
    caused_by: str | None = None,
    *,
    takes_leases: bool = True,
    paused_for: PauseCause | None = None,
) -> int:
    """Make a move that the evaluator has allowed, with its leases and passes but not its claim.

    Returns the number of its event. A cascade names the item that it is `caused_by`, and takes no
    lease.
    """
    state, item_id, was = change.state, situation.item.id, situation.item.role
    role = moves.target(situation.item, trigger, is_cascade=bool(caused_by))
    if was is Role.WORK:
        await free_leases(change, item_id, moves.lease_end(trigger))
    if role is Role.WORK and takes_leases and not caused_by:
        await take_leases(change, item_id)
    if trigger in BACKWARD:
        void_passes(change, situation.gates)

    void_code(change, situation.code, trigger)
    # Whoever lands or approves the last child has not worked on the parent by that.
    is_work = not (caused_by and trigger is Trigger.SUBMIT and situation.code is not NO_EVIDENCE)
    by = change.next_attribution
    item = moves.moved(state.items[item_id], trigger, role, change.worker, by, is_work=is_work)
    label = moves.label_after(trigger, item.status_label, state.workspace.config, bool(caused_by))
    state.items.put(item_id, item._replace(status_label=label))

    note_ids, event_seqs = moves.relied_on(situation, trigger)
    always = {"trigger": trigger, "from": was, "to": role, "outcome": item.outcome}
    if_set = {
        "statusLabel": label,
        "causedBy": caused_by,
        "pausedFor": paused_for,
        "reliedOnEvents": event_seqs,
        "advisoryResources": situation.workflow.advisory if role is Role.WORK else (),
    }
    facts: dict[str, object] = {
        **always,
        "reliedOn": note_ids,
        **{key: v for key, v in if_set.items() if v},
    }
    facts |= {} if is_work else {"isWork": False}
    text = {"summary": summary} if summary else None
    return change.log(EventKind.ITEM_ADVANCED, item_id, facts, text).seq
