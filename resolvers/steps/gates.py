"""Voiding the passes of gates."""

from collections.abc import Iterable
from dataclasses import replace

from workseal.graph.change import Change
from workseal.rules.work.gates import Gate


def void_passes(change: Change, gates: Iterable[Gate]) -> None:
    for gate in gates:
        if gate.passes:
            change.log("gate.voided", gate.item_id, {"gateId": gate.id})
            change.graph.gates.put(gate.id, replace(gate, passes=()))
