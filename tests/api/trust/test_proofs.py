"""Request proofs, tokens and note signatures, made by hand and judged by the server."""

from dataclasses import replace

import pytest
from support.stories import ids, plan
from support.wire import document, error_of, jws, lasting, outcome, sha256

from workseal.client import Key

READ = document("{ viewer { name } }")
WRITE = document('mutation { createItem(input: {title: "x"}) { attribution { binding } } }')
OK, UNVERIFIED = (200, None), (401, "UNVERIFIED")


@pytest.mark.parametrize("curve", ["Ed25519", "P-256"])
def test_a_proof_binds_the_request_and_a_token_the_caller(owner, wire, curve):
    wire = replace(wire, key=Key.generate(curve))
    owner.enroll_actor(wire.key.did, "agent")
    token = f"Bearer {wire.token()}"

    answers = [wire.post(WRITE), *(wire.post(WRITE, authorization=token) for _ in range(2))]

    bindings = [a.json()["data"]["createItem"]["attribution"]["binding"] for a in answers]
    assert bindings == ["REQUEST", "TOKEN", "TOKEN"]


def test_the_old_algorithm_name_and_some_clock_skew_are_accepted(wire):
    old = jws(wire.key, "workseal-token+jwt", {"aud": wire.url} | lasting(86_400), alg="EdDSA")
    early, late = wire.proof(READ, **lasting(60, 30)), wire.proof(READ, **lasting(60, -70))

    for credential in (f"Bearer {old}", early, late):
        assert outcome(wire.post(READ, authorization=credential)) == OK


@pytest.mark.parametrize("body", [READ, WRITE], ids=["read", "write"])
def test_a_bad_credential_gets_401_with_its_verdict_and_reason(wire, server, graph_state, body):
    token_claims = {"aud": wire.url} | lasting(60)
    forger = replace(wire, key=Key.generate())
    unsigned = jws(wire.key, "workseal-token+jwt", token_claims, alg="none").rpartition(".")[0]
    rejected = {
        "another body": wire.proof(body + b" "),
        "another workspace": wire.proof(body, aud=f"{server.url}/graphql"),
        "expired": wire.proof(body, **lasting(60, -200)),
        "not yet valid": wire.proof(body, **lasting(60, 600)),
        "too long a proof": wire.proof(body, **lasting(121)),
        "no jti": wire.proof(body, jti=None),
        "too long a token": f"Bearer {wire.token(**lasting(86_401))}",
        "an expired token": f"Bearer {wire.token(**lasting(60, -200))}",
        "a token as a proof": f"Proof {wire.token(body=sha256(body), jti='j', **lasting(60))}",
        "a proof as a token": wire.proof(body).replace("Proof", "Bearer", 1),
        "not enrolled": forger.proof(body),
        "another's name": forger.proof(body, iss=wire.key.did),
        "unsigned": f"Bearer {unsigned}.",
        "cut short": wire.proof(body)[:-4],
        "no JWS": "Proof a.b.c",
        "not ASCII": "Proof é.é.é".encode(),
        "nothing after the scheme": "Proof",
        "another scheme": "Basic YTpi",
    }
    before = graph_state()

    for case, credential in {"absent": None, **rejected}.items():
        answer = wire.post(body, authorization=credential)
        assert outcome(answer) == UNVERIFIED, case
        assert error_of(answer)["verdict"] == ("REJECTED" if credential else "ABSENT"), case
        assert error_of(answer)["reason"], case
        assert "Proof" in answer.headers["www-authenticate"]

    assert graph_state() == before


@pytest.mark.parametrize("body", [READ, WRITE], ids=["read", "write"])
def test_a_proof_is_good_once(wire, graph_state, body):
    proof = wire.proof(body)
    assert outcome(wire.post(body, authorization=proof)) == OK
    before = graph_state()

    assert outcome(wire.post(body, authorization=proof)) == UNVERIFIED
    assert graph_state() == before


