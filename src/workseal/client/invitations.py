"""Inviting a person, and joining."""

import base64
import hashlib
import json
import re
import secrets
from dataclasses import astuple
from datetime import datetime
from typing import Self

from workseal.client.actors import ACTOR, Actor
from workseal.client.calls import call
from workseal.client.enums import Access
from workseal.client.errors import SetupError
from workseal.client.frozen import frozen
from workseal.client.session import Session

_PREFIX = "wsi_"


@frozen
class Invitation:
    """All that joining needs. Whoever has it can join, so send it as you would a password."""

    url: str  # The server's.
    workspace: str
    name: str
    secret: str
    with_runner: bool
    expires_at: datetime

    @property
    def code(self) -> str:
        text = json.dumps(astuple(self), separators=(",", ":"), default=datetime.isoformat)
        return _PREFIX + base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")

    @classmethod
    def from_code(cls, code: str) -> Self:
        """Read a code, even if a mail program has broken it into lines or quoted it."""
        packed = re.sub(r"[^\w-]", "", code.split(_PREFIX, 1)[-1], flags=re.ASCII)
        try:
            match json.loads(base64.urlsafe_b64decode(f"{packed}==")):
                case [str(url), str(workspace), str(name), str(secret), bool(runner), str(end)]:
                    return cls(url, workspace, name, secret, runner, datetime.fromisoformat(end))
        except (ValueError, RecursionError):
            pass
        raise SetupError(f"That is not a whole invitation. Copy all of it, from its {_PREFIX} on.")


class Invitations(Session):
    @call
    async def invite(
        self,
        name: str,
        *,
        access: Access = "WORK",
        with_runner: bool = False,
        ttl_seconds: int | None = None,
    ) -> Invitation:
        """Let one person join, by default within a day. This sends only the secret's digest."""
        secret = secrets.token_urlsafe(24)
        query = """mutation(
            $name: String!, $digest: String!, $access: Access, $runner: Boolean, $ttl: Int
        ) {
            invite(
                name: $name, secretDigest: $digest, access: $access, withRunner: $runner,
                ttlSeconds: $ttl
            ) { detail }
        }"""
        digest = hashlib.sha256(secret.encode()).hexdigest()
        made = await self._field(
            query, name=name, digest=digest, access=access, runner=with_runner, ttl=ttl_seconds
        )
        ends = datetime.fromisoformat(made["detail"]["expiresAt"]).replace(microsecond=0)
        address = self.address
        return Invitation(address.server, address.workspace, name, secret, with_runner, ends)

    @call
    async def revoke_invitation(self, name: str) -> None:
        query = "mutation($name: String!) { revokeInvitation(name: $name) { seq } }"
        await self._field(query, name=name)

    @call
    async def join(
        self, invitation: Invitation, *, agent: str, reviewer: str, runner: str | None = None
    ) -> list[Actor]:
        """Enrol this client's key as the invited person, and these DIDs as that person's."""
        query = f"""mutation($name: String!, $secret: String!, $a: ID!, $b: ID!, $c: ID) {{
            join(name: $name, secret: $secret, agentId: $a, reviewerId: $b, runnerId: $c) {{
                {ACTOR}
            }}
        }}"""
        name, secret = invitation.name, invitation.secret
        found = await self._field(query, name=name, secret=secret, a=agent, b=reviewer, c=runner)
        return [Actor.parse(data) for data in found]
