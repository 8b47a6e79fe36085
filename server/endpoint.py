"""`/graphql`: who is calling, what they ask, and the answer."""

import secrets
from dataclasses import dataclass
from inspect import isawaitable

from graphql import ExecutionResult, OperationType, execute
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from workseal.graph import commands
from workseal.graph.store import Store
from workseal.graph.workspaces import Standing
from workseal.rules.actors import Access
from workseal.rules.callers import Caller, may_read, unverified
from workseal.rules.refusals import Refusal
from workseal.rules.trust import Verdict
from workseal.rules.workspaces import DEFAULT_WORKSPACE
from workseal.schema.context import Context
from workseal.server import documents, messages, responses
from workseal.server.addresses import Addresses
from workseal.server.identities import Identities
from workseal.server.overload import Load
from workseal.server.responses import BadDocument, HttpRefusal

# These always ask the database, and so can check the caller's standing in the same round trip.
_EVERYDAY_READS = ("ready", "item", "search")


@dataclass(frozen=True, slots=True)
class Endpoint:
    store: Store
    identities: Identities
    addresses: Addresses
    load: Load

    async def respond(self, request: Request) -> Response:
        media_type = responses.JSON
        try:
            self.addresses.check(request)
            media_type = messages.media_type(request)
            result, context = await self._execute(request)
            return responses.answered(result, media_type, context.has_written)
        except BadDocument as bad:
            return responses.bad_document(bad.errors, media_type)
        except Refusal as refusal:
            return responses.refused(refusal, media_type)
        except ClientDisconnect:
            return Response(status_code=400)
        except Exception as error:
            return responses.refused(responses.fault(error), media_type)

    async def _execute(self, request: Request) -> tuple[ExecutionResult, Context]:
        workspace = request.path_params.get("workspace", DEFAULT_WORKSPACE)
        authorization = request.headers.get("authorization")
        audiences = self.addresses.audiences(request, workspace)

        async def may_import() -> bool:
            caller = await self.identities.peek(workspace, authorization, audiences)
            actor = (await self.store.workspaces.standing(workspace, caller)).caller.actor
            return actor is not None and actor.has(Access.OWN)

        is_post = request.method == "POST"
        # What a GET asks is in its query string, so that is what its proof must cover.
        body = (
            await messages.read_body(request, may_import)
            if is_post
            else request.scope["query_string"]
        )
        claimed_name = messages.claimed_name(request)
        caller, proof = await self.identities.identify(
            workspace, authorization, audiences, body, claimed_name
        )
        standing = await self._screen(workspace, caller)

        message = messages.from_body(body) if is_post else messages.from_url(request)
        document = await documents.prepare(message.query)
        operation = document.operation(message.operation_name)
        if len(body) > messages.LARGEST_REQUEST and not documents.only_selects(
            operation, ["importItems"]
        ):
            raise messages.request_too_large()
        document.shape.check_cost(operation, message.variables)
        request.scope["operation"] = operation.operation.value

        if operation.operation is OperationType.SUBSCRIPTION:
            remedy = "Open a WebSocket to this URL, and speak graphql-transport-ws."
            raise HttpRefusal(400, "A subscription can't be sent by plain HTTP.", remedy)
        is_mutation = operation.operation is OperationType.MUTATION
        if is_mutation and not is_post:
            raise HttpRefusal(405, "A mutation can't be sent by GET.", "POST it.", Allow="POST")
        key = messages.idempotency_key(request) if is_mutation else None
        idempotency = (key, message.fingerprint()) if key else None
        shared = commands.Request(caller, secrets.token_hex(8), proof, idempotency)

        async def run(standing: Standing | None) -> tuple[ExecutionResult, Context]:
            context = Context(self.store, self.identities, workspace, shared, standing)
            result = execute(
                documents.EXECUTABLE,
                document.tree,
                context_value=context,
                variable_values=message.variables,
                operation_name=message.operation_name,
            )
            return (await result if isawaitable(result) else result), context

        if is_mutation:
            return await run(standing)
        with self.load.reading(standing.caller.actor_id if standing else caller.subject):
            if standing is None and documents.only_selects(operation, _EVERYDAY_READS):
                assumed = self.store.workspaces.assumed(workspace, caller)
                if assumed and assumed.assumption:
                    answer = await run(assumed)
                    if assumed.assumption.holds:
                        return answer
            standing = standing or await self.store.workspaces.standing(workspace, caller)
            if not may_read(standing.caller, standing.workspace.rules):
                raise unverified(standing.caller)
            return await run(standing)

    async def _screen(self, workspace: str, caller: Caller) -> Standing | None:
        """Turn away a stranger who could do nothing here, before its GraphQL costs anything."""
        if self.store.workspaces.was_member(workspace, caller):
            self.load.admit(caller.subject)
            return None
        standing = await self.admit(workspace, caller)
        rules = standing.workspace.rules
        if not (may_read(standing.caller, rules) or rules.quarantine):
            raise unverified(standing.caller)
        return standing

    async def admit(self, workspace: str, caller: Caller) -> Standing:
        """Count a request against its caller's rate, and where possible before it costs a query."""
        is_member = self.store.workspaces.was_member(workspace, caller)
        is_known = is_member or caller.verdict is not Verdict.VERIFIED
        if is_known:
            self.load.admit(caller.subject if is_member else None)
        standing = await self.store.workspaces.standing(workspace, caller)
        if not is_known:
            self.load.admit(standing.caller.actor_id)
        return standing
