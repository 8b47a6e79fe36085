"""`status`: what needs a person, who is doing what, and what it has cost."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import trust_option
from workseal.cli.output import withheld_lines
from workseal.client import Attempt, Claim, Need, Page
from workseal.client.enums import Trust
from workseal.render.attempts import attempt_line, need_lines, spending_phrase
from workseal.render.work import claim_phrase
from workseal.text.quoting import QUOTE

_AT_ONCE = 200


@click.command()
@trust_option
@with_invocation
def status(call: Invocation, trust: Trust | None) -> None:
    """Say what needs a person, who is doing what, and what it has cost."""
    client = call.client()
    needs = client.needs(first=_AT_ONCE, trust=trust, count_withheld=True).whole()
    attempts = list(client.attempts(is_open=True, first=_AT_ONCE, trust=trust))[::-1]
    claims, spent = list(client.live_claims(first=_AT_ONCE)), client.spending()
    lines = [
        *_needs(needs),
        "",
        *_at_work(attempts, claims),
        "",
        f"In the last 24 hours: {spending_phrase(spent)}.",
    ]
    call.answer({"needs": needs, "attempts": attempts, "claims": claims, "spending": spent}, lines)


def _needs(needs: Page[Need]) -> Iterator[str]:
    yield f"Needs you: {len(needs.nodes):,}" if needs else "Nothing needs you."
    for need in needs.nodes:
        yield from (f"  {line}" for line in need_lines(need))
    yield from withheld_lines(needs, "need")


def _at_work(attempts: Sequence[Attempt], claims: Sequence[Claim]) -> Iterator[str]:
    yield "At work:" if attempts or claims else "Nobody is at work."
    titles = {claim.item_id: f"  {QUOTE}{claim.item.title}" for claim in claims if claim.item}
    for attempt in attempts:
        lost = ", but its runner has gone quiet" if attempt.expires_at < datetime.now(UTC) else ""
        yield f"  {attempt.item_id}  {attempt_line(attempt)}{lost}{titles.get(attempt.item_id, '')}"
    told = {attempt.item_id for attempt in attempts if attempt.is_held}
    for claim in claims:
        if claim.item_id not in told:
            yield f"  {claim.item_id}  {claim_phrase(claim)}{titles.get(claim.item_id, '')}"
