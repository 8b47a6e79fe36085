"""Workseal as a tracker, by requests that select little more than ids.

Signatures, gates and the log are all on. `through_client.py` sends what users' programs do.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from benchmarks import workload
from benchmarks.connections import GraphQL
from benchmarks.service import Server
from benchmarks.stopwatch import stopwatch
from benchmarks.trackers import ITEM, READY, SEARCH, Reads, Worker
from benchmarks.workload import BODY, Graph
from workseal.client import Key
from workseal.identity.proofs import sign_note

CLAIM = "mutation { claimNext { itemId } }"
NOTE = "mutation ($note: NoteInput!) { writeNote(input: $note) { id } }"
COMPLETE = "mutation ($id: ID!) { advanceItem(id: $id, trigger: COMPLETE) { event { seq } } }"

_READY = "{ ready(first: 10) { nodes { id title priority } } }"
_SEARCH = (
    "query ($text: String!) { search(text: $text, first: 10) { nodes { item { id title } } } }"
)


@dataclass(frozen=True)
class Agent:
    api: GraphQL
    key: Key
    workspace: str

    async def claim(self) -> str | None:
        claim = await self.api.call(CLAIM)
        return str(claim["itemId"]) if claim else None

    async def note(self, item_id: str) -> None:
        signed = sign_note(
            self.key, workspace=self.workspace, item=item_id, key="result", body=BODY
        )
        note = {"itemId": item_id, "key": "result", "body": BODY, "signature": signed}
        await self.api.call(NOTE, note=note)

    async def complete(self, item_id: str) -> None:
        await self.api.call(COMPLETE, id=item_id)


class Workseal:
    """A workspace of its own, loaded with the graph."""

    def __init__(self, service: Server, graph: Graph) -> None:
        self.owner = service.new_workspace(workload.CONFIG)
        self.name = self.owner.address.workspace
        self._operator = service.operator
        with stopwatch() as elapsed:
            workload.load(self.owner, graph)
        self.load_seconds = elapsed.seconds

    def enrol(self, name: str, key: Key) -> Key:
        self.owner.enroll_actor(key.did, f"{name}-{key.did[-8:]}")
        return key

    def connection(self, key: Key) -> GraphQL:
        return GraphQL(self.owner.address.url, key)

    @asynccontextmanager
    async def worker(self, name: str) -> AsyncIterator[Worker]:
        key = self.enrol(name, Key.generate())
        async with self.connection(key) as api:
            yield Agent(api, key, self.name)

    @asynccontextmanager
    async def reads(self) -> AsyncIterator[Reads]:
        async def ready(n: int) -> int:
            return len((await api.call(self._as_sent(_READY)))["nodes"])

        async def item(n: int) -> int:
            found = await api.call(self._as_sent(workload.WITH_BLOCKERS), id=f"t{n}")
            return 1 + len(found["dependencies"]["nodes"])

        async def search(n: int) -> int:
            return len((await api.call(self._as_sent(_SEARCH), text=workload.word(n)))["nodes"])

        async with self.connection(self.enrol("reader", Key.generate())) as api:
            yield {READY: ready, ITEM: item, SEARCH: search}

    def _as_sent(self, query: str) -> str:
        return query

    def moves(self, after_seq: int) -> dict[tuple[str | None, str], int]:
        """Return the event number of each move, by item and trigger.

        It has a query of its own, since the client's needs a server that is as new as itself.
        """
        query = """query($seq: Seq) {
            events(kinds: ["item.advanced"], afterSeq: $seq, first: 500) {
                nodes { seq itemId detail }
            }
        }"""
        moves: list[Any] = []
        while page := self.owner.execute(query, {"seq": after_seq})["events"]["nodes"]:
            moves += page
            after_seq = page[-1]["seq"]
        return {(move["itemId"], move["detail"]["trigger"]): move["seq"] for move in moves}


class WorksealCheckingFirst(Workseal):
    """Its reads are wrapped in a fragment, so the server looks up the caller's access first."""

    def _as_sent(self, query: str) -> str:
        return query.replace("{", "{ ... {", 1) + " }"
