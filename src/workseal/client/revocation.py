"""Revoking an actor, and seeing what depends on its writes."""

from dataclasses import field
from datetime import datetime
from typing import Unpack

from workseal.client.actors import ACTOR, Actor
from workseal.client.attempts import Attempt
from workseal.client.calls import call
from workseal.client.enums import Trust
from workseal.client.frozen import frozen
from workseal.client.items import Item
from workseal.client.memories import Memory
from workseal.client.notes import Note
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.records import Record, selection
from workseal.client.session import Session


@frozen
class BriefedAttempt(Attempt):
    landed_commit: str | None  # The merge commit with which its item next landed.


_IMPACT = {"impact": {"actorId": "ID!", "sinceSeq": "Seq!"}}
_NOTES = Listing("notes", {}, Note, within=_IMPACT)
_AFFECTED = Listing("affected", {}, Item, within=_IMPACT)
_DOWNSTREAM = Listing("downstream", {}, Item, within=_IMPACT)
_ALTERED = Listing("altered", {}, Item, within=_IMPACT)
_MEMORIES = Listing("memories", {}, Memory, within=_IMPACT)
_BRIEFED = Listing("briefed", {}, BriefedAttempt, within=_IMPACT)
_BRIEFED_WITH = Listing("briefedAttempts", {"noteId": "ID!"}, BriefedAttempt)

_QUERY = f"""query($actorId: ID!, $sinceSeq: Seq!, $trust: Trust, $first: Int!) {{
    impact(actorId: $actorId, sinceSeq: $sinceSeq, trust: $trust) {{
        actors {{ {ACTOR} }}
        commits
        files
        notes(first: $first) {{ {_NOTES.fields("withheldCount")} }}
        memories(first: $first) {{ {_MEMORIES.fields("withheldCount")} }}
        briefed(first: $first) {{ {_BRIEFED.fields("withheldCount")} }}
        affected(first: $first) {{ {_AFFECTED.fields("withheldCount")} }}
        downstream(first: $first) {{ {_DOWNSTREAM.fields("withheldCount")} }}
        altered(first: $first) {{ {_ALTERED.fields("withheldCount")} }}
    }}
}}"""


@frozen
class Impact:
    actors: tuple[Actor, ...]  # The actor, its delegates, and anyone they have enrolled since.
    notes: Page[Note]
    affected: Page[Item]  # Items that they moved, or that moved because of what they wrote.
    downstream: Page[Item]  # Items that depend on the affected ones, and have moved since.
    # Items that they created or edited, or whose dependencies or gates they changed.
    altered: Page[Item]
    commits: tuple[str, ...] = ()  # Landed merge commits that rest on what they wrote.
    files: tuple[str, ...] = ()  # The files that those changed.
    memories: Page[Memory] = field(kw_only=True)
    briefed: Page[BriefedAttempt] = field(kw_only=True)  # With their notes or their memories.


@frozen
class Revocation(Record):
    """The end of a key's access to one workspace."""

    workspace: str
    revoked_at: datetime
    compromised_since: int | None
    is_finished: bool  # False while the server is still working through a large withdrawal.
    restored: tuple[str, ...]  # Items, dependencies and gates that the actor had removed.
    not_restored: tuple[str, ...]


class Revocations(Session):
    @call
    async def impact(
        self, actor: str, since_seq: int, *, first: int = 50, trust: Trust | None = None
    ) -> Impact:
        """Show what depends on an actor's writes from the event `since_seq` on.

        `actor` is an id or a name, and `first` is the size of each list's pages.
        """
        asked = {"actorId": actor, "sinceSeq": since_seq}
        data = await self._field(_QUERY, first=first, trust=trust, **asked)
        paging = TrustedPaging(first=first, trust=trust)
        return Impact(
            actors=tuple(map(Actor.parse, data["actors"])),
            notes=_NOTES.page(self, data["notes"], paging, **asked),
            affected=_AFFECTED.page(self, data["affected"], paging, **asked),
            downstream=_DOWNSTREAM.page(self, data["downstream"], paging, **asked),
            altered=_ALTERED.page(self, data["altered"], paging, **asked),
            commits=tuple(data["commits"]),
            files=tuple(data["files"]),
            memories=_MEMORIES.page(self, data["memories"], paging, **asked),
            briefed=_BRIEFED.page(self, data["briefed"], paging, **asked),
        )

    @call
    async def briefed_attempts(
        self, note_id: str, **paging: Unpack[TrustedPaging]
    ) -> Page[BriefedAttempt]:
        """List the attempts that were briefed with a note or a memory, oldest first."""
        return await _BRIEFED_WITH.fetch(self, paging, noteId=note_id)

    @call
    async def revoke_actor(
        self, id_or_name: str, *, reason: str, compromised_since: int | None = None
    ) -> Actor:
        """End an actor's access for good.

        With `compromised_since`, also withdraw what it wrote from that event on, here and in each
        workspace that the caller owns. `revocations` gives the outcome.
        """
        query = f"""mutation($id: ID!, $reason: String!, $since: Seq) {{
            revokeActor(id: $id, reason: $reason, compromisedSince: $since) {{ {ACTOR} }}
        }}"""
        return Actor.parse(
            await self._field(query, id=id_or_name, reason=reason, since=compromised_since)
        )

    @call
    async def revocations(self, id_or_name: str) -> list[Revocation]:
        """List an actor's revocations: here first, then in the caller's other workspaces."""
        query = f"""query($id: ID!) {{
            actor(id: $id) {{ revocations {{ {selection(Revocation)} }} }}
        }}"""
        actor = await self._field(query, id=id_or_name) or {"revocations": []}
        return [Revocation.parse(data) for data in actor["revocations"]]
