"""A workspace's YAML into a `Config`. Task Orchestrator's config.yaml is valid as it is.

Whatever is not known is refused, because a setting that is skipped is a gate left open.
"""

import re
from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import TypeVar

from workseal.rules.config import code_reader, orchestrator_keys
from workseal.rules.config.model import (
    Approval,
    Config,
    Lifecycle,
    NoteRule,
    ResourceRule,
    Schema,
    StateLimits,
    Trait,
)
from workseal.rules.trust.attribution import Binding, Trust
from workseal.rules.values import LARGEST_INT, NAME_LENGTH
from workseal.rules.work.roles import ACTIVE, Role, Trigger
from workseal.text.yaml_fields import Field, suggestion
from workseal.text.yaml_tree import Faults, List, Map, cited, parse_yaml

MAX_BYTES = 128 * 1024
MAX_TTL_SECONDS = 86_400
RESOURCE_KEY = re.compile(r"[a-z0-9][a-z0-9_./-]{0,127}")

SECTIONS = (
    "work_item_schemas",
    "note_schemas",
    "traits",
    "resources",
    "note_limits",
    "status_labels",
    "unverified_writes",
    "public_reads",
    "default_trust",
    "min_binding",
    "task_state",
    "memory",
)
# These set up Task Orchestrator's own client and server. `auditing` is an older name of the third.
IGNORED_SECTIONS = (
    *("project", "retrospective", "actor_authentication", "auditing", "extensions"),
    *("orchestration", "actor_attribution", "schema_resolution"),
    *("runs", "decision_classes", "independence"),
)

E = TypeVar("E", bound=StrEnum)
_APPROVALS = {approval.value: approval for approval in Approval}
# Task Orchestrator's `none` is for pages of reference, which nothing should finish for them.
_LIFECYCLES = {each.value: each for each in Lifecycle} | {"none": Lifecycle.PERMANENT}


def read_config(text: str, *, is_submitted: bool = False) -> Config:
    """Raises a `Refusal` that lists every fault, each with its line, its key and a fix.

    A text that `is_submitted` gets checks which a stored one is spared, so that it always loads.
    """
    faults = Faults("The configuration")
    tree = parse_yaml(text, MAX_BYTES, faults, is_submitted=is_submitted)
    root = Field(tree, path="", line=tree.line, faults=faults)
    if root.is_empty:  # What a failed copy leaves, and it would drop every gate.
        root.fault("is empty", "To go back to the defaults on purpose, send {}.")
    root.has_keys(optional=SECTIONS + code_reader.SECTIONS + IGNORED_SECTIONS)
    # An older release stored texts that have these two words inside an ignored section.
    _nothing_lost_in_ignored_sections(root, SECTIONS + code_reader.SECTIONS * is_submitted)
    traits = {name: _trait(field, root) for name, field in _named(root["traits"]).items()}
    schemas = _schemas(root, traits)
    sources: list[Schema | Trait] = [*schemas.values(), *traits.values()]
    config = Config(
        schemas=schemas,
        traits=traits,
        resource_ttls=_resource_ttls(root["resources"]),
        reject_long_notes=_rejects_long_notes(root["note_limits"]),
        status_labels=_status_labels(root["status_labels"]),
        quarantine=root["unverified_writes"].choice({"refuse": False, "quarantine": True}, False),
        public_reads=root["public_reads"].flag(default=False),
        default_trust=root["default_trust"].choice(_words(Trust), Trust.VERIFIED),
        min_binding=root["min_binding"].choice(_words(Binding), Binding.TOKEN),
        memory_approval=_memory_approval(root["memory"]),
        state_limits=_state_limits(root["task_state"]),
        code=code_reader.read_settings(root, {n for each in sources for n in each.code.checks}),
    )
    faults.require_none()
    return config


def _nothing_lost_in_ignored_sections(root: Field, ours: Iterable[str]) -> None:
    """One stray indent could put a section of ours inside an ignored one, and so switch it off."""
    for ignored in IGNORED_SECTIONS:
        for section in ours:
            if (field := root[ignored][section]).node:
                field.fault("is inside a section that is ignored", "Remove its indentation.")


def _schemas(root: Field, traits: Collection[str]) -> dict[str, Schema]:
    current = _named(root["work_item_schemas"])
    schemas = {name: _schema(field, root, traits) for name, field in current.items()}
    for name, field in _named(root["note_schemas"]).items():
        if name in current:
            field.fault(f"repeats the schema on line {current[name].line}", "Merge the two.")
        schemas[name] = Schema(notes=_notes(field))
    return schemas


def _schema(field: Field, root: Field, traits: Collection[str]) -> Schema:
    field.has_keys(
        optional=(
            "lifecycle",
            "default_traits",
            "notes",
            "merge",
            "container",
            "description",
            *code_reader.RULE_KEYS,
            *orchestrator_keys.OF_A_SCHEMA,
        )
    )
    orchestrator_keys.check(field)
    field["description"].text()
    names = (_trait_name(each, traits) for each in field["default_traits"].items())
    return Schema(
        lifecycle=field["lifecycle"].choice(_LIFECYCLES, Lifecycle.AUTO),
        default_traits=tuple(dict.fromkeys(names)),
        notes=_notes(field["notes"]),
        needs_merge=_needs_merge(field),
        is_container=field["container"].flag(default=False),
        code=code_reader.read_rule(field, root),
    )


def _needs_merge(field: Field) -> bool:
    return field["merge"].choice({"required": True, "none": False}, False)


