"""Reading WORKSEAL_IDENTITY_FILE."""

import json

import pytest

from workseal.client import Key
from workseal.identity.policies import DidPolicy, Freshness, TokenIssuer, WebPolicy
from workseal.refusals import Refusal
from workseal.server.identity_file import read_identity_file

WHOLE_CONFIG = """
project: {name: shop}
work_item_schemas:
  default: {notes: []}
actor_authentication:
  enabled: true
  degraded_mode_policy: accept-self-reported
  verifier:
    type: jwks
    jwks_path: keys.json
    algorithms: [EdDSA, RS256]
    issuer: https://id.shop.test
    audience: tasks
    cache_ttl_seconds: 60
    require_sub_match: true
    stale_on_error: false
    did_strict_relationship: true
    did_loose_kid_match: true
"""
SEVERAL = """
actor_authentication:
  private_hosts: [ID.shop.test]
  max_stale_seconds: 900
  verifier:
    - type: jwks
      oidc_discovery: https://id.shop.test/ci/.well-known/openid-configuration
      algorithms: [RS256]
    - type: jwks
      did_allowlist: ["did:web:shop.test"]
      did_pattern: "did:web:shop.test:bots:*"
      algorithms: [ES256]
      did_loose_kid_match: false
"""


@pytest.fixture
def read(tmp_path):
    (tmp_path / "keys.json").write_text(json.dumps({"keys": [Key.generate().public_jwk()]}))
    (tmp_path / "secret.json").write_text(json.dumps({"keys": [Key.generate().private_jwk()]}))

    def read_text(text):
        (tmp_path / "config.yaml").write_text(text)
        return read_identity_file(tmp_path / "config.yaml")

    return read_text


def test_task_orchestrators_whole_config_is_read(read, tmp_path):
    assert read(WHOLE_CONFIG).issuers == (
        TokenIssuer(
            name="https://id.shop.test",
            location=tmp_path / "keys.json",
            algorithms=("Ed25519", "RS256"),
            audience="tasks",
            freshness=Freshness(60, max_stale_seconds=0),
        ),
    )


def test_there_may_be_several_verifiers(read):
    policy = read(SEVERAL)

    assert [(i.name, i.is_discovered) for i in policy.issuers] == [
        ("https://id.shop.test/ci", True)
    ]
    assert policy.private_hosts == {"id.shop.test"}
    assert policy.dids == DidPolicy(
        algorithms=("ES256",),
        freshness=Freshness(300, 900),
        allowlist={"did:web:shop.test"},
        pattern="did:web:shop.test:bots:*",
        tries_sole_key=False,
    )


def test_a_verifier_that_is_off_trusts_no_issuer(read):
    assert read(WHOLE_CONFIG.replace("type: jwks", "type: noop")) == WebPolicy(private_hosts=set())


@pytest.mark.parametrize(
    ("text", "old", "new", "fault"),
    [
        (WHOLE_CONFIG, "actor_authentication", "actor_authentcation", "has no actor_auth"),
        (WHOLE_CONFIG, "type: jwks", "type: jwk", "line 9: actor_authentication.verifier.type"),
        (WHOLE_CONFIG, "type: jwks", "", "has no type"),
        (WHOLE_CONFIG, "audience", "audiance", "line 13: .* is not a known key"),
        (WHOLE_CONFIG, "[EdDSA, RS256]", "[HS256]", "can't be 'HS256'"),
        (WHOLE_CONFIG, "[EdDSA, RS256]", "[]", "must list the algorithms"),
        (WHOLE_CONFIG, "[EdDSA, RS256]", "[EdDSA", "line 12"),
        (WHOLE_CONFIG, "keys.json", "absent.json", "is not there"),
        (WHOLE_CONFIG, "keys.json", "secret.json", "usable public key"),
        (WHOLE_CONFIG, "keys.json", "config.yaml", "not a JSON object"),
        (WHOLE_CONFIG, "jwks_path: keys.json", "", "exactly one source"),
        (WHOLE_CONFIG, "audience: tasks", "did_allowlist: []", "exactly one source"),
        (WHOLE_CONFIG, "jwks_path: keys.json", "did_allowlist: []", "is not for DIDs"),
        (WHOLE_CONFIG, "issuer: https://id.shop.test", "", "has no issuer"),
        (WHOLE_CONFIG, "https://id.shop.test", "did:web:shop.test", "is not a DID"),
        (WHOLE_CONFIG, "enabled: true", "ca_file: keys.json", "file of certificates"),
        (SEVERAL, "https://", "http://", "must be https"),
        (SEVERAL, "bots:*", "bots%2F*", "a did:web must be"),
        (SEVERAL, "ID.shop.test", "10.0.0.1", "must be a host name"),
        (SEVERAL, "900", "a day", "whole number"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_fault_is_refused_with_its_line(read, text, old, new, fault):
    with pytest.raises(Refusal, match=fault):
        read(text.replace(old, new))
