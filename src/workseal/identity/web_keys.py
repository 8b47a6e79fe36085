"""Finding the key of a did:web or of a token issuer."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from workseal.identity import hosts, key_sets
from workseal.identity.errors import IdentityError, KeysUnavailableError
from workseal.identity.fetching import Fetcher
from workseal.identity.key_cache import FETCH_SECONDS, CachedKeys
from workseal.identity.key_sets import KeySet, Purpose
from workseal.identity.locations import document_url
from workseal.identity.policies import TokenIssuer, WebPolicy
from workseal.identity.public_keys import VerifyingKey

IsEnrolled = Callable[[str], Awaitable[bool]]


@dataclass(frozen=True, slots=True)
class FoundKey:
    key: VerifyingKey
    stale_seconds: int | None


class WebKeys:
    """Fetches and caches keys, on one event loop."""

    def __init__(
        self,
        policy: WebPolicy,
        *,
        clock: Callable[[], float] = time.monotonic,
        resolver: hosts.Resolver = hosts.resolve,
        fetch_seconds: float = FETCH_SECONDS,
        capacity: int = 4096,
    ) -> None:
        self.did_policy = policy.dids
        self.issuers = {issuer.name: issuer for issuer in policy.issuers}
        self._fetcher = Fetcher(policy.private_hosts, policy.ca_certificates, resolver)
        self._new_cache = partial(CachedKeys, clock=clock, fetch_seconds=fetch_seconds)
        self._capacity = capacity
        self._by_did: dict[str, CachedKeys] = {}
        self._by_issuer = {
            name: self._new_cache(partial(self._fetch_jwks, issuer), issuer.freshness)
            for name, issuer in self.issuers.items()
        }

    async def of_did(
        self, did: str, kid: str | None, purpose: Purpose, is_enrolled: IsEnrolled
    ) -> FoundKey:
        key_id = None if kid is None else key_sets.full_key_id(kid, did)
        cached = self._by_did.get(did)
        if cached is None or cached.wants_refresh(key_id):
            document_url(did)  # Refuse a malformed DID before asking whether it is enrolled.
            if not (self.did_policy.allows(did) or await is_enrolled(did)):
                raise IdentityError(f"{did} is not enrolled in this workspace")
            cached = self._cache_of(did)
            if cached.wants_refresh(key_id):  # Another caller may have fetched meanwhile.
                await cached.refresh()

        found, stale_seconds = cached.usable()
        if key_id not in found.keys:
            if len(found.keys) != 1 or not self.did_policy.tries_sole_key:
                raise IdentityError("the kid header must name a usable key in the DID document")
            [key_id] = found.keys
        if self.did_policy.checks_purpose and key_id not in found.listed[purpose]:
            raise IdentityError(f"the DID document doesn't list this key under {purpose}")
        return FoundKey(found.keys[key_id], stale_seconds)

    async def of_issuer(self, issuer: TokenIssuer, kid: str | None) -> FoundKey:
        cached = self._by_issuer[issuer.name]
        if cached.wants_refresh(kid):
            await cached.refresh()
        found, stale_seconds = cached.usable()
        if kid not in found.keys:
            raise IdentityError("the kid header must name a usable key in the issuer's JWKS")
        return FoundKey(found.keys[kid], stale_seconds)

    def _cache_of(self, did: str) -> CachedKeys:
        if did not in self._by_did:
            if len(self._by_did) >= self._capacity:
                # Evict the oldest DID that has no keys, or else the oldest of all. DIDs that were
                # made up to fit the pattern then can't push out real ones.
                del self._by_did[min(self._by_did, key=lambda each: self._by_did[each].has_keys)]
            fetch = partial(self._fetch_document, did)
            self._by_did[did] = self._new_cache(fetch, self.did_policy.freshness)
        return self._by_did[did]

    async def _fetch_document(self, did: str) -> KeySet:
        return key_sets.from_did_document(await self._fetcher.get(document_url(did)), did)

    async def _fetch_jwks(self, issuer: TokenIssuer) -> KeySet:
        document = await self._fetcher.get(issuer.location)
        if issuer.is_discovered:
            if document.get("issuer", issuer.name) != issuer.name:
                raise IdentityError("the discovery document names another issuer")
            if "issuer" not in document or not isinstance(url := document.get("jwks_uri"), str):
                raise KeysUnavailableError("the discovery document lacks issuer or jwks_uri")
            document = await self._fetcher.get(url)
        return key_sets.from_jwks(document)
