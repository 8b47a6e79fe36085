"""Task Orchestrator, by MCP over HTTP. It must start empty, with the workload's CONFIG."""

import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, Self

import orjson

from benchmarks import workload
from benchmarks.connections import Connection
from benchmarks.trackers import ITEM, READY, SEARCH, Busy, Reads
from benchmarks.workload import BODY, Graph

_BATCH_SIZE = 500
_PRIORITIES = ("high", "medium", "low")


class Session(Connection):
    async def __aenter__(self) -> Self:
        await super().__aenter__()
        self._headers = "Accept: application/json, text/event-stream\r\n"
        client = {"name": "benchmark", "version": "1"}
        await self._rpc(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client
        )
        self._headers += f"Mcp-Session-Id: {self.header('mcp-session-id')}\r\n"
        return self

    async def tool(self, name: str, **arguments: Any) -> Any:
        result = await self._rpc("tools/call", name=name, arguments=arguments)
        if result.get("isError"):
            raise RuntimeError(f"{name}: {result['content']}")
        return result["structuredContent"]

    async def _rpc(self, method: str, **params: Any) -> Any:
        message = {"jsonrpc": "2.0", "id": uuid.uuid4().hex, "method": method, "params": params}
        return (await self.post(orjson.dumps(message), self._headers))["result"]


@dataclass(frozen=True)
class Agent:
    """Runs the shortest cycle: a selector picks and claims, and `complete` skips the start."""

    tracker: "TaskOrchestrator"
    session: Session
    actor: dict[str, str]

    async def claim(self) -> str | None:
        answer = await self.session.tool(
            "claim_item",
            claims=[{"selector": {"orderBy": self.tracker.order}}],
            actor=self.actor,
            requestId=str(uuid.uuid4()),
        )
        [result] = answer["claimResults"]
        if result["outcome"] not in ("success", "no_match"):
            raise Busy
        return self.tracker.ours[result["itemId"]] if result["outcome"] == "success" else None

    async def note(self, item_id: str) -> None:
        note = {"key": "result", "role": "work", "body": BODY, "actor": self.actor}
        notes = [note | {"itemId": self.tracker.theirs[item_id]}]
        answer = await self.session.tool("manage_notes", operation="upsert", notes=notes)
        if not answer["notes"]:
            raise Busy

    async def complete(self, item_id: str) -> None:
        move = {"itemId": self.tracker.theirs[item_id], "trigger": "complete", "actor": self.actor}
        [result] = (await self.session.tool("advance_item", transitions=[move]))["results"]
        if not result["applied"]:
            raise Busy if "lock" in str(result).lower() else RuntimeError(result)


class TaskOrchestrator:
    """With the `order` "priority" it looks at only 200 items, and stalls once all are blocked."""

    def __init__(self, url: str, order: str) -> None:
        self._url = url
        self.order = order
        self.theirs: dict[str, str] = {}
        self.ours: dict[str, str] = {}

    async def load(self, graph: Graph) -> None:
        ids = list(graph)
        async with Session(self._url) as session:
            if (await session.tool("get_next_item"))["recommendations"]:
                raise SystemExit("Task Orchestrator already has items. Start it on a new database.")
            for start in range(0, len(ids), _BATCH_SIZE):
                numbers = range(start, min(start + _BATCH_SIZE, len(ids)))
                items = [
                    {"title": workload.title(n), "priority": _PRIORITIES[n % 3]} for n in numbers
                ]
                made = await session.tool("manage_items", operation="create", items=items)
                self.theirs |= {
                    ids[n]: item["id"] for n, item in zip(numbers, made["items"], strict=True)
                }
                edges = [
                    {"fromItemId": self.theirs[blocker], "toItemId": self.theirs[ids[n]]}
                    for n in numbers
                    for blocker in graph[ids[n]]
                ]
                linked = await session.tool(
                    "manage_dependencies", operation="create", dependencies=edges
                )
                if len(linked["dependencies"]) != len(edges):
                    raise SystemExit(f"Task Orchestrator refused dependencies: {linked}")
        self.ours = {theirs: ours for ours, theirs in self.theirs.items()}

    @asynccontextmanager
    async def worker(self, name: str) -> AsyncIterator[Agent]:
        async with Session(self._url) as session:
            yield Agent(self, session, {"id": name, "kind": "subagent"})

    @asynccontextmanager
    async def reads(self) -> AsyncIterator[Reads]:
        async def ready(n: int) -> int:
            return len((await session.tool("get_next_item", limit=10))["recommendations"])

        async def item(n: int) -> int:
            """One call, which gives the blockers' titles and roles along with the edges."""
            given = {
                "itemId": self.theirs[f"t{n}"],
                "direction": "incoming",
                "includeItemInfo": True,
            }
            return 1 + len(
                (await session.tool("query_dependencies", operation="get", **given))["dependencies"]
            )

        async def search(n: int) -> int:
            given = {"query": workload.word(n), "limit": 10, "matchMode": "text"}
            return len((await session.tool("query_items", operation="search", **given))["hits"])

        async with Session(self._url) as session:
            yield {READY: ready, ITEM: item, SEARCH: search}
