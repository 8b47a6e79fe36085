"""Random histories through the public API, beside the model in support/model.py.

For a long run, set MODEL_RUNS to the number of histories, and MODEL_SEED for new ones.
"""

import os
import pickle
from collections import Counter
from contextlib import ExitStack
from copy import deepcopy
from datetime import datetime
from functools import partial
from itertools import chain, count
from random import Random

from hypothesis import HealthCheck, Phase, note, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test
from support import snapshots
from support.calls import SEND, Inventor
from support.model import ACTORS, ORDER, SETTLED, Model, can_all_finish, maintains
from support.predictions import (
    EVERYTHING,
    expected_state,
    merge_status,
    observed_item,
    predict,
    set_up,
    verdict_of,
)
from support.stories import at_once, attempt, ids

from workseal.client import Client, Key, Refused

# A step draws only a seed, so that what is drawn never depends on how an earlier race went.
SEEDS = st.integers(0, 2**32)

STORED = """
MATCH (i:Item {workspace: $name}) WHERE i.id IS NOT NULL
RETURN i.id, head([(i)-[:CHILD_OF]->(p) | p.id]),
  [(b)-[d:BLOCKS]->(i) | [b.id, d.unblock_at]],
  COUNT {
    (c:Claim)-[:ON]->(i) WHERE c.end IS NULL AND coalesce(c.expires_at > datetime(), true)
  },
  coalesce(i.queue = 'WORK' AND i.available_from <= datetime(), false)
"""


def histories(start, made):
    """The model after each order of the calls in which all have the outcomes that they had."""
    if not made:
        yield start
    for n, (call, outcome) in enumerate(made):
        model = pickle.loads(pickle.dumps(start))  # Many times faster than deepcopy.
        if predict(model, call, outcome) == verdict_of(outcome):
            yield from histories(model, made[:n] + made[n + 1 :])


def distinct(models):
    kept = []
    for model in models:
        if model not in kept:
            kept.append(model)
    return kept


def waiting_since(item):
    times = [item["createdAt"], *(claim["claimedAt"] for claim in item["claims"]["nodes"])]
    return max(map(datetime.fromisoformat, times))


