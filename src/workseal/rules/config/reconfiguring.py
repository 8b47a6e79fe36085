"""A new configuration must not quietly free unfinished items from the gates of the old one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from workseal.refusals import Code, Obstacle, listed
from workseal.rules.config.model import Config
from workseal.rules.config.workflows import workflow_of

_NAMED = 5  # How many items a refusal names for each schema or trait.


@dataclass(frozen=True, slots=True)
class Group:
    """The unfinished items that have the same type, tags and traits, and so the same workflow."""

    type: str | None
    tags: Sequence[str]
    traits: Sequence[str]
    count: int
    ids: Sequence[str]  # Not all of them, if there are many.
    done_children: int = 0


def dropped(old: Config, new: Config, allowed: Collection[str]) -> set[tuple[str, str]]:
    """The schemas, traits and sections that `new` lacks and `allowed` omits, as kind and name."""
    schemas = {("schema", name) for name in old.schemas if new.schema_called(name) is None}
    traits = {("trait", name) for name in old.traits if name not in new.traits}
    code = {("section", "code")} if old.code and not new.code else set()
    return {(kind, name) for kind, name in schemas | traits | code if name not in allowed}


def still_in_use(
    gone: Collection[tuple[str, str]], groups: Iterable[Group], old: Config
) -> list[Obstacle]:
    counts: Counter[tuple[str, str]] = Counter()
    ids: dict[tuple[str, str], list[str]] = defaultdict(list)
    for group in groups:
        for used in set(_used_by(group, old)).intersection(gone):
            counts[used] += group.count
            ids[used] += group.ids
    return [_in_use(*used, counts[used], ids[used][:_NAMED]) for used in sorted(counts)]


def gains(group: Group, old: Config, new: Config) -> bool:
    """Whether these items newly need a merge or an exclusive resource."""
    before, after = workflow_of(group, old), workflow_of(group, new)
    return after.needs_merge > before.needs_merge or bool(after.exclusive.keys() - before.exclusive)


def clash(item_id: str, busy: Obstacle | None) -> Obstacle | None:
    """`busy` says why an item that is being worked on can't have the leases that it would need."""
    if busy is None:
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"Under the new configuration, two items in WORK share a resource: {busy.message}",
        remedy="Apply it once one of them is finished or released.",
        ids=(item_id, *busy.ids),
    )


def _used_by(group: Group, config: Config) -> Iterator[tuple[str, str]]:
    yield "section", "code"  # Any item may have a submission.
    yield from (("trait", name) for name in group.traits)
    if (name := config.schema_name(group.type, group.tags)) is None:
        return
    names = [name]
    if config.schemas[name].is_container and (default := config.schema_name(None, ())):
        names.append(default)
    for each in names:
        yield "schema", each
        yield from (("trait", trait) for trait in config.schemas[each].default_traits)


def _in_use(kind: str, name: str, count: int, ids: Sequence[str]) -> Obstacle:
    others = f" and {count - len(ids):,} more" if count > len(ids) else ""
    return Obstacle(
        Code.CONFLICT,
        message=f"The new configuration lacks the {kind} {name}, "
        f"which unfinished items use: {listed(ids)}{others}.",
        remedy=f"Keep the {kind} in the file until they are finished. "
        f"If it is no longer wanted, say so with `--drop {name}`, or `drop` in the API.",
        ids=tuple(ids),
    )
