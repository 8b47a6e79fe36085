"""Gates, which block a move until their keepers pass them."""

from collections.abc import Sequence

from workseal.client.actors import Actor, Attribution
from workseal.client.calls import call
from workseal.client.enums import GateKind, Trigger, Trust
from workseal.client.events import EVENT, Event
from workseal.client.frozen import frozen
from workseal.client.records import Record, selection
from workseal.client.session import Session, of_item


@frozen
class Gate(Record):
    id: str
    item_id: str
    kind: GateKind
    label: str
    before: Trigger  # The first move that it stops.
    keepers: tuple[Actor, ...]
    needed: int
    passes: tuple[Attribution, ...]  # The passes that still count.
    is_open: bool


GATE = selection(Gate)


class Gates(Session):
    @call
    async def gates(self, item_id: str, *, trust: Trust | None = None) -> list[Gate]:
        """List an item's own gates, open or not."""
        query = of_item(f"gates {{ {GATE} }}")
        data = await self._item(query, id=item_id, trust=trust)
        return [Gate.parse(gate) for gate in data["gates"]]

    @call
    async def add_gate(
        self,
        item_id: str,
        label: str,
        *,
        keepers: Sequence[str],
        kind: GateKind = "APPROVAL",
        before: Trigger = "START",
        needed: int | None = None,
    ) -> Gate:
        """Put a gate on an item.

        `keepers` are DIDs or names. Without `needed`, all must pass it.
        """
        gate = {
            "itemId": item_id,
            "label": label,
            "keepers": keepers,
            "kind": kind,
            "before": before,
            "needed": needed,
        }
        query = f"mutation($input: GateInput!) {{ addGate(input: $input) {{ {GATE} }} }}"
        return Gate.parse(await self._field(query, input=gate))

    @call
    async def pass_gate(self, gate_id: str, *, evidence: str | None = None) -> Gate:
        """Pass a gate, which is harmless to repeat. An EXTERNAL gate needs `evidence`."""
        query = f"""mutation($id: ID!, $evidence: String) {{
            passGate(id: $id, evidence: $evidence) {{ {GATE} }}
        }}"""
        return Gate.parse(await self._field(query, id=gate_id, evidence=evidence))

    @call
    async def remove_gate(self, gate_id: str) -> Event:
        query = f"mutation($id: ID!) {{ removeGate(id: $id) {{ {EVENT} }} }}"
        return Event.parse(await self._field(query, id=gate_id))
