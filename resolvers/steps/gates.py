"""Voiding approvals."""

from collections.abc import Iterable

from workseal.graph.change import Change
from workseal.rules.gates import Gate, voided


def void_approvals(change: Change, gates: Iterable[Gate]) -> None:
    for gate in filter(None, map(voided, gates)):
        change.log("gate.voided", gate.item_id, {"gateId": gate.id})
        change.graph.gates.put(gate.id, gate)
