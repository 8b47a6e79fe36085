"""Statements and envelopes, also as another implementation of DSSE reads them."""

import json
from dataclasses import replace

import pytest
from securesystemslib import dsse, exceptions
from securesystemslib.signer import SSlibKey

from workseal.evidence.envelopes import pae, read_envelope, result_in
from workseal.evidence.errors import EvidenceError
from workseal.evidence.junit import Report
from workseal.evidence.statements import CheckResult, judged, read_statement, statement_of
from workseal.identity.dids import public_key_of
from workseal.identity.envelopes import signed_envelope, signer_of
from workseal.identity.keys import Key

PASS = CheckResult(
    name="tests", definition="d" * 64, commit="c" * 40, tree="e" * 40, passed=True, exit_status=0
)


@pytest.mark.parametrize("curve", ["Ed25519", "P-256"])
def test_securesystemslib_verifies_our_envelopes_and_no_altered_one(curve):
    key = Key.generate(curve)
    theirs = SSlibKey.from_crypto(public_key_of(key.did), keyid=key.did)
    text = signed_envelope(PASS, key)
    altered = replace(read_envelope(text), payload=statement_of(replace(PASS, commit="a" * 40)))

    assert list(dsse.Envelope.from_dict(json.loads(text)).verify([theirs], 1)) == [key.did]
    assert (signer_of(read_envelope(text)), result_in(text)) == (key.did, PASS)
    with pytest.raises(exceptions.VerificationError):
        dsse.Envelope.from_dict(json.loads(altered.to_json())).verify([theirs], 1)
    with pytest.raises(EvidenceError, match="signature"):
        signer_of(altered)


def test_the_signed_bytes_are_those_of_the_specification():
    expected = b"DSSEv1 29 http://example.com/HelloWorld 11 hello world"

    assert pae("http://example.com/HelloWorld", b"hello world") == expected


def test_a_published_key_signs_as_its_did_key_and_no_key_signs_nothing():
    key = Key.generate()
    published = signed_envelope(PASS, key.published_as("did:web:example.com#ci"))

    assert signer_of(read_envelope(published)) == key.did
    assert signer_of(read_envelope(signed_envelope(PASS, None))) is None


def test_either_alphabet_of_base64_is_read():
    text = signed_envelope(replace(PASS, output="?>~" * 9), Key.generate())
    envelope = json.loads(text)
    other = envelope["payload"].replace("+", "-").replace("/", "_").rstrip("=")

    assert other != envelope["payload"].rstrip("=")
    assert read_envelope(json.dumps(envelope | {"payload": other, "more": 1})) == read_envelope(
        text
    )


def test_the_fullest_result_is_cut_to_fit_and_is_still_text():
    names, output = ("\x01" * 600,) * 200, "\x01" * 20_000 + "\0\udcff end"
    huge = replace(PASS, passed=False, failed_tests=names, output=output)

    read = result_in(signed_envelope(huge, Key.generate()))

    assert (len(read.failed_tests), len(read.failed_tests[0]), len(read.output)) == (
        100,
        500,
        16_000,
    )
    assert read.output.endswith("\ufffd\ufffd end")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"PASSED"', '"WARNED"'),
        ('"PASSED"', '"FAILED","result":"PASSED"'),
        ("test-result", "other"),
        ("c" * 40, "C" * 40),
        ('"subject":[', '"subject":[{},'),
        ('"exitStatus":0', '"exitStatus":1'),
        ('"exitStatus":0', '"exitStatus":false'),
        ('"exitStatus":0', '"total":-1'),
        ('"failedTests":[]', '"failedTests":["a"]'),
        ('"output":""', '"output":"\\u0000"'),
        ("{", "[" * 100_000),
    ],
    ids=lambda text: text[:20],
)
def test_a_statement_that_is_malformed_or_contradicts_itself_is_refused(old, new):
    with pytest.raises(EvidenceError):
        read_statement(statement_of(PASS).replace(old.encode(), new.encode(), 1))


@pytest.mark.parametrize(
    "change",
    [{"payload": "é"}, {"payloadType": "text/plain"}, {"signatures": None}, {"signatures": [1]}],
)
def test_a_malformed_envelope_is_refused(change):
    with pytest.raises(EvidenceError):
        read_envelope(json.dumps(json.loads(signed_envelope(PASS, None)) | change))


@pytest.mark.parametrize(
    ("report", "needs_report", "passed"),
    [
        (None, False, True),
        (None, True, False),
        (Report(), True, False),
        (Report(skipped=("a",)), True, False),
        (Report(("a",), ("b",)), False, False),
        (Report(("a",), skipped=("b",)), True, True),
    ],
)
def test_a_pass_needs_a_report_that_bears_it_out(report, needs_report, passed):
    result = judged(PASS, report, needs_report=needs_report)

    assert (result.passed, bool(result.output)) == (passed, not passed)
