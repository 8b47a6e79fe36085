"""The named agent that MCP processes act for."""

from contextlib import suppress

from workseal.client import Actor, Client, Home, Refused, SetupError, Unverified
from workseal.client.home import OPERATOR

DEFAULT_AGENT = "agent"


def agent_name(asked: str | None) -> str:
    if asked == OPERATOR:
        raise SetupError("A coding agent never acts as the operator. Name another with --as NAME.")
    return asked or DEFAULT_AGENT


def agent_client(home: Home, name: str, workspace: str | None, retry_seconds: float) -> Client:
    key, operator = home.ensure_key(agent_name(name)), home.find_key(OPERATOR)
    if operator and operator.did == key.did:
        raise SetupError(f"The key of {name} is the operator's. Name another with --as NAME.")
    return Client(home.url(), workspace=workspace, key=key, retry_seconds=retry_seconds)


def enrolled(agent: Client, name: str, home: Home) -> Actor:
    """On first use, the operator's key enrols it, if that key is here."""
    with suppress(Unverified):
        if actor := agent.viewer():
            return actor
    if agent.key and (operator_key := home.find_key(OPERATOR)):
        # It is refused if another process came first, or if the agent was revoked.
        with Client(agent.address.url, key=operator_key) as operator, suppress(Refused):
            operator.enroll_actor(agent.key.did, name)
    if (actor := agent.viewer()) is None:
        raise SetupError(f"{name} is not enrolled. `workseal actor add {name}` does that.")
    return actor
