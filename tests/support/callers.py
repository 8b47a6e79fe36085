"""Callers who make the model's random calls through any failure, and record what they were told.

Each round has a small workspace of its own, so that its history is quick to check.
"""

import math
import secrets
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count
from random import Random

from support.balancing import Balanced
from support.calls import SEND, Inventor
from support.linearizing import Asked, is_explained
from support.loops import Loops
from support.model import ACTORS, Model
from support.predictions import EVERYTHING, observed_item, predict, set_up, verdict_of
from support.stories import attempt
from workseal.client import Key, Refused, Unavailable, Unreachable

CALLERS, CALLS_EACH = 4, 20
_PAUSE_SECONDS = 0.2
_EDGES = """{ workspace { seq } items(first: 200) { nodes {
    id dependencies(direction: IN, first: 50) { nodes { from { id } unblockAt } }
} } }"""


class Callers(Loops):
    def __init__(self, urls, operator_key, seed):
        self._urls, self._operator_key, self._seed = urls, operator_key, seed
        super().__init__()
        self.seen = Counter()

    def calling(self):
        return self.running(self._rounds)

    def _rounds(self):
        while not self.leaving.is_set():
            self.seen["rounds"] += 1
            history, state = _Round(self._urls, self._operator_key).play(
                f"{self._seed} {self.seen['rounds']}"
            )
            assert is_explained(history, state), "\n".join(map(repr, [*history, state]))
            for asked in history:
                told = "refused" if verdict_of(asked.outcome) else "done"
                self.seen["given up" if asked.told_at == math.inf else told] += 1


class _Round:
    def __init__(self, urls, operator_key):
        self._urls, self._name = urls, f"round-{secrets.token_hex(6)}"
        self._keys = {actor: Key.generate() for actor in ACTORS} | {"operator": operator_key}
        self._names = map("i{}".format, count())
        self._history = []
        # It follows the answers as they come, and only helps to make up calls that are plausible.
        self._guess, self._guessing = Model(), threading.Lock()

    def play(self, seed):
        with Balanced(self._urls, key=self._keys["operator"]) as operator:
            operator.create_workspace(self._name)
        with Balanced(self._urls, key=self._keys["operator"], workspace=self._name) as owner:
            set_up(owner, self._keys)
            for call in Inventor(Random(seed), self._guess, self._names).opening():
                with Balanced(
                    self._urls, key=self._keys[call.actor], workspace=self._name
                ) as client:
                    self._make(client, call)
            with ThreadPoolExecutor(CALLERS) as pool:
                list(pool.map(self._call_on, (Random(f"{seed} {n}") for n in range(CALLERS))))
            return self._history, _state(owner)

    def _call_on(self, random):
        with ExitStack() as stack:
            clients = {
                actor: stack.enter_context(Balanced(self._urls, key=key, workspace=self._name))
                for actor, key in self._keys.items()
            }
            for _ in range(CALLS_EACH):
                time.sleep(2 * _PAUSE_SECONDS * random.random())
                with self._guessing:
                    call = Inventor(random, self._guess, self._names).call()
                client = clients[call.actor]
                client.first = random.randrange(2)
                # The model must be told which item `claim_next` took.
                client.gives_up = random.random() < 0.15 and call.kind != "claim_next"
                self._make(client, call)

    def _make(self, client, call):
        self._history.append(asked := Asked(call, time.monotonic()))
        with suppress(Unreachable):
            outcome = attempt(lambda: SEND[call.kind](client, *call.arguments))
            if not isinstance(outcome, Unavailable):
                # A repeated request is told so, if what it made has gone.
                is_done = isinstance(outcome, Refused) and "carried out earlier" in str(outcome)
                asked.told_at, asked.outcome = time.monotonic(), None if is_done else outcome
                with self._guessing:
                    predict(self._guess, call, asked.outcome)


def _state(owner):
    """As `expected_state` gives it. A call that was given up may still be on its way."""
    while True:
        seq = owner.workspace().seq
        items, edges = owner.execute(EVERYTHING, {"after": seq})["items"], owner.execute(_EDGES)
        if owner.workspace().seq == seq:
            return {item["id"]: observed_item(item) for item in items["nodes"]}, {
                (edge["from"]["id"], item["id"]): edge["unblockAt"] or "TERMINAL"
                for item in edges["items"]["nodes"]
                for edge in item["dependencies"]["nodes"]
            }
