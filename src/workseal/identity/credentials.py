"""Checks what a caller presents: request proofs, tokens and note signatures."""

import hashlib
import time
from collections import OrderedDict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from workseal.identity import proofs, signatures
from workseal.identity.actor_ids import subject_id
from workseal.identity.errors import IdentityError, KeysUnavailableError
from workseal.identity.key_sets import Purpose
from workseal.identity.locations import WEB_METHOD
from workseal.identity.policies import SignerPolicy, TokenIssuer, WebPolicy
from workseal.identity.signatures import Signed, Unchecked
from workseal.identity.web_keys import IsEnrolled, WebKeys
from workseal.rules.trust.attribution import Binding, Verdict

SKEW_SECONDS = 60

_USED = "the proof was already used: sign each request afresh"
_EXPIRED = "it has expired: make a new one, or check the signer's clock"


@dataclass(frozen=True, slots=True)
class Credential:
    """VERIFIED says that the signature and claims are good, not that the subject is enrolled."""

    verdict: Verdict
    reason: str | None = None
    subject: str | None = None
    verifier: str | None = None
    binding: Binding | None = None
    proof_id: str | None = None  # For a request proof: a hash of its issuer and jti.
    expires_at: float | None = None  # The last moment at which it is accepted, skew included.
    stale_key_seconds: int | None = None  # The age of a key that could not be refreshed.

    @property
    def token_expires_at(self) -> float | None:
        """A token's own `exp`, without the allowance for clock skew."""
        is_token = self.binding is Binding.TOKEN
        return self.expires_at - SKEW_SECONDS if is_token and self.expires_at else None


@dataclass(frozen=True, slots=True)
class _Scheme:
    kind: str
    binding: Binding
    max_seconds: int


_SCHEMES = {
    "proof": _Scheme(proofs.REQUEST_TYPE, Binding.REQUEST, proofs.MAX_REQUEST_SECONDS),
    "bearer": _Scheme(proofs.TOKEN_TYPE, Binding.TOKEN, proofs.MAX_TOKEN_SECONDS),
}
# The `typ` values that token issuers use (RFC 7519, RFC 9068). The types of request proofs and note
# signatures must never be among them.
_ISSUED_KINDS = (None, "JWT", "jwt", "at+jwt", "application/at+jwt", proofs.TOKEN_TYPE)


async def _never_enrolled(did: str) -> bool:
    return False


class Proofs(Protocol):
    """The server's one `SpentProofs`, which may be in another of its processes."""

    async def is_spent(self, proof_id: str) -> bool: ...

    async def spend(self, proof_id: str, expires_at: float) -> Credential | None: ...


class SpentProofs:
    """The request proofs that this server has accepted, so that it accepts none twice.

    This is not a cache, since it forgets a proof only once that has expired. Evicting sooner would
    let a flood of new proofs make an old one usable again, so when it is full it refuses instead.
    """

    def __init__(self, capacity: int = 500_000, clock: Callable[[], float] = time.time) -> None:
        self._capacity, self._clock = capacity, clock
        self._expiries: OrderedDict[str, float] = OrderedDict()

    async def is_spent(self, proof_id: str) -> bool:
        return proof_id in self._expiries

    async def spend(self, proof_id: str, expires_at: float) -> Credential | None:
        """Record a proof as used, or return why it can't be.

        Nothing is awaited here, so no replay can slip in between the look and the record.
        """
        now = self._clock()
        if proof_id in self._expiries:
            return Credential(Verdict.REJECTED, _USED)
        if expires_at < now:  # It has expired since it was checked, and so may be forgotten.
            return Credential(Verdict.REJECTED, _EXPIRED)
        # Proofs are short-lived, so the order of arrival is nearly the order of expiry.
        while self._expiries and next(iter(self._expiries.values())) < now:
            self._expiries.popitem(last=False)
        if len(self._expiries) >= self._capacity:
            return Credential(Verdict.UNAVAILABLE, "too many recent proofs: try again shortly")
        self._expiries[proof_id] = expires_at
        return None


