"""Beads, by its command `bd`, on its default embedded store."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from benchmarks import workload
from benchmarks.trackers import ITEM, READY, SEARCH, Busy, Reads
from benchmarks.workload import BODY, Graph


def _theirs(item_id: str) -> str:
    return item_id.replace("t", "t-")


@dataclass(frozen=True)
class Beads:
    command: Path
    folder: Path
    actor: str = "loader"

    async def run(self, *arguments: str, given: bytes = b"") -> Any:
        """Run `bd` with a home of its own, so that it reads no settings, and with telemetry off."""
        quiet = {
            "HOME": str(self.folder),
            "PATH": os.environ["PATH"],
            "DOLT_DISABLE_EVENT_FLUSH": "1",
        }
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            self.command, *arguments, "--json", "--sandbox", "--actor", self.actor,
            cwd=self.folder, env=quiet, stdin=pipe, stdout=pipe, stderr=pipe,
        )  # fmt: skip
        output, errors = await process.communicate(given)
        if process.returncode:
            raise Busy if b"lock" in errors + output else RuntimeError((errors + output).decode())
        return orjson.loads(output) if output.lstrip().startswith((b"[", b"{")) else None

    @property
    def is_loaded(self) -> bool:
        return (self.folder / ".beads").exists()

    async def load(self, graph: Graph) -> None:
        await self.run(
            "init", "--quiet", "--non-interactive", "--skip-agents", "--skip-hooks", "--prefix=t"
        )
        issues = (
            {
                "id": _theirs(item_id),
                "title": workload.title(n),
                "priority": n % 3,
                "dependencies": [
                    {"issue_id": _theirs(item_id), "depends_on_id": _theirs(b), "type": "blocks"}
                    for b in blockers
                ],
            }
            for n, (item_id, blockers) in enumerate(graph.items())
        )
        # Dependents first, so that its check of each new edge for a cycle has nothing to walk.
        await self.run("import", "-", given=b"\n".join(map(orjson.dumps, reversed(list(issues)))))

    async def claim(self) -> str | None:
        claimed = await self.run("ready", "--claim")
        return str(claimed[0]["id"]).replace("-", "") if claimed else None

    async def note(self, item_id: str) -> None:
        await self.run("comment", _theirs(item_id), BODY)

    async def complete(self, item_id: str) -> None:
        await self.run("close", _theirs(item_id))

    @asynccontextmanager
    async def worker(self, name: str) -> AsyncIterator["Beads"]:
        yield Beads(self.command, self.folder, name)

    @asynccontextmanager
    async def reads(self) -> AsyncIterator[Reads]:
        async def ready(n: int) -> int:
            return len(await self.run("ready", "--limit=10"))

        async def item(n: int) -> int:
            return len(await self.run("show", f"t-{n}"))

        async def search(n: int) -> int:
            return len(await self.run("search", workload.word(n), "--limit=10"))

        yield {READY: ready, ITEM: item, SEARCH: search}
