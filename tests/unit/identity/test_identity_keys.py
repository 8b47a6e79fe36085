"""Keys and did:key, against the vectors of RFC 8037 and the did:key specification."""

import re
import subprocess
import sys

import pytest
from joserfc import jwk
from nacl.bindings import crypto_core_ed25519_add
from support.folders import ROOT

from workseal.identity.dids import check_did, did_of, jwk_of, public_key_of
from workseal.identity.encodings import to_base58, to_base64url
from workseal.identity.errors import IdentityError
from workseal.identity.keys import Key

RFC_8037 = {"crv": "Ed25519", "d": "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A"}
ZERO_SEED_DID = "did:key:z6MkiTBz1ymuepAQ4HEHYSF1H8quG5GLVVQR3djdX3mDooWp"
P256_DID = "did:key:zDnaerx9CtbPJ1q36T5Ln5wYt3MQYeGRG5ehnPAmxcf5mDZpv"


def did_holding(data):
    return "did:key:z" + to_base58(data)


def test_the_rfc_8037_key_has_its_public_half_and_thumbprint():
    public = jwk_of(public_key_of(Key.from_jwk(RFC_8037).did))

    assert public["x"] == "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"
    assert jwk.thumbprint(public) == "kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k"


def test_the_rfc_8037_key_makes_its_signature():
    signed = b"eyJhbGciOiJFZERTQSJ9.RXhhbXBsZSBvZiBFZDI1NTE5IHNpZ25pbmc"

    assert to_base64url(Key.from_jwk(RFC_8037).sign(signed)) == (
        "hgyY0il_MGCjP0JzlnLWG1PPOt7-09PGcvMg3AIbQR6dWbhijcNR4ki4iylGjg5BhVsPt9g7sVvpAr_MuM0KAg"
    )


def test_the_zero_seed_has_its_published_did():
    assert Key.from_jwk({"crv": "Ed25519", "d": to_base64url(bytes(32))}).did == ZERO_SEED_DID


def test_the_published_p256_did_goes_both_ways():
    key = public_key_of(P256_DID)

    assert jwk_of(key)["x"] == "igrFmi0whuihKnj9R3Om1SoMph72wUGeFaBbzG2vzns"
    assert jwk_of(key)["y"] == "efsX5b10x8yjyrj4ny3pGfLcY7Xby1KzgqOdqnsrJIM"
    assert did_of(key) == P256_DID


@pytest.mark.parametrize("curve", ["Ed25519", "P-256"])
def test_a_new_key_survives_being_stored(curve):
    for _ in range(20):
        key = Key.generate(curve)

        assert Key.from_jwk(key.private_jwk()).did == did_of(public_key_of(key.did)) == key.did
        assert key.private_jwk()["d"] not in repr(key)


@pytest.mark.parametrize(
    "stored", [{}, [], {"crv": "Ed25519", "d": "c2hvcnQ"}, {**RFC_8037, "crv": "X25519"}]
)
def test_a_damaged_private_key_is_refused(stored):
    with pytest.raises(IdentityError, match="private JWK"):
        Key.from_jwk(stored)


@pytest.mark.parametrize("sign_bit", [0, 2**255])
@pytest.mark.parametrize(
    "y",
    [
        pytest.param(1, id="order 1"),
        pytest.param(2**255 - 20, id="order 2"),
        pytest.param(0, id="order 4"),
        pytest.param(
            0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826, id="order 8"
        ),
        pytest.param(
            0x7A03AC9277FDC74EC6CC392CFA53202A0F67100D760B3CBA4FD84D3D706A17C7, id="order 8 too"
        ),
        pytest.param(2**255 - 18, id="order 1, respelt"),
        pytest.param(2, id="off the curve"),
    ],
)
def test_a_key_that_anybody_could_sign_for_is_refused(y, sign_bit):
    with pytest.raises(IdentityError, match="small order"):
        check_did(did_holding(b"\xed\x01" + (y + sign_bit).to_bytes(32, "little")))


def test_a_key_of_mixed_order_is_accepted():
    key = public_key_of(ZERO_SEED_DID).public_bytes_raw()
    of_order_4 = bytes(32)

    check_did(did_holding(b"\xed\x01" + crypto_core_ed25519_add(key, of_order_4)))


def test_a_key_of_large_order_has_only_one_spelling():
    check_did(did_holding(b"\xed\x01" + (3).to_bytes(32, "little")))

    with pytest.raises(IdentityError):
        check_did(did_holding(b"\xed\x01" + (2**255 - 19 + 3).to_bytes(32, "little")))


def test_every_key_that_a_release_stored_goes_both_ways():
    exports = (ROOT / "tests" / "released").glob("format-*/export.jsonl")
    dids = {did for file in exports for did in re.findall(r"did:key:z\w+", file.read_text("utf-8"))}

    assert dids
    assert {did_of(public_key_of(did)) for did in dids} == dids


@pytest.mark.parametrize(
    ("did", "reason"),
    [
        ("", "must be a did:key"),
        ("did:web:example.com", "must be a did:key"),
        (ZERO_SEED_DID[:-1], "whole Ed25519 or P-256"),
        (ZERO_SEED_DID[:-1] + "0", "base58"),
        (ZERO_SEED_DID + "\n", "base58"),
        (ZERO_SEED_DID + "é", "base58"),
        (ZERO_SEED_DID.replace(":z", ":z1"), "whole Ed25519 or P-256"),
        (ZERO_SEED_DID + "z" * 100, "whole Ed25519 or P-256"),
        (did_holding(b"\xe7\x01\x02" + bytes(32)), "whole Ed25519 or P-256"),
        (did_holding(b"\x80\x24\x02" + b"\xff" * 32), "off its curve"),
    ],
)
def test_an_unusable_did_is_refused_with_the_reason(did, reason):
    with pytest.raises(IdentityError, match=reason):
        check_did(did)


def test_signing_loads_no_jose_library():
    code = "import sys, workseal.identity.proofs; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert "joserfc" not in loaded
    assert "nacl" not in loaded
    assert "cryptography.hazmat.primitives.serialization" not in loaded
