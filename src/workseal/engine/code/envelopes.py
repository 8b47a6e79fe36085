"""Opens the envelopes that a host sends, before its command waits for the write lock."""

from collections.abc import Sequence
from typing import NamedTuple

from workseal.evidence.envelopes import read_envelope
from workseal.evidence.errors import EvidenceError
from workseal.evidence.statements import CheckResult, read_statement
from workseal.identity.envelopes import signer_of
from workseal.refusals import Obstacle, Refusal, invalid
from workseal.rules.code.checks import is_anothers
from workseal.rules.code.submissions import check_texts
from workseal.rules.config.code_reader import MOST_CHECKS
from workseal.rules.trust.callers import Caller

_LONGEST = 1_000_000


class Reported(NamedTuple):
    envelope: str
    result: CheckResult


def check_envelopes(envelopes: Sequence[str]) -> Obstacle | None:
    return check_texts("envelopes", envelopes, MOST_CHECKS, _LONGEST)


def opened(envelopes: Sequence[str], caller: Caller) -> list[Reported]:
    """Refuses one that is malformed, or that another key than the caller's signed."""
    return [_opened(f"envelopes[{n}]", text, caller) for n, text in enumerate(envelopes)]


def _opened(field: str, text: str, caller: Caller) -> Reported:
    remedy = "Send a DSSE envelope of an in-toto test result, as `workseal check` makes."
    try:
        envelope = read_envelope(text)
        signer, result = signer_of(envelope), read_statement(envelope.payload)
    except EvidenceError as error:
        raise Refusal(invalid(field, f"is bad: {str(error).rstrip('.')}", remedy)) from error
    if is_anothers(signer, caller.actor_id):
        raise Refusal(invalid(field, "was signed by another key", "Sign it with your own."))
    return Reported(text, result)
