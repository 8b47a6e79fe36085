"""Agents that keep working through any failure, and remember what the servers acknowledged."""

import secrets
import time
from functools import partial

from support.balancing import Balanced
from support.loops import Loops
from workseal.client import Key

CREATE = "mutation ($title: String!) { createItem(input: {title: $title}) { id } }"
CLAIM = "mutation { claimNext(ttlSeconds: 3600) { itemId } }"
NOTE = """mutation ($id: ID!, $body: String!) {
    writeNote(input: {itemId: $id, body: $body}) { id }
}"""
COMPLETE = "mutation ($id: ID!) { advanceItem(id: $id, trigger: COMPLETE) { event { seq } } }"

_PAUSE_SECONDS = 0.4  # Between requests, which leaves the cores room to start a JVM.


class Crew(Loops):
    """Each agent creates an item, claims any, writes a note on it and completes it, in a loop."""

    def __init__(self, urls):
        self.urls = urls
        self.preferred = None  # The index of the replica that all try first, or else each its own.
        self.items, self.claims, self.notes, self.completions = [], [], [], []
        self.answers = [0] * len(urls)
        self.retries = 0
        super().__init__()

    def working(self, owner, size):
        keys = [Key.generate() for _ in range(size)]
        for n, key in enumerate(keys):
            owner.enroll_actor(key.did, f"agent-{n}")
        self._workspace = owner.address.workspace
        return self.running(*(partial(self._work, n, key) for n, key in enumerate(keys)))

    def _work(self, number, key):
        with Balanced(self.urls, key=key, workspace=self._workspace) as client:

            def send(query, **variables):
                time.sleep(_PAUSE_SECONDS)
                client.first = number if self.preferred is None else self.preferred
                [value] = client.execute(query, variables).values()
                self.answers[client.answered_by] += 1
                return value

            while not self.leaving.is_set():
                text = secrets.token_hex(8)
                self.items.append((send(CREATE, title=text)["id"], text))
                item_id = send(CLAIM)["itemId"]  # Never null: each agent adds one before it takes.
                self.claims.append((item_id, key.did))
                self.notes.append((send(NOTE, id=item_id, body=text)["id"], item_id, text))
                self.completions.append((send(COMPLETE, id=item_id)["event"]["seq"], item_id))
        self.retries += client.retries
