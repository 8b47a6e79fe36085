"""Revoking an actor, withdrawing its word, and seeing what rested on it."""

from dataclasses import replace

from strawberry import ID

from workseal.graph import lookups
from workseal.graph.change import Change
from workseal.graph.circles import circle
from workseal.graph.facts import Fact, want
from workseal.graph.working_set import WorkingSet
from workseal.resolvers.roots import mutation, query, write
from workseal.resolvers.steps.claims import end_claims_of
from workseal.resolvers.steps.withdrawal import withdraw
from workseal.rules import actors, edits, revocation, values
from workseal.rules.actors import Access, needs
from workseal.rules.refusals import Refusal, not_found, require
from workseal.rules.standing import Withdrawal
from workseal.rules.tenures import HoldEnd
from workseal.rules.trust import Trust
from workseal.schema.actors import Actor
from workseal.schema.context import Info, open_reader
from workseal.schema.revocation import Doubt, Impact
from workseal.schema.scalars import Seq


@query(Impact)
async def impact(info: Info, actor_id: ID, since_seq: Seq, trust: Trust | None = None) -> Doubt:
    """What rests on an actor's word from that event on: its own, its delegates', and that of the
    actors it enrolled since. Ask before revoking, as a preview, or afterwards."""
    reader = open_reader(info, trust)
    if (actor := await reader.shown(lookups.ACTOR, actor_id)) is None:
        raise Refusal(not_found("actor", actor_id))
    graph = WorkingSet(reader.view, reader.view.workspace, reader.view.now)
    return Doubt(await circle(graph, actor, since_seq, info.context.operator_ids), since_seq)


@mutation(Actor, Access.WORK)
async def revoke_actor(
    info: Info, id: ID, reason: str, compromised_since: Seq | None = None
) -> actors.Actor:
    """End an actor's access and claims, and its delegates'. With `compromisedSince`, also withdraw
    what they wrote, approved and endorsed from that event on, and treat the actors that they
    enrolled since alike. It takes more access than the actor has, or OWN, or being its parent."""
    require(values.reason(reason))
    since, operators = compromised_since, info.context.operator_ids

    async def apply(change: Change) -> str:
        graph, caller = change.graph, change.actor
        actor = change.actor_called(id)
        require(
            revocation.may_govern(caller, actor, is_operator=actor.id in operators),
            values.within("compromisedSince", since, 0, graph.workspace.seq + 1),
        )
        reached = await circle(graph, actor, since, operators)
        ids = [member.id for member in reached]
        if since is not None and caller.id in ids:
            raise Refusal(revocation.withdraws_itself(caller))
        require(None if since is None else revocation.may_withdraw(caller, reached))
        facts = {"id": actor.id, "actors": ids, "compromisedSince": since}
        event = change.log("actor.revoked", None, facts, {"reason": reason})
        await _end(change, reached)
        if since is not None:
            await withdraw(change, ids, Withdrawal(set(ids), since, event.seq))
            await _check_nothing_loosened(change, {caller.id, *ids})
        return actor.id

    done = await write(
        info, apply, want(Fact.ACTOR, id) | want(Fact.ACTOR_NAME, id), runs_alone=True
    )
    return await done.record(lookups.ACTOR, done.result)


async def _end(change: Change, reached: list[actors.Actor]) -> None:
    graph = change.graph
    for member in reached:
        graph.actors.put(member.id, replace(member, revoked_at=member.revoked_at or graph.now))
    await end_claims_of(change, reached, HoldEnd.FORCED)


async def _check_nothing_loosened(change: Change, own: set[str]) -> None:
    """What is withdrawn holds nothing back, so withdrawing must not be a way round a gate."""
    graph = change.graph
    if change.actor.has(Access.MAINTAIN):
        return
    for gate in graph.gates.drafted().values():
        if gate.attribution.withdrawn:
            require(needs(change.actor, Access.MAINTAIN, "Withdrawing a gate", gate.item_id))
    for item in graph.items.drafted().values():
        if before := graph.items.accepted(item.id):
            require(
                *edits.undoing_obstacles(
                    before, item, change.actor, graph.workspace.rules, graph.now
                )
            )
        if item.attribution.withdrawn and item.outcome is None:
            authors = {edge.attribution.actor_id for edge in await graph.dependents(item.id)}
            authors |= {item.placed_by} if item.parent_id else set()
            if item.gates or item.children or not authors <= own:
                doing = "Withdrawing an item that others rely on"
                require(needs(change.actor, Access.MAINTAIN, doing, item.id))
