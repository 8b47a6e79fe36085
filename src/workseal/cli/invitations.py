"""`invite` and `join`."""

from dataclasses import replace

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import choice
from workseal.client import Client
from workseal.client.addresses import Address, is_loopback
from workseal.client.enums import Access
from workseal.client.home import AGENT, OPERATOR, REVIEWER, RUNNER, Home, Joined
from workseal.client.invitations import Invitation
from workseal.render.errors import Failure
from workseal.render.words import timestamp

_HOMES_OWN = (AGENT, REVIEWER, RUNNER, OPERATOR)  # Names of keys that no teammate may take.


@click.command()
@click.argument("name")
@click.option("--access", type=choice(Access), default="WORK", show_default=True)
@click.option("--runner", is_flag=True, help="Also let that machine check and land code.")
@click.option("--ttl", type=int, metavar="SECONDS", help="How long it lasts.  [default: a day]")
@click.option("--url", help="The server's address from there, if it is not the one used here.")
@click.option("--revoke", is_flag=True, help="Take back NAME's invitation instead.")
@with_invocation
def invite(
    call: Invocation,
    name: str,
    access: Access,
    runner: bool,
    ttl: int | None,
    url: str | None,
    revoke: bool,
) -> None:
    """Print a code with which a teammate can join, once."""
    if revoke:
        call.author_client().revoke_invitation(name)
        call.answer({"name": name}, [f"Revoked the invitation for {name}."])
        return
    if name.lower() in _HOMES_OWN:
        raise click.BadParameter(f"Every home has its own {name}. Give the person's name.")
    server = url and Address.parse(url).server
    made = call.author_client().invite(name, access=access, with_runner=runner, ttl_seconds=ttl)
    made = replace(made, url=server or made.url)
    if is_loopback(made.url):
        call.progress(
            f"It names {made.url}, which only this machine can reach. For another, serve the team"
            " as docs/deployment.md says, and give its address with --url."
        )
    lines = [
        f"Send this to {name} as you would a password. It works once, until"
        f" {timestamp(made.expires_at)}.",
        f"workseal join {made.code}",
    ]
    call.answer({"name": name, "code": made.code, "expiresAt": made.expires_at}, lines)


@click.command()
@click.argument("code", nargs=-1, required=True)
@click.option("--url", help="The server's address from here, if it is not the one in the code.")
@click.option("--replace", "replace_it", is_flag=True, help="Even if the name means another here.")
@with_invocation
def join(call: Invocation, code: tuple[str, ...], url: str | None, replace_it: bool) -> None:
    """Join a team's workspace, with keys that are made on this machine."""
    invitation, home = Invitation.from_code("".join(code)), call.home
    address = Address.parse(url or invitation.url, invitation.workspace)
    if invitation.name.lower() in _HOMES_OWN:
        raise Failure(f"A person can't be called {invitation.name}.", "Ask for a new invitation.")
    _refuse_second_of_that_name(home, address, replace_it)
    with Client(address.url, key=home.ensure_key(invitation.name), retry_seconds=5) as client:
        person, *others = client.join(
            invitation,
            agent=home.ensure_key(AGENT).did,
            reviewer=home.ensure_key(REVIEWER).did,
            runner=home.ensure_key(RUNNER).did if invitation.with_runner else None,
        )
    home.save_joined(address.workspace, Joined(address.server, invitation.name))
    keys = zip((AGENT, REVIEWER, RUNNER), others, strict=False)
    lines = [
        f"Joined {address.workspace} at {address.server} as {person.name}, with {person.access}"
        " access.",
        f"On this machine, {', '.join(f'{key} is {actor.name}' for key, actor in keys)}.",
        "In a clone of its repository, `workseal ready` lists the work.",
    ]
    call.answer({"url": address.url, "actors": [person, *others]}, lines)


def _refuse_second_of_that_name(home: Home, address: Address, replace_it: bool) -> None:
    """A home knows a workspace by name alone, so a second would take over the first's projects."""
    joined = home.joined(address.workspace)
    is_taken = joined.url != address.server if joined else home.has_own(address.workspace)
    if is_taken and not replace_it:
        raise Failure(
            f"{home.path} already uses a workspace {address.workspace}, at"
            f" {joined.url if joined else home.url()}. The invitation is still unused.",
            "To use both, join and work with another WORKSEAL_HOME.",
            "If that workspace has moved to this server, add --replace.",
        )
