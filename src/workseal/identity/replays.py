"""The request proofs that this process has accepted, so that it accepts none twice."""

from collections import OrderedDict


class SpentProofs:
    """Forgets a proof only once it has expired. Forgetting sooner, to make room, would let a
    flood of new proofs reopen an old one, so when it is full the caller must refuse instead."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._expiries: OrderedDict[str, float] = OrderedDict()

    def __contains__(self, proof_id: str) -> bool:
        return proof_id in self._expiries

    def spend(self, proof_id: str, expires_at: float, now: float) -> bool:
        """False when there is no room."""
        # Proofs are short-lived, so the order of arrival is nearly the order of expiry.
        while self._expiries and next(iter(self._expiries.values())) < now:
            self._expiries.popitem(last=False)
        if len(self._expiries) >= self._capacity:
            return False
        self._expiries[proof_id] = expires_at
        return True
