"""A client that takes a request which failed to the other replica, as a balancer would."""

import secrets
import time
from itertools import count

from workseal.client import Client, Unavailable, Unreachable

_PATIENCE_SECONDS = 300


class Balanced(Client):
    def __init__(self, urls, first=0, **options):
        super().__init__(urls[0], **options)
        self._replicas = [Client(url, retry_seconds=0, timeout=20, **options) for url in urls]
        self.first = first
        self.gives_up = False  # If set, it never tries again.
        self.retries, self.answered_by = 0, None

    def close(self):
        for replica in self._replicas:
            replica.close()

    async def _execute(self, query, variables, idempotency_key=None, timeout=None):
        key = secrets.token_hex(16) if "mutation" in query else None
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for tries in count():
            self.answered_by = (self.first + tries) % 2
            try:
                return await self._replicas[self.answered_by]._execute(
                    query, variables, key, timeout
                )
            except (Unavailable, Unreachable):
                if self.gives_up or time.monotonic() > deadline:
                    raise
            self.retries += 1
            time.sleep(min(1, 0.2 * tries))
        return None
