"""A plan in Markdown, stashed under a slug until items copy their notes from it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from markdown_it import MarkdownIt

from workseal.refusals import Code, Obstacle, Refusal, invalid, listed
from workseal.rules import values
from workseal.rules.events import Event, EventKind, PartyOf, last_of
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.items import check_id

_MARKDOWN = MarkdownIt("commonmark").disable("inline")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


@dataclass(frozen=True, slots=True)
class Plan:
    slug: str
    markdown: str
    attribution: Attribution
    adopted_by_id: str | None = None


def folded(events: Sequence[Event], _: PartyOf) -> Plan | None:
    if (stashed := last_of(events, EventKind.PLAN_STASHED)) is None:
        return None
    adopted, detail = last_of(events, EventKind.PLAN_ADOPTED), stashed.detail
    adopter_id = adopted.item_id if adopted else None
    return Plan(detail["slug"], detail["markdown"], stashed.attribution, adopter_id)


def amended(plan: Plan, changed: Event) -> Plan:
    """Only the event that stashed its present text matters."""
    if changed.seq != plan.attribution.seq:
        return plan
    return replace(plan, markdown=changed.detail["markdown"], attribution=changed.attribution)


def check_stash(at: str, slug: str, markdown: str) -> list[Obstacle | None]:
    return [check_id(f"{at}slug", slug), values.long_text(f"{at}markdown", markdown)]


def may_rewrite(plan: Plan, actor: Actor) -> Obstacle | None:
    remedy = "Stash yours under another slug."
    if plan.adopted_by_id:
        message = f"The plan {plan.slug} was adopted by {plan.adopted_by_id}, and stays as it is."
        return Obstacle(Code.CONFLICT, message, remedy, (plan.adopted_by_id,))
    if plan.attribution.actor_id not in actor.acts_as and plan.attribution.trusted:
        return Obstacle(Code.FORBIDDEN, f"The plan {plan.slug} is another actor's.", remedy)
    return None


def section(plan: Plan, heading: str) -> str:
    """The text under a heading, up to the next that is as high. Give its words or its anchor."""
    by_anchor = sections(plan.markdown)
    if (text := by_anchor.get(_anchor(heading))) is None:
        remedy = f"Use one of: {listed(by_anchor, 20)}." if by_anchor else "Give the plan headings."
        fault = invalid("heading", f"{heading!r} is not in the plan {plan.slug}", remedy)
        raise Refusal(replace(fault, ids=(heading,)))
    return text


@lru_cache(maxsize=8)
def sections(markdown: str) -> dict[str, str]:
    """By anchor. The second heading with the same words gets `-2`, and so on."""
    text = markdown.removeprefix("\ufeff")
    lines, tokens = _LINE.findall(text), _MARKDOWN.parse(text)
    spans: dict[str, list[int]] = {}
    unclosed: list[tuple[str, list[int]]] = []
    seen = Counter[str]()
    for token, words in pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            while unclosed and unclosed[-1][0] >= token.tag:
                unclosed.pop()[1][1] = token.map[0]
            seen[anchor := _anchor(words.content)] += 1
            span = [token.map[1], len(lines)]
            spans.setdefault(anchor if seen[anchor] == 1 else f"{anchor}-{seen[anchor]}", span)
            unclosed.append((token.tag, span))
    return {name: "".join(lines[start:end]).strip("\r\n") for name, (start, end) in spans.items()}


def _anchor(heading: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", heading.casefold()))
