"""Turns what a request presents into a caller. It joins `identity/` to the rules."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from workseal.identity.credentials import Credential, Verifier
from workseal.identity.dids import check_did
from workseal.identity.errors import IdentityError
from workseal.rules.actors import Actor
from workseal.rules.callers import Caller, as_operator
from workseal.rules.refusals import Refusal, invalid
from workseal.rules.trust import Binding, Verdict


class Identities:
    def __init__(self, local_operator: str, other_operators: Sequence[str]) -> None:
        self._verifier = Verifier()
        names = {did: f"operator-{did[-8:]}" for did in other_operators if did != local_operator}
        self._operator_names = {local_operator: "operator"} | names

    @property
    def operators(self) -> list[Actor]:
        return [as_operator(did, name, None) for did, name in self._operator_names.items()]

    async def identify(
        self, authorization: str | None, audiences: Collection[str], body: bytes, name: str | None
    ) -> tuple[Caller, tuple[str, datetime] | None]:
        """Gives the caller, and the id and expiry of its request proof if it has a good one."""
        credential = await self._verifier.verify(authorization, audiences, body)
        caller = self._caller(credential, name)
        if credential.proof_id is None or credential.expires_at is None:
            return caller, None
        return caller, (credential.proof_id, datetime.fromtimestamp(credential.expires_at, UTC))

    async def peek(self, authorization: str | None, audiences: Collection[str]) -> Caller:
        """Who the caller will be if the body turns out to match its proof."""
        return self._caller(await self._verifier.peek(authorization, audiences), None)

    def check_actor_id(self, actor_id: str) -> None:
        try:
            check_did(actor_id)
        except IdentityError as error:
            raise Refusal(invalid("input.id", f"is not a usable DID: {error}")) from error

    async def check_note(
        self, signature: str, *, author: str, workspace: str, item: str, key: str | None, body: str
    ) -> str:
        try:
            return await self._verifier.check_note(
                signature, author=author, workspace=workspace, item=item, key=key, body=body
            )
        except IdentityError as error:
            remedy = "Sign this very note as the caller, or leave the signature out."
            raise Refusal(invalid("input.signature", f"is bad: {error}", remedy)) from error

    def _caller(self, credential: Credential, claimed_name: str | None) -> Caller:
        return Caller(
            verdict=Verdict(credential.verdict),
            subject=credential.subject,
            reason=credential.reason,
            verifier=credential.verifier,
            binding=Binding(credential.binding) if credential.binding else None,
            claimed_name=claimed_name,
            operator_name=self._operator_names.get(credential.subject or ""),
        )
