"""`verify` reads each envelope, so one that doesn't fit is caught even if every hash does."""

import io
import json

import pytest
from support.shop import Shop, sha
from support.stories import plan

from workseal.audit.export_format import ArchiveReader, ArchiveWriter, Fault
from workseal.audit.verification import verify
from workseal.client import Key
from workseal.records import decoding
from workseal.rules import events


@pytest.fixture
def shop(owner, enrol, connect):
    shop = Shop(owner, enrol, connect)
    plan(owner, "a")
    return shop


def verify_with(shop, **text):
    """Verifies the export, with this text in its last event and the hashes mended to match."""
    records = [(r.kind, r.data) for r in ArchiveReader(io.BytesIO(shop.verified_export()))]
    last = [data for kind, data in records if kind == "event"][-1]
    event = decoding.event(json.loads(json.dumps(last)))
    seal = events.seal(last["salt"], json.loads(last["text"]) | text)
    by, previous = event.attribution, event.previous_hash
    head = events.chained(event.kind, event.item_id, event.facts, seal, by, previous).hash
    last |= {"text": seal.text, "digest": seal.digest, "hash": head}
    writer = ArchiveWriter(file := io.BytesIO())
    for kind, data in records:
        writer.write(kind, data | {"head": head} if kind == "workspace" else data)
    writer.close(Key.generate(), event.seq, head)
    return verify(io.BytesIO(file.getvalue()))


def forgeries(shop, commit):
    """Each with what `verify` says of it, if that doesn't depend on the kind of event."""
    signed, other = (json.loads(shop.envelope(commit, output=text)) for text in ("One", "Two"))
    return {
        json.dumps(signed | {"payload": other["payload"]}): "signature",
        shop.envelope(commit, key=Key.generate()): "another key than its author's",
        "{}": "",
        "": "",
        shop.envelope(commit, passed=False): None,
        shop.envelope(commit, "lint"): None,
        shop.envelope(sha("another commit")): None,
    }


def test_a_checks_envelope_must_be_its_hosts_and_say_what_the_check_says(shop):
    shop.owner.update_item("a", traits=["tidy"])  # So no new merge status is logged after it.
    commit = shop.submit("a")
    shop.check("a")
    assert verify_with(shop, envelope=shop.envelope(commit, output="Other words")).records["check"]

    for envelope, cause in forgeries(shop, commit).items():
        cause = "reports another result" if cause is None else cause
        with pytest.raises(Fault, match=f"has a bad envelope: .*{cause}"):
            verify_with(shop, envelope=envelope)


def test_a_landings_envelopes_must_be_its_hosts_passes_of_its_tip(shop):
    shop.prepare("a")
    tip = shop.begin("a").tip
    assert verify_with(shop, envelopes=[shop.envelope(tip, output="Other words")]).records[
        "landing"
    ]

    for envelope, cause in forgeries(shop, tip).items():
        cause = "not a pass of the landing's tip" if cause is None else cause
        with pytest.raises(Fault, match=f"has a bad envelope: .*{cause}"):
            verify_with(shop, envelopes=[envelope])
    with pytest.raises(Fault, match="not a pass of the landing's tip"):
        verify_with(shop, envelopes=[])