class WorkGraph(RuleBasedStateMachine):
    def __init__(self, url, operator_key, new_workspace, bolt, state_of, seen):
        super().__init__()
        self.stack, name = ExitStack(), new_workspace()
        self.stored, self.graph_state = partial(bolt, STORED, name=name), partial(state_of, name)
        self.scanned = partial(bolt, snapshots.BY_SCAN, name=name)
        keys = {actor: Key.generate() for actor in ACTORS} | {"operator": operator_key}
        self.clients = {
            actor: self.stack.enter_context(Client(url, workspace=name, key=key, retry_seconds=0))
            for actor, key in keys.items()
        }
        self.owner = self.clients["operator"]
        set_up(self.owner, keys)
        # After a race, more than one order of its calls may explain all that can be seen so far.
        self.models = [Model()]
        self.names, self.steps = (f"i{n}" for n in count()), count()
        self.last_event = {"seq": 0, "hash": None}
        self.items = {}  # As the server last showed them.
        self.has_waited = False
        self.seen = seen

    def teardown(self):
        self.stack.close()
        # Every test of a refusal relies on the quick snapshot missing nothing.
        assert self.graph_state() == snapshots.without_spent_proofs(self.scanned())

    def inventor(self, seed):
        return Inventor(Random(f"{seed} {next(self.steps)}"), self.models[0], self.names)

    @initialize(seed=SEEDS)
    def begin(self, seed):
        inventor = self.inventor(seed)
        scenes = inventor.errand(), inventor.opening(), inventor.contest(), inventor.siege()
        for call in chain(*scenes):
            self.make(call)

    @rule(seed=SEEDS)
    def some_calls_in_turn(self, seed):
        inventor = self.inventor(seed)
        for _ in range(3):
            inventor.model = self.models[0]
            self.make(inventor.call())

    @rule(seed=SEEDS)
    def several_calls_at_once(self, seed):
        inventor = self.inventor(seed)
        calls = [inventor.call() for _ in range(5)]

        outcomes = at_once(map(self.sender, calls))

        events = self.explain(calls, outcomes)
        # The events of one batch share their time, and those of one call their author.
        authors = {(by["at"], by["actor"]["name"]) for by in (e["attribution"] for e in events)}
        self.seen["shared batch"] += len(authors) > len(dict(authors))

    @rule(seed=SEEDS)
    def a_claim_lapses(self, seed):
        """Once a history, since it takes a second."""
        call = self.inventor(seed).call("abandon")
        if not self.has_waited:
            self.has_waited = not isinstance(self.make(call), Refused)

    def sender(self, call):
        return partial(SEND[call.kind], self.clients[call.actor], *call.arguments)

    def make(self, call):
        model = self.models[0]
        is_move = call.kind == "advance" and call.arguments[0] in model.items
        foretold = self.clients[call.actor].obstacles(*call.arguments) if is_move else None
        may_fail = any(predict(deepcopy(each), call, None) for each in self.models)
        before = self.graph_state() if may_fail else None

        items = self.items

        outcome = attempt(self.sender(call))

        self.explain([call], [outcome])
        if not maintains(call.actor):
            self.check_no_gate_was_passed(items)
        if isinstance(outcome, Refused):
            assert self.graph_state() == before
        if is_move:
            assert foretold == list(getattr(outcome, "obstacles", []))
        if is_move and not foretold:
            newly_ready = self.models[0].ready() - model.ready() - {call.arguments[0]}
            assert set(ids(outcome.unblocked)) == newly_ready
        return outcome

    def check_no_gate_was_passed(self, before):
        """WORK alone never finishes an item past an unmet gate. This asks nothing of the model."""
        for name, was in before.items():
            if (outcome := self.items[name]["outcome"]) and not was["outcome"]:
                self.seen["finished through a gate"] += bool(was["gates"])
                assert all(gate["isOpen"] for gate in was["gates"])
                if outcome == "DONE":
                    assert merge_status(was) in (None, *SETTLED)
                    passed = ORDER[ORDER.index(was["role"]) :]
                    owed = [n for n in was["expectedNotes"] if n["required"] and not n["isMet"]]
                    assert [note for note in owed if note["role"] in passed] == []

    def explain(self, calls, outcomes):
        """Some order of the calls must give their outcomes and the state that they left."""
        made = list(zip(calls, outcomes, strict=True))
        note(str([(call, verdict_of(outcome)) for call, outcome in made]))
        self.seen.update(code for outcome in outcomes for code in verdict_of(outcome) or ["done"])
        candidates = distinct(end for model in self.models for end in histories(model, made))
        assert candidates, [predict(deepcopy(self.models[0]), *pair) for pair in made]

        state, events = self.observe()
        self.models = [model for model in candidates if expected_state(model) == state]
        assert self.models or state == expected_state(candidates[0])
        return events

    def observe(self):
        """Checks what needs no model. Gives the state, and the new events."""
        answer = self.owner.execute(EVERYTHING, {"after": self.last_event["seq"]})
        events, items = answer["events"]["nodes"], answer["items"]["nodes"]
        for event in events:
            assert event["seq"] == self.last_event["seq"] + 1
            assert event["previousHash"] == self.last_event["hash"]
            self.last_event = event
            self.seen["cascade"] += "causedBy" in event["detail"]
        assert answer["workspace"]["seq"] == self.last_event["seq"]

        ready = [item for item in items if item["isReady"]]
        ready.sort(key=lambda item: (item["priority"], waiting_since(item)))
        assert answer["ready"]["nodes"] == [{"id": item["id"]} for item in ready]

        rows = self.stored()
        parents = {name: parent for name, parent, *_ in rows}
        edges = {(b, row[0]): at or "TERMINAL" for row in rows for b, at in row[2]}
        assert can_all_finish(parents, edges)
        assert len(edges) == sum(len(row[2]) for row in rows)
        assert {name: (parent, live, is_ready) for name, parent, _, live, is_ready in rows} == {
            item["id"]: (item["parentId"], int(bool(item["claim"])), item["isReady"])
            for item in items
        }

        self.items = {item["id"]: item for item in items}
        self.seen["merged"] += any(i["outcome"] and merge_status(i) == "MERGED" for i in items)
        state = {item["id"]: observed_item(item) for item in items}
        return (state, edges), events


def test_the_server_and_the_model_agree(server, operator_key, new_workspace, bolt, state_of):
    seen = Counter()

    @seed(int(os.environ.get("MODEL_SEED", 1)))
    def machine():
        return WorkGraph(server.url, operator_key, new_workspace, bolt, state_of, seen)

    run_state_machine_as_test(
        machine,
        settings=settings(
            max_examples=int(os.environ.get("MODEL_RUNS", 5)),
            stateful_step_count=16,
            phases=[Phase.generate],  # A race doesn't repeat, so a failure can't be shrunk.
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )

    print(seen)
    assert {"done", "CYCLE", "FORBIDDEN", "GATE_CLOSED", "RESOURCE_BUSY"} <= set(+seen)
    assert {"NOT_MERGED", "merged"} <= set(+seen)
    assert {"shared batch", "cascade", "finished through a gate"} <= set(+seen)
