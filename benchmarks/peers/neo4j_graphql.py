"""Neo4j's own GraphQL library, reading one of our workspaces from our database."""

import os
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.connections import GraphQL
from benchmarks.service import Service
from benchmarks.trackers import ITEM, Reads

_ITEM = """query ($workspace: String!, $id: String!) {
  items(where: {workspace: {eq: $workspace}, id: {eq: $id}}) {
    id title role blockers { id title role }
  }
}"""


@dataclass(frozen=True)
class Neo4jGraphQL:
    packages: Path
    service: Service
    workspace: str

    @asynccontextmanager
    async def reads(self) -> AsyncIterator[Reads]:
        async def item(n: int) -> int:
            [found] = await api.call(_ITEM, workspace=self.workspace, id=f"t{n}")
            return 1 + len(found["blockers"])

        script = Path(__file__).with_suffix(".mjs").read_text(encoding="utf-8")
        with subprocess.Popen(
            ["node", "--input-type=module", "--eval", script],
            cwd=self.packages,
            env=os.environ | self.service.database_settings | {"NODE_ENV": "production"},
            stdout=subprocess.PIPE,
        ) as server:
            assert server.stdout is not None
            try:
                if not (port := server.stdout.readline().strip()):
                    raise SystemExit(f"@neo4j/graphql did not start in {self.packages}.")
                async with GraphQL(f"http://127.0.0.1:{int(port)}/graphql") as api:
                    yield {ITEM: item}
            finally:
                server.terminate()
