"""Exporting and restoring a whole workspace. Neither holds it in memory."""

import hashlib
import json
from typing import IO
from urllib.parse import quote

from workseal.client.calls import call
from workseal.client.errors import Obstacle, Refused, Unreachable, refusal
from workseal.client.frozen import frozen
from workseal.client.session import Session, graphql_answer
from workseal.client.transport import NoAnswer
from workseal.identity.proofs import sign_request
from workseal.text.export_opening import read_opening, why_not_an_export

# The server says nothing until it has read, or written, the whole workspace.
_TIMEOUT_SECONDS = 3_600


@frozen
class Restored:
    workspace: str
    seq: int
    head: str
    revoked: tuple[str, ...] = ()  # Leaked keys that the export enrols. Each is revoked again.


class Archives(Session):
    @call
    async def export(self, file: IO[bytes]) -> None:
        """Write the workspace to a file, as it is at one moment. It needs OWN."""
        await self._archive("GET", target=file)

    @call
    async def restore(self, file: IO[bytes]) -> Restored:
        """Rebuild an export in this workspace, which must be empty or new. Only operators may."""
        _require_export(file)
        digest = await self._network.run(lambda: _sha256(file))
        answer = json.loads(await self._archive("PUT", f"?sha256={digest}", source=file))
        return Restored(**answer["data"], revoked=tuple(answer["extensions"]["revoked"]))

    async def _archive(
        self,
        method: str,
        query: str = "",
        *,
        source: IO[bytes] | None = None,
        target: IO[bytes] | None = None,
    ) -> bytes:
        server = self.address.server
        path = f"/archive/{quote(self.address.workspace, safe='', errors='replace')}{query}"
        headers = self._headers | {"Content-Type": "application/jsonl"}
        if self.key:
            proof = sign_request(self.key, self.address.url, f"{method} {path}".encode())
            headers["Authorization"] = f"Proof {proof}"
        try:
            status, content = await self._network.transfer(
                method, server + path, headers, _TIMEOUT_SECONDS, source=source, target=target
            )
        except NoAnswer as failure:
            raise Unreachable(f"No answer from {server}: {failure}.") from failure
        if status == 200:
            return content
        if answer := graphql_answer(content):
            raise refusal(answer)
        raise Unreachable(f"{server} answered with HTTP {status}.")


def _require_export(file: IO[bytes]) -> None:
    """Refuse any other file as the server would, but before all of it is hashed and sent."""
    if fault := why_not_an_export(read_opening(file)):
        remedy = "Nothing was written. Restore an export that `workseal verify` passes."
        raise Refused([Obstacle("INVALID", fault, remedy)])
    file.seek(0)


def _sha256(file: IO[bytes]) -> str:
    """Return the digest of a file, and rewind it."""
    digest = hashlib.sha256()
    while chunk := file.read(2**20):
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()
