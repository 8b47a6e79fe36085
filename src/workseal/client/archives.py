"""Exporting and restoring a whole workspace. Neither holds it in memory."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPException, HTTPResponse
from shutil import copyfileobj
from typing import IO
from urllib.parse import quote, urlsplit

from workseal.client.errors import Unreachable, refusal
from workseal.client.session import Session, graphql_answer
from workseal.client.transport import NoAnswer
from workseal.identity.proofs import sign_request

_TIMEOUT_SECONDS = (
    3_600  # The server says nothing until it has read, or written, the whole workspace.
)


@dataclass(frozen=True, slots=True)
class Restored:
    workspace: str
    seq: int
    head: str
    revoked: tuple[str, ...] = ()  # Leaked keys that the export enrols. Each is revoked again.


class Archives(Session):
    def export(self, file: IO[bytes]) -> None:
        """Write the workspace to a file, as it is at one moment. It needs OWN."""
        with self._archive("GET") as response:
            copyfileobj(response, file)
            if response.length:
                raise Unreachable("The export was cut short.")

    def restore(self, file: IO[bytes]) -> Restored:
        """Rebuild an export in this workspace, which must be empty or new. Only operators may."""
        digest = hashlib.sha256()
        while chunk := file.read(2**20):
            digest.update(chunk)
        file.seek(0)
        with self._archive("PUT", f"?sha256={digest.hexdigest()}", file) as response:
            answer = json.load(response)
        return Restored(**answer["data"], revoked=tuple(answer["extensions"]["revoked"]))

    @contextmanager
    def _archive(
        self, method: str, query: str = "", body: IO[bytes] | None = None
    ) -> Iterator[HTTPResponse]:
        target = f"/archive/{quote(self.address.workspace, safe='', errors='replace')}{query}"
        headers = self._headers | {"Content-Type": "application/jsonl"}
        if self.key:
            proof = sign_request(self.key, self.address.url, f"{method} {target}".encode())
            headers["Authorization"] = f"Proof {proof}"
        try:
            with closing(self._transport.connection(_TIMEOUT_SECONDS)) as connection:
                connection.sock.settimeout(_TIMEOUT_SECONDS)
                with suppress(ConnectionError):  # A refusal may come before the body has gone.
                    connection.request(
                        method, urlsplit(self.address.server).path + target, body, headers
                    )
                response = connection.getresponse()
                if response.status == 200:
                    yield response
                elif answer := graphql_answer(response.read()):
                    raise refusal(answer)
                else:
                    raise Unreachable(
                        f"{self.address.server} answered with HTTP {response.status}."
                    )
        except (NoAnswer, HTTPException, ConnectionError, TimeoutError) as failure:
            raise Unreachable(f"No answer from {self.address.server}: {failure}.") from failure
