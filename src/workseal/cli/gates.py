"""`gate add`, `gate pass` and `gate remove`."""

import click

from workseal.cli.invocation import Invocation, common_options, with_invocation
from workseal.cli.options import choice
from workseal.client.enums import GateKind, Trigger
from workseal.render.work import gate_lines

_FORWARD = click.Choice(("START", "SUBMIT", "COMPLETE"), case_sensitive=False)


@click.group()
@common_options
def gate() -> None:
    """Block a move until its keepers approve, or CI reports."""


@gate.command()
@click.argument("item_id", metavar="ID")
@click.argument("label")
@click.option(
    "--keeper",
    "keepers",
    metavar="ACTOR",
    multiple=True,
    required=True,
    help="Who may pass it. Repeat it for several, who must all pass it unless --needed is given.",
)
@click.option("--kind", type=choice(GateKind), default="APPROVAL", show_default=True)
@click.option(
    "--before", type=_FORWARD, default="START", show_default=True, help="The move it blocks."
)
@click.option("--needed", type=int, help="How many keepers must pass it. By default all.")
@with_invocation
def add(
    call: Invocation,
    item_id: str,
    label: str,
    keepers: tuple[str, ...],
    kind: GateKind,
    before: Trigger,
    needed: int | None,
) -> None:
    """Put a gate on an item. LABEL says what is being asked for."""
    added = call.named_client().add_gate(
        item_id, label, keepers=keepers, kind=kind, before=before, needed=needed
    )
    call.answer(added, gate_lines(added))


@gate.command("pass")
@click.argument("gate_id", metavar="GATE")
@click.option("-e", "--evidence", help="What shows that it is met. An external gate needs it.")
@with_invocation
def pass_gate(call: Invocation, gate_id: str, evidence: str | None) -> None:
    """Approve, or report that an external condition is met."""
    passed = call.named_client().pass_gate(gate_id, evidence=evidence)
    call.answer(passed, gate_lines(passed))


@gate.command()
@click.argument("gate_id", metavar="GATE")
@with_invocation
def remove(call: Invocation, gate_id: str) -> None:
    """Take a gate away, passed or not."""
    event = call.named_client().remove_gate(gate_id)
    call.answer(event, [f"Removed the gate {gate_id} from {event.item_id}."])
