"""`/archive/WORKSPACE`: GET exports it, and PUT restores one. Both stream through a temporary file.

A proof can't cover a body that is yet to arrive. So here it covers the request line, as in
`PUT /archive/shop?sha256=…`, and that names the body.
"""

import asyncio
import hashlib
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from tempfile import TemporaryFile
from typing import IO

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from workseal.audit.export_format import ArchiveReader, ArchiveWriter, Fault
from workseal.audit.verification import verify
from workseal.graph import database
from workseal.graph.records import exporting, restoring
from workseal.graph.records.copies import Copy
from workseal.identity.keys import Key
from workseal.records.kinds import export_order
from workseal.refusals import Code, Obstacle, Refusal, invalid, require, unavailable
from workseal.rules import workspaces
from workseal.rules.trust.actors import Access, confined, needs
from workseal.rules.trust.callers import Caller, admit, unverified
from workseal.server import responses
from workseal.server.endpoint import Endpoint

_CHUNK = 256 * 1024


@dataclass(frozen=True, slots=True)
class Archives:
    endpoint: Endpoint
    key: Key  # Signs the head of each export.

    async def respond(self, request: Request) -> Response:
        try:
            self.endpoint.addresses.check(request)
            name = request.path_params["workspace"]
            require(workspaces.check_name(name))
            caller = await self._identify(request, name)
            if request.method == "PUT":
                return await self._restore(request, name, caller)
            return await self._export(name, caller)
        except Refusal as refusal:
            return responses.refused(refusal)
        except ClientDisconnect:
            return Response(status_code=400)
        except Exception as error:
            return responses.refused(_refusal_for(error))

    async def _identify(self, request: Request, name: str) -> Caller:
        query = request.scope["query_string"]
        line = f"{request.method} /archive/{name}".encode() + (b"?" + query if query else b"")
        audiences = self.endpoint.addresses.audiences(request, name)
        authorization = request.headers.get("authorization")
        caller, _ = await self.endpoint.identities.identify(
            name, authorization, audiences, line, None
        )
        return caller

    async def _export(self, name: str, caller: Caller) -> Response:
        store = self.endpoint.store
        caller = (await self.endpoint.admit(name, caller)).caller
        if caller.actor is None:
            raise unverified(caller)
        require(needs(caller.actor, Access.OWN, "Exporting"), confined(caller.actor, "Exporting"))
        # The response closes it. By then the export has ended, so a slow reader costs nothing.
        file, copy = TemporaryFile(), Copy()  # noqa: SIM115
        try:
            workspace = await exporting.export(store.database, name, copy)
            await asyncio.to_thread(self._write, file, copy, workspace)
        except BaseException:
            file.close()
            raise
        finally:
            await asyncio.to_thread(copy.close)  # To free gigabytes on disk takes a second or two.
        headers = {"Content-Length": str(file.tell()), "Cache-Control": "no-store"}
        return StreamingResponse(_chunks(file), media_type="application/jsonl", headers=headers)

    def _write(self, file: IO[bytes], copy: Copy, workspace: workspaces.Workspace) -> None:
        writer = ArchiveWriter(file)
        for kind in export_order():
            for record in copy.records(kind):
                writer.write_json(kind, record)
        writer.close(self.key, workspace.seq, workspace.head or "")

    async def _restore(self, request: Request, name: str, caller: Caller) -> Response:
        """Only an operator may, since an export brings its own actors and verdicts."""
        if admit(caller, None, datetime.now(UTC)).actor is None:
            raise unverified(caller.rejected("only an operator of this server may restore"))
        with TemporaryFile() as file:
            digest = hashlib.sha256()
            async for chunk in request.stream():
                digest.update(chunk)
                file.write(chunk)
            if digest.hexdigest() != request.query_params.get("sha256"):
                raise Refusal(invalid("sha256", "is not the hash of the body that arrived"))
            file.seek(0)
            try:
                summary = await asyncio.to_thread(verify, file)
            except Fault as fault:
                remedy = "Nothing was written. Restore an export that `workseal verify` passes."
                raise Refusal(Obstacle(Code.INVALID, str(fault), remedy)) from None

            def entries() -> Iterator[restoring.Entry]:
                file.seek(0)
                return ((record.kind, record.data) for record in ArchiveReader(file))

            store, operators = self.endpoint.store, self.endpoint.identities.operators
            restoration = restoring.Restoration(store.database, name, (o.id for o in operators))
            await restoration.run(entries, summary.version)
        revoked = await store.upkeep.revoke_leaked_keys(name)
        restored = {"workspace": name, "seq": summary.seq, "head": summary.head}
        return JSONResponse({"data": restored, "extensions": {"revoked": revoked}})


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK):
            yield chunk


def _refusal_for(error: Exception) -> Refusal:
    if isinstance(error, OSError | sqlite3.OperationalError):
        cause = getattr(error, "strerror", error)
        return Refusal(unavailable(f"The server's temporary file failed: {cause}"))
    return database.refusal_for(error) or responses.fault(error)
