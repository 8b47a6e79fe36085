"""Sending and acknowledging inbox notes and channel messages. Each is just an event."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Self

from workseal.engine.change import Change
from workseal.engine.command import Command, Services
from workseal.engine.fleet.roster import post
from workseal.engine.prefetch import Load, Wanted, want, want_all
from workseal.engine.working_set import WorkingSet
from workseal.records.kinds import AGENTS_BY_CHANNEL
from workseal.refusals import Checks, Obstacle, Refusal, invalid, not_found, require, too_large
from workseal.rules import workspaces
from workseal.rules.documents import dumped
from workseal.rules.events import Event, EventKind, seq_named
from workseal.rules.fleet import channels, inboxes
from workseal.rules.fleet.agents import Agent, may_use_channel
from workseal.rules.fleet.inboxes import AcknowledgeMode, Provenance
from workseal.rules.trust.actors import Access
from workseal.rules.work import items

_MOST_AT_ONCE = 500


@dataclass(frozen=True)
class SendInboxNote(Command[tuple[int, str | None]]):
    """Returns the number of its event, and the id of the recipient's holder."""

    from_id: str
    to_id: str
    body: str
    provenance: Provenance | None = None
    from_workspace: str | None = None  # Set only if that is another workspace.
    is_held_there: bool = False  # `prepare` finds out whether the caller holds `from_id` there.

    access = Access.WORK

    def check(self) -> Checks:
        is_to_itself = self.from_workspace is None and self.from_id == self.to_id
        return [
            inboxes.check_body(self.body),
            invalid("input.to", "is the sender", "Write a note on it.") if is_to_itself else None,
            *(inboxes.check_provenance(self.provenance) if self.provenance else ()),
        ]

    async def prepare(self, services: Services) -> Self:
        """Ask the sender's workspace, since a claim on the same id here would prove nothing."""
        if self.from_workspace is None:
            return self
        await self.admit_early(services)
        require(workspaces.check_name(self.from_workspace))
        workspace, caller = await services.admitted(self.from_workspace)
        if caller.actor is None:
            raise Refusal(inboxes.not_enrolled_there(self.from_workspace))
        sender = await services.item_in(workspace, caller, self.from_id)
        return replace(self, is_held_there=items.holds(caller.actor, sender, datetime.now(UTC)))

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.to_id, None if self.from_workspace else self.from_id)

    async def apply(self, change: Change) -> tuple[int, str | None]:
        now, recipient = change.state.now, await change.item(self.to_id)
        is_held = self.is_held_there
        if self.from_workspace is None:
            is_held = items.holds(change.actor, await change.item(self.from_id), now)
        is_proven = is_held and not (self.provenance and self.provenance.migrated)
        facts = {
            "from": self.from_id,
            "fromWorkspace": self.from_workspace,
            "fromVerified": is_proven or None,
        }
        text = {"body": self.body, "provenance": self.provenance and dumped(self.provenance)}
        event = change.log(EventKind.INBOX_SENT, self.to_id, facts, text)
        claim = recipient.live_claim(now)
        return event.seq, claim.actor_id if claim else None


@dataclass(frozen=True)
class AcknowledgeInbox(Command[list[int]]):
    """Returns the events of the notes that were not acknowledged before."""

    item_id: str
    note_ids: Sequence[str]
    mode: AcknowledgeMode = AcknowledgeMode.EXPLICIT

    access = Access.WORK

    def check(self) -> Checks:
        return [_check_ids("noteIds", self.note_ids)]

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.item_id)

    async def apply(self, change: Change) -> list[int]:
        state, item = change.state, await change.item(self.item_id)
        require(items.only_holder(change.actor, item, state.now, "Acknowledging its inbox"))
        seqs = await _load_mail(state, "inbox note", "i", self.note_ids, self._is_its)
        earlier = _acknowledgements(state, EventKind.INBOX_ACKNOWLEDGED)
        if new := sorted(set(seqs).difference(*(detail["events"] for detail in earlier))):
            change.log(EventKind.INBOX_ACKNOWLEDGED, item.id, {"events": new, "mode": self.mode})
        return new

    def _is_its(self, event: Event) -> bool:
        return (event.kind, event.item_id) == (EventKind.INBOX_SENT, self.item_id)


@dataclass(frozen=True)
class SendMessage(Command[int]):
    """Returns the number of its event."""

    channel_id: str
    body: str

    access = Access.WORK

    def check(self) -> Checks:
        return [channels.check_body(self.body)]

    def prefetch(self) -> Wanted:
        return want(AGENTS_BY_CHANNEL, self.channel_id)

    async def apply(self, change: Change) -> int:
        return post(change, await _owner(change, self.channel_id), channels.SPOKEN, self.body)


@dataclass(frozen=True)
class AcknowledgeMessages(Command[list[int]]):
    """Returns the events of the messages that the caller's party had not acknowledged before."""

    channel_id: str
    message_ids: Sequence[str]

    access = Access.WORK

    def check(self) -> Checks:
        return [_check_ids("messageIds", self.message_ids)]

    def prefetch(self) -> Wanted:
        return want(AGENTS_BY_CHANNEL, self.channel_id)

    async def apply(self, change: Change) -> list[int]:
        await _owner(change, self.channel_id)
        state, party = change.state, change.actor.party
        seqs = await _load_mail(state, "message", "m", self.message_ids, self._is_its)
        for seq in seqs if change.caller.scope else ():
            about = state.events[seq].item_id
            if about and not await change.item_or_none(about):
                raise Refusal(not_found("message", f"m-{seq}"))
        earlier = _acknowledgements(state, EventKind.MESSAGE_ACKNOWLEDGED)
        own = (detail["events"] for detail in earlier if detail["party"] == party)
        if new := sorted(set(seqs).difference(*own)):
            facts = {"channelId": self.channel_id, "events": new, "party": party}
            change.log(EventKind.MESSAGE_ACKNOWLEDGED, None, facts)
        return new

    def _is_its(self, event: Event) -> bool:
        return event.kind == EventKind.MESSAGE_SENT and event.detail["channelId"] == self.channel_id


async def _owner(change: Change, channel_id: str) -> Agent:
    """The agent whose channel it is, if the caller may use it."""
    for agent in await change.state.find_all(AGENTS_BY_CHANNEL, channel_id):
        if agent.attribution.trusted:
            require(may_use_channel(change.actor, agent))
            return agent
    raise Refusal(not_found("channel", channel_id))


def _check_ids(name: str, ids: Sequence[str]) -> Obstacle | None:
    return too_large(name, f"{_MOST_AT_ONCE} ids") if len(ids) > _MOST_AT_ONCE else None


async def _load_mail(
    state: WorkingSet, what: str, prefix: str, ids: Sequence[str], belongs: Callable[[Event], bool]
) -> list[int]:
    """Load these events and their acknowledgements. One unknown id refuses them all."""
    seqs = {each: seq_named(prefix, each) or 0 for each in ids}
    await state.load(want_all(Load.MAIL, seqs.values()))
    events = {each: state.events.get(seq) for each, seq in seqs.items()}
    require(*(not_found(what, each) for each, e in events.items() if not (e and belongs(e))))
    return list(seqs.values())


def _acknowledgements(state: WorkingSet, kind: EventKind) -> list[dict[str, Any]]:
    """The details of those that `_load_mail` has loaded, unless they were withdrawn."""
    return [e.detail for e in state.events.peek_all() if e.kind == kind and e.attribution.trusted]