class Verifier:
    """Checks credentials, on one event loop.

    A did:web's document is fetched only if the DID is on the allowlist or `is_enrolled`.
    """

    def __init__(
        self,
        web: WebKeys | None = None,
        *,
        clock: Callable[[], float] = time.time,
        spent: Proofs | None = None,
    ) -> None:
        self._web = web or WebKeys(WebPolicy())
        self._clock = clock
        self._spent = spent or SpentProofs(clock=clock)

    async def verify(
        self,
        authorization: str | None,
        audiences: Collection[str],
        body: bytes,
        is_enrolled: IsEnrolled = _never_enrolled,
    ) -> Credential:
        """Check an `Authorization` header.

        A good request proof is spent, so it can't be replayed.
        """
        credential = await self._check(authorization, audiences, body, is_enrolled)
        if credential.proof_id is None or credential.expires_at is None:
            return credential
        return await self._spent.spend(credential.proof_id, credential.expires_at) or credential

    async def peek(
        self,
        authorization: str | None,
        audiences: Collection[str],
        is_enrolled: IsEnrolled = _never_enrolled,
    ) -> Credential:
        """Check a header before the body has been read.

        This spends no proof, and grants nothing.
        """
        credential = await self._check(authorization, audiences, None, is_enrolled)
        if credential.proof_id and await self._spent.is_spent(credential.proof_id):
            return Credential(Verdict.REJECTED, _USED)
        return credential

    async def check_note(
        self,
        signature: str,
        *,
        author: str,
        workspace: str,
        item: str,
        key: str | None,
        body: str,
        is_enrolled: IsEnrolled = _never_enrolled,
    ) -> str:
        """Check that the author signed exactly this note, and return its public key as JWK text."""
        token = signatures.parse(signature)
        token.require_kind(proofs.NOTE_TYPE)
        if token.issuer != author:
            raise IdentityError("the note was signed by someone other than the caller")
        signed = await self._signed_by_did(token, Purpose.NOTE, is_enrolled)
        expected = proofs.note_claims(workspace=workspace, item=item, key=key, body=body)
        for name, value in expected.items():
            if signed.claims.get(name) != value:
                raise IdentityError(f"the signature is for a note with another {name}")
        _jti(signed.claims)
        return signed.public_jwk

    async def _check(
        self,
        authorization: str | None,
        audiences: Collection[str],
        body: bytes | None,
        is_enrolled: IsEnrolled,
    ) -> Credential:
        if authorization is None or not authorization.strip():
            return Credential(Verdict.ABSENT, "the request has no Authorization header")
        name, _, compact = authorization.strip().partition(" ")
        scheme = _SCHEMES.get(name.lower())
        if scheme is None:
            return Credential(Verdict.REJECTED, "the Authorization scheme must be Proof or Bearer")
        try:
            token = signatures.parse(compact.strip())
            if issuer := self._web.issuers.get(token.issuer):
                return await self._check_issued(token, issuer, scheme, audiences)
            return await self._check_self_signed(token, scheme, audiences, body, is_enrolled)
        except KeysUnavailableError as outage:
            return Credential(Verdict.UNAVAILABLE, str(outage))
        except IdentityError as error:
            return Credential(Verdict.REJECTED, str(error))

    async def _check_self_signed(
        self,
        token: Unchecked,
        scheme: _Scheme,
        audiences: Collection[str],
        body: bytes | None,
        is_enrolled: IsEnrolled,
    ) -> Credential:
        """Check a proof or a token that a DID signed for itself."""
        if not token.issuer.startswith("did:"):
            raise IdentityError("the iss claim is neither a DID nor an issuer that is trusted here")
        token.require_kind(scheme.kind)
        signed = await self._signed_by_did(token, Purpose.REQUEST, is_enrolled)
        is_proof = scheme.binding is Binding.REQUEST
        is_web_token = not is_proof and token.issuer.startswith(WEB_METHOD)
        _check_audience(signed.claims, audiences, self._web.did_policy if is_web_token else None)
        return Credential(
            Verdict.VERIFIED,
            subject=signed.issuer,
            verifier=signed.verifier,
            binding=scheme.binding,
            expires_at=_check_times(signed.claims, scheme.max_seconds, self._clock()),
            proof_id=self._check_proof(signed, body) if is_proof else None,
            stale_key_seconds=signed.stale_key_seconds,
        )

    async def _check_issued(
        self, token: Unchecked, issuer: TokenIssuer, scheme: _Scheme, audiences: Collection[str]
    ) -> Credential:
        """Check a token that an issuer signed for one of its subjects."""
        if scheme.binding is not Binding.TOKEN or token.kind not in _ISSUED_KINDS:
            raise IdentityError("an issuer's token must be sent as Bearer, with the typ JWT")
        token.require_algorithm(issuer.algorithms, "issuer")
        found = await self._web.of_issuer(issuer, token.kid)
        signed = token.check(found.key, "oidc" if issuer.is_discovered else "jwks")
        _check_audience(signed.claims, audiences, issuer)
        now = self._clock()
        # Some issuers leave out iat. The limit on a token's life then applies to the time left.
        times = {"iat": min(now, _time(signed.claims, "exp")), **signed.claims}
        return Credential(
            Verdict.VERIFIED,
            subject=subject_id(issuer.name, signed.claims.get("sub")),
            verifier=signed.verifier,
            binding=Binding.TOKEN,
            expires_at=_check_times(times, scheme.max_seconds, now),
            stale_key_seconds=found.stale_seconds,
        )

    async def _signed_by_did(
        self, token: Unchecked, purpose: Purpose, is_enrolled: IsEnrolled
    ) -> Signed:
        if not token.issuer.startswith(WEB_METHOD):
            return token.check_as_did_key()
        policy = self._web.did_policy
        token.require_algorithm(policy.algorithms, "server")
        if policy.checks_subject and token.claims.get("sub", token.issuer) != token.issuer:
            raise IdentityError("a did:web speaks for itself alone: sub must be iss, or left out")
        found = await self._web.of_did(token.issuer, token.kid, purpose, is_enrolled)
        return token.check(found.key, "did:web", found.stale_seconds)

    def _check_proof(self, signed: Signed, body: bytes | None) -> str:
        """Check a request proof's body, and return its id.

        The id is not a hash of the JWS, because anyone can turn a valid ECDSA signature into
        another.
        """
        named = f"{signed.issuer} {_jti(signed.claims)}".encode(errors="surrogatepass")
        proof_id = hashlib.sha256(named).hexdigest()
        if body is not None and signed.claims.get("body") != proofs.digest(body):
            raise IdentityError("the proof was made for another request body")
        return proof_id


