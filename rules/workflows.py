"""What the configuration asks of one item: its schema, with the traits added."""

from dataclasses import dataclass

from workseal.rules.config import Config, NoteRule, Schema, Trait
from workseal.rules.items import Item
from workseal.rules.roles import Role


@dataclass(frozen=True, slots=True)
class Workflow:
    notes: tuple[NoteRule, ...] = ()

    @property
    def review_notes(self) -> list[NoteRule]:
        return [rule for rule in self.notes if rule.role is Role.REVIEW]

    @property
    def allows_self_review(self) -> bool:
        return bool(self.review_notes) and not any(rule.independent for rule in self.review_notes)

    def rule_for(self, key: str | None) -> NoteRule | None:
        return next((rule for rule in self.notes if rule.key == key), None)


def workflow_of(item: Item, config: Config) -> Workflow:
    return _workflow(config.schema_name(item.type, item.tags), config)


def self_review_by_schema(config: Config) -> dict[str, bool]:
    """For the ready queue, which is filtered in the database."""
    return {name: _workflow(name, config).allows_self_review for name in config.schemas}


def _workflow(name: str | None, config: Config) -> Workflow:
    """The first definition of a note's key wins."""
    schema = config.schemas[name] if name is not None else Schema()
    notes: dict[str, NoteRule] = {}
    traits = [config.traits[trait] for trait in schema.default_traits]
    for rules in (schema.notes, *(trait.notes for trait in traits)):
        for rule in rules:
            notes.setdefault(rule.key, rule)
    return Workflow(tuple(notes.values()))


def note_keys(config: Config) -> set[str]:
    """Every key that a gate might ask for."""
    sources: list[Schema | Trait] = [*config.schemas.values(), *config.traits.values()]
    return {rule.key for source in sources for rule in source.notes}
