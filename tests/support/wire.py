"""Requests made by hand, for what the client would never send."""

import base64
import hashlib
import json
import secrets
import time
from dataclasses import dataclass

import httpx

from workseal.client import Key

GRAPHQL_JSON = "application/graphql-response+json"


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def sha256(data):
    return base64url(hashlib.sha256(data).digest())


def jws(signer, typ, claims, **header):
    parts = ({"alg": signer.algorithm, "typ": typ} | header, {"iss": signer.did} | claims)
    signed = ".".join(base64url(json.dumps(part).encode()) for part in parts)
    return f"{signed}.{base64url(signer.sign(signed.encode()))}"


def lasting(seconds, starting_in=0):
    start = int(time.time()) + starting_in
    return {"iat": start, "exp": start + seconds}


def document(query, **variables):
    return json.dumps({"query": query, "variables": variables}).encode()


def error_of(response):
    """The extensions of the first error."""
    return response.json()["errors"][0]["extensions"]


def outcome(response):
    """The status, and the code of the first error if there is one."""
    return response.status_code, error_of(response)["code"] if "errors" in response.json() else None


@dataclass
class Wire:
    http: httpx.Client
    url: str
    key: Key

    def proof(self, content, **claims):
        usual = {"aud": self.url, "jti": secrets.token_hex(8), "body": sha256(content)}
        return f"Proof {jws(self.key, 'workseal-request+jwt', usual | lasting(120) | claims)}"

    def token(self, **claims):
        return jws(self.key, "workseal-token+jwt", {"aud": self.url} | lasting(3600) | claims)

    def post(self, body, *, to=None, **headers):
        """Signed JSON, unless `headers` say otherwise. None leaves a header out."""
        usual = {
            "content_type": "application/json",
            "accept": GRAPHQL_JSON,
            "authorization": self.proof(body),
        }
        sent = {k.replace("_", "-"): v for k, v in (usual | headers).items() if v is not None}
        return self.http.post(to or self.url, content=body, headers=sent)
