"""An operator's settings for keys from the web. docs/configuration.md describes each."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from workseal.identity import locations
from workseal.identity.public_keys import ALGORITHMS


@dataclass(frozen=True, slots=True)
class Freshness:
    ttl_seconds: int = 300
    max_stale_seconds: int = 86_400  # Counted from the fetch. At 0, stale keys are never used.


@dataclass(frozen=True, slots=True, kw_only=True)
class SignerPolicy:
    algorithms: Collection[str] = ALGORITHMS
    audience: str | None = None  # A token may name it instead of the workspace's URL.
    freshness: Freshness = Freshness()


@dataclass(frozen=True, slots=True, kw_only=True)
class DidPolicy(SignerPolicy):
    allowlist: Collection[str] = ()
    pattern: str | None = None
    checks_subject: bool = True
    checks_purpose: bool = True
    tries_sole_key: bool = True

    def allows(self, did: str) -> bool:
        return did in self.allowlist or bool(self.pattern and locations.matches(self.pattern, did))


@dataclass(frozen=True, slots=True, kw_only=True)
class TokenIssuer(SignerPolicy):
    name: str  # Its tokens' iss claim.
    location: str | Path
    is_discovered: bool = False  # Whether `location` is an OIDC document that leads to the JWKS.


@dataclass(frozen=True, slots=True)
class WebPolicy:
    dids: DidPolicy = DidPolicy()
    issuers: tuple[TokenIssuer, ...] = ()
    private_hosts: Collection[str] = ()
    ca_certificates: str | None = None  # PEM, trusted besides the public authorities.
