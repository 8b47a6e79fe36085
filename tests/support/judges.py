"""A verifier that trusts the tests' identity server, with a cache whose clock a test can move."""

import asyncio

from workseal.identity import proofs
from workseal.identity.credentials import Verifier
from workseal.identity.policies import WebPolicy
from workseal.identity.web_keys import WebKeys

URL = "https://work.shop.test/graphql"


async def loopback(host):
    """Stands in for DNS, so that no test can reach past this machine."""
    return ["127.0.0.1"]


def bearer(key):
    return f"Bearer {proofs.sign_token(key, URL)}"


class Judge:
    def __init__(self, host, *, enrolled=True, web=(), **policy):
        self.now, self.enrolled = 0, enrolled
        usual = {"private_hosts": ["localhost"], "ca_certificates": host.ca_file.read_text()}
        options = {"clock": lambda: self.now, "resolver": loopback, **dict(web)}
        self.verifier = Verifier(WebKeys(WebPolicy(**usual | policy), **options))

    async def is_enrolled(self, did):
        await asyncio.sleep(0)  # As a database would, it lets other callers in.
        return self.enrolled

    def verify(self, authorization):
        return self.verifier.verify(authorization, [URL], b"", self.is_enrolled)

    def credential(self, authorization):
        return asyncio.run(self.verify(authorization))

    def __call__(self, authorization):
        """The verdict, with the keys' age if they were stale."""
        found = self.credential(authorization)
        age = found.stale_key_seconds
        return found.verdict if age is None else (found.verdict, age)
