"""Import a Beads backlog, drain it with a fleet of signed agents, and audit the log.

    workseal serve                                  # in another terminal
    python examples/fleet.py .beads/issues.jsonl

The agents share no plan and never look at a dependency. Each asks for the next ready item, and the
server alone keeps the order. It all happens in a new workspace, so your own work is not touched.
"""

import argparse
import secrets
import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from math import inf
from pathlib import Path

from workseal.client import Claim, Client, Home, Item, Key, WorksealError
from workseal.importers.errors import UnreadableFile
from workseal.importers.formats import read_file
from workseal.importers.inputs import import_input


def next_claim(agent: Client) -> Claim | None:
    """What it already holds comes first: a crash leaves its claim behind."""
    if held := agent.my_claims():
        return agent.claim_item(held[0].item_id, ttl_seconds=60)
    # If this agent dies for good, its claim lapses and another takes the item over.
    return agent.claim_next(ttl_seconds=60, wait_seconds=1)


def work(agent: Client) -> None:
    """Claim and complete items until none is left. A real agent would do the task in between."""
    while True:
        if claim := next_claim(agent):
            agent.write_note(claim.item_id, "Done, for the sake of example.", key="evidence")
            agent.advance(claim.item_id, "COMPLETE")
        elif not agent.live_claims(first=1):  # While others work, they may yet unblock more.
            return


def run_agent(owner: Client, name: str) -> None:
    key = Key.generate()
    owner.enroll_actor(key.did, name)
    with Client(owner.address.url, key=key) as agent:
        work(agent)


def audit(owner: Client, unfinished: Mapping[str, Item], after_seq: int) -> list[str]:
    """Check the log against the graph, trusting nothing that the agents said. Return the faults."""
    moves = owner.events(kinds=["item.advanced"], after_seq=after_seq, first=500)
    started: dict[str, int] = {}
    finished: dict[str, int] = {}
    shares: Counter[str] = Counter()
    faults = []
    for event in moves:
        item_id = str(event.item_id)
        started.setdefault(item_id, event.seq)
        if event.detail["trigger"] == "COMPLETE":
            if finished.setdefault(item_id, event.seq) != event.seq:
                faults.append(f"{item_id} was done twice")
            shares[str(event.attribution.actor_name)] += 1

    for item_id in finished:
        for earlier in blockers_of(owner, unfinished[item_id], unfinished):
            if earlier not in finished or finished[earlier] > started[item_id]:
                faults.append(f"{item_id} was begun before {earlier} was done")
    # A parent begins with its first child, so only its finish has to wait for them.
    for child in unfinished.values():
        if child.parent_id in finished and finished.get(child.id, inf) > finished[child.parent_id]:
            faults.append(f"{child.parent_id} was done before its child {child.id}")
    faults += [f"{item.id} is ready, but was left" for item in owner.ready()]

    print(f"Done: {len(finished)} of the {len(unfinished)} unfinished items.")
    print("By agent:", ", ".join(f"{name} {count}" for name, count in sorted(shares.items())))
    return faults


def blockers_of(owner: Client, item: Item, unfinished: Mapping[str, Item]) -> Iterator[str]:
    """Yield the unfinished items that block this item or one of its ancestors."""
    current: Item | None = item
    while current:
        blockers = owner.dependencies(current.id, kinds=["BLOCKS"], first=500)
        yield from (edge.from_id for edge in blockers if edge.from_id in unfinished)
        current = unfinished.get(current.parent_id or "")


def main() -> int:
    parser = argparse.ArgumentParser(description="Drain a backlog with signed agents.")
    parser.add_argument("file", type=Path, help="any file that `workseal import` reads")
    parser.add_argument("--agents", type=int, default=8, choices=range(1, 129), metavar="N")
    parser.add_argument("--workspace", default=f"fleet-{secrets.token_hex(3)}", help="a new one")
    arguments = parser.parse_args()

    backlog = read_file(arguments.file).backlog
    home = Home()
    key = home.key("operator")
    with Client(home.url(), workspace="default", key=key, retry_seconds=2) as operator:
        operator.create_workspace(arguments.workspace)

    with Client(home.url(), workspace=arguments.workspace, key=key) as owner:
        report = owner.import_items(import_input(backlog))
        print(f"Imported {report.items} items into the workspace {arguments.workspace}.")
        left = owner.items({"roles": ["QUEUE", "WORK", "REVIEW", "BLOCKED"]}, first=500)
        unfinished = {item.id: item for item in left}
        imported_at = owner.workspace().seq

        began = time.monotonic()
        with ThreadPoolExecutor(arguments.agents) as threads:
            names = (f"agent-{number}" for number in range(1, arguments.agents + 1))
            for agent in [threads.submit(run_agent, owner, name) for name in names]:
                agent.result()
        print(f"{arguments.agents} agents drained it in {time.monotonic() - began:.1f} s.")

        faults = audit(owner, unfinished, imported_at)
    print("\n".join(faults) or "Audit passed: each was done once, and none before its blockers.")
    return 1 if faults else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (WorksealError, UnreadableFile) as error:
        sys.exit(f"Error: {error}")
