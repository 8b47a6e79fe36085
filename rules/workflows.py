"""What the configuration asks of one item: its schema, with the traits added."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from workseal.rules.config import Approval, Config, Lifecycle, NoteRule, Schema, Trait
from workseal.rules.items import Item
from workseal.rules.leases import DEFAULT_TTL_SECONDS
from workseal.rules.refusals import Obstacle, invalid, listed
from workseal.rules.roles import Role


@dataclass(frozen=True, slots=True)
class Workflow:
    notes: tuple[NoteRule, ...] = ()
    lifecycle: Lifecycle = Lifecycle.AUTO
    exclusive: Mapping[str, int] = field(default_factory=dict)  # Each resource's lease, in seconds.
    advisory: tuple[str, ...] = ()
    needs_merge: bool = False

    @property
    def review_notes(self) -> list[NoteRule]:
        return [rule for rule in self.notes if rule.role is Role.REVIEW]

    @property
    def allows_self_review(self) -> bool:
        return bool(self.review_notes) and not any(rule.independent for rule in self.review_notes)

    def rule_for(self, key: str | None) -> NoteRule | None:
        return next((rule for rule in self.notes if rule.key == key), None)


def workflow_of(item: Item, config: Config) -> Workflow:
    """The first definition of a note's key wins, and exclusive beats advisory."""
    name = config.schema_name(item.type, item.tags)
    schema = config.schemas[name] if name is not None else Schema()
    # An item may name a trait that the configuration has since dropped.
    traits = [
        config.traits[t] for t in (*schema.default_traits, *item.traits) if t in config.traits
    ]
    notes: dict[str, NoteRule] = {}
    for rules in (schema.notes, *(trait.notes for trait in traits)):
        for rule in rules:
            notes.setdefault(rule.key, rule)
    resources = [resource for trait in traits for resource in trait.resources]
    exclusive: dict[str, int] = {}
    for resource in resources:
        if resource.exclusive:
            ttl = resource.ttl_seconds or config.resource_ttls.get(resource.key)
            exclusive.setdefault(resource.key, ttl or DEFAULT_TTL_SECONDS)
    advisory = dict.fromkeys(
        resource.key for resource in resources if resource.key not in exclusive
    )
    merges = schema.needs_merge or any(trait.needs_merge for trait in traits)
    return Workflow(tuple(notes.values()), schema.lifecycle, exclusive, tuple(advisory), merges)


def note_keys(config: Config) -> set[str]:
    """Every key that a gate might ask for."""
    return {rule.key for rule in _note_rules(config)}


def unknown_traits(traits: Sequence[str] | None, config: Config) -> Obstacle | None:
    if not (unknown := [trait for trait in traits or () if trait not in config.traits]):
        return None
    known = f"Use one of: {listed(config.traits, 20)}." if config.traits else "Configure it first."
    fault = invalid("traits", f"names {listed(unknown)}, which the configuration lacks", known)
    return replace(fault, ids=tuple(unknown))


def approval_keys(config: Config) -> tuple[str, ...]:
    return tuple({rule.key for rule in _note_rules(config) if rule.approval is not Approval.NONE})


def _note_rules(config: Config) -> list[NoteRule]:
    sources: list[Schema | Trait] = [*config.schemas.values(), *config.traits.values()]
    return [rule for source in sources for rule in source.notes]
