"""Workspaces and their configuration."""

from collections.abc import Sequence

from workseal.client.calls import call
from workseal.client.enums import ProgressKind, Trust
from workseal.client.frozen import frozen
from workseal.client.records import Record, selection
from workseal.client.session import Session


@frozen
class Workspace(Record):
    name: str
    seq: int  # The number of the newest event.
    default_trust: Trust
    config: str | None
    config_fingerprint: str | None


@frozen
class Progress(Record):
    kind: ProgressKind
    done: int
    total: int | None


WORKSPACE = selection(Workspace)


class Workspaces(Session):
    @call
    async def workspace(self) -> Workspace:
        return Workspace.parse(await self._field(f"{{ workspace {{ {WORKSPACE} }} }}"))

    @call
    async def progress(self) -> list[Progress]:
        """How far the large change and the exports that are under way here have come."""
        found = await self._field(f"{{ progress {{ {selection(Progress)} }} }}")
        return [Progress.parse(each) for each in found]

    @call
    async def configure(
        self, yaml: str, *, if_fingerprint: str | None = None, drop: Sequence[str] = ()
    ) -> Workspace:
        """Apply a configuration.

        `drop` names the schemas and traits that it may remove although unfinished items use them.
        """
        query = f"""mutation($yaml: String!, $ifFingerprint: String, $drop: [String!]) {{
            configure(yaml: $yaml, ifFingerprint: $ifFingerprint, drop: $drop) {{ {WORKSPACE} }}
        }}"""
        data = await self._field(query, yaml=yaml, ifFingerprint=if_fingerprint, drop=list(drop))
        return Workspace.parse(data)

    @call
    async def create_workspace(self, name: str) -> Workspace:
        """Create a workspace, which only an operator may. This client stays in its own."""
        query = f"mutation($name: String!) {{ createWorkspace(name: $name) {{ {WORKSPACE} }} }}"
        return Workspace.parse(await self._field(query, name=name))
