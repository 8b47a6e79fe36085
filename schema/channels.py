"""Channels. Each belongs to one agent, and each message is an event of the log."""

from strawberry import ID

from workseal.graph.read import listings
from workseal.graph.read.pages import Listing
from workseal.refusals import require
from workseal.rules.events import Event
from workseal.rules.fleet.agents import Agent, may_use_channel
from workseal.schema import refs
from workseal.schema.connections import PAGE_SIZE, Connection, connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.readers import Reader


@output
class Message:
    """Something said in a channel. It can't be changed."""

    @field(ID)
    @staticmethod
    def id(root: Event) -> str:
        """Made by the server."""
        return f"m-{root.seq}"

    @field(str)
    @staticmethod
    def kind(root: Event) -> str:
        """`message`, `task-assignment`, `task-reassignment`, `task-deleted`, or the trigger that
        fired."""
        return str(root.detail["kind"])

    @field(str)
    @staticmethod
    def body(root: Event) -> str:
        """Exactly as written."""
        return str(root.detail["body"])

    item_id: ID | None = doc("The item that an assignment or a firing is about.")
    attribution: refs.Attribution = doc("Who wrote it, or whose write caused it.")


MessageConnection = connection_type("MessageConnection", Message, "A page of messages.")


def messages_for(by: Reader, agent: Agent, *, unread: bool) -> Listing[Event]:
    actor = by.view.caller.actor
    require(may_use_channel(actor, agent))
    assert actor is not None
    return listings.messages(unread, actor.party)


@output
class Channel:
    """Where an agent is told things. It is for the agent, its creator and manager, and MAINTAIN."""

    @field(ID)
    @staticmethod
    def id(root: Agent) -> str:
        """Made by the server."""
        return root.channel_id

    @field(MessageConnection)
    @staticmethod
    def messages(
        root: Agent,
        info: Info,
        unread_only: bool | None = False,
        first: int | None = PAGE_SIZE,
        after: str | None = None,
    ) -> Connection[Event]:
        """Oldest first. One is unread until the caller or the channel's agent acknowledges it,
        unless the caller sent it."""
        listing = messages_for(reader(info), root, unread=bool(unread_only))
        return Connection(reader(info), listing, root.channel_id, first, after)
