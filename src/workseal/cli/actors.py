"""`actor` and `whoami`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

import click

from workseal.cli.invocation import Invocation, common_options, with_invocation
from workseal.cli.options import SEQ, choice, end_time, reason_option, refuse_clearing_and_setting
from workseal.cli.output import json_fields
from workseal.client import Actor, Home, Refused, Revocation, Unavailable
from workseal.client.addresses import DEFAULT_WORKSPACE
from workseal.client.enums import Access, ActorKind
from workseal.render.words import timestamp
from workseal.render.work import item_lines

# Each choice of `update --clear`, and the client's name for that field.
_LIMITS = {"scope": "scope", "expires": "expires_at", "max-tasks": "max_concurrent_tasks"}

_scope_option = click.option(
    "--scope", metavar="ID", help="Confine it to this item and its subtree."
)
_expires_option = click.option(
    "--expires",
    "expires_at",
    type=end_time,
    metavar="TIME",
    help="When its access expires. A date means the end of that day.",
)


@click.group()
@common_options
def actor() -> None:
    """Enrol, limit and revoke the people and agents of a workspace."""


@actor.command()
@click.argument("name")
@click.option("--kind", type=choice(ActorKind), default="AGENT", show_default=True)
@click.option("--access", type=choice(Access), default="WORK", show_default=True)
@click.option("--max-tasks", type=int, help="How many claims it may hold at once.")
@_scope_option
@_expires_option
@click.option("--did", help="Enrol this DID or ISSUER#SUB, whose key is elsewhere.")
@with_invocation
def add(
    call: Invocation,
    name: str,
    kind: ActorKind,
    access: Access,
    max_tasks: int | None,
    scope: str | None,
    expires_at: datetime | None,
    did: str | None,
) -> None:
    """Enrol the key called NAME, making it if there is none."""
    client = call.named_client()
    with enrolling_id(call.home, name, did) as actor_id:
        enrolled = client.enroll_actor(
            actor_id,
            name,
            kind=kind,
            access=access,
            max_concurrent_tasks=max_tasks,
            scope=scope,
            expires_at=expires_at,
        )
    advice = key_advice(call, name, client.address.workspace) if did is None else ()
    call.answer(enrolled, [f"Enrolled {_line(enrolled)}", *advice])


@actor.command()
@click.argument("name")
@click.option("--access", type=choice(Access), help="[default: work, or what it has already]")
@_scope_option
@click.option("--ttl", type=int, metavar="SECONDS", help="How long it lasts.  [default: 3600]")
@click.option("--did", help="Delegate to this did:key, whose private key is elsewhere.")
@with_invocation
def delegate(
    call: Invocation,
    name: str,
    access: Access | None,
    scope: str | None,
    ttl: int | None,
    did: str | None,
) -> None:
    """Let a sub-agent act for you. Run it again to renew that, with the same access and scope."""
    client = call.author_client()
    with enrolling_id(call.home, name, did) as actor_id:
        child = client.delegate(actor_id, name, access=access, scope=scope, ttl_seconds=ttl)
    advice = key_advice(call, name, client.address.workspace) if did is None else ()
    call.answer(child, [f"Delegated to {_line(child)}", *advice])


@actor.command()
@click.argument("name", metavar="ACTOR")
@click.option("--access", type=choice(Access))
@click.option(
    "--max-tasks", "max_concurrent_tasks", type=int, help="How many claims it may hold at once."
)
@_scope_option
@_expires_option
@click.option("--clear", type=click.Choice(_LIMITS), multiple=True, help="Lift this limit.")
@with_invocation
def update(call: Invocation, /, name: str, clear: tuple[str, ...], **fields: Any) -> None:
    """Change an actor's limits, and narrow its delegates' to match."""
    cleared: dict[str, Any] = {_LIMITS[limit]: None for limit in clear}
    given = {field: value for field, value in fields.items() if value is not None}
    refuse_clearing_and_setting(cleared, given)
    patch = cleared | given
    if not patch:
        raise click.UsageError("Name a limit to change, such as --access.")
    updated = call.named_client().update_actor(name, **patch)
    call.answer(updated, [f"Updated {_line(updated)}"])


@actor.command()
@click.argument("name", metavar="ACTOR")
@reason_option
@click.option(
    "--compromised-since",
    "since",
    type=SEQ,
    metavar="SEQ",
    help="Also withdraw what it wrote from this event on. `workseal impact` previews that.",
)
@with_invocation
def revoke(call: Invocation, name: str, reason: str, since: int | None) -> None:
    """End an actor's access and its delegates', for good."""
    client = call.named_client()
    revoked = client.revoke_actor(name, reason=reason, compromised_since=since)
    revocations = [] if since is None else client.revocations(revoked.id)
    lines = [f"Revoked {revoked.name}  {revoked.id}"]
    for revocation in revocations:
        lines += _withdrawal_lines(revocation, is_here=revocation is revocations[0])
    call.answer(json_fields(revoked) | {"revocations": revocations}, lines)


def _withdrawal_lines(revocation: Revocation, *, is_here: bool) -> Iterator[str]:
    if not is_here:
        yield f"Revoked it in the workspace {revocation.workspace} too."
    indent, since = "" if is_here else "  ", revocation.compromised_since
    if since is None:
        yield f"{indent}Nothing was withdrawn, since that would withdraw your own writes there."
    elif revocation.is_finished:
        yield f"{indent}Withdrew what it wrote from event {since} on."
    else:
        yield f"{indent}The server is still withdrawing what it wrote from event {since} on."
        yield f"{indent}Until that ends by itself, {revocation.workspace} takes no other write."
    if revocation.restored:
        yield f"{indent}Brought back: {', '.join(revocation.restored)}."
    yield from (f"{indent}Not brought back: {why}" for why in revocation.not_restored)


@actor.command("list")
@click.option("--worked-on", metavar="ID", help="Only those who worked on this item, or below it.")
@click.option("--all", "expired", is_flag=True, help="Also the delegates that have expired.")
@with_invocation
def list_actors(call: Invocation, worked_on: str | None, expired: bool) -> None:
    """List those who are enrolled."""
    if worked_on is None:
        actors = list(call.client().actors(include_expired=expired, first=500))
    else:
        actors = call.client().workers(worked_on, include_descendants=True)
    call.answer(actors, map(_line, actors) if actors or not worked_on else ["Nobody."])


@click.command()
@with_invocation
def whoami(call: Invocation) -> None:
    """Say who the server takes you for, and what you hold."""
    client = call.client()
    viewer = client.viewer()
    claims = client.claims_of(viewer.id) if viewer else []
    held = item_lines([claim.item for claim in claims if claim.item], indent="  ")
    lines = [_line(viewer) if viewer else "anonymous", f"at {client.address.url}"]
    value = {"actor": viewer, "url": client.address.url, "claims": claims}
    call.answer(value, [*lines, "holding:", *held] if claims else lines)


@contextmanager
def enrolling_id(home: Home, name: str, did: str | None) -> Iterator[str]:
    """Yield the id to enrol: `did`, or else that of the key called `name`, made if need be.

    If the enrolment is refused, a key that was made for it is removed.
    """
    is_new_key = did is None and home.find_key(name) is None
    try:
        # The key is saved first: an actor whose key was lost could never act.
        yield home.ensure_key(name).did if did is None else did
    except Refused as refused:
        if is_new_key and not isinstance(refused, Unavailable):
            home.key_path(name).unlink(missing_ok=True)
        raise


def _line(actor: Actor) -> str:
    parts = [
        "delegate" if actor.acts_for_id else actor.kind.lower(),
        f"{actor.access} access",
        actor.scope_id and f"within {actor.scope_id}",
        f"until {timestamp(actor.expires_at)}" if actor.expires_at else None,
        f"revoked {timestamp(actor.revoked_at)}" if actor.revoked_at else None,
    ]
    return f"{actor.name} ({', '.join(filter(None, parts))})  {actor.id}"


def key_advice(call: Invocation, name: str, workspace: str) -> Iterator[str]:
    usual = call.project.workspace if call.project else DEFAULT_WORKSPACE
    there = "" if workspace == usual else f" --workspace {workspace}"
    yield f"Its key is {call.home.key_path(name)}. Whoever can read that file is {name}."
    yield f"To act as it, set WORKSEAL_ACTOR={name}, or: workseal claim --as {name}{there}"
