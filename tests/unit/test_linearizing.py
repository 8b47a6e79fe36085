"""The fault suite's checker must be able to fail."""

import math

import pytest
from support.calls import Call
from support.linearizing import Asked, is_explained
from support.model import Model
from support.predictions import expected_state, predict

from workseal.client import Obstacle, Refused

CREATE = Call("create", "operator", ("a", None, 1, None, []))
ANN, BOB = (Call("claim", actor, ("a", True)) for actor in ("ann", "bob"))
TAKEN = Refused([Obstacle("ALREADY_CLAIMED", "It is claimed.", "Take another.", ())])


def after(*calls):
    model = Model()
    assert not any(predict(model, call, None) for call in calls)
    return expected_state(model)


@pytest.mark.parametrize(
    ("history", "end", "is_sound"),
    [
        ([Asked(ANN, 2, 5), Asked(BOB, 3, 4, TAKEN)], [ANN], True),
        ([Asked(ANN, 2, math.inf), Asked(BOB, 8, 9, TAKEN)], [ANN], True),
        ([Asked(ANN, 2, math.inf)], [], True),
        pytest.param([Asked(ANN, 2, 3)], [], False, id="a lost write"),
        pytest.param([Asked(ANN, 2, 5), Asked(BOB, 3, 4)], [BOB], False, id="claimed twice"),
        pytest.param([Asked(BOB, 2, 3, TAKEN), Asked(ANN, 4, 5)], [ANN], False, id="too early"),
        pytest.param([], [ANN], False, id="a write that nobody asked for"),
    ],
)
def test_only_a_history_that_one_order_explains_is_sound(history, end, is_sound):
    assert is_explained([Asked(CREATE, 0, 1), *history], after(CREATE, *end)) == is_sound
