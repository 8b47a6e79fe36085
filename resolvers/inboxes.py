"""Sending and acknowledging inbox notes."""

from datetime import UTC, datetime

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want
from workseal.graph.read import lookups
from workseal.graph.read.views import View
from workseal.refusals import Code, Obstacle, Refusal, invalid, require
from workseal.resolvers.roots import mutation, screen, write
from workseal.resolvers.steps import acknowledging
from workseal.rules import workspaces
from workseal.rules.documents import dumped
from workseal.rules.events import Event
from workseal.rules.fleet import inboxes
from workseal.rules.fleet.inboxes import AcknowledgeMode
from workseal.rules.trust.actors import Access
from workseal.rules.trust.attribution import Trust
from workseal.rules.work.items import holds, only_holder
from workseal.schema.context import Info
from workseal.schema.inboxes import Delivery, InboxDelivery, InboxNote, InboxNoteInput
from workseal.schema.readers import Reader


@mutation(InboxDelivery, Access.WORK)
async def send_inbox_note(info: Info, input: InboxNoteInput) -> Delivery:
    """Send advice from one item to another. It satisfies no gate, and changes neither item."""
    elsewhere = None if input.from_workspace == info.context.workspace else input.from_workspace
    provenance = input.provenance.value() if input.provenance else None
    is_to_itself = elsewhere is None and input.source == input.to
    require(
        inboxes.check_body(input.body),
        invalid("input.to", "is the sender", "Write a note on it.") if is_to_itself else None,
        *(inboxes.check_provenance(provenance) if provenance else ()),
    )
    is_held_there = elsewhere is not None and await _holds_in(info, elsewhere, input.source)

    async def apply(change: Change) -> tuple[int, str | None]:
        now, recipient = change.graph.now, await change.item(input.to)
        is_held = (
            is_held_there
            if elsewhere
            else holds(change.actor, await change.item(input.source), now)
        )
        is_proven = is_held and not (provenance and provenance.migrated)
        facts = {
            "from": input.source,
            "fromWorkspace": elsewhere,
            "fromVerified": is_proven or None,
        }
        text = {"body": input.body, "provenance": provenance and dumped(provenance)}
        claim = recipient.live_claim(now)
        return change.log(
            inboxes.SENT, input.to, facts, text
        ).seq, claim.actor_id if claim else None

    done = await write(info, apply, want(Fact.ITEM, input.to, None if elsewhere else input.source))
    seq, holder_id = done.result
    return Delivery(await done.record(lookups.EVENT, seq), holder_id)


@mutation(list[InboxNote], Access.WORK)
async def acknowledge_inbox(
    info: Info,
    item_id: ID,
    note_ids: list[ID],
    mode: AcknowledgeMode | None = AcknowledgeMode.EXPLICIT,
) -> list[Event]:
    """As its holder, mark some of an item's inbox notes as read. One unknown id refuses the call,
    and a repeat is harmless. Gives the notes newly acknowledged."""
    require(acknowledging.check_ids("noteIds", note_ids))

    def is_its(event: Event) -> bool:
        return (event.kind, event.item_id) == (inboxes.SENT, item_id)

    async def apply(change: Change) -> list[int]:
        item = await change.item(item_id)
        require(only_holder(change.actor, item, change.graph.now, "Acknowledging its inbox"))
        seqs = await acknowledging.named(change, "inbox note", note_ids, is_its)
        earlier = acknowledging.standing(change, inboxes.ACKNOWLEDGED, item_id)
        if new := sorted(set(seqs).difference(*(event.detail["events"] for event in earlier))):
            facts = {"events": new, "mode": mode or AcknowledgeMode.EXPLICIT}
            change.log(inboxes.ACKNOWLEDGED, item_id, facts)
        return new

    done = await write(info, apply, want(Fact.ITEM, item_id))
    return await done.reader().all_shown(lookups.EVENT, done.result)


async def _holds_in(info: Info, workspace: str, item_id: str) -> bool:
    """Asked of the sender's workspace, since a claim on the same id here proves nothing."""
    await screen(info)
    require(workspaces.check_name(workspace))
    store, now = info.context.store, datetime.now(UTC)
    there = await store.workspaces.standing(workspace, info.context.request.caller)
    if (actor := there.caller.actor) is None:
        message = f"The caller is not enrolled in the sender's workspace, {workspace}."
        raise Refusal(Obstacle(Code.FORBIDDEN, message, "Enrol it in both.", (workspace,)))
    view = View(store.database, there.workspace, there.caller, Trust.ANY, now)
    return holds(actor, await Reader(view).item(item_id), now)
