"""A whole team at work on a real git repository, which this makes.

    workseal serve                                  # in another terminal
    python examples/team.py

A director plans and dispatches. Three workers and a reviewer know Workseal only through MCP, as a
coding agent would, and a steward merges. Scripts stand in for the models. On the way one worker is
killed, one review is returned, and a note crosses between items. It all happens in a new workspace.
"""

import argparse
import asyncio
import os
import re
import secrets
import subprocess
import sys
import tempfile
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

import mcp
import psutil
from mcp.types import TextContent

from workseal.client import Client, Home, NewItem, WorksealError

CONFIG = """
work_item_schemas:
  change:
    merge: required
    notes:
      - {key: evidence, role: work, required: true}
      - {key: verdict, role: review, required: true}
"""
WORKERS = ("worker-1", "worker-2", "worker-3")
# Each item adds one module, whose doctest is its test.
MODULE = '''{imports}def {name}(given):
    """
    >>> {name}({given!r})
    {gives!r}
    """
    return {body}
'''
CODE = {
    name: MODULE.format(name=name, given=given, gives=gives, body=body, imports=imports)
    for name, given, gives, body, imports in (
        ("parse", "1.50", 150, "round(float(given) * 100)", ""),
        ("total", [150, 25], 175, "sum(given)", ""),
        ("show", 175, "1.75", 'f"{given / 100:.2f}"', ""),
        (
            "bill",
            ["1.50", "0.25"],
            "1.75",
            "show(total(map(parse, given)))",
            "from parse import parse\nfrom show import show\nfrom total import total\n\n\n",
        ),
    )
}
DEBUGGING = "print('here')\n"  # Left in the first try at `show`, for the reviewer to find.


def git(folder: Path, *arguments: str) -> str:
    """Run git without the user's own settings, which could ask for a signature or run hooks."""
    command = ["git", "-c", "user.name=team", "-c", "user.email=team@example.com", *arguments]
    plain = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.check_output(command, cwd=folder, env=plain, text=True).strip()


def commit(tree: Path, name: str, text: str, message: str) -> None:
    (tree / name).write_text(text)
    git(tree, "add", name)
    git(tree, "commit", "-qm", message)


def tests_pass(tree: Path) -> bool:
    command = [sys.executable, "-B", "-m", "doctest", *sorted(map(str, tree.glob("*.py")))]
    return subprocess.run(command, cwd=tree, capture_output=True).returncode == 0


@dataclass
class Session:
    """A coding agent: an MCP client, and the `workseal mcp` process that it started."""

    name: str
    client: mcp.Client
    process: psutil.Process
    repository: Path
    is_alive: bool = True

    async def call(self, tool: str, **arguments: object) -> str:
        result = await self.client.call_tool(tool, arguments)
        text = "".join(part.text for part in result.content if isinstance(part, TextContent))
        if result.is_error:
            raise WorksealError(f"{self.name}: {text}")
        return text

    async def claim(self, **arguments: object) -> tuple[str, Path, str] | None:
        """Claim an item, and return its id, its worktree and its briefing."""
        briefing = await self.call("claim_item", **arguments)
        if not (claimed := re.match(r"Claimed (\S+)\.", briefing)):
            return None
        query = "query($id: ID!) { item(id: $id) { orchestration { branch worktree } } }"
        place = await self.call("query_graphql", query=query, variables={"id": claimed[1]})
        branch, worktree = re.findall(r':"(.*?)"', place)
        if not (self.repository / worktree).exists():
            git(self.repository, "worktree", "add", "-q", "-b", branch, worktree, "main")
        print(f"{self.name} took {claimed[1]} on {branch}")
        return claimed[1], self.repository / worktree, briefing


async def start(stack: AsyncExitStack, name: str, workspace: str, repository: Path) -> Session:
    arguments = ["-m", "workseal.cli", "mcp", "--as", name, "--workspace", workspace]
    server = mcp.StdioServerParameters(
        command=sys.executable, args=arguments, env=dict(os.environ), cwd=repository
    )
    earlier = set(psutil.Process().children())
    client = await stack.enter_async_context(mcp.Client(server))
    [process] = set(psutil.Process().children()) - earlier
    return Session(name, client, process, repository)


async def work(worker: Session) -> None:
    """Take one item from its claim to its submission."""
    if (claimed := await worker.claim()) is None:
        return
    item, tree, briefing = claimed
    module = tree / f"{item}.py"
    if item == "total" and not module.exists():
        commit(tree, module.name, "def total(prices): ...\n", "Begin total")
        worker.process.kill()
        worker.is_alive = False
        print(f"{worker.name} was killed, half-way through {item}")
        return
    if item == "parse":
        advice = "Prices are whole cents."
        await worker.call("manage_inbox", operation="send", item_id=item, to="bill", body=advice)
    if "unread note" in briefing.splitlines()[-1]:
        unread = await worker.call("manage_inbox", operation="read", item_id=item)
        ids = re.findall(r"^Inbox note (\S+)", unread, re.MULTILINE)
        await worker.call("manage_inbox", operation="acknowledge", item_id=item, ids=ids)
        [body] = re.findall(r"^> \| (.*)", unread, re.MULTILINE)
        print(f"{worker.name} read a note sent to {item}: {body}")

    is_careless = item == "show" and "debugging" not in briefing
    commit(tree, module.name, CODE[item] + DEBUGGING * is_careless, f"Write {item}")
    await worker.call("update_orchestration", item_id=item, tests_passed=tests_pass(tree))
    evidence = f"Its doctest ran at {git(tree, 'rev-parse', '--short', 'HEAD')}."
    await worker.call("manage_notes", item_id=item, key="evidence", body=evidence)
    await worker.call("advance_item", item_id=item, trigger="SUBMIT")