def _check_audience(
    claims: Mapping[str, Any], audiences: Collection[str], policy: SignerPolicy | None
) -> None:
    if policy and policy.audience:
        audiences = (*audiences, policy.audience)
    claimed = claims.get("aud")
    named = claimed if isinstance(claimed, list) else [claimed]  # RFC 7519 allows both.
    if not any(isinstance(url, str) and url in audiences for url in named):
        raise IdentityError("the aud claim must be this workspace's URL")


def _check_times(claims: Mapping[str, Any], max_seconds: int, now: float) -> float:
    """Check iat, nbf and exp, and return the last moment at which these claims are accepted."""
    issued, expires = _time(claims, "iat"), _time(claims, "exp")
    starts = max(issued, _time(claims, "nbf")) if "nbf" in claims else issued
    if not 0 <= expires - issued <= max_seconds:
        raise IdentityError(f"the exp claim must be at most {max_seconds} seconds after iat")
    if starts > now + SKEW_SECONDS:
        raise IdentityError("it is not valid yet: check the signer's clock")
    if now > expires + SKEW_SECONDS:
        raise IdentityError(_EXPIRED)
    return expires + SKEW_SECONDS


def _time(claims: Mapping[str, Any], name: str) -> float:
    value = claims.get(name)
    # The range also keeps out NaN, which would pass every later comparison.
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 2**53:
        raise IdentityError(f"the {name} claim must be a time in seconds")
    return float(value)


def _jti(claims: Mapping[str, Any]) -> str:
    jti = claims.get("jti")
    if not isinstance(jti, str) or not jti:
        raise IdentityError("the jti claim must be a unique string")
    return jti
