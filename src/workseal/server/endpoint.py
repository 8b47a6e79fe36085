"""`/graphql`: who is calling, what they ask, and the answer."""

from dataclasses import dataclass

from graphql import ExecutionResult, OperationType
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from workseal.engine import jobs
from workseal.graph.store import Store
from workseal.graph.workspaces import CallerAccess
from workseal.refusals import Refusal
from workseal.rules.trust.actors import Access
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller, may_read, unverified
from workseal.rules.workspaces import DEFAULT_WORKSPACE
from workseal.schema.context import Context
from workseal.server import messages, responses
from workseal.server.addresses import Addresses
from workseal.server.identities import Identities
from workseal.server.operations import IMPORTS, Operation
from workseal.server.overload import Throttle
from workseal.server.responses import BadDocument, HttpRefusal

# These always ask the database, and so can check the caller's access in the same round trip.
_EVERYDAY_READS = ("ready", "item", "search")
_LARGEST_JOIN = 2_048  # In bytes. It is all that is parsed for a key that is not enrolled.


@dataclass(frozen=True, slots=True)
class Endpoint:
    store: Store
    identities: Identities
    addresses: Addresses
    throttle: Throttle

    async def respond(self, request: Request) -> Response:
        media_type = responses.JSON
        try:
            self.addresses.check(request)
            media_type = messages.media_type(request)
            operation, context = await self._receive(request)
            is_query = operation.kind is OperationType.QUERY
            result = await (
                self._read(operation, context) if is_query else operation.execute(context)
            )
            if context.waiting_since is not None:  # Its time says nothing of a mutation's speed.
                request.scope["operation"] = "wait"
            return responses.answered(result, media_type, context.has_written)
        except BadDocument as bad:
            return responses.bad_document(bad.errors, media_type)
        except Refusal as refusal:
            return responses.refused(refusal, media_type)
        except ClientDisconnect:
            return Response(status_code=400)
        except Exception as error:
            return responses.refused(responses.fault(error), media_type)

    async def _receive(self, request: Request) -> tuple[Operation, Context]:
        """Identify the caller first, and only then parse what it asks."""
        workspace = request.path_params.get("workspace", DEFAULT_WORKSPACE)
        authorization = request.headers.get("authorization")
        audiences = self.addresses.audiences(request, workspace)

        async def may_import() -> bool:
            caller = await self.identities.peek(workspace, authorization, audiences)
            actor = (await self.store.workspaces.access_of(workspace, caller)).caller.actor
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
        access = await self._turn_away_strangers(workspace, caller, body)

        message = messages.from_body(body) if is_post else messages.from_url(request)
        operation = await Operation.of(message)
        request.scope["operation"] = operation.kind.value
        if access and _is_shut_out(access) and not operation.only_selects(["join"]):
            raise unverified(access.caller)
        _check_transport(operation, is_post, len(body))
        is_mutation = operation.kind is OperationType.MUTATION
        key = messages.idempotency_key(request) if is_mutation else None
        idempotency = (key, message.fingerprint()) if key else None
        shared = jobs.Request(
            caller,
            proof=proof,
            idempotency=idempotency,
            selects_text=operation.document.shape.selects_text,
        )
        context = Context(
            self.store, self.identities, workspace, shared, access, request.state.gone
        )
        return operation, context

    async def _read(self, operation: Operation, context: Context) -> ExecutionResult:
        """Run a query. If it assumed the caller's access and that isn't confirmed, run it again."""
        workspaces, caller, known = self.store.workspaces, context.request.caller, context.access
        with self.throttle.reading(known.caller.actor_id if known else caller.subject):
            if known is None and operation.only_selects(_EVERYDAY_READS):
                assumed = workspaces.assumed(context.workspace, caller)
                if assumed and assumed.assumption:
                    context.access = assumed
                    result = await operation.execute(context)
                    if assumed.assumption.holds:
                        return result
            access = known or await workspaces.access_of(context.workspace, caller)
            context.access = access.readable()
            return await operation.execute(context)  # Each root field makes a new reader.

    async def _turn_away_strangers(
        self, workspace: str, caller: Caller, body: bytes
    ) -> CallerAccess | None:
        """Refuse a caller who could do nothing here, before its GraphQL costs anything.

        Returns its access, or None for a known member, whose access is checked later.
        """
        if self.store.workspaces.was_member(workspace, caller):
            self.throttle.admit(caller.subject)
            return None
        access = await self.admit(workspace, caller)
        may_join = access.caller.is_newcomer and len(body) <= _LARGEST_JOIN and b"join" in body
        if _is_shut_out(access) and not may_join:
            raise unverified(access.caller)
        return access

    async def admit(self, workspace: str, caller: Caller) -> CallerAccess:
        """Count a request against its caller's rate, and where possible before it costs a query."""
        is_member = self.store.workspaces.was_member(workspace, caller)
        is_known = is_member or caller.verdict is not Verdict.VERIFIED
        if is_known:
            self.throttle.admit(caller.subject if is_member else None)
        access = await self.store.workspaces.access_of(workspace, caller)
        if not is_known:
            self.throttle.admit(access.caller.actor_id)
        return access


def _is_shut_out(access: CallerAccess) -> bool:
    config = access.workspace.config
    return not (may_read(access.caller, config) or config.quarantine)


def _check_transport(operation: Operation, is_post: bool, size: int) -> None:
    """Whether this kind of operation may come in this kind of request."""
    if size > messages.LARGEST_REQUEST and not operation.only_selects(IMPORTS):
        raise messages.request_too_large()
    if operation.kind is OperationType.SUBSCRIPTION:
        remedy = "Open a WebSocket to this URL, and speak graphql-transport-ws."
        raise HttpRefusal(400, "A subscription can't be sent by plain HTTP.", remedy)
    if operation.kind is OperationType.MUTATION and not is_post:
        raise HttpRefusal(405, "A mutation can't be sent by GET.", "POST it.", Allow="POST")
