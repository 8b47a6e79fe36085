"""Which agent an MCP process or a hook acts for, and enrolling it on first use."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from workseal.client import Actor, Client, Enrolment, Home, Refused, SetupError, Unverified
from workseal.client.home import AGENT, OPERATOR

_ASK_TO_ENROL = "Ask the person who runs this workspace to enrol it."


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the command line has worked out from its flags, variables and project."""

    url: Callable[[], str] | None = None  # By default the home's. `join` may yet change it.
    folder: Path = field(default_factory=Path.cwd)
    # A project's actors come from `init` or `join`. A program that could enrol another there could
    # review its own work.
    is_project: bool = False
    start_server_if_down: Callable[[], None] = lambda: None


def agent_name(asked: str | None) -> str:
    """Return the name of the agent's key file, which may not be that of its actor."""
    if asked == OPERATOR:
        raise _is_operator("A coding agent never acts as the operator.")
    return asked or AGENT


def agent_client(
    home: Home, name: str, workspace: str | None, around: Surroundings, retry_seconds: float
) -> Client:
    key = (home.key if around.is_project else home.ensure_key)(agent_name(name))
    if (operator := home.find_key(OPERATOR)) and operator.did == key.did:
        raise _is_operator(f"The key of {name} is the operator's.")
    url = (around.url or home.url)()
    return Client(url, workspace=workspace, key=key, retry_seconds=retry_seconds)


def _is_operator(why: str) -> SetupError:
    return SetupError(f"{why} Use the name that you were given, or else none.")


def ensure_enrolled(agent: Client, name: str, home: Home, around: Surroundings) -> Actor:
    """Return the agent's actor. Outside a project, enrol it with the operator's key if need be."""
    with suppress(Unverified):
        if actor := agent.viewer():
            return actor
    if agent.key and not around.is_project and (operator_key := home.find_key(OPERATOR)):
        # Enrolling is refused if another process did it first, or if that key isn't an operator of
        # this server.
        with Client(agent.address.url, key=operator_key) as operator, suppress(Refused):
            _enrol(operator, agent.key.did, name)
    if (actor := agent.viewer()) is None:
        raise SetupError(f"{name} is not enrolled. {_ASK_TO_ENROL}")
    return actor


def _enrol(operator: Client, did: str, name: str) -> None:
    """Enrol a key, unless it is restricted elsewhere: another workspace must lift no limit."""
    here, enrolments = operator.address.workspace, operator.enrolments(did)
    if any(enrolment.workspace == here for enrolment in enrolments):
        return
    if limit := next(filter(None, map(_restriction, enrolments)), None):
        raise SetupError(
            f"{name} is not enrolled in {here}, and can't be on first use, because it {limit} in"
            f" another workspace. {_ASK_TO_ENROL}"
        )
    operator.enroll_actor(did, name)


def _restriction(enrolment: Enrolment) -> str | None:
    limits = {
        "was revoked": enrolment.revoked_at is not None,
        "has a scope": enrolment.scope_id is not None,
        "has an expiry": enrolment.expires_at is not None,
        "may only read": enrolment.access == "READ",
    }
    return next((limit for limit, applies in limits.items() if applies), None)
