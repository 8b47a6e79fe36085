"""Checks a history of what callers asked and were told against the model.

The history is sound if its calls can be put in one order in which each lies between its asking and
its answer, and gives the answer that the model does. A call with no answer may lie anywhere after
its asking, or nowhere. The search is that of Wing and Gong, and skips states that it has met.
"""

import math
import pickle
from dataclasses import dataclass
from typing import Any

from support.calls import Call
from support.model import Model
from support.predictions import expected_state, predict, verdict_of


@dataclass
class Asked:
    call: Call
    asked_at: float
    told_at: float = math.inf  # If it stays so, its caller gave up.
    outcome: Any = None  # The result, or the refusal.

    def __repr__(self):
        told = "no answer" if self.told_at == math.inf else verdict_of(self.outcome) or "done"
        return f"{self.asked_at:.3f} to {self.told_at:.3f}: {self.call}: {told}"


def is_explained(history, final_state):
    """`final_state` is as `expected_state` gives it, and was read after every answer."""
    todo, seen = [(frozenset(range(len(history))), pickle.dumps(Model()))], set()
    while todo:
        if (state := todo.pop()) in seen:
            continue
        seen.add(state)
        left, pickled = state
        deadline = min((history[n].told_at for n in left), default=math.inf)
        if deadline == math.inf and expected_state(pickle.loads(pickled)) == final_state:
            return True
        # The earliest answer goes on the stack last, and so is tried first.
        for n in sorted(left, key=lambda n: -history[n].told_at):
            if (asked := history[n]).asked_at < deadline:
                model = pickle.loads(pickled)
                told = [] if asked.told_at == math.inf else verdict_of(asked.outcome)
                if predict(model, asked.call, asked.outcome) == told:
                    todo.append((left - {n}, pickle.dumps(model)))
    return False
