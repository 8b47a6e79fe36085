"""The log: events numbered without gaps, each hashed over its content and the hash before it."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import orjson

from workseal.rules.trust.attribution import Attribution

# docs/graph-model.md says what each holds. An import adds kinds that begin with `imported.`.
_VERBS = {
    "workspace": "created configured",
    "actor": "enrolled updated revoked",
    "item": "created updated advanced handed_off deleted undeleted restored",
    "dependency": "added removed restored",
    "note": "written reviewed superseded reinstated redacted",
    "records": "endorsed",
    "withdrawal": "restored finished",
    "event": "redacted",
    "claim": "taken renewed ended",
    "lease": "taken renewed ended",
    "gate": "added passed voided removed restored",
    "plan": "stashed adopted",
    "inbox": "sent acknowledged",
    "agent": "registered session",
    "message": "sent acknowledged",
    "orchestration": "updated tested restored",
    "state": "updated proposed recorded restored recomputed",
}
KINDS = tuple(f"{family}.{verb}" for family, verbs in _VERBS.items() for verb in verbs.split())


@dataclass(frozen=True, slots=True)
class Seal:
    """Text enters the hash as a salted digest, so that it can go while the chain still holds."""

    digest: str
    salt: str | None
    text: str | None  # As JSON. None where another record keeps the text and the salt.


@dataclass(frozen=True, slots=True)
class Event:
    kind: str
    item_id: str | None
    facts: str  # As JSON, kept byte for byte so that the hash needs no canonical form.
    seal: Seal | None
    attribution: Attribution
    previous_hash: str | None
    hash: str

    @property
    def seq(self) -> int:
        return self.attribution.seq

    @property
    def detail(self) -> dict[str, Any]:
        detail: dict[str, Any] = orjson.loads(self.facts)
        return detail | orjson.loads(self.seal.text) if self.seal and self.seal.text else detail


def digest(salt: str, text: str) -> str:
    return hashlib.sha256((salt + text).encode()).hexdigest()


def seal(salt: str, text: Mapping[str, Any]) -> Seal:
    encoded = orjson.dumps(text).decode()
    return Seal(digest(salt, encoded), salt, encoded)


def chained(
    kind: str,
    item_id: str | None,
    facts: str,
    sealed: Seal | None,
    by: Attribution,
    previous_hash: str | None,
) -> Event:
    content = (
        previous_hash,
        by.seq,
        by.at.isoformat(timespec="microseconds"),
        kind,
        item_id,
        by.actor_id,
        by.claimed_name,
        by.verdict,
        by.reason,
        by.verifier,
        by.binding,
        facts,
        sealed.digest if sealed else None,
        *(() if by.stale_key_seconds is None else (by.stale_key_seconds,)),
    )
    hashed = hashlib.sha256(orjson.dumps(content)).hexdigest()
    return Event(kind, item_id, facts, sealed, by, previous_hash, hashed)


def seq_named(prefix: str, record_id: str) -> int | None:
    """The event behind an id such as `i-12`."""
    named = re.fullmatch(f"{prefix}-([1-9][0-9]{{0,15}})", record_id)
    return int(named[1]) if named else None
