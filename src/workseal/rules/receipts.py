"""What the server remembers of a request, so that it is not carried out twice."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from workseal.refusals import Code, Obstacle

KEY_LIFETIME = timedelta(hours=25)


@dataclass(frozen=True, slots=True)
class Receipt:
    """For an idempotency key, or for a request proof that has been spent."""

    id: str
    request: str  # Tells the request that it was made for from any other.
    expires_at: datetime
    results: Mapping[str, Any] = field(default_factory=dict)  # By mutation field.


def key_id(actor_id: str, key: str) -> str:
    return hashlib.sha256(f"key\0{actor_id}\0{key}".encode()).hexdigest()


def mismatch(receipt: Receipt | None, request: str) -> Obstacle | None:
    if receipt is None or receipt.request == request:
        return None
    return Obstacle(
        Code.IDEMPOTENCY_MISMATCH,
        message="This Idempotency-Key was already used for a different request.",
        remedy="Send a new key with each new request.",
    )
