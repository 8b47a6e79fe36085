"""The filter that lists of items and claims take, and the form in which a query is given it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any

from workseal.rules.trust.actors import Actor
from workseal.rules.work.items import MergeStatus
from workseal.rules.work.roles import Outcome, Role

DEEPEST = 10
MOST_PARTS = 100

# Where the tests of a filter end. cypher/fragments/matches.cypher knows the first.
_PASS, _FAIL = -1, -2


@dataclass(frozen=True, slots=True)
class ItemFilter:
    """Fields are ANDed, and the values of a list are ORed."""

    ids: tuple[str, ...] | None = None
    roles: tuple[Role, ...] | None = None
    outcomes: tuple[Outcome, ...] | None = None
    types: tuple[str, ...] | None = None
    tags: tuple[str, ...] | None = None
    links: tuple[str, ...] | None = None
    priorities: tuple[int, ...] | None = None
    complexity_max: int | None = None
    merge_statuses: tuple[MergeStatus, ...] | None = None
    parent_id: str | None = None
    under: str | None = None
    top_level: bool | None = None
    claimed_by: str | None = None
    created_by: str | None = None
    worked_by: str | None = None
    created_since: datetime | None = None
    created_before: datetime | None = None
    updated_since: datetime | None = None
    finished_since: datetime | None = None
    finished_before: datetime | None = None
    metadata_pair: str | None = None
    metadata_beginnings: tuple[str, ...] | None = None

    all_of: tuple["ItemFilter", ...] | None = None
    any_of: tuple["ItemFilter", ...] | None = None
    negated: "ItemFilter | None" = None


_TESTED = [f.name for f in fields(ItemFilter) if f.name not in ("all_of", "any_of", "negated")]


def parts_of(wanted: ItemFilter | None, *, negated_too: bool = True) -> Iterator[ItemFilter]:
    """The filter, and every filter inside it."""
    if wanted is not None:
        yield wanted
        negated = wanted.negated if negated_too else None
        for part in (*(wanted.all_of or ()), *(wanted.any_of or ()), negated):
            yield from parts_of(part, negated_too=negated_too)


def items_named_in(wanted: ItemFilter | None) -> list[str]:
    named = (name for part in parts_of(wanted) for name in (part.under, part.parent_id))
    return [name for name in dict.fromkeys(named) if name is not None]


def actors_named_in(wanted: ItemFilter | None) -> list[str]:
    named = (name for p in parts_of(wanted) for name in (p.claimed_by, p.created_by, p.worked_by))
    return [name for name in dict.fromkeys(named) if name is not None]


def with_actor_ids(wanted: ItemFilter, actors: Mapping[str, Actor]) -> ItemFilter:
    """`actors` has the actor for each of its names. Work is recorded by party."""

    def each(parts: tuple[ItemFilter, ...] | None) -> tuple[ItemFilter, ...] | None:
        return parts and tuple(with_actor_ids(part, actors) for part in parts)

    return replace(
        wanted,
        claimed_by=wanted.claimed_by and actors[wanted.claimed_by].id,
        created_by=wanted.created_by and actors[wanted.created_by].id,
        worked_by=wanted.worked_by and actors[wanted.worked_by].party,
        all_of=each(wanted.all_of),
        any_of=each(wanted.any_of),
        negated=wanted.negated and with_actor_ids(wanted.negated, actors),
    )


def as_parameter(wanted: ItemFilter | None) -> dict[str, Any] | None:
    """Cypher has no recursion, so the tree of filters becomes a list of tests.

    Each test has the plain fields of one filter. Its `yes` and `no` name the test to go on with,
    which is always later in the list, or they end the filter.
    """
    if wanted is None:
        return None
    tests: list[dict[str, Any]] = []
    first = _add_tests(tests, wanted, _PASS, _FAIL)
    return _plain_fields(wanted) | {"first": first, "tests": tests[::-1]}


def _add_tests(tests: list[dict[str, Any]], wanted: ItemFilter, yes: int, no: int) -> int:
    """Add its tests, the last first. Returns the number of the one to begin with."""
    if wanted.negated:
        yes = _add_tests(tests, wanted.negated, no, yes)
    if wanted.any_of is not None:
        otherwise = no
        for part in reversed(wanted.any_of):
            otherwise = _add_tests(tests, part, yes, otherwise)
        yes = otherwise
    for part in reversed(wanted.all_of or ()):
        yes = _add_tests(tests, part, yes, no)
    if own := _plain_fields(wanted):
        tests.append(own | {"number": len(tests), "yes": yes, "no": no})
        return len(tests) - 1
    return yes


def _plain_fields(wanted: ItemFilter) -> dict[str, Any]:
    return {name: value for name in _TESTED if (value := getattr(wanted, name)) is not None}