async def review(reviewer: Session) -> None:
    while claimed := await reviewer.claim(review=True):
        item, tree, _ = claimed
        if "+print(" in git(tree, "diff", "main...HEAD"):
            why = "A debugging print is left in."
            await reviewer.call("advance_item", item_id=item, trigger="RETURN", summary=why)
            print(f"reviewer returned {item}: {why}")
        else:
            await reviewer.call("manage_notes", item_id=item, key="verdict", body="It reads well.")
            if f"\n{item} " in await reviewer.call("get_context"):
                await reviewer.call("claim_item", item_id=item, release=True)
            print(f"reviewer passed {item}")


def merge(steward: Client, channel_id: str, repository: Path) -> None:
    """Merge what has passed review. The steward's trigger sends it a message when there is any."""
    if not (messages := list(steward.messages(channel_id, unread_only=True))):
        return
    for item in steward.items({"roles": ["REVIEW"], "merge_statuses": ["PENDING"]}):
        place = steward.update_orchestration(item.id, merge_status="MERGING").orchestration
        assert place is not None
        git(repository, "merge", "-q", "--no-ff", "-m", f"Merge {item.id}", str(place.branch))
        if not tests_pass(repository):
            steward.update_orchestration(item.id, merge_status="FAILED")
            raise WorksealError(f"Merging {item.id} broke the tests.")
        steward.update_orchestration(item.id, merge_status="MERGED")
        print(f"steward merged {item.id}")
    steward.acknowledge_messages(channel_id, [message.id for message in messages])


def plan(director: Client) -> None:
    items: list[NewItem] = [
        {"id": name, "title": f"Write {name}", "type": "change", "parent_id": "till"}
        for name in CODE
    ]
    items[-1]["blocked_by"] = ["parse", "total", "show"]
    director.create_items([{"id": "till", "title": "Add up a bill"}, *items])
    print(f"director planned {len(items)} items")


async def run(home: Home, workspace: str, repository: Path) -> None:
    async with AsyncExitStack() as stack:
        owner, director, steward = (
            stack.enter_context(Client(home.url(), workspace=workspace, key=home.ensure_key(name)))
            for name in ("operator", "director", "steward")
        )
        owner.configure(CONFIG)
        owner.register_director(home.key("director").did, "director")
        for name in WORKERS:
            director.register_worker(home.ensure_key(name).did, name, reports_to="director")
        channel_id = director.register_steward(
            home.key("steward").did, "steward", "MERGE", triggers=["task_completed"]
        ).channel_id
        plan(director)

        *workers, reviewer = [
            await start(stack, name, workspace, repository) for name in (*WORKERS, "reviewer")
        ]
        while claims := director.dispatch({"types": ["change"]}):
            busy = [w for w in workers if w.name in {claim.actor.name for claim in claims}]
            await asyncio.gather(*map(work, busy))
            for worker in busy:
                if not worker.is_alive:  # Otherwise its claim would last another 15 minutes.
                    director.update_agent_session(worker.name, "TERMINATED")
            await review(reviewer)
            merge(steward, channel_id, repository)
        left = [item.id for item in owner.items() if item.outcome != "DONE"]
    if left:
        raise WorksealError(f"Left unfinished: {', '.join(left)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Run a scripted team on a new git repository.")
    parser.add_argument("--workspace", default=f"team-{secrets.token_hex(3)}", help="a new one")
    parser.add_argument("--repository", type=Path, help="a new folder; by default a temporary one")
    arguments = parser.parse_args()

    home = Home()
    with Client(home.url(), workspace="default", key=home.key("operator"), retry_seconds=2) as boss:
        boss.create_workspace(arguments.workspace)
    repository = (arguments.repository or Path(tempfile.mkdtemp()) / "till").absolute()
    repository.mkdir()
    git(repository, "init", "-q", "-b", "main")
    commit(repository, ".gitignore", ".worktrees/\n", "Begin")

    asyncio.run(run(home, arguments.workspace, repository))
    print(git(repository, "log", "--graph", "--format=%s"))
    print(f"All merged. See {repository}, and: workseal log --workspace {arguments.workspace}")


if __name__ == "__main__":
    try:
        main()
    except* (WorksealError, OSError) as group:
        error: BaseException = group
        while isinstance(error, BaseExceptionGroup):  # Each MCP client wraps it in another.
            error = error.exceptions[0]
        sys.exit(f"Error: {error}")
