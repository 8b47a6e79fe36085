"""Checks that the envelopes in the log are signed as they claim, and say what their events say."""

from workseal.evidence.envelopes import read_envelope
from workseal.evidence.errors import EvidenceError
from workseal.evidence.statements import CheckResult, read_statement
from workseal.identity.envelopes import signer_of
from workseal.rules.code import checks
from workseal.rules.events import Event, EventKind


def fault_in(event: Event) -> str | None:
    """What is wrong with the event's envelopes, if it has any. Redacted ones can't be checked."""
    try:
        is_check = event.kind == EventKind.CHECK_REPORTED
        if is_check and (envelope := checks.envelope_in(event)) is not None:
            facts = checks.facts_of(_result(envelope, event))
            return None if facts.items() <= event.detail.items() else "it reports another result"
        if (
            event.kind == EventKind.LANDING_BEGUN
            and (detail := event.detail)["envelopes"] is not None
        ):
            results = [_result(each, event) for each in detail["envelopes"]]
            tip = detail["mergeCommits"][-1]
            passed = [each.name for each in results if each.passed and each.commit == tip]
            return None if passed == detail["checks"] else "it is not a pass of the landing's tip"
    except EvidenceError as error:
        return str(error).rstrip(".")
    return None


def _result(text: str, event: Event) -> CheckResult:
    envelope = read_envelope(text)
    if checks.is_anothers(signer_of(envelope), event.attribution.actor_id):
        raise EvidenceError("another key than its author's signed it")
    return read_statement(envelope.payload)
