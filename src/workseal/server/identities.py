"""Turns what a request presents into a caller. It joins `identity/` to the rules."""

import hashlib
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from functools import partial

from workseal.graph.workspaces import Workspaces
from workseal.identity.actor_ids import check_actor_id
from workseal.identity.credentials import Credential, Proofs, Verifier
from workseal.identity.errors import IdentityError, KeysUnavailableError
from workseal.identity.policies import WebPolicy
from workseal.identity.web_keys import WebKeys
from workseal.refusals import Code, Obstacle, Refusal, invalid
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller, as_operator


def name_operators(local: str, others: Sequence[str]) -> list[Actor]:
    """The local one comes first."""
    names = {local: "operator"} | {id: f"operator-{_tag(id)}" for id in others if id != local}
    return [as_operator(id, name, None) for id, name in names.items()]


def _tag(actor_id: str) -> str:
    """A did:key ends in random letters, but ids from one host or issuer may end alike."""
    is_random = actor_id.startswith("did:key:")
    return (actor_id if is_random else hashlib.sha256(actor_id.encode()).hexdigest())[-8:]


class Identities:
    """Each check may fetch keys, so none may be awaited under a write lock."""

    def __init__(
        self,
        operators: list[Actor],
        policy: WebPolicy,
        workspaces: Workspaces,
        spent: Proofs | None = None,
    ) -> None:
        self.operators = operators
        self._operator_names = {operator.id: operator.name for operator in operators}
        self._verifier = Verifier(WebKeys(policy), spent=spent)
        self._workspaces = workspaces

    async def identify(
        self,
        workspace: str,
        authorization: str | None,
        audiences: Collection[str],
        body: bytes,
        name: str | None,
    ) -> tuple[Caller, tuple[str, datetime] | None]:
        """Gives the caller, and the id and expiry of its request proof if it has a good one."""
        is_enrolled = partial(self._is_enrolled, workspace)
        credential = await self._verifier.verify(authorization, audiences, body, is_enrolled)
        caller = self._caller(credential, name)
        if credential.proof_id is None or credential.expires_at is None:
            return caller, None
        return caller, (credential.proof_id, datetime.fromtimestamp(credential.expires_at, UTC))

    async def bearer(
        self, workspace: str, token: str | None, audiences: Collection[str]
    ) -> tuple[Caller, float | None]:
        """Gives the caller, and when its token expires."""
        is_enrolled = partial(self._is_enrolled, workspace)
        authorization = None if token is None else f"Bearer {token}"
        credential = await self._verifier.verify(authorization, audiences, b"", is_enrolled)
        return self._caller(credential, None), credential.expires_at

    async def peek(
        self, workspace: str, authorization: str | None, audiences: Collection[str]
    ) -> Caller:
        """Who the caller will be if the body turns out to match its proof."""
        is_enrolled = partial(self._is_enrolled, workspace)
        return self._caller(await self._verifier.peek(authorization, audiences, is_enrolled), None)

    def check_actor_id(self, actor_id: str) -> None:
        try:
            check_actor_id(actor_id)
        except IdentityError as error:
            raise Refusal(invalid("input.id", f"is not a usable id: {error}")) from error

    async def check_note(
        self, signature: str, *, author: str, workspace: str, item: str, key: str | None, body: str
    ) -> str:
        try:
            return await self._verifier.check_note(
                signature,
                author=author,
                workspace=workspace,
                item=item,
                key=key,
                body=body,
                is_enrolled=partial(self._is_enrolled, workspace),
            )
        except KeysUnavailableError as outage:
            message = f"The note's signature can't be checked now: {outage}."
            raise Refusal(Obstacle(Code.UNAVAILABLE, message, "Try again shortly.")) from outage
        except IdentityError as error:
            remedy = "Sign this very note as the caller, or leave the signature out."
            raise Refusal(invalid("input.signature", f"is bad: {error}", remedy)) from error

    async def _is_enrolled(self, workspace: str, did: str) -> bool:
        """Whether it would be admitted, were its signature good. A revoked actor would not."""
        if did in self._operator_names:
            return True
        access = await self._workspaces.access_of(workspace, Caller(Verdict.VERIFIED, did))
        return access.caller.actor is not None

    def _caller(self, credential: Credential, claimed_name: str | None) -> Caller:
        ends = credential.token_expires_at
        return Caller(
            verdict=credential.verdict,
            subject=credential.subject,
            reason=credential.reason,
            verifier=credential.verifier,
            binding=credential.binding,
            claimed_name=claimed_name,
            stale_key_seconds=credential.stale_key_seconds,
            operator_name=self._operator_names.get(credential.subject or ""),
            token_expires_at=None if ends is None else datetime.fromtimestamp(ends, UTC),
        )
