"""Agents drain a graph: claim the next item, write a note, complete it."""

import asyncio
import statistics
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass

from benchmarks.agents import Agent
from benchmarks.audit import Trace, audit
from benchmarks.workload import Graph
from workseal.client import Client, Key
from workseal.identity.proofs import sign_note

CLAIM = "mutation { claimNext { itemId } }"
NOTE = "mutation ($note: NoteInput!) { writeNote(input: $note) { id } }"
COMPLETE = "mutation ($id: ID!) { advanceItem(id: $id, trigger: COMPLETE) { event { seq } } }"
BODY = "The change is made and its tests pass. ".ljust(200, "x")


@dataclass(frozen=True)
class Result:
    cycles_a_second: float
    median_ms: float
    p99_ms: float
    faults: list[str]


def drain(owner: Client, graph: Graph, agents: int, seconds: float) -> Result:
    """Runs for `seconds`, or until the graph is empty. The workspace already holds `graph`."""
    keys = [Key.generate() for _ in range(agents)]
    for n, key in enumerate(keys):
        owner.enroll_actor(key.did, f"agent-{n}")
    team = [Agent(owner.address.url, key) for key in keys]
    trace = Trace()
    took = asyncio.run(_run(team, owner.workspace().name, len(graph), seconds, trace))
    percentiles = statistics.quantiles([s for agent in team for s in agent.seconds], n=100)
    faults = audit(owner, graph, trace)
    return Result(len(trace.done_at) / took, percentiles[49] * 1000, percentiles[98] * 1000, faults)


async def _run(team: list[Agent], workspace: str, size: int, seconds: float, trace: Trace) -> float:
    async def work(agent: Agent) -> None:
        while (asked_at := time.perf_counter()) < started + seconds and len(trace.done_at) < size:
            claim = await agent.call(CLAIM)
            if claim is None:
                trace.empty.append((asked_at, time.perf_counter()))
                await asyncio.sleep(0.02)
                continue
            item_id = claim["itemId"]
            trace.claims.append((item_id, asked_at))
            signature = sign_note(
                agent.key, workspace=workspace, item=item_id, key="result", body=BODY
            )
            note = {"itemId": item_id, "key": "result", "body": BODY, "signature": signature}
            await agent.call(NOTE, note=note)
            await agent.call(COMPLETE, id=item_id)
            trace.done_at[item_id] = time.perf_counter()

    async with AsyncExitStack() as stack:
        for agent in team:
            await stack.enter_async_context(agent)
        started = time.perf_counter()
        await asyncio.gather(*map(work, team))
        return time.perf_counter() - started