def _trait_name(field: Field, traits: Collection[str]) -> str:
    name = field.name(NAME_LENGTH)
    if name and name not in traits:
        remedy = suggestion(name, traits) if traits else "Define it under `traits:`."
        field.fault(f"names the unknown trait {cited(name)}", remedy)
    return name or ""


def _trait(field: Field, root: Field) -> Trait:
    field.has_keys(
        optional=(
            "notes",
            "resources",
            "merge",
            "description",
            *code_reader.RULE_KEYS,
            *orchestrator_keys.OF_A_TRAIT,
        )
    )
    orchestrator_keys.check(field)
    field["description"].text()
    resources = [(each, _resource(each)) for each in field["resources"].items()]
    _no_repeats((each, rule.key) for each, rule in resources)
    return Trait(
        _notes(field["notes"]),
        tuple(rule for _, rule in resources),
        _needs_merge(field),
        code_reader.read_rule(field, root),
    )


def _notes(field: Field) -> tuple[NoteRule, ...]:
    notes = [(each, _note(each)) for each in field.items()]
    _no_repeats((each, rule.key) for each, rule in notes)
    return tuple(rule for _, rule in notes)


def _note(field: Field) -> NoteRule:
    field.has_keys(
        required=("key", "role"),
        optional=(
            "required",
            "independent",
            "description",
            "guidance",
            "skill",
            "maxLength",
            "approval",
            "independent_of",
            *orchestrator_keys.OF_A_NOTE,
        ),
    )
    orchestrator_keys.check(field)
    role = field["role"].choice(_words(ACTIVE), Role.WORK)
    approval = field["approval"].choice(_APPROVALS, Approval.NONE)
    return NoteRule(
        key=field["key"].name(NAME_LENGTH) or "",
        role=role,
        required=field["required"].flag(default=False) or approval is not Approval.NONE,
        independent=field["independent"].flag(
            default=role is Role.REVIEW or bool(field["independent_of"].items())
        ),
        description=field["description"].text(),
        guidance=field["guidance"].text(),
        skill=_skills(field["skill"]),
        max_length=field["maxLength"].number(LARGEST_INT),
        approval=approval,
    )


def _skills(field: Field) -> str | None:
    if isinstance(field.node, List):
        return ", ".join(each.name(NAME_LENGTH) or "" for each in field.items()) or None
    return field.text()


def _resource(field: Field) -> ResourceRule:
    """A bare key is short for an exclusive resource."""
    if not isinstance(field.node, Map):
        return ResourceRule(_resource_key(field, field.name(NAME_LENGTH)))
    field.has_keys(required=("key",), optional=("mode", "ttlSeconds"))
    return ResourceRule(
        key=_resource_key(field["key"], field["key"].name(NAME_LENGTH)),
        exclusive=field["mode"].choice({"exclusive": True, "advisory": False}, True),
        ttl_seconds=field["ttlSeconds"].number(MAX_TTL_SECONDS),
    )


def _resource_key(field: Field, key: str | None) -> str:
    if key and not RESOURCE_KEY.fullmatch(key):
        field.fault(
            f"has the bad resource key {cited(key)}",
            "Use up to 128 of a-z, 0-9 and _ . / -, beginning with a letter or a digit.",
        )
    return key or ""


def _resource_ttls(section: Field) -> dict[str, int]:
    ttls = {}
    for key, field in _named(section).items():
        _resource_key(field, key)
        field.has_keys(optional=("description", "defaultTtlSeconds", "maxHolders"))
        field["description"].text()
        if field["maxHolders"].number(LARGEST_INT) not in (None, 1):
            field["maxHolders"].fault("must be 1", "Give each slot a resource key of its own.")
        if ttl := field["defaultTtlSeconds"].number(MAX_TTL_SECONDS):
            ttls[key] = ttl
    return ttls


def _rejects_long_notes(section: Field) -> bool:
    section.has_keys(optional=("mode",))
    return section["mode"].choice({"warn": False, "reject": True}, False)


def _memory_approval(section: Field) -> Approval:
    section.has_keys(optional=("approval",))
    return section["approval"].choice(_APPROVALS, Approval.NONE)


def _state_limits(section: Field) -> StateLimits:
    section.has_keys(optional=("max_records", "max_tokens", "max_bytes"))
    usual = StateLimits()
    return StateLimits(
        records=section["max_records"].number(2_000) or usual.records,
        tokens=section["max_tokens"].number(200_000) or usual.tokens,
        size=section["max_bytes"].number(2**20) or usual.size,
    )


def _status_labels(section: Field) -> dict[str, str | None] | None:
    if section.is_empty:
        return None
    section.has_keys(optional=(*_words(Trigger), "cascade", "hold"))
    labels = {key: field.text() for key, field in section.entries().items()}
    if "hold" in labels:  # Task Orchestrator's second name for BLOCK.
        labels.setdefault("block", labels.pop("hold"))
    return labels


def _named(section: Field) -> dict[str, Field]:
    entries = section.entries()
    for name, field in entries.items():
        if not name.strip() or len(name) > NAME_LENGTH:
            field.fault(f"needs a name of 1 to {NAME_LENGTH} characters", "Rename it.")
    return entries


def _no_repeats(keys: Iterable[tuple[Field, str]]) -> None:
    first: dict[str, Field] = {}
    for field, key in keys:
        if key and first.setdefault(key, field) is not field:
            problem = f"repeats the key {cited(key)} of line {first[key].line}"
            field.fault(problem, "Rename or remove one.")


def _words(members: Iterable[E]) -> dict[str, E]:
    return {member.lower(): member for member in members}
