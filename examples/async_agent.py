"""An asynchronous agent that waits for work and does it, until it is stopped.

    workseal actor add builder --as operator
    python examples/async_agent.py builder [TAG...]

It completes every item that it claims without doing anything, so try it on the demo, or give tags.
"""

import argparse
import asyncio
import os
from contextlib import suppress

from workseal.client import AsyncClient, Claim, Home


async def next_claim(agent: AsyncClient, tags: list[str]) -> Claim | None:
    """What it already holds comes first: a crash leaves its claim behind."""
    if held := await agent.my_claims():
        return await agent.claim_item(held[0].item_id)
    return await agent.claim_next({"tags": tags or None}, wait_seconds=60)


async def work(name: str, tags: list[str]) -> None:
    home, workspace = Home(), os.environ.get("WORKSEAL_WORKSPACE") or None
    async with AsyncClient(home.url(), workspace=workspace, key=home.key(name)) as agent:
        while True:
            if claim := await next_claim(agent, tags):
                # A real agent would do the task here.
                await agent.write_note(claim.item_id, "Done in Python.", key="evidence")
                await agent.advance(claim.item_id, "COMPLETE")
                print(f"Completed {claim.item_id}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Wait for work, and complete it.")
    parser.add_argument("name", help="the agent, whose key is in WORKSEAL_HOME")
    parser.add_argument("tags", nargs="*", help="take only items with one of these tags")
    arguments = parser.parse_args()
    with suppress(KeyboardInterrupt):
        asyncio.run(work(arguments.name, arguments.tags))
