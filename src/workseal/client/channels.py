"""Messages to and from an agent."""

from collections.abc import Sequence
from typing import Unpack

from workseal.client.actors import Attribution
from workseal.client.calls import call
from workseal.client.frozen import frozen
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.records import Record, selection
from workseal.client.session import Session


@frozen
class Message(Record):
    id: str
    kind: str
    body: str
    attribution: Attribution


MESSAGE = selection(Message)


_MESSAGES = Listing(
    "messages",
    {"unreadOnly": "Boolean!"},
    Message,
    within={"channel": {"id": "ID!"}},
)


class Channels(Session):
    @call
    async def messages(
        self, channel_id: str, *, unread_only: bool = False, **paging: Unpack[TrustedPaging]
    ) -> Page[Message]:
        return await _MESSAGES.fetch(self, paging, id=channel_id, unreadOnly=unread_only)

    @call
    async def send_message(self, channel_id: str, body: str) -> Message:
        query = f"""mutation($id: ID!, $body: String!) {{
            sendMessage(channelId: $id, body: $body) {{ {MESSAGE} }}
        }}"""
        return Message.parse(await self._field(query, id=channel_id, body=body))

    @call
    async def acknowledge_messages(
        self, channel_id: str, message_ids: Sequence[str]
    ) -> list[Message]:
        query = f"""mutation($id: ID!, $messages: [ID!]!) {{
            acknowledgeMessages(channelId: $id, messageIds: $messages) {{ {MESSAGE} }}
        }}"""
        read = await self._field(query, id=channel_id, messages=message_ids)
        return [Message.parse(data) for data in read]
