"""A workspace's configuration, and the schema that it gives each item."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from workseal.rules.config.code import NO_RULE, CodeRule, CodeSettings
from workseal.rules.trust.attribution import Binding, Trust
from workseal.rules.work.roles import Role

DEFAULT_SCHEMA = "default"


class Lifecycle(StrEnum):
    AUTO = "auto"
    MANUAL = "manual"
    PERMANENT = "permanent"
    AUTO_REOPEN = "auto-reopen"


class Approval(StrEnum):
    """From the least strict to the most."""

    NONE = "false"
    ANYONE = "true"
    PERSON = "person"


@dataclass(frozen=True, slots=True)
class NoteRule:
    """A note that an item is expected to have before it leaves `role`."""

    key: str
    role: Role
    required: bool = False
    independent: bool = False  # The reader makes it true by default for review notes.
    description: str | None = None
    guidance: str | None = None
    skill: str | None = None
    max_length: int | None = None
    approval: Approval = Approval.NONE
    also_in_work: bool = False  # Another rule requires the same key in WORK.

    @property
    def is_work_note(self) -> bool:
        return self.role is Role.WORK or self.also_in_work


@dataclass(frozen=True, slots=True)
class ResourceRule:
    key: str
    exclusive: bool = True
    ttl_seconds: int | None = None


@dataclass(frozen=True, slots=True)
class Trait:
    notes: tuple[NoteRule, ...] = ()
    resources: tuple[ResourceRule, ...] = ()
    needs_merge: bool = False
    code: CodeRule = NO_RULE


@dataclass(frozen=True, slots=True)
class Schema:
    lifecycle: Lifecycle = Lifecycle.AUTO
    default_traits: tuple[str, ...] = ()
    notes: tuple[NoteRule, ...] = ()
    needs_merge: bool = False
    is_container: bool = False  # It owes the notes of `default` too, until a child is done.
    code: CodeRule = NO_RULE


@dataclass(frozen=True, slots=True)
class StateLimits:
    """On one item's protected state."""

    records: int = 100
    tokens: int = 8_000
    size: int = 256 * 1024


@dataclass(frozen=True, slots=True)
class Config:
    schemas: Mapping[str, Schema] = field(default_factory=dict)
    traits: Mapping[str, Trait] = field(default_factory=dict)
    resource_ttls: Mapping[str, int] = field(default_factory=dict)
    reject_long_notes: bool = False
    # By lower-case trigger, or "cascade". None: the section is absent, so the defaults hold.
    status_labels: Mapping[str, str | None] | None = None
    quarantine: bool = False
    public_reads: bool = False
    default_trust: Trust = Trust.VERIFIED
    min_binding: Binding = Binding.TOKEN
    state_limits: StateLimits = field(default_factory=StateLimits)
    code: CodeSettings | None = None
    memory_approval: Approval = Approval.NONE

    def schema_name(self, type_: str | None, tags: Sequence[str]) -> str | None:
        """By type, then by tag, then `default`."""
        names = (self.schema_called(name) for name in (type_, *tags, DEFAULT_SCHEMA) if name)
        return next(filter(None, names), None)

    def schema_called(self, name: str) -> str | None:
        """The schema with this name, or else one whose name differs only by letter case."""
        if name in self.schemas:
            return name
        folded = name.strip().casefold()
        return next((other for other in self.schemas if other.strip().casefold() == folded), None)
