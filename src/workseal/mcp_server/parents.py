"""The named agent that MCP processes act for."""

from contextlib import suppress

from workseal.client import Actor, Client, Enrolment, Home, Refused, SetupError, Unverified
from workseal.client.home import OPERATOR

DEFAULT_AGENT = "agent"

_ASK = "Ask the person who runs this workspace to enrol it."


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
        # It is refused if another process came first, or if that key is no operator's here.
        with Client(agent.address.url, key=operator_key) as operator, suppress(Refused):
            _enrol(operator, agent.key.did, name)
    if (actor := agent.viewer()) is None:
        raise SetupError(f"{name} is not enrolled. {_ASK}")
    return actor


def _enrol(operator: Client, did: str, name: str) -> None:
    """A key that somebody has limited must not gain more by naming another workspace."""
    here, enrolments = operator.address.workspace, operator.enrolments(did)
    if any(enrolment.workspace == here for enrolment in enrolments):
        return
    if limit := next(filter(None, map(_limit, enrolments)), None):
        raise SetupError(
            f"{name} is not enrolled in {here}, and can't be on first use, because it {limit} in"
            f" another workspace. {_ASK}"
        )
    operator.enroll_actor(did, name)


def _limit(enrolment: Enrolment) -> str | None:
    limits = {
        "was revoked": enrolment.revoked_at is not None,
        "has a scope": enrolment.scope_id is not None,
        "has an expiry": enrolment.expires_at is not None,
        "may only read": enrolment.access == "READ",
    }
    return next((limit for limit, applies in limits.items() if applies), None)
