"""What the configuration asks of one item: its schema, with the traits added."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from workseal.refusals import Obstacle, invalid, listed
from workseal.rules.config.code import NO_RULE, CodeRule, combined
from workseal.rules.config.model import (
    DEFAULT_SCHEMA,
    Approval,
    Config,
    Lifecycle,
    NoteRule,
    Schema,
    Trait,
)
from workseal.rules.work.leases import DEFAULT_TTL_SECONDS
from workseal.rules.work.roles import ACTIVE, Role


@dataclass(frozen=True, slots=True)
class Workflow:
    notes: tuple[NoteRule, ...] = ()
    lifecycle: Lifecycle = Lifecycle.AUTO
    exclusive: Mapping[str, int] = field(default_factory=dict)  # Each resource's lease, in seconds.
    advisory: tuple[str, ...] = ()
    needs_merge: bool = False
    is_container: bool = False
    needs_review: bool = False  # Whether any rule is for REVIEW, even one that another outranks.
    code: CodeRule = NO_RULE

    @property
    def required_work_notes(self) -> list[NoteRule]:
        return [rule for rule in self.notes if rule.required and rule.is_work_note]

    @property
    def review_notes(self) -> list[NoteRule]:
        return [rule for rule in self.notes if rule.role is Role.REVIEW]

    @property
    def allows_self_review(self) -> bool:
        return bool(self.review_notes) and not any(rule.independent for rule in self.review_notes)

    def rule_for(self, key: str | None) -> NoteRule | None:
        return next((rule for rule in self.notes if rule.key == key), None)


class Typed(Protocol):
    """What picks the workflow of an item, or of several that are alike."""

    @property
    def type(self) -> str | None: ...
    @property
    def tags(self) -> Sequence[str]: ...
    @property
    def traits(self) -> Sequence[str]: ...
    @property
    def done_children(self) -> int: ...


def workflow_of(item: Typed, config: Config) -> Workflow:
    """Of two rules for one note the stricter holds, and exclusive beats advisory."""
    schema = _schema(config.schema_name(item.type, item.tags), config)
    traits = _traits((*schema.default_traits, *item.traits), config)
    sources: list[Schema | Trait] = [schema, *traits]
    if schema.is_container and not item.done_children:
        default = _schema(config.schema_called(DEFAULT_SCHEMA), config)
        sources += [default, *_traits(default.default_traits, config)]
    notes: dict[str, NoteRule] = {}
    for source in sources:
        for rule in source.notes:
            notes[rule.key] = _stricter(notes[rule.key], rule) if rule.key in notes else rule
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
    return Workflow(
        tuple(notes.values()),
        schema.lifecycle,
        exclusive,
        tuple(advisory),
        merges,
        schema.is_container,
        needs_review=any(rule.role is Role.REVIEW for source in sources for rule in source.notes),
        code=combined(source.code for source in sources),
    )


def _schema(name: str | None, config: Config) -> Schema:
    return Schema() if name is None else config.schemas[name]


def _traits(names: Sequence[str], config: Config) -> list[Trait]:
    """An item may name a trait that the configuration has since dropped."""
    return [config.traits[name] for name in names if name in config.traits]


def _stricter(first: NoteRule, second: NoteRule) -> NoteRule:
    """Combine two rules for one key, taking the stricter of each setting.

    Its role is that of a rule which requires it. Of two such, REVIEW is the stricter, since it
    needs a second party, and otherwise the earlier is.
    """
    both = (first, second)
    roles = [rule.role for rule in both if rule.required] or [first.role, second.role]
    role = Role.REVIEW if Role.REVIEW in roles else min(roles, key=ACTIVE.index)
    return NoteRule(
        key=first.key,
        role=role,
        required=first.required or second.required,
        # A review note is independent by default, which says nothing of a note in another role.
        independent=any(r.independent and r.role in (role, Role.QUEUE, Role.WORK) for r in both),
        description=first.description or second.description,
        guidance=first.guidance or second.guidance,
        skill=first.skill or second.skill,
        max_length=min((rule.max_length for rule in both if rule.max_length), default=None),
        also_in_work=role is Role.QUEUE and any(r.required and r.is_work_note for r in both),
        approval=max(first.approval, second.approval, key=list(Approval).index),
    )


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
