"""`agent`."""

from typing import Any

import click

from workseal.cli.actors import enrolling_id, key_advice
from workseal.cli.invocation import Invocation, common_options, with_invocation
from workseal.cli.options import choice, names_option
from workseal.cli.texts import LONG_TEXT
from workseal.client import Agent
from workseal.client.enums import AgentRole, SessionStatus, StewardFocus, WorkerMode


@click.group()
@common_options
def agent() -> None:
    """Register and list the fleet, and set an agent's session."""


@agent.command()
@click.argument("name")
@click.option("--role", type=choice(AgentRole), default="WORKER", show_default=True)
@click.option("--mode", type=choice(WorkerMode), help="For a worker.  [default: ephemeral]")
@click.option("--focus", type=choice(StewardFocus), help="For a steward.  [default: general]")
@names_option("--trigger", "triggers", help="Events to notify a steward of.")
@click.option("--playbook", type=LONG_TEXT, help="Instructions for a worker or a steward.")
@click.option("--reports-to", metavar="AGENT")
@click.option(
    "--max-tasks", "max_concurrent_tasks", type=int, help="How many claims it may hold at once."
)
@click.option("--provider")
@click.option("--model")
@names_option("--tag", "tags", help="Repeat it, or use commas.")
@click.option("--did", help="Register this DID or ISSUER#SUB, whose key is elsewhere.")
@with_invocation
def register(
    call: Invocation,
    /,
    name: str,
    role: AgentRole,
    mode: WorkerMode | None,
    focus: StewardFocus | None,
    triggers: tuple[str, ...],
    playbook: str | None,
    did: str | None,
    **options: Any,
) -> None:
    """Register an agent, making its key if there is none."""
    if mode and role != "WORKER":
        raise click.UsageError("--mode is for a worker.")
    if (focus or triggers) and role != "STEWARD":
        raise click.UsageError("--focus and --trigger go with --role steward.")
    if playbook and role == "DIRECTOR":
        raise click.UsageError("--playbook is for a worker or a steward.")
    client = call.named_client()
    with enrolling_id(call.home, name, did) as agent_id:
        if role == "DIRECTOR":
            made = client.register_director(agent_id, name, **options)
        elif role == "WORKER":
            made = client.register_worker(
                agent_id, name, mode or "EPHEMERAL", playbook=playbook, **options
            )
        else:
            made = client.register_steward(
                agent_id, name, focus or "GENERAL", triggers=triggers, playbook=playbook, **options
            )
    advice = key_advice(call, name, client.address.workspace) if did is None else ()
    call.answer(made, [f"Registered {_line(made)}", *advice])


@agent.command("list")
@click.option("--role", type=choice(AgentRole), help="Only in this role.")
@click.option("--status", type=choice(SessionStatus), help="Only with this session status.")
@click.option("--available", is_flag=True, help="Only the workers that could take an item.")
@with_invocation
def list_agents(
    call: Invocation, role: AgentRole | None, status: SessionStatus | None, available: bool
) -> None:
    """List the fleet."""
    if available and (role or status):
        raise click.UsageError("Give either --available or filters.")
    client = call.client()
    if available:
        agents = list(client.available_workers(first=500))
    else:
        agents = list(client.agents({"role": role, "session_status": status}, first=500))
    call.answer(agents, map(_line, agents) if agents else ["No agents."])


@agent.command()
@click.argument("name", metavar="AGENT")
@click.argument("status", type=choice(SessionStatus))
@click.option("--id", "session_id", help="The session's id, in whatever runs the agent.")
@with_invocation
def session(call: Invocation, name: str, status: SessionStatus, session_id: str | None) -> None:
    """Set an agent's session status. `terminated` ends its claims."""
    updated = call.named_client().update_agent_session(name, status, session_id=session_id)
    call.answer(updated, [_line(updated)])


def _line(member: Agent) -> str:
    place = " ".join(filter(None, (member.worker_mode, member.steward_focus, member.agent_role)))
    return f"{member.name} ({place.lower()}, {member.session_status.lower()})"
