"""`actor add`, `actor list` and `whoami`."""

from collections.abc import Iterator

import click

from workseal.cli import views
from workseal.cli.invocation import Invocation, common_options, invoked
from workseal.cli.options import choice
from workseal.client import Actor, Refused, Unavailable
from workseal.client.addresses import DEFAULT_WORKSPACE
from workseal.client.enums import Access, ActorKind


@click.group()
@common_options
def actor() -> None:
    """Enrol and list the people and agents of a workspace."""


@actor.command()
@click.argument("name")
@click.option("--kind", type=choice(ActorKind), default="AGENT", show_default=True)
@click.option("--access", type=choice(Access), default="WORK", show_default=True)
@click.option("--max-tasks", type=int, help="The claims that it may hold at once.")
@click.option("--did", help="Enrol this did:key, whose private key is elsewhere.")
@invoked
def add(
    call: Invocation,
    name: str,
    kind: ActorKind,
    access: Access,
    max_tasks: int | None,
    did: str | None,
) -> None:
    """Make a key, or take the one of that name, and enrol it."""
    client, home = call.client(), call.home
    is_new_key = did is None and home.find_key(name) is None
    try:
        # The key is saved first: an actor whose key was lost could never act.
        enrolled = client.enroll_actor(
            home.ensure_key(name).did if did is None else did,
            name,
            kind=kind,
            access=access,
            max_concurrent_tasks=max_tasks,
        )
    except Refused as refused:
        if is_new_key and not isinstance(refused, Unavailable):
            home.key_path(name).unlink(missing_ok=True)
        raise
    usage = _usage(call, name, client.address.workspace) if did is None else ()
    call.answer(enrolled, [f"Enrolled {_line(enrolled)}", *usage])


@actor.command("list")
@invoked
def list_actors(call: Invocation) -> None:
    """List those who are enrolled."""
    actors = list(call.client().actors(first=500))
    call.answer(actors, map(_line, actors))


@click.command()
@invoked
def whoami(call: Invocation) -> None:
    """Say who you are to the server, and what you hold."""
    client = call.client()
    viewer = client.viewer()
    claims = client.claims_of(viewer.id) if viewer else []
    held = views.item_lines([claim.item for claim in claims if claim.item], indent="  ")
    lines = [_line(viewer) if viewer else "anonymous", f"at {client.address.url}"]
    value = {"actor": viewer, "url": client.address.url, "claims": claims}
    call.answer(value, [*lines, "holding:", *held] if claims else lines)


def _line(actor: Actor) -> str:
    return f"{actor.name} ({actor.kind.lower()}, {actor.access} access)  {actor.id}"


def _usage(call: Invocation, name: str, workspace: str) -> Iterator[str]:
    there = "" if workspace == DEFAULT_WORKSPACE else f" --workspace {workspace}"
    yield f"Its key is {call.home.key_path(name)}. Whoever can read that file is {name}."
    yield f"To act as it, set WORKSEAL_ACTOR={name}, or: workseal claim --as {name}{there}"
