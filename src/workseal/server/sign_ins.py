"""`/sign-in/WORKSPACE/code` swaps a token for a code, and `/token` swaps it back, once.

A link is seen in a browser's command line and kept in its history, so it carries only the code.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from workseal.graph import sign_ins
from workseal.identity import sign_in_codes as codes
from workseal.refusals import Code, Obstacle, Refusal, invalid, require
from workseal.rules import workspaces
from workseal.rules.trust.callers import unverified
from workseal.server import messages, responses
from workseal.server.endpoint import Endpoint

_NO_SUCH_CODE = Obstacle(
    Code.UNVERIFIED,
    message="This sign-in link was already used, or has expired.",
    remedy="`workseal open` makes a new one.",
)


@dataclass(frozen=True, slots=True)
class SignIns:
    endpoint: Endpoint

    async def give_code(self, request: Request) -> Response:
        return await self._respond(request, self._code)

    async def give_token(self, request: Request) -> Response:
        return await self._respond(request, self._token)

    async def _code(self, request: Request, workspace: str) -> dict[str, str]:
        scheme, _, token = request.headers.get("authorization", "").strip().partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        audiences = self.endpoint.addresses.audiences(request, workspace)
        caller, _ = await self.endpoint.identities.bearer(workspace, token or None, audiences)
        caller = (await self.endpoint.admit(workspace, caller)).caller
        if caller.actor is None:
            raise unverified(caller)
        code, database = codes.new_code(), self.endpoint.store.database
        encrypted = codes.encrypt(token, code)
        await sign_ins.save(database, workspace, codes.code_id(code), encrypted, codes.CODE_SECONDS)
        return {"code": code}

    async def _token(self, request: Request, workspace: str) -> dict[str, str]:
        self.endpoint.throttle.admit(None)
        code = messages.json_object(await messages.read_body(request)).get("code")
        if not isinstance(code, str):
            raise Refusal(invalid("code", "must be the code of a sign-in link"))
        database = self.endpoint.store.database
        if (encrypted := await sign_ins.take(database, workspace, codes.code_id(code))) is None:
            raise Refusal(_NO_SUCH_CODE)
        return {"token": codes.decrypt(encrypted, code)}

    async def _respond(
        self, request: Request, answer: Callable[[Request, str], Awaitable[dict[str, str]]]
    ) -> Response:
        try:
            self.endpoint.addresses.check(request)
            workspace = request.path_params["workspace"]
            require(workspaces.check_name(workspace))
            data = await answer(request, workspace)
            return JSONResponse({"data": data}, headers={"Cache-Control": "no-store"})
        except Refusal as refusal:
            return responses.refused(refusal)
        except ClientDisconnect:
            return Response(status_code=400)
        except Exception as error:
            return responses.refused(responses.fault(error))