def test_a_proof_that_wrote_stays_spent_on_another_server(wire, server, replica, graph_state):
    """The second server is reached under the first one's name, as behind a load balancer."""
    there = {
        "to": wire.url.replace(server.url, replica.url),
        "host": server.url.removeprefix("http://"),
    }
    assert outcome(wire.post(WRITE, **there)) == OK
    proof = wire.proof(WRITE)
    assert outcome(wire.post(WRITE, authorization=proof)) == OK
    before = graph_state()

    replay = wire.post(WRITE, authorization=proof, **there)

    assert outcome(replay) == UNVERIFIED
    assert "already used" in error_of(replay)["reason"]
    assert graph_state() == before


@pytest.mark.parametrize(
    "write",
    [
        'mutation { advanceItem(id: "a", trigger: START) { item { id } } }',
        'mutation { importItems(input: {origin: "x", under: "a", items: []}) { items } }',
    ],
)
def test_a_proof_that_was_refused_is_spent_too(write, owner, wire, server, replica, graph_state):
    body, there = document(write), wire.url.replace(server.url, replica.url)
    proof = wire.proof(body)
    assert outcome(wire.post(body, authorization=proof)) == (200, "NOT_FOUND")
    owner.create_item("Now it would pass", id="a")
    before = graph_state()

    replay = wire.post(body, authorization=proof, to=there, host=server.url.removeprefix("http://"))

    assert outcome(replay) == UNVERIFIED
    assert "already used" in error_of(replay)["reason"]
    assert graph_state() == before


def test_one_proof_covers_all_the_fields_of_its_request(owner, wire):
    field = 'createItem(input: {title: "x"}) { id }'

    assert outcome(wire.post(document(f"mutation {{ a: {field} b: {field} }}"))) == OK
    assert ids(owner.items()) == ["w-1", "w-2"]


def test_credentials_are_never_stored_logged_or_returned(wire, stranger, server, graph_state):
    good = [wire.proof(WRITE), f"Bearer {wire.token()}"]
    credentials = [*good, wire.proof(READ), f"Bearer {wire.token(aud='elsewhere')}"]

    answers = [wire.post(body, authorization=c).text for c in credentials for body in (WRITE, READ)]

    everywhere = repr([answers, graph_state(), server.log.read_text()])
    assert "REJECTED" in repr(graph_state())
    for credential in credentials:
        _, claims, signature = credential.split(".")
        assert claims not in everywhere
        assert signature not in everywhere


def test_a_note_signature_must_be_the_callers_over_this_very_note(worker, other, refuses):
    plan(worker, "a", "b")
    claims = {"workspace": worker.address.workspace, "item": "a", "key": "plan", "jti": "1"}
    claims["body"] = sha256(b"text")

    def write(signature):
        note = {"itemId": "a", "key": "plan", "body": "text", "signature": signature}
        query = "mutation($note: NoteInput!) { writeNote(input: $note) { signature } }"
        return worker.execute(query, {"note": note})["writeNote"]["signature"]

    def signed(signer=worker.key, typ="workseal-note+jwt", **changes):
        return jws(signer, typ, claims | changes)

    for bad in (
        signed(other.key),
        signed(iss=other.key.did),
        signed(other.key, iss=worker.key.did),
        signed(workspace="default"),
        signed(item="b"),
        signed(key=None),
        signed(body=sha256(b"other text")),
        signed(jti=None),
        signed(typ="workseal-request+jwt"),
        "",
        "é.é.é",
    ):
        with refuses("INVALID", saying="input.signature"):
            write(bad)

    assert write(None) is None
    assert write(signed()) == signed()


@pytest.mark.parametrize("minutes", [3, -4])
def test_the_remedy_for_a_clock_that_is_off_is_the_clock(wire, minutes):
    body = document("{ viewer { id } }")

    answer = wire.post(body, authorization=wire.proof(body, **lasting(120, minutes * 60)))

    assert error_of(answer)["obstacles"][0]["remedy"].startswith("Set the signer's clock right")
