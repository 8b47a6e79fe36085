"""The pure rules of trust: admitting a caller, delegating, withdrawing and the log's hashes."""

from dataclasses import replace
from datetime import timedelta

import pytest
from support.seeded import NOW

from workseal.rules import events
from workseal.rules.trust import delegation, revocation
from workseal.rules.trust.actors import Access, Actor, ActorKind
from workseal.rules.trust.attribution import Attribution, Verdict
from workseal.rules.trust.callers import Caller, admit, unverified
from workseal.rules.trust.withdrawal import Withdrawal, endorsed

ANN = Actor("ann", "ann", ActorKind.AGENT, Access.WORK)


def by(actor_id, seq):
    return Attribution(seq, NOW, Verdict.VERIFIED, trusted=True, actor_id=actor_id)


@pytest.mark.parametrize(
    ("enrolled", "reason", "advises_an_invitation"),
    [
        (None, "is not enrolled", True),
        (replace(ANN, revoked_at=NOW), "was revoked", False),
        (replace(ANN, expires_at=NOW), "has expired", False),
    ],
)
def test_a_good_signature_is_not_enough(enrolled, reason, advises_an_invitation):
    caller = admit(Caller(Verdict.VERIFIED, "ann"), enrolled, NOW)

    [obstacle] = unverified(caller).obstacles

    assert (caller.actor, reason in obstacle.message) == (None, True)
    assert ("invitation" in obstacle.remedy) is advises_an_invitation


def test_a_delegate_has_no_more_than_its_parent_and_is_of_its_party():
    parent = replace(ANN, scope_id="epic", expires_at=NOW)

    child = delegation.delegate(parent, "kid", "kid", Access.OWN, None, NOW + timedelta(days=1))

    assert (child.access, child.scope_id, child.expires_at, child.party) == (
        "WORK",
        "epic",
        NOW,
        "ann",
    )


@pytest.mark.parametrize(
    ("caller", "target", "may"),
    [("MAINTAIN", "WORK", True), ("MAINTAIN", "MAINTAIN", False), ("OWN", "OWN", True)],
)
def test_revoking_takes_more_access_or_own(caller, target, may):
    boss, other = (
        replace(ANN, id="boss", access=Access(caller)),
        replace(ANN, access=Access(target)),
    )

    assert (revocation.may_govern(boss, other, is_operator=False) is None) is may


def test_a_withdrawal_takes_only_the_thiefs_writes_from_its_event_on():
    withdrawal = Withdrawal({"ann"}, since=5, seq=9)

    trusted = [withdrawal.of(each).trusted for each in (by("ann", 4), by("ann", 5), by("bob", 6))]

    assert trusted == [True, False, True]


def test_an_endorsement_lasts_until_the_endorser_is_withdrawn():
    vouched = endorsed(Withdrawal({"ann"}, 1, 9).of(by("ann", 5)), by("max", 10))

    assert Withdrawal({"ann"}, 1, 11).of(vouched).trusted
    assert not Withdrawal({"max"}, 1, 11).of(vouched).trusted


def test_an_events_hash_covers_its_content_and_its_place_but_not_its_trust():
    ann = by("ann", 2)

    def hashed(facts="{}", text="Hello", author=ann, previous="00"):
        sealed = events.seal("salt", {"body": text})
        return events.chained(
            events.EventKind.INBOX_SENT, "a", facts, sealed, author, previous
        ).hash

    others = [
        hashed(facts="[]"),
        hashed(text="Bye"),
        hashed(author=by("bob", 2)),
        hashed(previous="1"),
    ]

    assert len({hashed(), *others}) == 5
    assert hashed(author=ann._replace(trusted=False, withdrawn_seq=9)) == hashed()
